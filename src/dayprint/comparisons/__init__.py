"""Differences between groups, phases and kinds of day, from a row for each wearer and day."""

from dayprint.comparisons.differences import COMPARISONS, MOST_LEVELS, compare
from dayprint.comparisons.intervals import FEWEST_WEARERS
from dayprint.comparisons.settings import CompareSettings

__all__ = ["COMPARISONS", "FEWEST_WEARERS", "MOST_LEVELS", "CompareSettings", "compare"]
