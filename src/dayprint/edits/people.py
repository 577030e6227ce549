"""`study.people`: correct who is who. Every decision lasts, and can be undone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint import social
from dayprint.edits.people_history import called, read_history
from dayprint.errors import InputError
from dayprint.names import offer_names
from dayprint.stages.analyse import locations, read_table, refresh
from dayprint.stages.assign import require_people
from dayprint.store import Store, Wearer
from dayprint.text import folded
from dayprint.workspace import Workspace


@dataclass(frozen=True)
class _Standing:
    """A wearer's people, as their results show them."""

    faces: pl.DataFrame
    people: social.People
    table: pl.DataFrame
    descriptor: str

    def id_of(self, typed: str) -> str:
        person = identify(self.table, typed)
        if person not in self.faces["person"]:
            raise InputError(f"“{person}” comes from a label table. Correct them in that table.")
        return person

    def rows(self, ids: Iterable[str]) -> pl.DataFrame:
        return pl.DataFrame({"person": list(ids)}).join(self.table, "person", maintain_order="left")


class PeopleEditor:
    """A person is given by their id or their name. Ids belong to one wearer.

    `wearer` may be left out wherever the study has only one.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def name(self, person: str, name: str | None, *, wearer: str | None = None) -> None:
        """Name a person, or with None take the name away. Exports never carry names."""
        self._decide(wearer, lambda now: [social.name_person(now.people, now.id_of(person), name)])

    def mark(self, person: str | Iterable[str], mark: str, *, wearer: str | None = None) -> None:
        """Say of one or several: `company`, `passer-by`, `not a person` or `wearer`."""
        chosen = [person] if isinstance(person, str) else person
        self._decide(
            wearer, lambda now: [social.mark_person(now.people, now.id_of(p), mark) for p in chosen]
        )

    def merge(
        self,
        person: str,
        *others: str,
        name: str | None = None,
        mark: str | None = None,
        wearer: str | None = None,
    ) -> None:
        """Make `others` part of `person`, whose id stays.

        Where they have `conflicts`, the `name` or the `mark` that stays must be given.
        """

        def merges(now: _Standing) -> list[social.Decision]:
            kept, merged = now.id_of(person), list(dict.fromkeys(map(now.id_of, others)))
            made = [social.merge_people(now.people, kept, one, name, mark) for one in merged]
            if made:
                _require_choices(now.rows([kept, *merged]), made[0])
            return made

        self._decide(wearer, merges)

    def conflicts(self, *people: str, wearer: str | None = None) -> social.Conflicts:
        """The `names`, and the `marks`, of which only one could stay if these were merged."""
        table = self._workspace.table("people", self._name_of(wearer))
        ids = [identify(table, one) for one in people]
        return social.find_conflicts(table.filter(pl.col("person").is_in(ids)))

    def not_same(self, person: str, other: str, *, wearer: str | None = None) -> None:
        """Say that two people are two, so that they are no longer a likely merge."""
        self._decide(
            wearer, lambda now: [social.tell_apart(now.people, now.id_of(person), now.id_of(other))]
        )

    def split(self, person: str, faces: Iterable[str], *, wearer: str | None = None) -> str:
        """Make a new person of some of their faces, and give the new id."""
        return self._decide(
            wearer, lambda now: [social.split_person(now.people, now.id_of(person), faces)]
        )

    def move(self, faces: Iterable[str], person: str | None, *, wearer: str | None = None) -> str:
        """Give faces to `person`, or with None to someone new, and give that person's id."""

        def moves(now: _Standing) -> list[social.Decision]:
            move = social.move_faces(now.people, faces, person and now.id_of(person))
            _refuse_hidden_merge(now, move)
            return [move]

        return self._decide(wearer, moves)

    def history(self, *, wearer: str | None = None) -> pl.DataFrame:
        """The decisions in force, oldest first: `what` each was, when it was `made`, a `face`."""
        with self._workspace.reading() as store:
            return read_history(store, store.wearers.one(wearer))

    def undo(
        self, number: int | None = None, *, wearer: str | None = None, dry_run: bool = False
    ) -> pl.DataFrame:
        """Take back the decision with this number in `history`, or else the last.

        Later decisions that rest on it go too. Gives the rows of `history` that go or, with
        `dry_run`, would go.
        """
        with self._workspace.reading() if dry_run else self._workspace.editing() as store:
            chosen = store.wearers.one(wearer)
            decisions, faces = open_to_revision(store, chosen)
            if not decisions or number not in (None, *decisions):
                raise InputError("There is no such decision to undo.")
            undone = social.undone_with(number or max(decisions), decisions, faces)
            rows = read_history(store, chosen).filter(pl.col("number").is_in(undone))
            if not dry_run:
                for what in rows["what"][1:]:
                    self._workspace.progress.note(f"Also undoing: {what}.")
                revise(
                    store, chosen, {n: d for n, d in decisions.items() if n not in undone}, faces
                )
        return rows

    def likely_merges(
        self, limit: int = 20, *, wearer: str | None = None, wait: bool = True
    ) -> pl.DataFrame:
        """Pairs who may be one: `person_a`, `person_b`, `similarity`. `wait` is as for `table`."""
        with self._workspace.reading() as store:
            chosen = store.wearers.one(wearer)
            now = self._workspace.from_results(
                lambda places, _: _as_they_stand(store, chosen, places), chosen.name, wait=wait
            )
            descriptors = store.faces.descriptors(now.faces["face"])
        return social.suggest_merges(now.faces, descriptors, now.descriptor, now.people, limit)

    def _name_of(self, wearer: str | None) -> str:
        with self._workspace.reading() as store:
            return store.wearers.one(wearer).name

    def _decide(
        self, wearer: str | None, make: Callable[[_Standing], list[social.Decision]]
    ) -> str:
        with self._workspace.writing() as store:
            require_people(store)
            refresh(store, self._workspace.progress)
            chosen = store.wearers.one(wearer)
            if not (decisions := make(_as_they_stand(store, chosen, locations(store, [chosen])))):
                raise InputError("Choose more people.")
            with store.transaction():
                for decision in decisions:
                    store.decisions.add(chosen, decision)
            self._workspace.follow(store)
        return decisions[-1].person


def find_person(people: pl.DataFrame, typed: str) -> str | None:
    """The id of whoever has this id or, failing that, this name. `people` has both columns."""
    for column in ("person", "name"):
        known = people.select("person", text=column).drop_nulls().iter_rows()
        ids: list[str] = sorted({one for one, text in known if folded(text) == folded(typed)})
        if ids[1:]:
            raise InputError(f"Several people have that name: {', '.join(ids)}. Give the id.")
        if ids:
            return ids[0]
    return None


def identify(people: pl.DataFrame, typed: str) -> str:
    if person := find_person(people, typed):
        return person
    fault = f"Nobody has the id or the name “{typed}”.{offer_names(people, typed)}"
    raise InputError(f"{fault} `dayprint people` lists them.", plain=fault)


def open_to_revision(store: Store, wearer: Wearer) -> tuple[social.Decisions, pl.DataFrame]:
    """The decisions, and all the faces that they may rest on."""
    faces = store.faces.read(wearer, missed_too=True)
    return social.with_true_groups(store.decisions.of(wearer), faces)


def revise(store: Store, wearer: Wearer, decisions: social.Decisions, faces: pl.DataFrame) -> None:
    """Store what is left of the decisions of `open_to_revision`, with its `faces`."""
    stored, key = store.faces.read(wearer, missed_too=True), ["face", "group"]
    store.faces.assign(faces.select(key).join(stored, key, "anti", nulls_equal=True))
    store.decisions.revise(wearer, decisions)


def _require_choices(people: pl.DataFrame, merge: social.Decision) -> None:
    conflicts, questions = social.find_conflicts(people), []
    for what, options in (("name", conflicts.names), ("mark", conflicts.marks)):
        if options and what not in merge.keeps:
            quoted = " or ".join(f"“{one}”" for one in options)
            questions.append(f"Say with --{what} ({what}= in Python) which {what} stays: {quoted}.")
    if questions:
        rows = people.select("person", "name", "status").iter_rows()
        who = "; ".join(f"{called(person, name)}: {status}" for person, name, status in rows)
        fault = f"Nothing was merged, since they differ ({who})."
        raise InputError(f"{fault} {' '.join(questions)}", plain=f"{fault} Try again, and choose.")


def _refuse_hidden_merge(now: _Standing, move: social.Decision) -> None:
    """Moving a person's every face is a merge in which their name and mark have no say."""
    is_moved = pl.col("face").is_in(list(move.faces))
    losers = now.people.faces.filter(is_moved.all().over("person"), pl.col("person") != move.person)
    gainer = now.rows([move.person])
    names, marks = set(map(folded, gainer["name"].drop_nulls())), gainer.filter("decided")["status"]
    for loser in now.table.join(losers, "person", "semi").iter_rows(named=True):
        loses_name = loser["name"] and folded(loser["name"]) not in names
        loses_mark = loser["decided"] and loser["status"] not in marks
        conflicts = social.find_conflicts(now.rows([move.person, loser["person"]]))
        if loses_name or loses_mark or conflicts.marks:
            raise InputError(
                f"That is every face of {called(loser['person'], loser['name'])}, whose "
                f"{'name' if loses_name else 'status'} would be lost. Merge them instead."
            )


def _as_they_stand(store: Store, wearer: Wearer, results: list[Path]) -> _Standing:
    recipe, fields = store.state.recipe, store.state.fields
    if not (recipe and recipe.descriptor):
        raise InputError("This study does not tell faces apart, so it has no people to correct.")
    shown = read_table(results, "faces", fields).select("face", "person")
    faces = shown.join(store.faces.read(wearer).drop("person"), "face", maintain_order="left")
    table = read_table(results, "people", fields)
    people = social.People(
        faces.select("face", *social.KEPT),
        table.select("person", "name", status=pl.when("decided").then("status")),
        wearer.people_issued,
        social.Replay(faces.clear(), store.decisions.of(wearer).values()).told_apart(),
    )
    return _Standing(faces, people, table, recipe.descriptor)
