"""Files of the Oxford wearable camera browser: exports of episodes, and lists of photo names."""

import re
from dataclasses import replace
from datetime import timedelta

import polars as pl

from dayprint.sources.tables.sheets import Sheet

ANNOTATION = "annotation"
LEVELS = ";"
"""Joins an annotation's levels, from coarse to fine."""

_NOT_ANNOTATED = r"(?i)^(undefined(;-99)?|<unknown>)$"
_LAST_PHOTO = timedelta(milliseconds=1)
_CATALOGUE_MARKS = re.compile(r"^\d+ +|\(generic\) *")


def with_annotations_as(field: str, sheet: Sheet) -> Sheet:
    """The sheet with its `annotation` as that field. With a start and an end, it is an export."""
    annotation = pl.col(ANNOTATION)
    coded = pl.when(~annotation.str.contains(_NOT_ANNOTATED)).then(annotation)
    cells = sheet.cells.with_columns(coded.alias(field)).drop({ANNOTATION} - {field})
    return replace(sheet, cells=cells, is_export="start" in cells and "end" in cells)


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
