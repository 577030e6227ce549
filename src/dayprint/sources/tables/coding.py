"""Tables of people's codes for a study's photos: sample sheets, diaries and Oxford exports."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.fields import Fields, names
from dayprint.sources.clock import STAMP_COLUMNS
from dayprint.sources.tables.dates import DateOrder, UnclearDatesError
from dayprint.sources.tables.headers import table_spellings
from dayprint.sources.tables.labels import Declared
from dayprint.sources.tables.oxford import ANNOTATION, with_annotations_as
from dayprint.sources.tables.rows import (
    SKIPPED,
    LabelTable,
    labels_of,
    timed_rows,
    wearers_of,
    without_faulty,
)
from dayprint.sources.tables.sheets import NoHeaderError, Sheet, read_sheet, visible_text
from dayprint.sources.tables.summer_time import ZoneOf

_IF_A_SCHEME = "A scheme, a dictionary or a new field needs `dayprint codes use`."
_UNTIMED = pl.Schema({**STAMP_COLUMNS, "span": pl.Float64()})


def read_codes(
    path: Path,
    fields: Fields,
    *,
    date_order: DateOrder | None = None,
    declared: Declared | None = None,
    zone_of: ZoneOf | None = None,
) -> LabelTable:
    """The codes for any of these fields. A bare `code` or `annotation` is of the first.

    Rows have their `row` in the file, `wearer` if the file names any, a `photo` or a `stamp` or
    both, and the columns of the fields, null where there is no code. A diary's entry gives a row
    for each minute. The other arguments are those of `read_label_table`.
    """
    sheet = _sheet_of_codes(path, fields)
    present = tuple(field for field in fields if field.name in sheet.cells)
    codes = labels_of(sheet.cells, present, declared)
    is_named = codes["photo"].is_not_null()
    has_times = bool({"time", "start", "date"} & set(sheet.cells.columns))
    if not (has_times or is_named.any()):
        raise InputError(
            f"{path.name} needs a photo column, or times as in a label table. {_IF_A_SCHEME}"
        )

    untimed = codes.select(
        *(pl.lit(None, dtype).alias(name) for name, dtype in _UNTIMED.items()),
        labels=codes.to_struct(),
        row=sheet.cells["row"],
        wearer=wearers_of(sheet.cells),
        reason=pl.when(~is_named).then(pl.lit("it names no photo")),
    )
    timed = LabelTable(
        untimed.clear().select("row"), pl.DataFrame(schema=SKIPPED), sheet.other_headers
    )
    if has_times:
        try:
            timed = timed_rows(path, sheet, present, date_order, None, declared, zone_of)
        except InputError as error:
            # Names are enough, whatever a spreadsheet has done to the times beside them.
            may_be_settled = isinstance(error, UnclearDatesError) and not date_order
            if may_be_settled or is_named.sum() * 2 <= len(is_named):
                raise
    rows, skipped = timed.rows, timed.skipped
    if rows.is_empty() or (is_named.all() and skipped.height):
        named, skipped = without_faulty(path, untimed)
        named = named.join(rows, "row", "anti").drop("reason").unnest("labels")
        rows = pl.concat([rows, named], how="diagonal_relaxed")
    wearer = ["wearer"] if untimed["wearer"].count() else []
    rows = rows.select("row", *wearer, "photo", *_UNTIMED, *names(present))
    return replace(timed, rows=rows.sort("row", "stamp"), skipped=skipped)


def _sheet_of_codes(path: Path, fields: Fields) -> Sheet:
    first = fields[0]
    # Where a field is called `code` or `annotation`, its column is its own.
    bare = {name: name for name in (ANNOTATION, "code", "label") if name not in names(fields)}
    try:
        sheet = read_sheet(path, table_spellings(fields) | bare)
    except NoHeaderError as error:
        raise InputError(f"{error} {_IF_A_SCHEME}") from None
    spare = [name for name in bare if name in sheet.cells]
    if not any(field.name in sheet.cells for field in fields):
        if not spare:
            unknown = ", ".join(sheet.other_headers[:10])
            raise InputError(
                f"{path.name} has no {' or '.join(names(fields))} column."
                + (f" The study has no field for these: {unknown}." if unknown else "")
                + f" {_IF_A_SCHEME}"
            )
        if (used := spare.pop(0)) == ANNOTATION:
            sheet = with_annotations_as(first.name, sheet)
        else:
            sheet = replace(sheet, cells=sheet.cells.rename({used: first.name}))
    if sheet.cells.is_empty():
        raise InputError(f"{path.name} has a header but no rows.")
    return replace(sheet, other_headers=[*sheet.other_headers, *spare])


def comparable_names(photos: pl.Expr) -> pl.Expr:
    """What a photo's path has in common with that path as a coder typed or pasted it."""
    # Our own tables put an apostrophe before text that a spreadsheet would take for a formula.
    text = visible_text(photos).str.replace(r"^'([-+=@])", "$1").str.normalize("NFC")
    return text.str.replace_all("\\", "/", literal=True).str.to_lowercase()


PHOTO_NAME = comparable_names(pl.col("photo")).str.replace(r".*/", "")
"""What a table's row and its photo share, whatever folder is written before it."""
