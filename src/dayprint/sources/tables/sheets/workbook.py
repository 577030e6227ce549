"""Tables in xlsx workbooks."""

import io
import zipfile
import zlib
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.tables.headers import Spellings
from dayprint.sources.tables.limits import check_workbook
from dayprint.sources.tables.sheets.header import (
    Sheet,
    find_header,
    no_header,
)

_ERROR_CELL = b' t="e"'


def read_workbook(path: Path, spellings: Spellings) -> Sheet:
    import fastexcel

    found = []
    try:
        check_workbook(path)
        book = fastexcel.read_excel(_with_errors_as_text(path))
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible == "visible" and sheet.height:
                cells = sheet.to_polars().fill_null("")
                found.append((find_header(cells.iter_rows(), spellings), name, cells))
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(f"{path.name} is damaged, or is not an xlsx workbook.") from None
    most = max((len(header.places) for header, _, _ in found), default=0)
    if not most:
        raise no_header(path, spellings)
    tables = [table for table in found if len(table[0].places) >= min(most, 2)]
    if len(tables) > 1:
        names = ", ".join(name for _, name, _ in tables)
        raise InputError(f"{path.name} has several tables ({names}). Save each sheet on its own.")
    header, _, cells = tables[0]
    cells = cells.select(**{column: pl.nth(place) for column, place in header.places.items()})
    return header.sheet(path, cells.with_row_index("row", 1).slice(header.row))


def _with_errors_as_text(path: Path) -> bytes:
    """The reader gives `#N/A` as an empty cell, which among people means nobody."""
    with zipfile.ZipFile(path) as book:
        if not any(_ERROR_CELL in book.read(part) for part in book.infolist()):
            return path.read_bytes()
        mended = io.BytesIO()
        with zipfile.ZipFile(mended, "w") as copy:
            for part in book.infolist():
                copy.writestr(part.filename, book.read(part).replace(_ERROR_CELL, b' t="str"'))
    return mended.getvalue()
