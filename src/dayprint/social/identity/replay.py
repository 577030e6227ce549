"""Who is who as the user's decisions are made, one after another, over the groups of faces."""

from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from dayprint.social.identity.decisions import COMPANY, Decision


class Replay:
    def __init__(self, faces: pl.DataFrame, decisions: Iterable[Decision] = ()) -> None:
        """`faces` has `face`, `group` and `follows`."""
        self.person: dict[str, str | None] = dict(faces.select("face", "group").iter_rows())
        """By face."""
        self.last_move: dict[str, int] = {}
        """By face: a number for the last split or move that took it."""
        self.members = _faces_by(faces, "group")
        """Each person's faces."""
        self.names: dict[str, str | None] = {}
        self.marks: dict[str, str | None] = {}
        self._followers = _faces_by(faces, "follows")
        self._merged_into: dict[str, str] = {}
        self._apart: list[tuple[str, ...]] = []
        self._applied = 0
        for decision in decisions:
            self.apply(decision)

    def apply(self, decision: Decision) -> None:
        person, value = decision.person, decision.value
        self._applied += 1
        if decision.kind == "name":
            self.names[person] = value
        elif decision.kind == "mark":
            self.marks[person] = value
        elif decision.kind == "apart":
            self._apart.append(decision.people)
        elif decision.kind == "merge" and value:
            self._give(set(self.members[value]), person)
            self._merged_into[value] = person
            for field, said in (("name", self.names), ("mark", self.marks)):
                said[person] = decision.keeps.get(field) or said.get(person) or said.get(value)
        else:
            taken = self.taken_by(decision)
            self._give(taken, person)
            self.last_move |= dict.fromkeys(taken, self._applied)

    def taken_by(self, decision: Decision) -> set[str]:
        """The faces of a split or a move, with those that came later and follow them."""
        taken, leaders = set(decision.faces), list(decision.faces)
        while leaders:
            for face in self._followers.get(leaders.pop(), ()):
                if face not in taken and face not in decision.anchors:
                    taken.add(face)
                    leaders.append(face)
        return taken & self.person.keys()

    def heir(self, person: str) -> str:
        """Whom `person` is part of, after the merges so far."""
        while person in self._merged_into:
            person = self._merged_into[person]
        return person

    def is_dismissed(self, person: str) -> bool:
        return self.marks.get(person) not in (None, COMPANY)

    def told_apart(self) -> set[tuple[str, str]]:
        return {(self.heir(one), self.heir(other)) for one, other in self._apart}

    def _give(self, faces: set[str], person: str) -> None:
        for face in faces:
            if loser := self.person[face]:
                self.members[loser].remove(face)
            self.person[face] = person
        self.members[person] |= faces


def _faces_by(faces: pl.DataFrame, column: str) -> defaultdict[str, set[str]]:
    lists = faces.drop_nulls(column).group_by(column).agg("face")
    return defaultdict(set, {key: set(theirs) for key, theirs in lists.iter_rows()})
