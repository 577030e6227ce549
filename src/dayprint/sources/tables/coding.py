"""What researchers bring of their own scheme: a vocabulary, and photos that they coded."""

import datetime as dt
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.fields import FIELDS, Field, given
from dayprint.sources.tables.dates import DateOrder
from dayprint.sources.tables.headers import headers_of, table_spellings
from dayprint.sources.tables.label_tables import (
    LabelTable,
    as_list,
    labels_of,
    timed_rows,
    wearers_of,
    without_faulty,
)
from dayprint.sources.tables.labels import Declared, single_labels
from dayprint.sources.tables.limits import check_size
from dayprint.sources.tables.sheets import read_sheet, visible_text
from dayprint.sources.tables.summer_time import ZoneOf

MOST_SENTENCES = 2000


def read_vocabulary(path: Path, field: Field) -> dict[str, list[str]]:
    """The descriptions of each label, from a table or from lines of `label: description`."""
    if path.suffix.lower() == ".txt":
        cells = _read_lines(path)
    else:
        of_fields = " ".join(headers_of(one) for one in (field, *given(FIELDS)) if not one.is_list)
        label = f"label code name category {of_fields}"
        cells = read_sheet(path, {"label": label, "description": "description prompt"}).cells
    if "label" not in cells or cells.height > MOST_SENTENCES:
        raise InputError(f"{path.name} needs a label column, and up to {MOST_SENTENCES:,} rows.")
    written = cells["label"].alias(field.name)
    labels = single_labels(written, {field.name: written.drop_nulls().to_list()})
    vocabulary: dict[str, list[str]] = {}
    for label, row in zip(labels, cells.iter_rows(named=True), strict=True):
        if label:
            vocabulary.setdefault(label, []).append(row.get("description") or label)
    if len(vocabulary) < 2:
        raise InputError(f"{path.name} needs at least two labels to choose between.")
    return vocabulary


def read_coded_sample(
    path: Path,
    field: Field,
    *,
    date_order: DateOrder | None = None,
    date: dt.date | None = None,
    declared: Declared | None = None,
    zone_of: ZoneOf | None = None,
) -> LabelTable:
    """The codes of a sample, by the name of their `photo` or else timed as in a label table.

    Rows have their `row` in the file, `wearer` if the file names any, and the field's column,
    which is null where there is no code. Only timed rows have a `stamp`; a diary's entry gives one
    for each minute. The other arguments are those of `read_label_table`.
    """
    spellings = table_spellings([field])
    spellings[field.name] += " code label"
    lists = [field.name] if field.is_list else []
    sheet = read_sheet(path, spellings, lists=lists)
    if field.name not in sheet.cells:
        raise InputError(f"{path.name} has no {field.name} column.")
    if sheet.cells.is_empty():
        raise InputError(f"{path.name} has a header but no rows.")
    codes = labels_of(sheet.cells, (field,), declared)
    if not codes["photo"].count():
        if not {"time", "start", "date"} & set(sheet.cells.columns):
            raise InputError(f"{path.name} needs a photo column, or times as in a label table.")
        return timed_rows(path, sheet, (field,), date_order, date, declared, zone_of)
    rows = pl.DataFrame({"row": sheet.cells["row"], "wearer": wearers_of(sheet.cells)})
    no_photo = pl.when(codes["photo"].is_null()).then(pl.lit("it names no photo"))
    rows, skipped = without_faulty(
        path, rows.with_columns(codes=codes.to_struct(), reason=no_photo)
    )
    wearer = ["wearer"] if rows["wearer"].count() else []
    rows = rows.select("row", *wearer, pl.col("codes").struct.unnest())
    return LabelTable(rows.with_columns(map(as_list, lists)), skipped, sheet.other_headers)


def comparable_names(photos: pl.Expr) -> pl.Expr:
    """What a photo's path has in common with that path as a coder typed or pasted it."""
    # Our own tables put an apostrophe before text that a spreadsheet would take for a formula.
    text = visible_text(photos).str.replace(r"^'([-+=@])", "$1").str.normalize("NFC")
    return text.str.replace_all("\\", "/", literal=True).str.to_lowercase()


def _read_lines(path: Path) -> pl.DataFrame:
    try:
        check_size(path, path.stat().st_size)
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None
    except UnicodeDecodeError:
        raise InputError(f"Save {path.name} as UTF-8.") from None
    lines = [line.partition(":")[::2] for line in text.splitlines()]
    cells = pl.DataFrame(lines, {"label": pl.String, "description": pl.String}, orient="row")
    return cells.with_columns(visible_text(pl.all()))


PHOTO_NAME = comparable_names(pl.col("photo")).str.replace(r".*/", "")
"""What a table's row and its photo share, whatever folder is written before it."""
