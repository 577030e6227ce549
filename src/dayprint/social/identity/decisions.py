"""The user's corrections, as records that can be replayed over any grouping of the faces.

A decision remembers the faces that the user had before them, and those faces keep their group
from then on. So it outlasts new photos, other settings and another face model.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

import polars as pl

from dayprint.errors import InputError
from dayprint.text import checked_name

Mark = Literal["company", "not a person", "wearer"]
MARKS: tuple[str, ...] = get_args(Mark)

KEPT = {"person": pl.String, "group": pl.String, "variation": pl.Float64}
"""The columns of `People.faces` to store, and to hand back with the faces next time."""


@dataclass(frozen=True)
class People:
    faces: pl.DataFrame
    """`face` and the columns of `KEPT`, in the order given.

    `group` is the person before merges and moves, which undoing them returns to. `variation` is
    how much the face differs from an earlier sighting: below 1, no more than a picture does.
    """
    people: pl.DataFrame
    """`person`, `name`, and the `status` that the user set; the last two may be null."""
    issued: int
    """How many ids have ever been given out."""


@dataclass(frozen=True)
class Decision:
    """`Decision(**json.loads(json.dumps(asdict(decision))))` gives it back."""

    kind: Literal["name", "mark", "merge", "split", "move"]
    person: str
    """Who is named or marked, or gains the faces."""
    value: str | None = None
    """The name, the mark, or the person who is merged away."""
    faces: tuple[str, ...] = ()
    """The faces that are split off or moved."""
    anchors: dict[str, str] = field(default_factory=dict)
    """The group of each face of the people concerned, by face id."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "faces", tuple(self.faces))

    def without(self, forgotten: Collection[str]) -> "Decision | None":
        """The decision less the `forgotten` faces, or None if it has nothing left to say."""
        faces = tuple(face for face in self.faces if face not in forgotten)
        anchors = {face: group for face, group in self.anchors.items() if face not in forgotten}
        remains = faces if self.kind in ("split", "move") else anchors
        return replace(self, faces=faces, anchors=anchors) if remains else None


def person_id(number: int) -> str:
    return f"P{number:03d}"


def person_number(person: str) -> int:
    return int(person.removeprefix("P"))


def name_person(people: People, person: str, name: str | None) -> Decision:
    """Give `person` a name; an empty one takes the name away."""
    name = checked_name(name or "", "A name")
    person = _known(people, person)
    return Decision("name", person, name or None, anchors=_anchors(people, [person]))


def mark_person(people: People, person: str, mark: str) -> Decision:
    """Say whether `person` is real `company`, `not a person`, or the `wearer`."""
    if mark not in MARKS:
        raise InputError(f"Nobody can be marked {mark!r}: use {', '.join(map(repr, MARKS))}.")
    person = _known(people, person)
    return Decision("mark", person, mark, anchors=_anchors(people, [person]))


def merge_people(people: People, person: str, other: str) -> Decision:
    """Make `other` part of `person`, whose id stays, as do their name and mark if they have one."""
    person, other = _known(people, person), _known(people, other)
    if person == other:
        raise InputError(f"{person} cannot be merged with themselves.")
    return Decision("merge", person, other, anchors=_anchors(people, [person, other]))


def split_person(people: People, person: str, faces: Iterable[str]) -> Decision:
    """Make a new person of some of `person`'s faces."""
    person, chosen = _known(people, person), _chosen(people, faces)
    strays = chosen.filter(pl.col("person").ne_missing(person))
    if strays.height:
        raise InputError(f"The face {strays['face'][0]} is not one of {person}'s.")
    if chosen.height == (people.faces["person"] == person).sum():
        raise InputError(f"That is every face of {person}. Leave at least one.")
    new = person_id(people.issued + 1)
    return Decision("split", new, None, tuple(chosen["face"]), _anchors(people, [person]))


def move_faces(people: People, faces: Iterable[str], person: str | None) -> Decision:
    """Give `faces`, grouped or not, to `person`, or with None to someone new."""
    person = person_id(people.issued + 1) if person is None else _known(people, person)
    chosen = _chosen(people, faces)
    if chosen["person"].eq_missing(person).all():
        raise InputError(f"There is nothing to move: {person} has those faces already.")
    concerned = [person, *chosen["person"].drop_nulls()]
    return Decision("move", person, None, tuple(chosen["face"]), _anchors(people, concerned))


def _known(people: People, person: str) -> str:
    tidy = person.strip().upper()
    if tidy not in people.people["person"]:
        raise InputError(f"Nobody has the id {person!r}. `dayprint people` lists the ids.")
    return tidy


def _chosen(people: People, faces: Iterable[str]) -> pl.DataFrame:
    wanted = set(faces)
    if not wanted:
        raise InputError("Choose at least one face.")
    if unknown := wanted.difference(people.faces["face"]):
        raise InputError(f"No face has the id {min(unknown)!r}.")
    return people.faces.filter(pl.col("face").is_in(wanted))


def _anchors(people: People, concerned: list[str]) -> dict[str, str]:
    theirs = people.faces.filter(pl.col("person").is_in(concerned))
    return dict(theirs.select("face", "group").drop_nulls().iter_rows())
