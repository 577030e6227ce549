"""A sheet's cells as timed and labelled rows, for label tables and tables of codes alike."""

import datetime as dt
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.fields import Fields
from dayprint.sources.clock import STAMP_COLUMNS
from dayprint.sources.tables.dates import DateOrder
from dayprint.sources.tables.diaries import in_minutes
from dayprint.sources.tables.labels import (
    Declared,
    label_lists,
    single_labels,
    wearer_names,
    without_unknown,
)
from dayprint.sources.tables.limits import check_rows
from dayprint.sources.tables.oxford import (
    around_their_photos,
)
from dayprint.sources.tables.sheets import Sheet
from dayprint.sources.tables.summer_time import ZoneOf
from dayprint.sources.tables.time_columns import time_cells
from dayprint.sources.tables.timing import time_rows
from dayprint.timeline import OXFORD_EXPORT, TABLE

SKIPPED = pl.Schema({**dict.fromkeys(("file", "reason", "wearer"), pl.String()), **STAMP_COLUMNS})

_TRUTH = dict.fromkeys(["true", "t", "yes", "y", "1"], True)
_TRUTH |= dict.fromkeys(["false", "f", "no", "n", "0"], False)


@dataclass(frozen=True)
class LabelTable:
    rows: pl.DataFrame
    skipped: pl.DataFrame
    """Has the columns of `SKIPPED`. The wearer and the time are null where they cannot be read."""
    ignored: list[str]
    """The headers of the columns that were not used."""
    kind: str = TABLE
    """One of `timeline.OF_ROWS`."""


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
    cells, unused = time_cells(path, sheet)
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


def _as_list(name: str) -> pl.Expr:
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


def _finished(rows: pl.DataFrame, lists: list[str]) -> pl.DataFrame:
    identity = ["wearer"] if rows["wearer"].count() else []
    identity += ["stamp", "stated_offset"]
    rows = rows.select(*identity, "stamp_is_utc", "span", pl.col("labels").struct.unnest(), "row")
    if "usable" in rows:
        usable = pl.col("usable").str.to_lowercase().replace_strict(_TRUTH, default=True)
        rows = rows.with_columns(usable)
    index, is_first = pl.int_range(pl.len()), pl.struct(identity).rle_id().diff().ne_missing(0)
    return rows.sort(rows.columns).with_columns(
        *map(_as_list, lists),
        repeat=(index - pl.when(is_first).then(index).forward_fill()).cast(pl.Int32),
    )
