"""Files of the Oxford wearable camera browser: exports of episodes, and lists of photo names."""

import re
from datetime import timedelta
from pathlib import Path

import polars as pl

from dayprint.sources.tables.limits import MAX_ROWS, check_rows
from dayprint.sources.tables.sheets import Sheet, read_lines
from dayprint.timeline import OXFORD_EXPORT, TABLE

ANNOTATION = "annotation"
LEVELS = ";"
"""Joins an annotation's levels, from coarse to fine."""

_NOT_ANNOTATED = r"(?i)^(undefined(;-99)?|<unknown>)$"
_OTHER_COLUMNS = ("duration", "source")
_LISTED = (
    r"(?i)^(?:[^,;\t]*[/\\])?(?P<photo>B\d{8}_[0-9A-Z]+_(?P<time>\d{8}_\d{6})[A-Z]*(?:\.\w+)?)$"
)
_LAST_PHOTO = timedelta(milliseconds=1)
_CATALOGUE_MARKS = re.compile(r"^\d+ +|\(generic\) *")


def with_annotations_as(field: str, sheet: Sheet) -> Sheet:
    """The sheet with its `annotation` as that field. With a start and an end, it is an export."""
    annotation = pl.col(ANNOTATION)
    coded = pl.when(~annotation.str.contains(_NOT_ANNOTATED)).then(annotation)
    cells = sheet.cells.with_columns(coded.alias(field)).drop({ANNOTATION} - {field})
    is_export = "start" in cells and "end" in cells
    others = [name for name in sheet.other_headers if name.lower() not in _OTHER_COLUMNS]
    return Sheet(cells, others, sheet.is_typed, OXFORD_EXPORT if is_export else TABLE)


def read_file_list(path: Path) -> Sheet | None:
    """The `photo` and `time` of each Autographer name; None if the file is no list of those."""
    if not any(re.match(_LISTED, line) for line in read_lines(path, 3) or []):
        return None
    lines = read_lines(path, MAX_ROWS + 1) or []
    check_rows(path, len(lines))
    listed = pl.Series("line", lines).to_frame().with_row_index("row", 1)
    cells = listed.select("row", pl.col("line").str.extract_groups(_LISTED).struct.unnest())
    # Each size of a photo has the same name, in a folder of its own.
    is_new = pl.col("photo").str.to_lowercase().is_first_distinct()
    is_header = pl.col("photo").is_null() & (pl.col("row") == 1)
    return Sheet(cells.filter((is_new | pl.col("photo").is_null()) & ~is_header), [])


def around_their_photos(episodes: pl.DataFrame) -> pl.DataFrame:
    """Make each episode's `stamp` and `length` take in its first photo and its last.

    The browser writes those two photos' times, with their serial numbers as the milliseconds.
    """
    first = pl.col("stamp").dt.truncate("1s")
    last = (pl.col("stamp") + pl.col("length")).dt.truncate("1s")
    return episodes.with_columns(stamp=first, length=last - first + _LAST_PHOTO)


def in_plain_words(label: str) -> str:
    """`home;kitchen;1234 washing up` looks like washing up. Any other label describes itself."""
    if LEVELS not in label:
        return label
    finest = label.strip(f"{LEVELS} ").rpartition(LEVELS)[2].strip()
    return _CATALOGUE_MARKS.sub("", finest) or label
