"""Stage 6: the tables, their provenance and the report, in the study's folder."""

from dayprint.stages.publish.files import write_csv, write_json, write_parquet
from dayprint.stages.publish.provenance import provenance
from dayprint.stages.publish.publishing import finish_deletions, is_published, publish

__all__ = [
    "finish_deletions",
    "is_published",
    "provenance",
    "publish",
    "write_csv",
    "write_json",
    "write_parquet",
]
