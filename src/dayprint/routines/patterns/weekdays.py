"""Which days of the week a pattern keeps to."""

import numpy as np
import scipy

from dayprint.routines.arrays import Ints, Mask

_NAMES = np.array(["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"])
_ANY_DAY = np.ones(7, dtype=bool)
_WEEKDAYS = np.arange(7) < 5


def usual_weekdays(weekday: Ints, present: Mask) -> Mask:
    """Seven flags from Monday, given each observed day's weekday and whether the pattern occurs.

    A choice must earn its keep in log-likelihood, and an odd set of days more than a usual one.
    """
    observed = np.bincount(weekday, minlength=7)
    occurs = np.bincount(weekday[present], minlength=7)
    rate = occurs / observed.clip(1)

    def fit(days: Mask) -> float:
        hits, misses = occurs[days].sum(), (observed - occurs)[days].sum()
        total = max(hits + misses, 1)
        return float(
            scipy.special.xlogy(hits, hits / total) + scipy.special.xlogy(misses, misses / total)
        )

    def stands_out(days: Mask) -> bool:
        inside, outside = (occurs[d].sum() / max(observed[d].sum(), 1) for d in (days, ~days))
        return bool(inside >= 2.5 * outside)

    # Five or six days out of seven is far likelier to be a daily habit with a few misses.
    busiest = [rate >= least for least in rate[rate > 0] if np.sum(rate >= least) <= 4]
    choices = [(_WEEKDAYS, 2.0), (~_WEEKDAYS, 2.0), *((days, 6.0) for days in busiest)]
    choices = [(_ANY_DAY, 0.0), *(choice for choice in choices if stands_out(choice[0]))]
    return max(choices, key=lambda choice: fit(choice[0]) + fit(~choice[0]) - choice[1])[0]


def name_weekdays(days: Mask) -> str:
    for known, name in ((_ANY_DAY, "any day"), (_WEEKDAYS, "weekdays"), (~_WEEKDAYS, "weekends")):
        if np.array_equal(days, known):
            return name
    return "/".join(_NAMES[days])
