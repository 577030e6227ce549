"""Label tables, with a row per photo, and diaries, with a start and an end per entry."""

import datetime as dt
import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.fields import ACTIVITY, FIELDS, PEOPLE, Fields, given, names
from dayprint.sources.tables.dates import DateOrder
from dayprint.sources.tables.headers import header_key, table_spellings
from dayprint.sources.tables.labels import (
    Declared,
)
from dayprint.sources.tables.oxford import (
    ANNOTATION,
    read_file_list,
    with_annotations_as,
)
from dayprint.sources.tables.rows import LabelTable, timed_rows
from dayprint.sources.tables.sheets import read_sheet
from dayprint.sources.tables.summer_time import ZoneOf
from dayprint.timeline import LONGEST_WORN_GAP

_SAYS_HOW_LONG = re.compile(r"(?i)duration|length|\bmin(ute)?s\b|(?<![a-z])(end|finish|stop)")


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
        raise InputError(
            f"{path.name} has no {', '.join(first)} or {last} column.{sheet.about_others}"
        )
    table = timed_rows(path, sheet, fields, date_order, date, declared, zone_of)
    _refuse_unread_lengths(path, table.rows, sheet.other_headers)
    return replace(table, rows=table.rows.drop("row"))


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
