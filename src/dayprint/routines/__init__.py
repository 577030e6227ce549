"""Routines: slots, the patterns among them, and what they say about each day.

`analysis.py` calls the subpackages in turn: `observed` prepares the timeline, `methods` search it,
`patterns` describes what they found, and `days` describes each day.
"""

from dayprint.routines.analysis import find_routines
from dayprint.routines.days.events import view_change
from dayprint.routines.days.time_use import timed_label
from dayprint.routines.settings import RoutineSettings
from dayprint.routines.tables import TABLES, declare_tables

__all__ = [
    "TABLES",
    "RoutineSettings",
    "declare_tables",
    "find_routines",
    "timed_label",
    "view_change",
]
