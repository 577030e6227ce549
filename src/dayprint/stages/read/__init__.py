"""Stage 3: from a wearer's stored rows to their timeline, with each day read as events."""

from dayprint.stages.read.photos import read_photos
from dayprint.stages.read.skipped import skipped_files
from dayprint.stages.read.table_codes import CODE_COLUMNS, find_codes
from dayprint.stages.read.timeline import read_days, read_timeline

__all__ = [
    "CODE_COLUMNS",
    "find_codes",
    "read_days",
    "read_photos",
    "read_timeline",
    "skipped_files",
]
