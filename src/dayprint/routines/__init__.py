"""Routines: slots, the patterns among them, and what they say about each day."""

from dayprint.routines.analysis import find_routines
from dayprint.routines.days.events import view_change
from dayprint.routines.settings import RoutineSettings
from dayprint.routines.tables import TABLES

__all__ = ["TABLES", "RoutineSettings", "find_routines", "view_change"]
