"""Lay a table of people's codes on the study's photos."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.coding.matching import match_rows
from dayprint.errors import InputError, ZoneNeededError
from dayprint.fields import Fields
from dayprint.sources.tables.dates import UnclearDatesError
from dayprint.stages.analyse import timeline_columns
from dayprint.stages.read import read_photos
from dayprint.stages.read.meanings import NOT_OBSERVED
from dayprint.store import CLOCK, Store, Wearer
from dayprint.text import counted
from dayprint.timeline import OXFORD_EXPORT

_ORDERS: tuple[sources.DateOrder, ...] = ("dmy", "mdy")


@dataclass(frozen=True)
class LaidCodes:
    codes: pl.DataFrame
    """A coded photo's `id`, `wearer` and whether it is `usable`, and a column for each field."""
    rows: int
    """Those of the file that have a code."""
    misses: list[int]
    """The numbers of those that match no photo."""
    table: sources.LabelTable
    strangers: list[str]
    """The wearers whom the file names, and the study does not have."""

    def notes(self, name: str) -> list[str]:
        """What became of the rows that gave no code."""
        notes, skipped = [], self.table.skipped
        if self.misses:
            notes.append(
                f"Of {counted(self.rows, 'coded row')} in {name}, {len(self.misses):,} match no "
                f"labelled photo and are left out; the first is row {self.misses[0]}."
            )
        if self.strangers:
            notes.append(f"The study has no wearer called {', '.join(self.strangers[:10])}.")
        if skipped.height:
            file, reason = skipped.select("file", "reason").row(0)
            notes.append(f"{counted(skipped.height, 'row')} cannot be read. {file}: {reason}.")
        return notes


@dataclass(frozen=True)
class TableHints:
    """What a table of codes may leave unsaid."""

    wearer: str | None = None
    date_order: sources.DateOrder | None = None
    zone: str | None = None
    """Into which times in UTC are converted; by default, the wearer's."""


def lay_codes(store: Store, path: Path, fields: Fields, hints: TableHints) -> LaidCodes:
    """Where 02/03/2026 could be two dates, it is the one on which the codes meet the photos."""
    if hints.date_order not in (None, *_ORDERS):
        raise InputError(f"--date-order is dmy or mdy, not {hints.date_order!r}.")
    try:
        return _lay(store, path, fields, hints, hints.date_order)
    except UnclearDatesError:
        if hints.date_order:
            raise
        with suppress(UnclearDatesError):
            each = (_lay(store, path, fields, hints, order) for order in _ORDERS)
            best, other = sorted(each, key=lambda laid: len(laid.misses))
            is_plain = not best.misses or other.codes.is_empty()
            if best.codes.equals(other.codes) or (is_plain and best.misses != other.misses):
                return best
        raise


def _lay(
    store: Store, path: Path, fields: Fields, hints: TableHints, order: sources.DateOrder | None
) -> LaidCodes:
    def zone_of(name: str | None) -> str | None:
        wearer = _known_as(store, name) if name else None
        if wearer is None and (hints.wearer or not name):
            wearer = store.wearers.one(hints.wearer)
        return hints.zone or (wearer.clock.zone if wearer else None)

    declared = store.state.declared_labels
    table = sources.read_codes(path, fields, date_order=order, declared=declared, zone_of=zone_of)
    names = [field.name for field in fields if field.name in table.rows]
    is_coded = pl.any_horizontal(pl.col(names).is_not_null())
    schema = {"id": pl.Int64, "wearer": pl.String, "usable": pl.Boolean, "row": pl.UInt32}
    found = [pl.DataFrame(schema=schema | dict.fromkeys(names, pl.String))]
    shares = _by_wearer(store, table.rows, hints.wearer)
    for wearer, rows in shares:
        if wearer:
            matched = _matched(
                store, wearer, rows, names, hints, is_export=table.kind == OXFORD_EXPORT
            )
            found.append(matched.filter(is_coded).select(found[0].columns))
    coded = pl.concat(rows for _, rows in shares).filter(is_coded)["row"].unique().sort()
    matched = pl.concat(found)
    return LaidCodes(
        _one_code_each(matched, names, path),
        rows=len(coded),
        misses=coded.filter(~coded.is_in(matched["row"].implode())).to_list(),
        table=table,
        strangers=sorted(rows["wearer"][0] for wearer, rows in shares if wearer is None),
    )


def _by_wearer(
    store: Store, rows: pl.DataFrame, chosen: str | None
) -> list[tuple[Wearer | None, pl.DataFrame]]:
    if "wearer" not in rows:
        return [(store.wearers.one(chosen), rows)]
    shares = [(_known_as(store, part["wearer"][0]), part) for part in rows.partition_by("wearer")]
    if chosen is None:
        return shares
    wearer = store.wearers.one(chosen)
    if len(shares) == 1 and shares[0][0] is None:  # Another program had its own name for them.
        return [(wearer, rows)]
    if shares := [share for share in shares if share[0] == wearer]:
        return shares
    raise InputError(f"The table names its own wearers, and {wearer.name} is not one of them.")


def _known_as(store: Store, name: str) -> Wearer | None:
    """A spreadsheet writes wearer 007 as 7."""
    if found := store.wearers.find(name):
        return found
    alike = [one for one in store.wearers.all() if one.name.lstrip("0") == name.lstrip("0")]
    return alike[0] if len(alike) == 1 else None


def _matched(
    store: Store,
    wearer: Wearer,
    rows: pl.DataFrame,
    names: list[str],
    hints: TableHints,
    *,
    is_export: bool,
) -> pl.DataFrame:
    columns = ("id", "photo", "time", "usable", "summer_shift", *CLOCK)
    photos = timeline_columns(store, wearer, *columns, "labelled", "unusable")
    if NOT_OBSERVED in photos["unusable"]:  # Such a photo can be coded again, unless it is dark.
        photos = read_photos(store, wearer)
    photos = photos.filter("labelled").select(columns)
    if is_export:
        photos = _as_the_camera_timed(photos, wearer)
    drawn = store.draws.drawn(wearer)
    photos = photos.join(drawn, "id", "left", maintain_order="left")
    try:
        timed = sources.localise(rows, hints.zone or wearer.clock.zone)
    except ZoneNeededError as error:
        raise ZoneNeededError(f"{wearer.name}: {error}") from None
    timed = timed.with_row_index("entry").with_columns(pl.col("entry").cast(pl.Int64))
    pairs = match_rows(photos, timed, names)
    found = pairs.join(timed.select("entry", "row", *names), "entry")
    return found.join(photos.select("id", "usable"), "id").with_columns(wearer=pl.lit(wearer.name))


def _as_the_camera_timed(photos: pl.DataFrame, wearer: Wearer) -> pl.DataFrame:
    """The browser takes its times from the photos' names, and knows of no corrected clock."""
    written = photos.with_columns(pl.col("stamp") - pl.duration(seconds="summer_shift"))
    return sources.localise(written, wearer.clock.zone)


def _one_code_each(matched: pl.DataFrame, names: list[str], path: Path) -> pl.DataFrame:
    for name in names:
        coded = matched.drop_nulls(name).sort("id", "row")
        if (twice := coded.filter(pl.col(name).n_unique().over("id") > 1)).height:
            first, *others = twice.filter(id=twice["id"][0])["row"]
            raise InputError(
                f"One photo is coded in two ways, in rows {first} and {others[-1]} of {path.name}."
            )
    merged = matched.group_by("id", "wearer", "usable").agg(pl.col(names).drop_nulls().first())
    return merged.sort("id")
