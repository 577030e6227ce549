"""Label tables, with a row per photo, and diaries, with a start and an end per entry."""

import datetime as dt
import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.fields import ACTIVITY, FIELDS, PEOPLE, Fields, given, names
from dayprint.schema import TIME
from dayprint.sources.tables.dates import DateOrder
from dayprint.sources.tables.diaries import in_minutes
from dayprint.sources.tables.headers import header_key, table_spellings
from dayprint.sources.tables.labels import (
    Declared,
    label_lists,
    single_labels,
    wearer_names,
    without_unknown,
)
from dayprint.sources.tables.limits import check_rows
from dayprint.sources.tables.oxford import (
    ANNOTATION,
    around_their_photos,
    read_file_list,
    with_annotations_as,
)
from dayprint.sources.tables.sheets import Sheet, read_sheet
from dayprint.sources.tables.summer_time import ZoneOf
from dayprint.sources.tables.timing import TIME_COLUMNS, time_rows
from dayprint.timeline import LONGEST_WORN_GAP, OXFORD_EXPORT, TABLE

SKIPPED = pl.Schema(
    {
        "file": pl.String(),
        "reason": pl.String(),
        "wearer": pl.String(),
        "stamp": TIME,
        "stamp_is_utc": pl.Boolean(),
        "stated_offset": pl.Int32(),
    }
)

_TRUTH = dict.fromkeys(["true", "t", "yes", "y", "1"], True)
_TRUTH |= dict.fromkeys(["false", "f", "no", "n", "0"], False)
_SAYS_HOW_LONG = re.compile(r"(?i)duration|length|\bmin(ute)?s\b|(?<![a-z])(end|finish|stop)")


@dataclass(frozen=True)
class LabelTable:
    rows: pl.DataFrame
    skipped: pl.DataFrame
    """Has the columns of `SKIPPED`. The wearer and the time are null where they cannot be read."""
    ignored: list[str]
    """The headers of the columns that were not used."""
    kind: str = TABLE
    """One of `timeline.OF_ROWS`."""


def read_label_table(
    path: Path,
    *,
    date_order: DateOrder | None = None,
    date: dt.date | None = None,
    fields: Fields = FIELDS,
    declared: Declared | None = None,
    zone_of: ZoneOf | None = None,
) -> LabelTable:
    """Read the rows in an order of their own, so that sorting the file changes nothing.

    `date` is the first day of a table that has no dates. The labels in `declared` are kept even
    if they look like `None`. Without `zone_of`, the clocks are taken never to change.
    """
    # Rows of one second are numbered in the order of these columns, and a study knows them by
    # that number. So a study's own fields, which may be added later, come last.
    own = [field for field in given(fields) if field not in FIELDS]
    fields = (*(field for field in given(fields) if field in FIELDS), PEOPLE, *own)
    lists = [field for field in fields if field.is_list]
    origins = {field.origin: header_key(field.origin) for field in lists if field in FIELDS}
    spellings = table_spellings(fields) | {"usable": "usable"} | origins
    sheet = read_file_list(path) or read_sheet(path, spellings, lists=names(lists))
    has_labels = any(field.name in sheet.cells for field in fields)
    # Beside other labels, a column of that name is more likely to hold notes.
    if not has_labels and ANNOTATION in map(header_key, sheet.other_headers):
        annotated = read_sheet(path, spellings | {ANNOTATION: ANNOTATION})
        sheet, has_labels = with_annotations_as(ACTIVITY.name, annotated), True
    if sheet.other_headers and not has_labels:
        *first, last = names(fields)
        raise InputError(f"{path.name} has no {', '.join(first)} or {last} column.{_unused(sheet)}")
    table = timed_rows(path, sheet, fields, date_order, date, declared, zone_of)
    _refuse_unread_lengths(path, table.rows, sheet.other_headers)
    return replace(table, rows=table.rows.drop("row"))


def timed_rows(
    path: Path,
    sheet: Sheet,
    fields: Fields,
    order: DateOrder | None,
    date: dt.date | None,
    declared: Declared | None,
    zone_of: ZoneOf | None,
) -> LabelTable:
    """The sheet as a table whose rows still have the number of their `row` in the file."""
    cells, unused = _time_cells(path, sheet)
    cells = cells.with_columns(wearer=wearers_of(sheet.cells))
    try:
        rows = time_rows(cells, order, date, zone_of)
    except InputError as error:
        raise type(error)(f"{path.name}: {error}") from None
    labels = labels_of(sheet.cells, fields, declared)
    if "usable" in sheet.cells:
        usable = without_unknown(sheet.cells["usable"])
        is_clear = usable.str.to_lowercase().is_in(list(_TRUTH))
        fault = pl.when(~is_clear).then(pl.format("usable is '{}', not true or false", usable))
        rows = rows.with_columns(pl.col("reason").fill_null(fault))
        labels = labels.with_columns(usable)
    rows, skipped = without_faulty(path, rows.with_columns(labels=labels.to_struct()))
    if sheet.is_typed and len(rows) > 1 and (rows["stamp"].dt.time() == dt.time()).all():
        raise InputError(f"{path.name} has dates but no times of day. Add a time column.")
    lists = [field.name for field in fields if field.is_list and field.name in labels]
    if "end" in cells:
        rows = around_their_photos(rows) if sheet.kind == OXFORD_EXPORT else rows
        rows = in_minutes(rows, lists, partial(check_rows, path))
    else:
        rows = rows.with_columns(span=0.0)
    ignored = [*sheet.other_headers, *unused]
    return LabelTable(_finished(rows, lists), skipped, ignored, sheet.kind)


def wearers_of(cells: pl.DataFrame) -> pl.Series:
    if "wearer" in cells:
        return wearer_names(cells["wearer"])
    return pl.repeat(None, len(cells), dtype=pl.String, eager=True)


def labels_of(cells: pl.DataFrame, fields: Fields, declared: Declared | None) -> pl.DataFrame:
    """`photo`, and each field that has a column. Lists are still joined with `|`."""
    labels = pl.DataFrame({"photo": pl.repeat(None, len(cells), dtype=pl.String, eager=True)})
    if "photo" in cells:
        labels = without_unknown(cells["photo"]).to_frame()
    for field in fields:
        if field.name not in cells:
            continue
        column = cells[field.name]
        if field.origin in cells:
            # In our own photos.csv, an empty list that nobody gave is unknown.
            has_no_origin = without_unknown(cells[field.origin]).is_null()
            column = column.set((has_no_origin & (column == "")).fill_null(False), None)
        read = label_lists if field.is_list else single_labels
        labels = labels.with_columns(read(column, declared))
    return labels


def as_list(name: str) -> pl.Expr:
    joined = pl.col(name)
    return pl.when(joined == "").then([]).otherwise(joined.str.split("|")).alias(name)


def without_faulty(path: Path, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that can be used, and as `SKIPPED` those that have a `reason` or lack a wearer."""
    if rows["wearer"].count():
        no_wearer = pl.when(pl.col("wearer").is_null()).then(pl.lit("it names no wearer"))
        rows = rows.with_columns(pl.col("reason").fill_null(no_wearer))
    name = path.name.encode(errors="replace").decode()
    faulty = rows.drop_nulls("reason").with_columns(
        file=pl.format("{} row {}", pl.lit(name), "row")
    )
    skipped = faulty.match_to_schema(SKIPPED, missing_columns="insert", extra_columns="ignore")
    has_time = pl.col("stamp").is_not_null()
    skipped = skipped.with_columns(
        pl.when(has_time).then(pl.col("stamp_is_utc", "stated_offset")).name.keep()
    )
    if len(skipped) * 2 > len(rows):
        place, reason = skipped.select("file", "reason").row(0)
        raise InputError(f"Most rows cannot be used. {place}: {reason}.")
    return rows.filter(pl.col("reason").is_null()), skipped


def _time_cells(path: Path, sheet: Sheet) -> tuple[pl.DataFrame, list[str]]:
    """The cells that tell the time, and the columns of times that are passed over.

    The time of a photo, like the start of an entry, is `start`.
    """
    present = [
        name for name in ("time", *TIME_COLUMNS, "month", "utc_offset") if name in sheet.cells
    ]
    cells = sheet.cells.select("row", *(without_unknown(sheet.cells[name]) for name in present))
    unused = []
    if "time" in cells and not _is_diary(sheet.cells):
        unused = [name for name in ("start", "end", "end_date") if name in cells]
    elif "time" in cells and "start" in cells:
        unused = ["time"]
    cells = cells.drop(unused)
    if "time" in cells:
        cells = cells.rename({"time": "start"})
    elif "date" in cells and "start" not in cells and "end" not in cells:
        cells = cells.rename({"date": "start", "end_date": "end"}, strict=False)
    elif "start" not in cells or "end" not in cells:
        raise InputError(f"{path.name} needs a time column, or both start and end.{_unused(sheet)}")
    if cells.is_empty():
        raise InputError(f"{path.name} has a header but no rows.")
    return cells, unused


def _is_diary(cells: pl.DataFrame) -> bool:
    """Whether a table that has a `time` is a diary none the less."""
    if "end" not in cells:
        return False
    # A column called `to` or `stop` may hold places.
    ends = without_unknown(cells["end"])
    if ends.str.contains("[0-9]").sum() * 2 <= ends.count():
        return False
    if "start" not in cells:
        return True
    # Photos may carry the ends of their event. A form's `time` is when it was filled in.
    events = cells.n_unique([name for name in ("wearer", "date", "start", "end") if name in cells])
    return "photo" not in cells and events * 2 > len(cells)


def _refuse_unread_lengths(path: Path, rows: pl.DataFrame, ignored: list[str]) -> None:
    """Read as photos, a diary's entries would stand too far apart to count as worn time."""
    headers = [header for header in ignored if _SAYS_HOW_LONG.search(header)]
    if not headers or (rows["span"] > 0).any():
        return
    gaps = rows["stamp"].diff().abs().dt.total_seconds()
    if (gaps > LONGEST_WORN_GAP).sum() * 2 > gaps.count():
        raise InputError(
            f"{path.name} looks like a diary, but its column {headers[0]!r} cannot be used. "
            "Give each entry's end, as a time, in a column called end."
        )


def _unused(sheet: Sheet) -> str:
    others = ", ".join(sheet.other_headers[:10])
    return f" These columns were not recognised: {others}." if others else ""


def _finished(rows: pl.DataFrame, lists: list[str]) -> pl.DataFrame:
    identity = ["wearer"] if rows["wearer"].count() else []
    identity += ["stamp", "stated_offset"]
    rows = rows.select(*identity, "stamp_is_utc", "span", pl.col("labels").struct.unnest(), "row")
    if "usable" in rows:
        usable = pl.col("usable").str.to_lowercase().replace_strict(_TRUTH, default=True)
        rows = rows.with_columns(usable)
    index, is_first = pl.int_range(pl.len()), pl.struct(identity).rle_id().diff().ne_missing(0)
    return rows.sort(rows.columns).with_columns(
        *map(as_list, lists),
        repeat=(index - pl.when(is_first).then(index).forward_fill()).cast(pl.Int32),
    )
