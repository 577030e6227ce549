"""A roster's design columns, such as group and phase: which value a wearer has when."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.schema import Range
from dayprint.sources.tables.dates import DateOrder
from dayprint.sources.tables.labels import single_labels
from dayprint.sources.tables.roster import ALWAYS, read_roster_rows
from dayprint.text import LONGEST_NAME

Design = dict[str, list[tuple[datetime, datetime, str]]]
"""Of one wearer, by column: each value with its wall-clock start and end. They never overlap."""


@dataclass(frozen=True)
class _Cell:
    row: int
    when: Range
    value: str | None
    is_blank: bool
    """`-` and `NA` have no value either, but were meant."""


def read_design(
    path: Path, columns: Sequence[str], date_order: DateOrder | None = None
) -> dict[str, Design]:
    """Each wearer's values in these `columns`. A row without dates holds for all their days."""
    rows = read_roster_rows(path, date_order, columns)
    designs: dict[str, Design] = {row.wearer: {} for row in rows}
    for column in columns:
        typed = pl.Series("design", [row.design[column] for row in rows], dtype=pl.String)
        # 2.0 is how a program rewrites group 2, and a treatment may well be called none.
        values = single_labels(typed.str.replace(r"^(-?\d+)\.0+$", "$1"), {"design": ["none"]})
        cells: dict[str, list[_Cell]] = {wearer: [] for wearer in designs}
        for row, text, value in zip(rows, typed, values, strict=True):
            if value is not None or row.worn:
                cells[row.wearer].append(_Cell(row.number, row.worn or ALWAYS, value, text is None))
        try:
            _refuse_doubtful_blanks(cells, column)
            for wearer, theirs in cells.items():
                designs[wearer][column] = _spans(theirs, column)
        except InputError as error:
            raise InputError(f"{path.name}: {error}") from None
    return designs


def _refuse_doubtful_blanks(cells: dict[str, list[_Cell]], column: str) -> None:
    """Where nobody's value changes, an empty cell may mean either "as above" or "none"."""
    values = {wearer: {cell.value for cell in cells[wearer]} - {None} for wearer in cells}
    if any(len(theirs) > 1 for theirs in values.values()):
        return
    for wearer, theirs in cells.items():
        blanks = [cell.row for cell in theirs if cell.is_blank]
        if blanks and values[wearer] and not any(cell.when == ALWAYS for cell in theirs):
            raise InputError(
                f"row {blanks[0]} leaves {column} empty, though another row gives {wearer} one. "
                "Repeat it there, or write - if those days have none."
            )


def _spans(cells: list[_Cell], column: str) -> list[tuple[datetime, datetime, str]]:
    """In order, with the rows of one value joined where they touch."""
    spans: list[_Cell] = []
    for cell in sorted((cell for cell in cells if cell.value), key=lambda cell: cell.when):
        if len(str(cell.value)) > LONGEST_NAME:
            raise InputError(f"the {column} in row {cell.row} has over {LONGEST_NAME} characters.")
        if spans and spans[-1].value == cell.value and cell.when[0] <= spans[-1].when[1]:
            last = spans.pop()
            when = last.when[0], max(last.when[1], cell.when[1])
            cell = _Cell(cell.row, when, cell.value, cell.is_blank)
        spans.append(cell)
    for one, other in pairwise(spans):
        if other.when[0] < one.when[1]:
            raise InputError(
                f"rows {one.row} and {other.row} give the same time the {column} {one.value!r} and "
                f"{other.value!r}. Give each a start and an end of its own; a date alone includes "
                "that whole day."
            )
    return [(*span.when, str(span.value)) for span in spans]
