"""Which days of the week a pattern keeps to. The thresholds were set by judgement."""

import math

import numpy as np
import polars as pl

from dayprint.routines.arrays import Ints, Mask
from dayprint.timeline import WEEKDAYS

ANY_DAY = "any day"
LEAST_CONTRAST = 2.5
"""How many times commoner a pattern must be on its days than on the others."""
# What naming days must gain in log-likelihood: weekdays or weekends, and any other set.
COST_OF_A_USUAL_SET = 2.0
COST_OF_AN_ODD_SET = 6.0
MOST_DAYS_IN_AN_ODD_SET = 4
"""Five or six days out of seven is far likelier to be a daily habit with a few misses."""

_NAMES = np.array(WEEKDAYS)
_ALL = np.ones(7, dtype=bool)
_WEEKDAYS = np.arange(7) < 5
_WEEKENDS = ~_WEEKDAYS


def weekday_of(days: pl.Series) -> Ints:
    """Monday is 0."""
    return (days.dt.weekday() - 1).to_numpy()


def usual_weekdays(weekday: Ints, present: Mask) -> Mask:
    """Seven flags from Monday, given each observed day's weekday and whether the pattern occurs."""
    observed = np.bincount(weekday, minlength=7)
    occurs = np.bincount(weekday[present], minlength=7)

    def rate_on(days: Mask) -> float:
        return float(occurs[days].sum() / max(observed[days].sum(), 1))

    def log_likelihood(days: Mask) -> float:
        """Of what happened on `days`, if they all have one rate."""
        total, kept = int(observed[days].sum()), int(occurs[days].sum())
        return sum(count * math.log(count / total) for count in (kept, total - kept) if count)

    choices = [(_WEEKDAYS, COST_OF_A_USUAL_SET), (_WEEKENDS, COST_OF_A_USUAL_SET)]
    rates = occurs / observed.clip(1)
    for least_rate in rates[rates > 0]:
        busiest = rates >= least_rate
        if busiest.sum() <= MOST_DAYS_IN_AN_ODD_SET:
            choices.append((busiest, COST_OF_AN_ODD_SET))

    best, best_score = _ALL, log_likelihood(_ALL)
    for days, cost in choices:
        stands_out = rate_on(days) >= LEAST_CONTRAST * rate_on(~days)
        score = log_likelihood(days) + log_likelihood(~days) - cost
        if stands_out and score > best_score:
            best, best_score = days, score
    return best


def name_weekdays(days: Mask) -> str:
    for known, name in ((_ALL, ANY_DAY), (_WEEKDAYS, "weekdays"), (_WEEKENDS, "weekends")):
        if np.array_equal(days, known):
            return name
    return "/".join(_NAMES[days])
