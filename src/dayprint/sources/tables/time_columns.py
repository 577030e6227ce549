"""Which of a table's columns tell the time, and whether it is a diary."""

from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.tables.labels import (
    without_unknown,
)
from dayprint.sources.tables.sheets import Sheet
from dayprint.sources.tables.timing import TIME_COLUMNS


def time_cells(path: Path, sheet: Sheet) -> tuple[pl.DataFrame, list[str]]:
    """The cells that tell the time, and the columns of times that are passed over.

    The time of a photo, like the start of an entry, is `start`.
    """
    present = [
        name for name in ("time", *TIME_COLUMNS, "month", "utc_offset") if name in sheet.cells
    ]
    cells = sheet.cells.select("row", *(without_unknown(sheet.cells[name]) for name in present))
    unused = []
    if "time" in cells and not _is_diary(sheet.cells):
        unused = [name for name in ("start", "end", "end_date") if name in cells]
    elif "time" in cells and "start" in cells:
        unused = ["time"]
    cells = cells.drop(unused)
    if "time" in cells:
        cells = cells.rename({"time": "start"})
    elif "date" in cells and "start" not in cells and "end" not in cells:
        cells = cells.rename({"date": "start", "end_date": "end"}, strict=False)
    elif "start" not in cells or "end" not in cells:
        raise InputError(
            f"{path.name} needs a time column, or both start and end.{sheet.about_others}"
        )
    if cells.is_empty():
        raise InputError(f"{path.name} has a header but no rows.")
    return cells, unused


def _is_diary(cells: pl.DataFrame) -> bool:
    """Whether a table that has a `time` is a diary none the less."""
    if "end" not in cells:
        return False
    # A column called `to` or `stop` may hold places.
    ends = without_unknown(cells["end"])
    if ends.str.contains("[0-9]").sum() * 2 <= ends.count():
        return False
    if "start" not in cells:
        return True
    # Photos may carry the ends of their event. A form's `time` is when it was filled in.
    events = cells.n_unique([name for name in ("wearer", "date", "start", "end") if name in cells])
    return "photo" not in cells and events * 2 > len(cells)
