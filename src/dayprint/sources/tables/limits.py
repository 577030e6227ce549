"""What a table may hold, checked before it is loaded."""

import re
import zipfile
from pathlib import Path

from dayprint.errors import InputError

MAX_TABLE_BYTES = 2**30
MAX_ROWS = 5_000_000
MAX_WORKBOOK_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'[<:]c [^<>]*?\br="([A-Z]{1,9})(\d{1,9})"[^<>/]*>')
_MERGED_CELLS = re.compile(rb'mergeCell ref="([A-Z]+(\d{1,9}):[A-Z]+(\d{1,9}))"')


def check_rows(path: Path, rows: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(f"{path.name} gives over {MAX_ROWS:,} rows. Split it and add each part.")


def check_size(path: Path, size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise InputError(f"{path.name} holds over 1 GB. Split it and add each part.")


def check_workbook(path: Path) -> None:
    """Refuse what the workbook reader would choke on or misread."""
    with zipfile.ZipFile(path) as book:
        check_size(path, sum(part.file_size for part in book.infolist()))
        for part in book.infolist():
            rows = columns = 0
            with book.open(part) as xml:
                while chunk := xml.read(2**22):
                    _check_unmerged(path, chunk)
                    if cells := _FILLED_CELL.findall(chunk):
                        letters, numbers = zip(*cells, strict=True)
                        columns = max(columns, *map(_column_number, set(letters)))
                        rows = max(rows, *map(int, set(numbers)))
            # Each sheet is unpacked into a full grid, which one far-off cell can make huge.
            if rows * columns > MAX_WORKBOOK_CELLS:
                raise InputError(
                    f"A sheet of {path.name} spans over {MAX_WORKBOOK_CELLS:,} cells. "
                    "Delete stray cells far from the table, or save it as CSV UTF-8."
                )


def _check_unmerged(path: Path, xml: bytes) -> None:
    """A label merged down several rows is stored in the first alone. Titles may be merged."""
    for merged in _MERGED_CELLS.finditer(xml):
        if int(merged[3]) > int(merged[2]) > 1:
            raise InputError(
                f"{path.name} has merged cells at {merged[1].decode()}. "
                "Unmerge them and fill in every row."
            )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))
