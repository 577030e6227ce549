"""The user's corrections, as records that can be replayed over any grouping of the faces.

A decision remembers the faces that the user had before them, and those faces keep their group
from then on. So it outlasts new photos, other settings and another face model.
"""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field
from typing import Literal, get_args

import polars as pl

from dayprint.errors import InputError, UnknownPhotoError
from dayprint.text import checked_name, folded

Mark = Literal["company", "passer-by", "not a person", "wearer"]
MARKS: tuple[str, ...] = get_args(Mark)
COMPANY = "company"

KEPT = {"person": pl.String, "group": pl.String, "follows": pl.String, "variation": pl.Float64}
"""The columns of `People.faces` to store, and to hand back with the faces next time."""


@dataclass(frozen=True)
class People:
    faces: pl.DataFrame
    """`face` and the columns of `KEPT`, in the order given.

    `group` is the person before any decision, which undoing them returns to. A face that came
    after a split or a move, and resembles the faces that it took, `follows` one of those. And
    `variation` is how much the face differs from an earlier sighting: below 1, no more than a
    picture does.
    """
    people: pl.DataFrame
    """`person`, `name`, and the `status` that the user set; the last two may be null."""
    issued: int
    """How many ids have ever been given out."""
    apart: Set[tuple[str, str]] = frozenset()
    """The pairs who, the user said, are not the same."""


@dataclass(frozen=True)
class Decision:
    """It is stored as the JSON of its fields, which are thus part of the study format."""

    kind: Literal["name", "mark", "merge", "split", "move", "apart"]
    person: str
    """Who is named or marked, or gains the faces."""
    value: str | None = None
    """The name, the mark, or the other person: who is merged away, or is not the same."""
    faces: tuple[str, ...] = ()
    """The faces that are split off or moved."""
    anchors: dict[str, str | None] = field(default_factory=dict)
    """The group, if any, of each face of the people concerned, by face id."""
    keeps: dict[str, str] = field(default_factory=dict)
    """Of a merge: the `name` and the `mark` that were chosen to stay."""
    made: str | None = None
    """When, in UTC and ISO 8601. Format 1 did not record it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "faces", tuple(self.faces))

    @property
    def people(self) -> tuple[str, ...]:
        """The ids that it speaks of."""
        is_about_two = self.kind in ("merge", "apart")
        return (self.person, self.value) if is_about_two and self.value else (self.person,)

    @property
    def dismisses(self) -> bool:
        return self.kind == "mark" and self.value != COMPANY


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
    """Give `person` one of the `MARKS`."""
    mark, person = _checked_mark(mark), _known(people, person)
    return Decision("mark", person, mark, anchors=_anchors(people, [person]))


def merge_people(
    people: People, person: str, other: str, name: str | None = None, mark: str | None = None
) -> Decision:
    """Make `other` part of `person`, whose id stays.

    Without a `name` or a `mark`, that of `person` stays if they have one, and else the other's.
    """
    person, other = _known(people, person), _known(people, other)
    if person == other:
        raise InputError(f"{person} cannot be merged with themselves.")
    chosen = {"name": name and checked_name(name, "A name"), "mark": mark and _checked_mark(mark)}
    keeps = {what: value for what, value in chosen.items() if value}
    return Decision("merge", person, other, anchors=_anchors(people, [person, other]), keeps=keeps)


def tell_apart(people: People, person: str, other: str) -> Decision:
    """Say that two people are not the same."""
    person, other = _known(people, person), _known(people, other)
    if person == other:
        raise InputError(f"{person} cannot be told apart from themselves.")
    return Decision("apart", person, other, anchors=_anchors(people, [person, other]))


def split_person(people: People, person: str, faces: Iterable[str]) -> Decision:
    """Make a new person of some of `person`'s faces."""
    person, chosen = _known(people, person), _chosen(people, faces)
    strays = chosen.filter(pl.col("person").ne_missing(person))
    if strays.height:
        raise InputError(
            f"The face {strays['face'][0]} is not one of {person}'s.",
            plain=f"Not all of these faces are {person}'s any more. Reload the page.",
        )
    if chosen.height == (people.faces["person"] == person).sum():
        raise InputError(f"That is every face of {person}. Leave at least one.")
    new = person_id(people.issued + 1)
    taken = tuple(chosen["face"])
    return Decision("split", new, None, taken, _anchors(people, [person], taken))


def move_faces(people: People, faces: Iterable[str], person: str | None) -> Decision:
    """Give `faces`, grouped or not, to `person`, or with None to someone new."""
    person = person_id(people.issued + 1) if person is None else _known(people, person)
    chosen = _chosen(people, faces)
    if chosen["person"].eq_missing(person).all():
        raise InputError(f"There is nothing to move: {person} has those faces already.")
    concerned = [person, *chosen["person"].drop_nulls()]
    taken = tuple(chosen["face"])
    return Decision("move", person, None, taken, _anchors(people, concerned, taken))


def _checked_mark(typed: str) -> str:
    for mark in MARKS:
        if folded(typed.replace("-", " ")) == mark.replace("-", " "):
            return mark
    raise InputError(f"Nobody can be marked {typed!r}: use {', '.join(map(repr, MARKS))}.")


def _known(people: People, person: str) -> str:
    tidy = person.strip().upper()
    if tidy not in people.people["person"]:
        fault = f"Nobody has the id {person!r}."
        raise InputError(f"{fault} `dayprint people` lists the ids.", plain=fault)
    return tidy


def _chosen(people: People, faces: Iterable[str]) -> pl.DataFrame:
    wanted = set(faces)
    if not wanted:
        raise InputError("Choose at least one face.")
    if unknown := wanted.difference(people.faces["face"]):
        raise UnknownPhotoError(f"No face has the id {min(unknown)!r}.")
    return people.faces.filter(pl.col("face").is_in(wanted))


def _anchors(
    people: People, concerned: list[str], taken: tuple[str, ...] = ()
) -> dict[str, str | None]:
    """Faces that follow the `taken` already are anchored too, and so stay where they are."""
    theirs = people.faces.filter(
        pl.col("person").is_in(concerned) | pl.col("follows").is_in(list(taken))
    )
    return dict(theirs.select("face", "group").iter_rows())
