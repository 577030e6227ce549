"""`study.people`: correct who is who. Every decision lasts, and can be undone."""

from collections.abc import Callable, Iterable
from pathlib import Path

import polars as pl

from dayprint import social
from dayprint.errors import InputError
from dayprint.stages.analyse import locations, read_table, refresh
from dayprint.stages.assign import require_people
from dayprint.store import Store, Wearer
from dayprint.workspace import Workspace

_HISTORY = {
    "number": pl.Int64,
    "kind": pl.String,
    "person": pl.String,
    "value": pl.String,
    "faces": pl.Int64,
}


class PeopleEditor:
    """`wearer` may be left out wherever the study has only one. Ids belong to one wearer."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def name(self, person: str, name: str | None, *, wearer: str | None = None) -> None:
        """Name a person, or with None take the name away. Exports never carry names."""
        self._decide(wearer, lambda people: [social.name_person(people, person, name)])

    def mark(self, person: str | Iterable[str], mark: str, *, wearer: str | None = None) -> None:
        """Say of one or several that they are `not a person`, the `wearer`, or real `company`."""
        chosen = [person] if isinstance(person, str) else person
        self._decide(wearer, lambda people: [social.mark_person(people, p, mark) for p in chosen])

    def merge(self, person: str, *others: str, wearer: str | None = None) -> None:
        """Make `others` part of `person`, whose id stays."""
        self._decide(
            wearer, lambda people: [social.merge_people(people, person, o) for o in others]
        )

    def split(self, person: str, faces: Iterable[str], *, wearer: str | None = None) -> str:
        """Make a new person of some of their faces, and give the new id."""
        return self._decide(wearer, lambda people: [social.split_person(people, person, faces)])

    def move(self, faces: Iterable[str], person: str | None, *, wearer: str | None = None) -> str:
        """Give faces to `person`, or with None to someone new, and give that person's id."""
        return self._decide(wearer, lambda people: [social.move_faces(people, faces, person)])

    def history(self, *, wearer: str | None = None) -> pl.DataFrame:
        """The decisions in force, oldest first."""
        with self._workspace.reading() as store:
            decisions = store.decisions.of(store.wearers.one(wearer))
        rows = [
            (number, one.kind, one.person, one.value, len(one.faces))
            for number, one in decisions.items()
        ]
        return pl.DataFrame(rows, _HISTORY, orient="row")

    def undo(self, number: int | None = None, *, wearer: str | None = None) -> None:
        """Take back the decision with this number in `history`, or else the last."""
        with self._workspace.editing() as store:
            numbers = store.decisions.numbers(store.wearers.one(wearer))
            if not numbers or number not in (None, *numbers):
                raise InputError("There is no such decision to undo.")
            store.decisions.remove(number or numbers[-1])

    def likely_merges(self, limit: int = 20, *, wearer: str | None = None) -> pl.DataFrame:
        """Pairs who may be one person: `person_a`, `person_b`, `similarity`."""
        with self._workspace.lock, self._workspace.reading() as store:
            chosen = store.wearers.one(wearer)
            places, _ = self._workspace.current(chosen.name)
            faces, people, descriptor = _as_they_stand(store, chosen, places)
            descriptors = store.faces.descriptors(faces["face"])
        return social.suggest_merges(faces, descriptors, descriptor, people, limit)

    def _decide(
        self, wearer: str | None, make: Callable[[social.People], list[social.Decision]]
    ) -> str:
        with self._workspace.writing() as store:
            require_people(store)
            refresh(store, self._workspace.progress)
            chosen = store.wearers.one(wearer)
            _, people, _ = _as_they_stand(store, chosen, locations(store, [chosen]))
            if not (decisions := make(people)):
                raise InputError("Choose more people.")
            with store.transaction():
                for decision in decisions:
                    store.decisions.save(chosen, decision)
            self._workspace.follow(store)
        return decisions[-1].person


def _as_they_stand(
    store: Store, wearer: Wearer, results: list[Path]
) -> tuple[pl.DataFrame, social.People, str]:
    """The faces that the wearer's `results` show, their people, and the descriptor's name."""
    recipe, fields = store.state.recipe, store.state.fields
    if not (recipe and recipe.descriptor):
        raise InputError("This study does not tell faces apart, so it has no people to correct.")
    shown = read_table(results, "faces", fields).select("face", "person")
    faces = shown.join(store.faces.read(wearer).drop("person"), "face", maintain_order="left")
    people = read_table(results, "people", fields).select(
        "person", "name", status=pl.when("decided").then("status")
    )
    kept = faces.select("face", *social.KEPT)
    return faces, social.People(kept, people, wearer.people_issued), recipe.descriptor
