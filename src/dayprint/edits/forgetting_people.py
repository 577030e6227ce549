"""Find all that a study has of one person: their photos and rows, and where they are named."""

from dataclasses import dataclass, replace

import polars as pl

from dayprint import social, sources
from dayprint.edits.people import find_person
from dayprint.edits.people_history import called
from dayprint.edits.typed_names import NameFinder, Rewording, plan_rewording
from dayprint.errors import InputError
from dayprint.fields import PEOPLE
from dayprint.progress import Progress
from dayprint.stages.analyse import locations, read_table, refresh
from dayprint.store import Store, Wearer, Which
from dayprint.text import counted, folded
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
    """Other people's names, and the study's own codes, which stay as they are."""

    @property
    def needs_choice(self) -> bool:
        return self.seen != self.with_interactions

    def both_counts(self) -> str:
        return (
            f"{self.called} is recognised in {counted(self.seen, 'photo')}. With all the others "
            f"within their interactions, which may show them too, that is "
            f"{counted(self.with_interactions, 'photo')}."
        )

    def about_names(self) -> list[str]:
        said = [f"“{old}” becomes “{new}”." for old, new in self.reworded.items()]
        if self.still_named_in:
            said.append(f"Their name stays in: {'; '.join(self.still_named_in)}.")
        return said


@dataclass(frozen=True)
class Traces:
    summary: ForgottenPerson
    ids: pl.Series
    """Of the photos and rows that go. Each goes whole, whoever else it shows."""
    rewording: Rewording
    decisions: social.Decisions
    """Without the name where it was given to someone else by mistake, and then corrected."""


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
    names = {one: now.names.get(one) for one, theirs in sorted(now.members.items()) if theirs}
    known = pl.DataFrame(list(names.items()), {"person": pl.String, "name": pl.String}, orient="row")
    person = find_person(known, typed)
    name = names.pop(person) if person else None
    has_namesake = name and folded(name) in map(folded, filter(None, names.values()))

    listed = store.photos.read(wearer, Which.TABLE_ROWS, "id", labels=[PEOPLE])
    listed = listed.explode(PEOPLE.name).drop_nulls()
    symbols = set(listed[PEOPLE.name].unique())
    theirs = _spellings(symbols, [typed, name] if name and not has_namesake else [typed])
    if not (person or theirs):
        raise InputError(
            f"{wearer.name} has nobody with the id or the name {typed!r}. See `dayprint people`."
        )

    seen = listed.filter(pl.col(PEOPLE.name).is_in(theirs))["id"]
    whole = seen
    if person:
        with_face = faces.filter(pl.col("face").is_in(list(now.members[person])))["photo_id"]
        seen = pl.concat([seen, with_face])
        whole = pl.concat([seen, _within_interactions(store, wearer, person, photos)])
    ids = whole if interactions else seen

    others = {*filter(None, names.values()), *symbols.difference(theirs)}
    earlier = {
        given
        for one in decisions.values()
        if now.heir(one.person) == person and (given := _name_in(one))
    }
    finder = NameFinder({*(earlier - others), *filter(None, [name]), *theirs}, others)
    rewording = plan_rewording(store, wearer, finder, ids)
    codes = [label for labels in store.state.declared_labels.values() for label in labels]
    shown = photos.filter(~pl.col("is_code"))["id"]
    summary = ForgottenPerson(
        called(person, name) if person else theirs[0],
        seen=int(shown.is_in(seen.implode()).sum()),
        with_interactions=int(shown.is_in(whole.implode()).sum()),
        reworded=rewording.texts,
        still_named_in=sorted(filter(NameFinder(finder.names, ()).finds, {*others, *codes})),
    )
    return Traces(summary, ids, rewording, _without_old_names(decisions, finder, others))


def _spellings(symbols: set[str], names: list[str]) -> list[str]:
    """The symbols in tables that spell one of these names."""
    spelling = sources.unify_labels([*names, *symbols], PEOPLE.name)
    meant = {spelling[name] for name in names}
    return sorted(symbol for symbol in symbols if spelling[symbol] in meant)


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
