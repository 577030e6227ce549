"""Survey sampling of worn time: draw photos, and learn from their codes what all of them show."""

from dayprint.survey.answers import is_unseen, pairs_of_coders, verdicts, with_chances
from dayprint.survey.drawing import chances, draw_round
from dayprint.survey.kappa import kappa
from dayprint.survey.minutes import estimate_minutes
from dayprint.survey.samples import describe_sample
from dayprint.survey.tables import ESTIMATES, SAMPLES, TABLES

__all__ = [
    "ESTIMATES",
    "SAMPLES",
    "TABLES",
    "chances",
    "describe_sample",
    "draw_round",
    "estimate_minutes",
    "is_unseen",
    "kappa",
    "pairs_of_coders",
    "verdicts",
    "with_chances",
]
