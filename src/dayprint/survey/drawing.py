"""Draw photos at random, in rounds, each with a known chance that follows its worn time.

A round has one `rate`. After it, a photo's chance of being in the sample is the rate times its
seconds, or what it was before if that is more. So a top-up goes first to photos that came since
the last round, until they are sampled as densely as the others.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]


def chances(
    seconds: Numbers,
    first_round: NDArray[np.int64],
    rates: Sequence[float],
    coded_shares: Sequence[float] | None = None,
) -> Numbers:
    """Each photo's chance of being in the sample, or in these shares of its rounds."""
    so_far, counted = np.zeros(len(seconds)), np.zeros(len(seconds))
    for number, rate in enumerate(rates):
        gained = _gained(seconds, so_far, rate) * (first_round <= number)
        so_far += gained
        counted += gained if coded_shares is None else gained * coded_shares[number]
    return counted.clip(max=1)


def draw_round(
    seconds: Numbers, chance_so_far: Numbers, size: int, random: np.random.Generator
) -> tuple[NDArray[np.intp], float]:
    """The places of `size` of these photos, which no round has drawn yet, and the round's rate.

    The photos come by wearer and time, and the sample is spread evenly along that order.
    """
    from scipy.optimize import brentq

    def now(rate: float) -> Numbers:
        return _gained(seconds, chance_so_far, rate) / (1 - chance_so_far)

    rate_for_all = 2 / float(seconds.min())
    if size >= len(seconds):
        return np.arange(len(seconds)), rate_for_all
    rate = brentq(lambda rate: now(rate).sum() - size, 0, rate_for_all, xtol=1e-20, maxiter=500)
    return _spread(now(rate), random), float(rate)


def _gained(seconds: Numbers, so_far: Numbers, rate: float) -> Numbers:
    return (np.minimum(rate * seconds, 1) - so_far).clip(0)


def _spread(each: Numbers, random: np.random.Generator) -> NDArray[np.intp]:
    """Deville's systematic sampling: lay the chances end to end, and take one photo in each unit.

    Unlike every nth photo, it cannot fall into step with a daily rhythm.
    """
    open_to_chance = np.flatnonzero(each < 1)
    ends = np.cumsum(each[open_to_chance])
    taken: list[int] = []
    for unit in range(round(ends[-1])):
        # This photo lies across the unit's start, and must not be taken on both sides of it.
        across = int(np.searchsorted(ends, unit, side="right"))
        after = ends[across] - unit
        before = each[open_to_chance[across]] - after
        if taken[-1:] != [across] and random.random() * (1 - before) < after:
            taken.append(across)
        else:
            point = unit + after + random.random() * (1 - after)
            taken.append(min(int(np.searchsorted(ends, point, side="right")), len(ends) - 1))
    return np.union1d(open_to_chance[taken], np.flatnonzero(each >= 1))
