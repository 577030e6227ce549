"""Find all that a study has of one person: their photos and rows, and where they are named."""

from dataclasses import dataclass, replace

import polars as pl

from dayprint import social, sources
from dayprint.edits.people import find_person
from dayprint.edits.people_history import called
from dayprint.edits.selection import with_their_codes
from dayprint.edits.typed_names import Rewording, plan_rewording
from dayprint.errors import InputError
from dayprint.fields import PEOPLE
from dayprint.name_finder import NameFinder
from dayprint.names import offer_names
from dayprint.progress import Progress
from dayprint.stages.analyse import locations, read_table, refresh
from dayprint.stages.ingest.mentions import marks_of_person
from dayprint.store import Store, Wearer, Which
from dayprint.text import counted
from dayprint.timeline import in_utc


@dataclass(frozen=True)
class ForgottenPerson:
    called: str
    seen: int
    """The photos with their face, and the rows of tables that list them."""
    with_interactions: int
    """Those, and all other photos within their interactions."""
    reworded: dict[str, str]
    """The names of patterns and the labels that name them, and what each becomes."""
    still_named_in: list[str]
    """Other people's names, the study's own codes and the roster's values, which all stay."""

    @property
    def needs_choice(self) -> bool:
        return self.seen != self.with_interactions

    def require_choice(self, interactions: bool | None) -> None:
        if interactions is None and self.needs_choice:
            raise InputError(
                f"Nothing was removed. {self.both_counts()} Say which go, with --interactions or "
                "--faces-only (in Python, interactions=True or False).",
                plain=f"Nothing was removed. {self.both_counts()} Try again, and choose.",
            )

    def both_counts(self) -> str:
        return (
            f"{self.called} is recognised in {counted(self.seen, 'photo')}. With all the others "
            f"within their interactions, which may show them too, that is "
            f"{counted(self.with_interactions, 'photo')}."
        )


@dataclass(frozen=True)
class Traces:
    summary: ForgottenPerson
    ids: pl.Series
    """Of the photos and rows that go. Each goes whole, whoever else it shows."""
    symbols: list[str]
    """What tables call them."""
    rewording: Rewording
    decisions: social.Decisions
    """Without the name where it was given to someone else by mistake, and then corrected."""

    def remove_name(self, store: Store, wearer: Wearer, going: pl.DataFrame) -> None:
        self.rewording.carry_out(store)
        rows = going.filter(pl.col("file").is_null())
        for symbol in self.symbols:
            store.forgotten.add_marks(marks_of_person(wearer, symbol, rows))


def trace_person(
    store: Store,
    wearer: Wearer,
    typed: str,
    photos: pl.DataFrame,
    decided: tuple[social.Decisions, pl.DataFrame],
    *,
    interactions: bool,
) -> Traces:
    """`photos` are those of `select_photos`, and `decided` is from `open_to_revision`."""
    decisions, faces = decided
    now = social.Replay(faces, decisions.values())
    listed = store.photos.read(wearer, Which.TABLE_ROWS, "id", labels=[PEOPLE])
    listed = listed.explode(PEOPLE.name).drop_nulls()
    who = _who_is(wearer, typed, now, set(listed[PEOPLE.name].unique()))

    seen = whole = listed.filter(pl.col(PEOPLE.name).is_in(who.symbols))["id"]
    if who.person:
        with_face = faces.filter(pl.col("face").is_in(list(now.members[who.person])))
        seen = pl.concat([seen, with_face["photo_id"]])
        whole = pl.concat([seen, _within_interactions(store, wearer, who.person, photos)])

    ever = {_name_in(one) for one in decisions.values() if now.heir(one.person) == who.person}
    names = [name for name in {*(ever - who.others), who.name, *who.symbols} if name]
    finder = NameFinder(names, who.others)
    ids = whole if interactions else seen
    going = photos.with_columns(chosen=pl.col("id").is_in(ids.implode()))
    going = with_their_codes(store, wearer, going, whole_entries=True).filter("chosen")
    rewording = plan_rewording(store, wearer, finder, going["id"])
    codes = [label for labels in store.state.declared_labels.values() for label in labels]
    codes += [code for field in store.state.fields if field.coarsens for code in field.lookup]
    codes += [value for spans in wearer.design.values() for *_, value in spans]
    shown = photos.filter(~pl.col("is_code"))["id"]
    summary = ForgottenPerson(
        called(who.person, who.name) if who.person else who.symbols[0],
        seen=int(shown.is_in(seen.implode()).sum()),
        with_interactions=int(shown.is_in(whole.implode()).sum()),
        reworded=rewording.texts,
        still_named_in=sorted(filter(NameFinder(names).finds, {*who.others, *codes})),
    )
    left = _without_old_names(decisions, finder, who.others)
    return Traces(summary, ids, who.symbols, rewording, left)


@dataclass(frozen=True)
class _Who:
    person: str | None
    name: str | None
    symbols: list[str]
    others: set[str]
    """The names and symbols of everyone else."""


def _who_is(wearer: Wearer, typed: str, now: social.Replay, symbols: set[str]) -> _Who:
    """A table that lists a person's name means them, unless someone else has that name too."""
    names = {one: now.names.get(one) for one, faces in now.members.items() if faces}
    schema = {"person": pl.String, "name": pl.String}
    person = find_person(pl.DataFrame(list(names.items()), schema, orient="row"), typed)
    name = names.pop(person) if person else None
    others = set(filter(None, names.values()))
    meant = {sources.label_key(one) for one in (typed, person, name) if one}
    meant -= {sources.label_key(one) for one in others} if person else set()
    theirs = sorted(symbol for symbol in symbols if sources.label_key(symbol) in meant)
    if not (person or theirs):
        everyone = [*names.items(), *((symbol, None) for symbol in symbols)]
        fault = f"{wearer.name} has nobody with the id or the name {typed!r}."
        fault += offer_names(pl.DataFrame(everyone, schema, orient="row"), typed)
        raise InputError(f"{fault} See `dayprint people`.", plain=fault)
    return _Who(person, name, theirs, others | symbols.difference(theirs))


def _within_interactions(
    store: Store, wearer: Wearer, person: str, photos: pl.DataFrame
) -> pl.Series:
    """Never the rows of a table, since each says for itself who was there."""
    refresh(store, Progress())
    spells = read_table(locations(store, [wearer]), "interactions", store.state.fields)
    spells, photos = spells.filter(person=person), photos.drop_nulls("file")
    # The wall clock passes through one hour twice when summer time ends.
    if not (spells["start_utc"].has_nulls() or photos["utc_offset"].has_nulls()):
        spells = spells.select(start="start_utc", end="end_utc")
        photos = photos.with_columns(time=in_utc("time"))
    latest = photos.select("id", "time").sort("time")
    latest = latest.join_asof(spells.sort("start"), left_on="time", right_on="start")
    return latest.filter(pl.col("time") <= pl.col("end"))["id"]


def _name_in(decision: social.Decision) -> str | None:
    return decision.value if decision.kind == "name" else decision.keeps.get("name")


def _without_old_names(
    decisions: social.Decisions, finder: NameFinder, in_use: set[str]
) -> social.Decisions:
    left = {}
    for number, one in decisions.items():
        if (name := _name_in(one)) in in_use or not finder.finds(name):
            left[number] = one
        elif one.kind == "merge":
            keeps = {what: value for what, value in one.keeps.items() if what != "name"}
            left[number] = replace(one, keeps=keeps)
    return left
