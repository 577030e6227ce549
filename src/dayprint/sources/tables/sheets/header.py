"""Find the row that names a table's columns, whatever kind of file it is in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.tables.headers import Spellings, header_key
from dayprint.timeline import TABLE

HEADER_WITHIN = 100
"""Rows from the top."""


class NoHeaderError(InputError):
    """No row names any column that can be used."""


@dataclass(frozen=True)
class Sheet:
    cells: pl.DataFrame
    """`row`, counted as a spreadsheet does, and the known columns: trimmed text, null if empty.

    In a column of lists, an empty cell is an empty text, and null is a Parquet file's own null.
    """
    other_headers: list[str]
    is_typed: bool = False
    """In a workbook or a Parquet file, a date alone looks like its midnight."""
    kind: str = TABLE
    """One of `timeline.OF_ROWS`."""

    @property
    def about_others(self) -> str:
        """A sentence to follow a complaint that a column is missing; empty if there are none."""
        others = ", ".join(self.other_headers[:10])
        return f" These columns were not recognised: {others}." if others else ""


@dataclass(frozen=True)
class Header:
    row: int
    names: list[str]
    places: dict[str, int]
    repeated: list[str]

    def sheet(self, path: Path, cells: pl.DataFrame) -> Sheet:
        if self.repeated:
            raise InputError(f"{path.name} has two columns called {self.repeated[0]}. Rename one.")
        # Files that were joined end to end repeat their header.
        again = pl.all_horizontal(
            pl.col(column).eq_missing(self.names[place]) for column, place in self.places.items()
        )
        known = self.places.values()
        others = [name for place, name in enumerate(self.names) if place not in known]
        return Sheet(cells.filter(~again), [name.strip() for name in others if name.strip()])


def find_header(rows: Iterable[Sequence[str | None]], spellings: Spellings) -> Header:
    """Of the first rows, the one that names the most known columns; titles name few."""
    best = Header(0, [], {}, [])
    for number, row in enumerate(islice(rows, HEADER_WITHIN), start=1):
        names = [cell or "" for cell in row]
        keys = [header_key(name) for name in names]
        places, repeated = {}, []
        for column, headers in spellings.items():
            if key := next((header for header in headers.split() if header in keys), None):
                places[column] = keys.index(key)
                repeated += [key] * (keys.count(key) > 1)
        if len(places) > len(best.places):
            best = Header(number, names, places, repeated)
    return best


def no_header(path: Path, spellings: Spellings) -> InputError:
    return NoHeaderError(
        f"{path.name} is empty or has no header row. The columns that can be used are "
        f"{', '.join(spellings)}."
    )
