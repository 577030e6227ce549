"""Survey sampling of worn time: draw photos, and learn from their codes what all of them show."""

from dayprint.survey.answers import verdicts, with_chances
from dayprint.survey.drawing import chances_by_round, draw_round
from dayprint.survey.kappa import kappa
from dayprint.survey.minutes import estimate_minutes
from dayprint.survey.samples import describe_sample
from dayprint.survey.tables import ESTIMATES, SAMPLES, TABLES

__all__ = [
    "ESTIMATES",
    "SAMPLES",
    "TABLES",
    "chances_by_round",
    "describe_sample",
    "draw_round",
    "estimate_minutes",
    "kappa",
    "verdicts",
    "with_chances",
]
