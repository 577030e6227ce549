"""Does something keep to a time of day more than it would by chance?

Chance is the wearer's own days, each shifted round its observed time by a random amount. That
keeps what every day holds and how long things last, and loses only when they happen.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from dayprint.routines.arrays import Floats, Mask
from dayprint.timeline import MINUTES_A_DAY

CELL_MINUTES = 15
CELLS = MINUTES_A_DAY // CELL_MINUTES
DRAWS = 1000
KEPT_ON = 0.7
"""The share of days on which a habit is supposed to keep its time. It sets power, not validity."""
LEAST_FIT = 0.01
"""To a window, of a day that holds nothing in it, against 1 under that day's best shift."""
LEAST_SEEN = 1 / 4
"""A window is tried if it was observed on this share of the days of the best observed one."""

# Length in cells, and strictness. A long window is tried twice: loosely, for what happens somewhere
# within it, and strictly, for what fills it. Most shifts of a long habit still overlap its window.
_WINDOWS = [(cells, 1) for cells in (4, 6, 8, 12, 16, 24, 32, 48)]
_WINDOWS += [(cells, cells // 3) for cells in (8, 12, 16, 24, 32, 40)]
_STARTS_WITHIN_A_WINDOW = 4
_ROUNDING_MARGIN = 1e-3


@dataclass(frozen=True)
class Evidence:
    support: Floats
    """The log likelihood ratio of a habit to chance: for the real days, then for shifted ones."""
    window: Mask
    """The cells of the day that speak most for a habit."""

    @property
    def p_value(self) -> float:
        # Beyond the reach of the draws, Markov's inequality still gives a bound.
        bound = float(np.exp(-float(self.support[0])))
        return min(_p_value(self.support), bound)


def weigh_evidence(share: Floats, observed: Mask) -> Evidence:
    """Test `share`, days × cells, counting `observed` cells only.

    Each day votes for a window by how much more the window holds than it does under that day's
    shifts. So one long road trip counts for little, and a short drive every morning for much.
    """
    windows, strictness = _windows()
    seen_on = (observed.astype(np.float32) @ windows > 0).sum(axis=0)
    often_seen = seen_on >= seen_on.max() * LEAST_SEEN
    windows, strictness = windows[:, often_seen], strictness[often_seen]
    shifts = _shifts(len(share))
    support = np.zeros((DRAWS, windows.shape[1]), dtype=np.float32)
    for day in np.flatnonzero((share * observed).any(axis=1)):
        seen = share[day, observed[day]].astype(np.float32)
        order = np.arange(len(seen))
        under_each_shift = seen[order - order[:, None]]
        amounts = under_each_shift @ windows[observed[day]] + 1e-6
        fit = (amounts / amounts.max(axis=0)).clip(LEAST_FIT) ** strictness
        votes = np.log(1 - KEPT_ON + KEPT_ON * fit / fit.mean(axis=0))
        cells_shifted = (shifts[day] * len(seen)).astype(np.int64)
        support += votes[cells_shifted]
    # Averaging over windows pays for having searched them all.
    most = support.max(axis=1)
    overall = most + np.log(np.exp(support - most[:, None]).mean(axis=1), dtype=float)
    best_window = windows[:, support[0].argmax()]
    return Evidence(overall, best_window > 0)


def pooled_p_value(tests: Iterable[Evidence]) -> float:
    """Whether anything keeps to a time. One strong habit will do, or several faint ones."""
    supports = [evidence.support for evidence in tests]
    # Summing log(1 + ratio) lets a context count for a habit, but never against one.
    return _p_value(np.logaddexp(0, supports).sum(axis=0))


def _p_value(draws: Floats) -> float:
    # The margin keeps rounding from breaking ties.
    return float(np.mean(draws >= draws[0] - _ROUNDING_MARGIN))


@lru_cache(maxsize=1)
def _shifts(days: int) -> Floats:
    """Days × draws, the first being no shift. All tests see the same, so they can be pooled."""
    shifts = np.random.default_rng(0).random((days, DRAWS))
    shifts[:, 0] = 0
    return shifts


@cache
def _windows() -> tuple[Floats, Floats]:
    """Cells × windows, with 1 where the window covers the cell; and each window's strictness."""
    cell = np.arange(CELLS)
    covers, strictnesses = [], []
    for length, strictness in _WINDOWS:
        for start in range(0, CELLS - length + 1, length // _STARTS_WITHIN_A_WINDOW):
            covers.append((start <= cell) & (cell < start + length))
            strictnesses.append(strictness)
    return np.array(covers, dtype=np.float32).T, np.array(strictnesses, dtype=np.float32)
