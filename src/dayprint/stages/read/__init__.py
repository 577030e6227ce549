"""Stage 3: from a wearer's stored rows to their timeline."""

from dayprint.stages.read.neighbours import store_comparisons
from dayprint.stages.read.photos import read_timeline
from dayprint.stages.read.skipped import skipped_files
from dayprint.stages.read.table_codes import CODE_COLUMNS, find_codes

__all__ = ["CODE_COLUMNS", "find_codes", "read_timeline", "skipped_files", "store_comparisons"]
