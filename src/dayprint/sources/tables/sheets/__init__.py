"""Tables as people save them, as text cells under the column names that a caller knows."""

from dayprint.sources.tables.sheets.files import (
    is_label_table,
    read_lines,
    read_sheet,
    visible_text,
)
from dayprint.sources.tables.sheets.header import NoHeaderError, Sheet
from dayprint.sources.tables.sheets.text import split_lines

__all__ = [
    "NoHeaderError",
    "Sheet",
    "is_label_table",
    "read_lines",
    "read_sheet",
    "split_lines",
    "visible_text",
]
