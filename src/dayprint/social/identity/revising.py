"""What becomes of the other decisions when one is undone, or faces are forgotten."""

from collections.abc import Mapping, Set
from dataclasses import replace

import polars as pl

from dayprint.social.identity.decisions import Decision
from dayprint.social.identity.replay import Replay

Decisions = Mapping[int, Decision]
"""By number, oldest first."""


def undone_with(number: int, decisions: Decisions, faces: pl.DataFrame) -> list[int]:
    """`number`, and those of the later decisions that rest on it."""
    as_made, without = Replay(faces), Replay(faces)
    undone: list[int] = []
    for later, decision in decisions.items():
        if later == number or (undone and _says_something_else(decision, as_made, without)):
            undone.append(later)
        else:
            without.apply(decision)
        as_made.apply(decision)
    return undone


def _says_something_else(decision: Decision, as_made: Replay, without: Replay) -> bool:
    """Whether the decision, made in the state `without`, is not the one that the user made."""
    people = decision.people
    if any(as_made.members[one] and not without.members[one] for one in people):
        return True
    if any(as_made.person.get(face) != without.person.get(face) for face in decision.faces):
        return True
    if decision.kind == "split":
        taken = without.taken_by(decision)
        return any(without.members[loser] <= taken for loser in _owners(without, taken))

    reaches_further = any(without.members[one] - as_made.members[one] for one in people)
    if decision.kind == "merge":
        dismisses = any(map(without.is_dismissed, people))
        return (dismisses and reaches_further) or _settles_anew(decision, as_made, without)
    return decision.dismisses and reaches_further


def _settles_anew(merge: Decision, as_made: Replay, without: Replay) -> bool:
    """Whether a merge would now keep a name or mark that was taken back, or drop one unasked."""
    names = [without.names.get(one) for one in merge.people]
    marks = [without.marks.get(one) for one in merge.people]
    other_names = names != [as_made.names.get(one) for one in merge.people]
    other_marks = marks != [as_made.marks.get(one) for one in merge.people]
    names_clash = all(names) and names[0] != names[1]
    marks_clash = any(map(without.is_dismissed, merge.people)) and marks[0] != marks[1]
    return (other_names and (names_clash or "name" in merge.keeps)) or (
        other_marks and (marks_clash or "mark" in merge.keeps)
    )


def without_faces(forgotten: Set[str], decisions: Decisions, faces: pl.DataFrame) -> Decisions:
    """The decisions with no trace of the `forgotten`, and with the same effect on all other faces.

    One that loses faces holds on to those that its people have gained since it was made.
    """
    in_the_end, replay = Replay(faces, decisions.values()), Replay(faces)
    gone = {one for one, theirs in in_the_end.members.items() if theirs and theirs <= forgotten}
    group = dict(faces.select("face", "group").iter_rows())
    left = {}
    for number, decision in decisions.items():
        taken = replay.taken_by(decision)
        concerned = taken.union(
            *(replay.members[one] for one in {*decision.people, *_owners(replay, taken)})
        )
        replay.apply(decision)
        if decision.faces:
            is_void = taken <= forgotten
        else:
            is_void = any(in_the_end.heir(one) in gone for one in decision.people)
        if is_void:
            continue
        left[number] = decision
        if not forgotten.isdisjoint([*concerned, *decision.anchors]):
            anchors = {face: group[face] for face in sorted(concerned)} | decision.anchors
            left[number] = replace(
                decision,
                faces=tuple(sorted(taken - forgotten)),
                anchors={face: one for face, one in anchors.items() if face not in forgotten},
            )
    return left


def with_true_groups(decisions: Decisions, faces: pl.DataFrame) -> tuple[Decisions, pl.DataFrame]:
    """The same people, in a form that can be undone.

    In format 1, a later face that took the side of a split was given the new id as its `group`.
    Here it has the group that was split, and is among the faces of the split.
    """
    origin: dict[str | None, str | None] = {}
    met: set[str | None] = set()
    revised = {}
    for number, one in decisions.items():
        anchors = {face: origin.get(group, group) for face, group in one.anchors.items()}
        met.update(anchors.values())
        late: list[str] = []
        if one.faces and one.made is None and one.person not in met:
            origin[one.person] = next(filter(None, map(anchors.get, one.faces)), None)
            late = faces.filter(group=one.person)["face"].to_list()
            anchors |= dict.fromkeys(late, origin[one.person])
        met.add(one.person)
        revised[number] = replace(
            one, faces=tuple(dict.fromkeys([*one.faces, *late])), anchors=anchors
        )
    return revised, faces.with_columns(pl.col("group").replace(origin))


def _owners(replay: Replay, faces: set[str]) -> set[str]:
    return {owner for face in faces if (owner := replay.person[face])}
