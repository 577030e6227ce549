"""Tell what kind of file a table is in, and give its cells as tidy text."""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.tables.headers import Spellings
from dayprint.sources.tables.limits import check_size
from dayprint.sources.tables.sheets.header import (
    Sheet,
)
from dayprint.sources.tables.sheets.parquet import read_parquet
from dayprint.sources.tables.sheets.text import filled_lines, read_text
from dayprint.sources.tables.sheets.workbook import read_workbook

_INVISIBLE = r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
_JOINERS = "\u200c\u200d"
"""These matter inside Persian words and emoji, so they go only at the ends of a cell."""
_PARQUET, _WORKBOOK, _OLD_WORKBOOK = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
"""How such files begin."""


def is_label_table(path: Path) -> bool:
    """Whether the name is a table's. Old spreadsheet formats count, to be refused by name."""
    suffixes = {".csv", ".tsv", ".tab", ".txt", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls", ".ods"}
    return path.suffix.lower() in suffixes and not path.is_dir()


def visible_text(text: pl.Expr) -> pl.Expr:
    """Trimmed, with plain spaces for non-breaking ones, and without what cannot be seen."""
    text = text.str.replace_all(_INVISIBLE, "").str.replace_all(r"[\p{Zs}--[ ]]", " ")
    return text.str.strip_chars().str.strip_chars(_JOINERS).str.strip_chars()


def read_sheet(path: Path, spellings: Spellings, lists: Collection[str] = ()) -> Sheet:
    try:
        magic = _first_bytes(path)
        if path.suffix.lower() in (".xls", ".ods") or magic == _OLD_WORKBOOK:
            raise InputError(f"Save {path.name} as xlsx or CSV UTF-8, without a password.")
        read = {_PARQUET: read_parquet, _WORKBOOK: read_workbook}.get(magic, read_text)
        sheet = read(path, spellings)
    except OSError as error:
        raise _unreadable(path, error) from None
    text = pl.exclude("row")
    # Most columns are plain ASCII, and need only trimming.
    is_ascii = sheet.cells.select((text.str.len_bytes() == text.str.len_chars()).all())
    cells = sheet.cells.with_columns(
        pl.col(name).str.strip_chars() if plain else visible_text(pl.col(name))
        for name, plain in is_ascii.row(0, named=True).items()
    )
    cells = cells.filter(pl.any_horizontal(text != ""))
    cells = cells.with_columns(pl.exclude("row", *lists).replace("", None))
    return Sheet(cells, sheet.other_headers, is_typed=read is not read_text)


def read_lines(path: Path, most: int) -> list[str] | None:
    """Up to `most` of a text file's lines that are not empty; None for any other kind of table."""
    try:
        is_text = _first_bytes(path) not in (_PARQUET, _WORKBOOK, _OLD_WORKBOOK)
        return filled_lines(path, most) if is_text else None
    except OSError as error:
        raise _unreadable(path, error) from None


def _first_bytes(path: Path) -> bytes:
    check_size(path, path.stat().st_size)
    with path.open("rb") as file:
        return file.read(4)


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path} cannot be read: {error.strerror or error}.")
