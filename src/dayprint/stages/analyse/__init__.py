"""Stage 5: each wearer's routines and social life, kept in the cache until they are out of date."""

from dayprint.stages.analyse.cache import (
    before_corrections,
    earlier_locations,
    locations,
    read_analysed_timeline,
    read_table,
    read_tables,
    refresh,
    timeline_columns,
    write_parquet,
)
from dayprint.stages.analyse.cohort import COHORT_TABLES, cohort_tables, find_comparisons
from dayprint.stages.analyse.design import design_of_days
from dayprint.stages.analyse.estimates import estimate_tables
from dayprint.stages.analyse.meals import seen_in
from dayprint.stages.analyse.person_days import check_design_columns
from dayprint.stages.analyse.tables import declared_tables, wearer_tables

__all__ = [
    "COHORT_TABLES",
    "before_corrections",
    "check_design_columns",
    "cohort_tables",
    "declared_tables",
    "design_of_days",
    "earlier_locations",
    "estimate_tables",
    "find_comparisons",
    "locations",
    "read_analysed_timeline",
    "read_table",
    "read_tables",
    "refresh",
    "seen_in",
    "timeline_columns",
    "wearer_tables",
    "write_parquet",
]
