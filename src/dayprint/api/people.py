"""`study.people`: correct who is who. Every decision lasts, and can be undone."""

from collections.abc import Callable, Iterable
from dataclasses import asdict

import polars as pl

from dayprint import social
from dayprint.api.results import location, read_table, settle_people
from dayprint.api.settings import stored_recipe, stored_settings
from dayprint.api.workspace import Workspace
from dayprint.errors import InputError
from dayprint.study.faces import descriptors_of, read_decisions, read_faces, save_decision
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer, the_wearer

_HISTORY = {
    "number": pl.Int64,
    "kind": pl.String,
    "person": pl.String,
    "value": pl.String,
    "faces": pl.Int64,
}


class People:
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
            decisions = read_decisions(store, the_wearer(store, wearer).id)
        rows = [
            (number, one["kind"], one["person"], one["value"], len(one["faces"]))
            for number, one in decisions.items()
        ]
        return pl.DataFrame(rows, _HISTORY, orient="row")

    def undo(self, number: int | None = None, *, wearer: str | None = None) -> None:
        """Take back the decision with this number in `history`, or else the last."""
        with self._workspace.changing(wearer, only_decisions=True) as (store, chosen):
            numbers = list(read_decisions(store, chosen.id))
            if not numbers or number not in (None, *numbers):
                raise InputError("There is no such decision to undo.")
            save_decision(store, chosen.id, None, number or numbers[-1])

    def likely_merges(self, limit: int = 20, *, wearer: str | None = None) -> pl.DataFrame:
        """Pairs who may be one person: `person_a`, `person_b`, `similarity`."""
        with self._workspace.lock:
            self._workspace.current(wearer)
            with self._workspace.reading() as store:
                faces, people, descriptor = _as_they_stand(store, the_wearer(store, wearer))
        return social.suggest_merges(faces, descriptors_of(faces), descriptor, people, limit)

    def _decide(
        self, wearer: str | None, make: Callable[[social.People], list[social.Decision]]
    ) -> str:
        with self._workspace.changing(wearer, only_decisions=True) as (store, chosen):
            settle_people(store, self._workspace.progress)
            decisions = make(_as_they_stand(store, chosen)[1])
            if not decisions:
                raise InputError("Choose more people.")
            for decision in decisions:
                save_decision(store, chosen.id, asdict(decision))
        return decisions[-1].person


def _as_they_stand(store: Store, wearer: Wearer) -> tuple[pl.DataFrame, social.People, str]:
    recipe = stored_recipe(store)
    if not (recipe and recipe.descriptor):
        raise InputError("This study does not tell faces apart, so it has no people to correct.")
    place = [location(store, wearer, stored_settings(store))]
    shown = read_table(place, "faces").select("face")
    faces = shown.join(read_faces(store, wearer.id), "face", maintain_order="left")
    people = read_table(place, "people").select(
        "person", "name", status=pl.when("decided").then("status")
    )
    kept = faces.select("face", *social.KEPT)
    return faces, social.People(kept, people, wearer.people_issued), recipe.descriptor
