"""Stage 5: each wearer's routines and social life, kept in the cache until they are out of date."""

from dayprint.stages.analyse.cache import (
    before_corrections,
    earlier_locations,
    locations,
    read_analysed_timeline,
    read_table,
    read_tables,
    refresh,
    write_parquet,
)
from dayprint.stages.analyse.tables import declared_tables

__all__ = [
    "before_corrections",
    "declared_tables",
    "earlier_locations",
    "locations",
    "read_analysed_timeline",
    "read_table",
    "read_tables",
    "refresh",
    "write_parquet",
]
