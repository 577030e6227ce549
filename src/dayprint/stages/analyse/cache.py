"""Each wearer's tables, kept on disk until something that they depend on changes."""

import io
from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import polars as pl

from dayprint import social, survey
from dayprint.comparisons import CompareSettings
from dayprint.errors import InputError
from dayprint.fields import ACTIVITY, Fields
from dayprint.progress import Progress
from dayprint.schema import Tables
from dayprint.stages.analyse.analysis import analyse_days, analyse_decisions
from dayprint.stages.analyse.cohort import COHORT_TABLES, cohort_tables
from dayprint.stages.analyse.meals import seen_in, with_meals_named
from dayprint.stages.analyse.tables import declared_tables
from dayprint.stages.cores import on_all_cores
from dayprint.stages.read import read_timeline
from dayprint.store import Results, Store, Wearer
from dayprint.store import folder as files
from dayprint.text import digest
from dayprint.version import __version__

_RELEASE = digest(__version__)[:6]


def locations(store: Store, wearers: Iterable[Wearer]) -> list[Path]:
    """Where their up-to-date results lie, or will."""
    return [one.path for one in _wanted(store, wearers)]


def before_corrections(store: Store, wearers: Iterable[Wearer]) -> list[Path]:
    """Like `locations`, or else of results that lack nothing but the latest corrections."""

    def nearest(wanted: Results) -> Results:
        theirs = [] if wanted.path.exists() else Results.all_in(wanted.study, wanted.wearer)
        alike = (one for one in theirs if (one.basis, one.later) == (wanted.basis, wanted.later))
        return next(alike, wanted)

    return [nearest(one).path for one in _wanted(store, wearers)]


def earlier_locations(folder: Path, wearers: Iterable[Wearer]) -> list[Path]:
    """Of whatever results these wearers have, however old, unless another release made them."""
    theirs = (old for one in wearers for old in Results.all_in(folder, one.id))
    return [old.path for old in theirs if old.basis.startswith(_RELEASE)]


def refresh(store: Store, progress: Progress) -> list[Path]:
    """Analyse the wearers whose results are out of date, and give everyone's location.

    It needs the study's lock, but only reads the database.
    """
    wearers = store.wearers.all()
    wanted = _wanted(store, wearers)
    stale = [pair for pair in zip(wearers, wanted, strict=True) if not pair[1].path.exists()]
    progress.begin("Analysing wearers", len(stale))
    if stale:
        with files.scratch(store.folder) as scratch, on_all_cores(store, _analyse, stale) as each:
            for (_, results), contents in zip(stale, each, strict=True):
                _keep(results, contents, scratch)
                progress.advance()
    return [one.path for one in wanted]


def read_table(
    places: Iterable[Path],
    name: str,
    fields: Fields,
    columns: list[str] | None = None,
    rows: pl.Expr | bool = True,
) -> pl.DataFrame:
    """Any but the `COHORT_TABLES`; of a table that wearers have, some `columns` or `rows`."""
    declared = declared_tables(fields)
    if name not in declared:
        raise InputError(f"There is no table {name!r}. There are: {', '.join(declared)}.")
    if name == "profiles":
        return social.compare_profiles(read_table(places, "social", fields))
    frames = [declared[name].conform().lazy(), *(_scan(place, name) for place in places)]
    return (
        pl.concat(frames, how="diagonal")
        .filter(rows)
        .select(columns or "*")
        .collect(engine="in-memory")
    )


def read_tables(store: Store, places: list[Path]) -> Tables:
    """All but those of `estimate_tables`."""
    fields = store.state.fields
    names = [name for name in declared_tables(fields) if name not in COHORT_TABLES | survey.TABLES]
    tables = {name: read_table(places, name, fields) for name in names}
    return tables | cohort_tables(store, tables.__getitem__)


def read_analysed_timeline(place: Path, columns: list[str] | None = None) -> pl.DataFrame:
    """With meals named, and each photo's event, slot and pattern."""
    return _read(place, "timeline", columns)


def timeline_columns(store: Store, wearer: Wearer, *columns: str) -> pl.DataFrame:
    """Those of `read_timeline` that are no labels. Ten times as fast if the wearer is analysed."""
    try:
        return read_analysed_timeline(locations(store, [wearer])[0], list(columns))
    except FileNotFoundError:
        return read_timeline(store, wearer).select(columns)


def _wanted(store: Store, wearers: Iterable[Wearer]) -> list[Results]:
    recipe, settings, namings = store.state.recipe, store.state.settings, store.state.namings
    how = digest(replace(settings, compare=CompareSettings()).flat(), recipe and asdict(recipe))
    compare = asdict(settings.compare)

    def results(one: Wearer) -> Results:
        basis = _RELEASE + digest(how, one.revision - one.corrections)
        decided = store.decisions.numbers(one), namings.get(str(one.id))
        later = digest(decided, compare, repr(one.design))
        return Results(store.folder, one.id, one.revision, basis, later)

    return [results(one) for one in wearers]


def _analyse(store: Store, job: tuple[Wearer, Results]) -> dict[str, bytes]:
    """The content of each file. Earlier routines still hold, unless a decision renamed a meal."""
    wearer, wanted = job
    of_the_days = wanted.revision, wanted.basis
    theirs = Results.all_in(store.folder, wearer.id)
    earlier = next((one.path for one in theirs if (one.revision, one.basis) == of_the_days), None)

    timeline = _read(earlier, "timeline") if earlier else read_timeline(store, wearer)
    seen, settings = seen_in(store, wearer, timeline), store.state.settings.social
    name_meals = partial(with_meals_named, seen=seen, settings=settings, fields=store.state.fields)
    named = name_meals(timeline)
    if earlier and named[ACTIVITY.name].equals(timeline[ACTIVITY.name]):
        # Not what publishing kept there, which shows people too.
        contents = {path.name: path.read_bytes() for path in earlier.glob("*.parquet")}
        of_days = {name: _read(earlier, name) for name in ("routine_days", "patterns")}
        tables = analyse_decisions(store, wearer, seen, of_days | {"timeline": timeline})
    else:
        named = name_meals(read_timeline(store, wearer)) if earlier else named
        contents, of_days = {}, analyse_days(store, wearer, named)
        tables = of_days | analyse_decisions(store, wearer, seen, of_days)
    return contents | {f"{name}.parquet": _as_parquet(table) for name, table in tables.items()}


def _keep(results: Results, contents: dict[str, bytes], scratch: Path) -> None:
    """In place of the wearer's other results."""
    (new := scratch / results.path.name).mkdir()
    for name, content in contents.items():
        (new / name).write_bytes(content)
    for old in (one.path for one in Results.all_in(results.study, results.wearer)):
        old.rename(scratch / old.name)  # Deleting in place could leave half of it there.
        files.remove(scratch / old.name)
    results.path.parent.mkdir(exist_ok=True)
    new.rename(results.path)


def _as_parquet(table: pl.DataFrame) -> bytes:
    table.write_parquet(buffer := io.BytesIO(), compression="lz4", statistics=False)
    return buffer.getvalue()


def _read(place: Path, name: str, columns: list[str] | None = None) -> pl.DataFrame:
    return _scan(place, name).select(columns or "*").collect(engine="in-memory")


def _scan(place: Path, name: str) -> pl.LazyFrame:
    # Whole, not mapped: Windows cannot delete a file that is mapped.
    return pl.scan_parquet((place / f"{name}.parquet").read_bytes())
