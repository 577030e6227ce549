"""Stage 1: whose a source is, and what in it is new, changed or gone."""

from dayprint.stages.ingest.design import keep_design
from dayprint.stages.ingest.folders.missing import about_missing, missing_photos
from dayprint.stages.ingest.importing import add_source, change_wearers
from dayprint.stages.ingest.options import SourceOptions
from dayprint.stages.ingest.parts import Imported
from dayprint.stages.ingest.tables.importing import add_table

__all__ = [
    "Imported",
    "SourceOptions",
    "about_missing",
    "add_source",
    "add_table",
    "change_wearers",
    "keep_design",
    "missing_photos",
]
