"""Differences between groups, phases and kinds of day, from a row for each wearer and day."""

from dayprint.comparisons.settings import CompareSettings

__all__ = ["CompareSettings"]
