"""Label tables, with a row per photo, and diaries, with a start and an end per entry."""

import datetime as dt
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.tables.dates import DateOrder
from dayprint.sources.tables.diaries import in_minutes
from dayprint.sources.tables.labels import label_lists, single_labels
from dayprint.sources.tables.limits import check_rows
from dayprint.sources.tables.sheets import Sheet, read_sheet
from dayprint.sources.tables.times import at, read_offsets, read_times

LONGEST_ENTRY = dt.timedelta(days=7)
LONGEST_OVERNIGHT_ENTRY = dt.timedelta(hours=18)

WEARER_HEADERS = "wearer wearerid participant participantid subject subjectid"
START_HEADERS = "start starttime startdatetime begin from onset"
END_HEADERS = "end endtime enddatetime stop stoptime finish to until"
_SPELLINGS = {
    "time": "time timestamp datetime localtime capturetime",
    "start": START_HEADERS,
    "end": END_HEADERS,
    "date": "date startdate day",
    "end_date": "enddate",
    "utc_offset": "utcoffset",
    "wearer": WEARER_HEADERS,
    "photo": "photo image file filename",
    "scene": "scene scenes",
    "activity": "activity activities",
    "objects": "objects object",
    "people": "people persons",
    "usable": "usable",
}
_SINGLE, _LISTS = ["wearer", "scene", "activity"], ["objects", "people"]
_KEPT = ["photo", *_SINGLE, *_LISTS, "usable"]
_TRUTH = dict.fromkeys(["true", "t", "yes", "y", "1"], True)
_TRUTH |= dict.fromkeys(["false", "f", "no", "n", "0"], False)


@dataclass(frozen=True)
class LabelTable:
    rows: pl.DataFrame
    skipped: pl.DataFrame
    ignored: list[str]
    """The headers of the columns that were not used."""


def read_label_table(
    path: Path, *, date_order: DateOrder | None = None, date: dt.date | None = None
) -> LabelTable:
    """Read the rows in an order of their own, so that sorting the file changes nothing.

    `date` is for a table that has only times of day.
    """
    sheet = read_sheet(path, _SPELLINGS)
    cells = _checked(path, sheet)
    cells = cells.with_columns(
        *(single_labels(cells[name]) for name in _SINGLE if name in cells),
        *(label_lists(cells[name]) for name in _LISTS if name in cells),
    )
    if "wearer" in cells and cells["wearer"].is_null().all():
        cells = cells.drop("wearer")
    timed = _timed(cells, date_order, date)
    timed = timed.with_columns(reason=_fault(timed))
    skipped = timed.drop_nulls("reason").select(
        "reason", file=pl.format("{} row {}", pl.lit(_name(path)), "row")
    )
    if len(skipped) * 2 > len(timed):
        reason, place = skipped.row(0)
        raise InputError(f"Most rows cannot be used. {place}: {reason}.")
    rows = timed.filter(pl.col("reason").is_null()).select(
        "stamp", "stated_offset", "stamp_is_utc", "length", *(n for n in _KEPT if n in timed)
    )
    if sheet.is_typed and len(rows) > 1 and (rows["stamp"].dt.time() == dt.time()).all():
        raise InputError(f"{path.name} has dates but no times of day. Add a time column.")
    is_diary = "end" in cells
    rows = in_minutes(rows, partial(check_rows, path)) if is_diary else rows.with_columns(span=0.0)
    return LabelTable(_finished(rows), skipped.select("file", "reason"), sheet.other_headers)


def _name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


def _checked(path: Path, sheet: Sheet) -> pl.DataFrame:
    """The cells, with the time of a photo or the start of an entry as `start`."""
    cells, others = sheet.cells, ", ".join(sheet.other_headers[:10])
    unused = f" These columns were not recognised: {others}." if others else ""
    if "time" in cells:
        cells = cells.drop("start", "end", "end_date", strict=False).rename({"time": "start"})
    elif "date" in cells and "start" not in cells and "end" not in cells:
        cells = cells.rename({"date": "start", "end_date": "end"}, strict=False)
    elif "start" not in cells or "end" not in cells:
        raise InputError(f"{path.name} needs a time column, or both start and end.{unused}")
    if others and not {"scene", "activity", *_LISTS} & set(cells.columns):
        raise InputError(f"{path.name} has no scene, activity, objects or people column.{unused}")
    if cells.is_empty():
        raise InputError(f"{path.name} has a header but no rows.")
    return cells


def _timed(cells: pl.DataFrame, order: DateOrder | None, date: dt.date | None) -> pl.DataFrame:
    """Add `stamp`, `stamp_is_utc`, `stated_offset` and `length`, null where they cannot be read."""
    names = [name for name in ("start", "end", "date", "end_date") if name in cells]
    # Read as one column, so that a 14/03 anywhere settles the order everywhere.
    times = read_times(pl.concat([cells[name] for name in names]), order)
    read = {name: times.slice(n * len(cells), len(cells)) for n, name in enumerate(names)}
    start = read["start"]
    day = start["day"]
    if "date" in read:
        day = day.fill_null(read["date"]["day"])
    if date and day.is_null().all():
        day = day.fill_null(date)
    offset, is_utc = start["offset"], start["is_utc"].fill_null(False)
    # Programs write UTC as +00:00. A wearer in London is told apart by their --tz.
    if (offset.drop_nulls() == 0).all():
        is_utc |= offset.is_not_null()
    if "utc_offset" in cells:
        offset = offset.fill_null(read_offsets(cells["utc_offset"]))
    cells = cells.with_columns(
        stamp=at(pl.lit(day), pl.lit(start["clock"])),
        stamp_is_utc=is_utc,
        stated_offset=offset,
        lacks_date=day.is_null() & start["clock"].is_not_null(),
        length=pl.duration(seconds=0),
    )
    if "end" not in read:
        return cells
    end = read["end"]
    end_day = end["day"].fill_null(read["end_date"]["day"]) if "end_date" in read else end["day"]
    length = at(pl.lit(end_day.fill_null(day)), pl.lit(end["clock"])) - pl.col("stamp")
    length -= pl.duration(seconds=pl.lit(end["offset"] - start["offset"]).fill_null(0))
    overnight = length + dt.timedelta(days=1)
    passes_midnight = pl.lit(end_day.is_null()) & (overnight <= LONGEST_OVERNIGHT_ENTRY)
    return cells.with_columns(length=pl.when(passes_midnight).then(overnight).otherwise(length))


def _fault(rows: pl.DataFrame) -> pl.Expr:
    length = pl.col("length")
    fault = (
        pl.when(pl.col("start").is_null())
        .then(pl.lit("it has no time"))
        .when("lacks_date")
        .then(pl.format("'{}' has no date; add a date column or give --date", "start"))
        .when(pl.col("stamp").is_null())
        .then(pl.format("'{}' is not a date and time like 2026-03-02T08:15:30", "start"))
    )
    if "end" in rows:
        end = pl.col("end").fill_null("")
        fault = (
            fault.when(length.is_null())
            .then(pl.format("the end '{}' is not a time like 08:15 or 2026-03-02T08:15", end))
            .when(length < dt.timedelta(0))
            .then(pl.lit("it ends before it starts"))
            .when(length > LONGEST_ENTRY)
            .then(pl.lit(f"it lasts over {LONGEST_ENTRY.days} days"))
        )
    if "wearer" in rows:
        fault = fault.when(pl.col("wearer").is_null()).then(pl.lit("it names no wearer"))
    if "usable" in rows:
        fault = fault.when(~pl.col("usable").str.to_lowercase().is_in(list(_TRUTH))).then(
            pl.format("usable is '{}', not true or false", "usable")
        )
    return fault


def _finished(rows: pl.DataFrame) -> pl.DataFrame:
    if "photo" not in rows:
        rows = rows.with_columns(photo=pl.lit(None, pl.String))
    if "usable" in rows:
        usable = pl.col("usable").str.to_lowercase().replace_strict(_TRUTH, default=True)
        rows = rows.with_columns(usable)
    identity = [name for name in ("wearer", "stamp", "stated_offset") if name in rows]
    rest = [name for name in _KEPT if name in rows and name not in identity]
    rows = rows.select(*identity, "stamp_is_utc", "span", *rest)
    index, is_first = pl.int_range(pl.len()), pl.struct(identity).rle_id().diff().ne_missing(0)
    return rows.sort(rows.columns).with_columns(
        *(
            pl.when(pl.col(name) != "").then(pl.col(name).str.split("|")).otherwise([]).alias(name)
            for name in _LISTS
            if name in rows
        ),
        repeat=(index - pl.when(is_first).then(index).forward_fill()).cast(pl.Int32),
    )
