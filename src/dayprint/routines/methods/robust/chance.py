"""Does something keep to a time of day more than it would by chance?

Chance is the wearer's own days, each shifted round its observed time by a random amount. That
keeps what every day holds and how long things last, and loses only when they happen.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy

from dayprint.routines.arrays import Floats, Mask
from dayprint.routines.observed.observations import MINUTES_A_DAY

CELL_MINUTES = 15
CELLS = MINUTES_A_DAY // CELL_MINUTES
DRAWS = 1000
KEPT_ON = 0.7
"""The share of days on which a habit is supposed to keep its time. It sets power, not validity."""

# Length in cells, and strictness. A long window is tried twice: loosely, for what happens somewhere
# within it, and strictly, for what fills it. Most shifts of a long habit still overlap its window.
_WINDOWS = [(cells, 1) for cells in (4, 6, 8, 12, 16, 24, 32, 48)]
_WINDOWS += [(cells, cells // 3) for cells in (8, 12, 16, 24, 32, 40)]


@dataclass(frozen=True)
class Evidence:
    support: Floats
    """The log likelihood ratio of a habit to chance: for the real days, then for shifted ones."""
    window: Mask
    """The cells of the day that speak most for a habit."""

    @property
    def p_value(self) -> float:
        # Beyond the reach of the draws, Markov's inequality still gives a bound.
        return min(_p_value(self.support), float(np.exp(-self.support[0].astype(float))))

    @property
    def grade(self) -> str:
        return "strong" if self.p_value <= 0.001 else "moderate" if self.p_value <= 0.01 else "weak"


def weigh_evidence(share: Floats, observed: Mask) -> Evidence:
    """Test `share`, days × cells, counting `observed` cells only.

    Each day votes for a window by how much more the window holds than it does under that day's
    shifts. So one long road trip counts for little, and a short drive every morning for much.
    """
    windows, strictness = _windows()
    seen_on = (observed.astype(np.float32) @ windows > 0).sum(axis=0)
    often_seen = seen_on >= seen_on.max() / 4
    windows, strictness = windows[:, often_seen], strictness[often_seen]
    # Every test sees the same shifts, so that tests can be pooled. The first draw is no shift.
    shifts = np.random.default_rng(0).random((len(share), DRAWS))
    shifts[:, 0] = 0
    support = np.zeros((DRAWS, windows.shape[1]), dtype=np.float32)
    for day in np.flatnonzero((share * observed).any(axis=1)):
        seen = share[day, observed[day]].astype(np.float32)
        order = np.arange(len(seen))
        amounts = seen[order - order[:, None]] @ windows[observed[day]] + 1e-6
        fit = (amounts / amounts.max(axis=0)).clip(0.01) ** strictness
        votes = np.log(1 - KEPT_ON + KEPT_ON * fit / fit.mean(axis=0))
        support += votes[(shifts[day] * len(seen)).astype(np.int64)]
    # Averaging over windows pays for having searched them all.
    overall = scipy.special.logsumexp(support, axis=1) - np.log(windows.shape[1])
    return Evidence(overall, windows[:, support[0].argmax()] > 0)


def pooled_p_value(tests: Iterable[Evidence]) -> float:
    """Whether anything keeps to a time. One strong habit will do, or several faint ones."""
    return _p_value(np.logaddexp(0, [evidence.support for evidence in tests]).sum(axis=0))


def _p_value(draws: Floats) -> float:
    # The margin keeps rounding from breaking ties.
    return float(np.mean(draws >= draws[0] - 1e-3))


@cache
def _windows() -> tuple[Floats, Floats]:
    """Cells × windows, with 1 where the window covers the cell; and each window's strictness."""
    cell = np.arange(CELLS)
    windows = [
        ((start <= cell) & (cell < start + length), strictness)
        for length, strictness in _WINDOWS
        for start in range(0, CELLS - length + 1, length // 4)
    ]
    covers, strictness = (np.array(part, dtype=np.float32) for part in zip(*windows, strict=True))
    return covers.T, strictness
