"""Tables as people save them, as text cells under the column names that a caller knows.

Text is split by `csv`. Polars takes a quarter of the time, but refuses `12" pizza` in a cell and a
row with spare commas at its end, and keeps the quotation marks of `08:00, "lunch"` in the label.
"""

import csv
import io
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.tables.headers import Spellings, header_key
from dayprint.sources.tables.limits import check_rows, check_size, check_workbook
from dayprint.timeline import TABLE

_HEADER_WITHIN = 100
_LONGEST_LINE = 2**20
_CELLS_AT_ONCE = 200_000
_INVISIBLE = r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
_JOINERS = "\u200c\u200d"
"""These matter inside Persian words and emoji, so they go only at the ends of a cell."""
_PARQUET, _WORKBOOK, _OLD_WORKBOOK = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
"""How such files begin."""
_ERROR_CELL = b' t="e"'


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
        check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            magic = file.read(4)
        if path.suffix.lower() in (".xls", ".ods") or magic == _OLD_WORKBOOK:
            raise InputError(f"Save {path.name} as xlsx or CSV UTF-8, without a password.")
        read = {_PARQUET: _read_parquet, _WORKBOOK: _read_workbook}.get(magic, _read_text)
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
    return Sheet(cells, sheet.other_headers, is_typed=read is not _read_text)


def read_lines(path: Path, most: int) -> list[str] | None:
    """Up to `most` of a text file's lines that are not empty; None for any other kind of table."""
    try:
        check_size(path, path.stat().st_size)
        with path.open("rb") as file:
            if file.read(4) in (_PARQUET, _WORKBOOK, _OLD_WORKBOOK):
                return None
        with path.open(encoding="utf-8-sig") as file:
            lines = (line.strip() for line in iter(lambda: file.readline(_LONGEST_LINE), ""))
            return list(islice((line for line in lines if line.strip(",;")), most))
    except OSError as error:
        raise _unreadable(path, error) from None
    except UnicodeDecodeError:
        raise _not_utf8(path) from None


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path} cannot be read: {error.strerror or error}.")


def _not_utf8(path: Path) -> InputError:
    return InputError(f"{path.name} is not UTF-8 text. Save it as CSV UTF-8 or xlsx.")


@dataclass(frozen=True)
class _Header:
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


def _find_header(rows: Iterable[Sequence[str | None]], spellings: Spellings) -> _Header:
    """Of the first rows, the one that names the most known columns; titles name few."""
    best = _Header(0, [], {}, [])
    for number, row in enumerate(islice(rows, _HEADER_WITHIN), start=1):
        names = [cell or "" for cell in row]
        keys = [header_key(name) for name in names]
        places, repeated = {}, []
        for column, headers in spellings.items():
            if key := next((header for header in headers.split() if header in keys), None):
                places[column] = keys.index(key)
                repeated += [key] * (keys.count(key) > 1)
        if len(places) > len(best.places):
            best = _Header(number, names, places, repeated)
    return best


def _no_header(path: Path, spellings: Spellings) -> InputError:
    return NoHeaderError(
        f"{path.name} is empty or has no header row. The columns that can be used are "
        f"{', '.join(spellings)}."
    )


def _read_text(path: Path, spellings: Spellings) -> Sheet:
    try:
        with path.open(encoding="utf-8-sig") as file:
            check_rows(
                path, sum(text.count("\n") for text in iter(lambda: file.read(2**20), "")) - 1
            )
            file.seek(0)
            lines = iter(lambda: file.readline(_LONGEST_LINE), "")
            top = list(islice(lines, _HEADER_WITHIN))
            headers = {mark: _find_header(_loosely(top, mark), spellings) for mark in ",;\t|"}
            mark = max(headers, key=lambda mark: len(headers[mark].places))
            header = headers[mark]
            if not header.places:
                raise _no_header(path, spellings)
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


def _loosely(lines: list[str], mark: str) -> Iterator[list[str]]:
    """Each line on its own, so that a quotation mark in a title cannot swallow the header."""
    for line in lines:
        yield next(csv.reader([line[:100_000]], delimiter=mark, skipinitialspace=True), [])


def _text_batches(path: Path, rows: Iterator[list[str]], header: _Header) -> Iterator[pl.DataFrame]:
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


def _read_parquet(path: Path, spellings: Spellings) -> Sheet:
    try:
        table = pl.scan_parquet(path, glob=False)
        schema = table.collect_schema()
        header = _find_header([schema.names()], spellings)
        if not header.places:
            raise _no_header(path, spellings)
        check_rows(path, table.select(pl.len()).collect().item())
        columns = {
            column: _as_text(pl.nth(place), schema.dtypes()[place])
            for column, place in header.places.items()
        }
        return header.sheet(path, table.select(**columns).with_row_index("row", 1).collect())
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path.name} cannot be read: {str(error).splitlines()[0]}") from None


def _as_text(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if isinstance(dtype, pl.List | pl.Array):
        return column.cast(pl.List(pl.String)).list.join("|")
    if isinstance(dtype, pl.Datetime):
        return column.dt.to_string("iso:strict")
    if dtype.is_float():
        # pandas turns whole numbers into floats as soon as one is missing.
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)


def _read_workbook(path: Path, spellings: Spellings) -> Sheet:
    import fastexcel

    found = []
    try:
        check_workbook(path)
        book = fastexcel.read_excel(_with_errors_as_text(path))
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible == "visible" and sheet.height:
                cells = sheet.to_polars().fill_null("")
                found.append((_find_header(cells.iter_rows(), spellings), name, cells))
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(f"{path.name} is damaged, or is not an xlsx workbook.") from None
    most = max((len(header.places) for header, _, _ in found), default=0)
    if not most:
        raise _no_header(path, spellings)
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
