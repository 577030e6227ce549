"""A study's own scheme for a field: its labels, or a dictionary from another field's labels."""

import re
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.fields import FIELDS, Field, Fields, given, is_not_observed
from dayprint.sources.tables.headers import header_key, headers_of
from dayprint.sources.tables.labels import label_key, single_labels
from dayprint.sources.tables.oxford import ANNOTATION, LEVELS, in_plain_words
from dayprint.sources.tables.sheets import (
    NoHeaderError,
    read_lines,
    read_sheet,
    split_lines,
    visible_text,
)

MOST_ROWS = 2000

_LABEL = "label code name category"
_CODE = "code"
_DESCRIPTION = "description prompt"
_FINE = f"{ANNOTATION} fine finecode finelabel from"
_COARSE = "coarse coarsecode coarselabel to"
_ONLY_HEADERS = {"label", "code", ANNOTATION, *_DESCRIPTION.split()}
"""Unlike `activity` or `category`, these are hardly a level of an annotation."""
_TITLE_LINES = 3
"""Further down, a lone word such as `activity` is a label."""
_LONGEST_LIST = 50 * MOST_ROWS
"""Lines. A spreadsheet may write many empty ones."""

Vocabulary = dict[str, list[str]]
"""The descriptions of each label."""


@dataclass(frozen=True)
class Dictionary:
    of: str | None
    """The field of the fine codes, if the file names it."""
    coarse: dict[str, str]
    """By fine code."""
    disputed: tuple[str, ...] = ()
    """The fine codes that a later row maps to another label, as in Oxford's own dictionary."""


def read_scheme(path: Path, field: Field, others: Fields = ()) -> Vocabulary | Dictionary:
    """From a table, or a list of labels. A dictionary may head its fine codes with `others`."""
    of_fields = " ".join(headers_of(one) for one in given(FIELDS) if not one.is_list)
    # Oxford heads the columns of a dictionary with several schemes `label:Walmsley2020`.
    chosen = f"label{header_key(field.name)}"
    spellings = {
        "label": f"{chosen} {_LABEL} {headers_of(field)} {_COARSE} {of_fields} {ANNOTATION}",
        "description": _DESCRIPTION,
    }
    cells = _without_header(path, set(" ".join([*spellings.values(), _FINE]).split()))
    if cells is None:
        fine = {one.name: header_key(one.name) for one in others}
        fine |= {ANNOTATION: _FINE, _CODE: _CODE}
        try:
            sheet = read_sheet(path, spellings | {f"of {name}": fine[name] for name in fine})
        except NoHeaderError:
            raise InputError(
                f"{path.name} has no header row. Head its columns label and description or, in a "
                "dictionary, annotation and label."
            ) from None
        cells = sheet.cells
        if several := [name for name in sheet.other_headers if name.lower().startswith("label:")]:
            _require_choice(path, cells, several)
    if "label" not in cells or cells.height > MOST_ROWS:
        raise InputError(f"{path.name} needs a label column, and up to {MOST_ROWS:,} rows.")
    for column in cells.columns:
        is_fine = column.startswith("of ") and not cells[column].equals(cells["label"])
        # Beside labels that all differ, a code is only their number.
        is_fine &= column != f"of {_CODE}" or cells["label"].is_duplicated().any()
        if is_fine and "description" not in cells:
            return _dictionary(path, cells, column, field)
    return _vocabulary(path, cells, field)


def _vocabulary(path: Path, cells: pl.DataFrame, field: Field) -> Vocabulary:
    vocabulary: Vocabulary = {}
    for label, row in zip(_as_labels(cells["label"], field), cells.to_dicts(), strict=True):
        if label:
            vocabulary.setdefault(label, []).append(row.get("description") or in_plain_words(label))
    if sum(not is_not_observed(label) for label in vocabulary) < 2:
        raise InputError(f"{path.name} needs at least two labels to choose between.")
    return vocabulary


def _dictionary(path: Path, cells: pl.DataFrame, column: str, field: Field) -> Dictionary:
    coarse: dict[str, str] = {}
    first_spelling: dict[str, str] = {}
    disputed = []
    for typed, label in zip(cells[column], _as_labels(cells["label"], field), strict=True):
        if typed and label:
            fine = first_spelling.setdefault(label_key(typed), typed)
            if coarse.setdefault(fine, label) != label:
                disputed.append(fine)
    if not coarse:
        raise InputError(f"{path.name} maps no code to a label.")
    of = column.removeprefix("of ")
    return Dictionary(None if of in (ANNOTATION, _CODE) else of, coarse, tuple(disputed))


def _require_choice(path: Path, cells: pl.DataFrame, headers: list[str]) -> None:
    if f"of {ANNOTATION}" in cells and cells["label"].equals(cells[f"of {ANNOTATION}"]):
        names = ", ".join(header.partition(":")[2] for header in headers)
        raise InputError(f"{path.name} has the schemes {names}. Name one of them with --field.")


def _as_labels(written: pl.Series, field: Field) -> pl.Series:
    """In a scheme, even `none` is a label."""
    return single_labels(written.alias(field.name), {field.name: written.drop_nulls().to_list()})


def _without_header(path: Path, headers: set[str]) -> pl.DataFrame | None:
    """The cells of a file with a label on each line, or None if it is a table."""
    lines = read_lines(path, _LONGEST_LIST)
    if lines is None:
        return None
    if path.suffix.lower() == ".txt":
        pairs = [line.partition(":")[::2] for line in lines]
    else:
        # As in the Oxford browser, whatever follows a comma is no part of the label.
        rows = list(split_lines(lines))
        have_more = sum(any(row[1:]) and LEVELS not in row[0] for row in rows)
        if have_more * 2 > len(rows) or _has_header(lines, headers):
            return None
        pairs = [(row[0].rstrip(LEVELS), "") for row in rows]
    cells = pl.DataFrame(pairs, {"label": pl.String, "description": pl.String}, orient="row")
    return cells.with_columns(visible_text(pl.all()))


def _has_header(lines: list[str], headers: set[str]) -> bool:
    """`activity;description` is one, but `activity;indoor;running` is a label."""
    for number, line in enumerate(lines):
        cells = [*filter(None, map(header_key, re.split(r"[,\t|]", line)))]
        if headers.intersection(cells) and (number < _TITLE_LINES or len(cells) > 1):
            return True
        levels = [*filter(None, map(header_key, line.split(LEVELS)))]
        is_all_known = len(set(levels)) > 1 and headers.issuperset(levels)
        if is_all_known or _ONLY_HEADERS.intersection(levels):
            return True
    return False
