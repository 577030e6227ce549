"""Tables in text files, with any separator.

Text is split by `csv`. Polars takes a quarter of the time, but refuses `12" pizza` in a cell and a
row with spare commas at its end, and keeps the quotation marks of `08:00, "lunch"` in the label.
"""

import csv
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.tables.headers import Spellings
from dayprint.sources.tables.limits import check_rows
from dayprint.sources.tables.sheets.header import (
    HEADER_WITHIN,
    Header,
    Sheet,
    find_header,
    no_header,
)

_LONGEST_LINE = 2**20
_LONGEST_CELL = 100_000
"""Within the limit of `csv`."""
_CELLS_AT_ONCE = 200_000


def read_text(path: Path, spellings: Spellings) -> Sheet:
    try:
        with path.open(encoding="utf-8-sig") as file:
            check_rows(
                path, sum(text.count("\n") for text in iter(lambda: file.read(2**20), "")) - 1
            )
            file.seek(0)
            lines = iter(lambda: file.readline(_LONGEST_LINE), "")
            top = list(islice(lines, HEADER_WITHIN))
            headers = {mark: find_header(split_lines(top, mark), spellings) for mark in ",;\t|"}
            mark = max(headers, key=lambda mark: len(headers[mark].places))
            header = headers[mark]
            if not header.places:
                raise no_header(path, spellings)
            body = chain(top[header.row :], lines)
            rows = csv.reader(body, delimiter=mark, skipinitialspace=True, strict=True)
            return header.sheet(path, pl.concat(_text_batches(path, rows, header)))
    except UnicodeDecodeError:
        raise _not_utf8(path) from None
    except csv.Error as error:
        raise InputError(
            f"{path.name} has a stray quotation mark or an overlong cell, at or before line "
            f"{header.row + rows.line_num} ({error})."
        ) from None


def filled_lines(path: Path, most: int) -> list[str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = (line.strip() for line in iter(lambda: file.readline(_LONGEST_LINE), ""))
            return list(islice((line for line in lines if line.strip(",;")), most))
    except UnicodeDecodeError:
        raise _not_utf8(path) from None


def split_lines(lines: list[str], mark: str = ",") -> Iterator[list[str]]:
    """Each line on its own, so that a quotation mark in a title cannot swallow the header."""
    for line in lines:
        yield next(csv.reader([line[:_LONGEST_CELL]], delimiter=mark, skipinitialspace=True), [])


def _text_batches(path: Path, rows: Iterator[list[str]], header: Header) -> Iterator[pl.DataFrame]:
    width = max(place for place, name in enumerate(header.names) if name.strip()) + 1
    first, cells = header.row + 1, list[str]()

    def batch() -> pl.DataFrame:
        columns = {column: cells[place::width] for column, place in header.places.items()}
        frame = pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
        return frame.with_row_index("row", first)

    for number, row in enumerate(rows, start=first):
        if len(row) != width:
            if "".join(row[width:]).strip():
                raise InputError(
                    f"Row {number} of {path.name} has more cells than the header has names. "
                    "Name every column, quote text that holds the separator, and join lists with |."
                )
            row = row[:width] + [""] * (width - len(row))
        cells += row
        if len(cells) >= _CELLS_AT_ONCE:
            yield batch()
            first, cells = number + 1, []
    yield batch()


def _not_utf8(path: Path) -> InputError:
    return InputError(f"{path.name} is not UTF-8 text. Save it as CSV UTF-8 or xlsx.")
