"""Does something keep to a time of day more than it would by chance?

Chance is the wearer's own days, each shifted round its observed time by a random amount. That
keeps what every day holds and how long things last, and loses only when they happen.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dayprint.routines.moments import MINUTES_A_DAY
from dayprint.routines.profiles import Floats, Mask

CELL_MINUTES = 15
CELLS = MINUTES_A_DAY // CELL_MINUTES
DRAWS = 1000
_WINDOW_CELLS = (2, 3, 4, 6, 8, 12, 16, 24, 32, 40, 48, 64)


@dataclass(frozen=True)
class Evidence:
    window: Mask
    """The cells of the day in which the excess over chance is clearest."""
    p_value: float
    """Allows for having searched every window."""
    strength: float
    """Standard deviations above chance, which still ranks what `p_value` can no longer."""
    lift: float


def scan_day(share: Floats, observed: Mask) -> Evidence:
    """Test `share`, days × cells, counting `observed` cells only."""
    rng = np.random.default_rng(0)
    totals = np.zeros((DRAWS, CELLS), dtype=np.float32)
    for day in np.flatnonzero((share * observed).any(axis=1)):
        seen = share[day, observed[day]]
        shifted = np.zeros((len(seen), CELLS), dtype=np.float32)
        shifted[:, observed[day]] = sliding_window_view(np.tile(seen, 2), len(seen))[:-1]
        shifts = rng.integers(len(seen), size=DRAWS)
        shifts[0] = 0  # The truth is one of the draws, which makes the test exact.
        totals += shifted[shifts]

    windows = _windows()
    windows = windows[windows @ observed.any(axis=0)]
    # Square roots tame the long tail that rare things have.
    sums = totals @ windows.T.astype(np.float32)
    roots = np.sqrt(sums + 1)
    excess = (roots - roots.mean(axis=0)) / (roots.std(axis=0) + 0.02)
    peaks, best = excess.max(axis=1), excess[0].argmax()
    return Evidence(
        window=windows[best],
        p_value=float(np.mean(peaks >= peaks[0] - 0.01)),
        strength=float((peaks[0] - peaks[1:].mean()) / (peaks[1:].std() + 0.02)),
        lift=float(sums[0, best] / max(sums[:, best].mean(), 1e-9)),
    )


@cache
def _windows() -> Mask:
    cell = np.arange(CELLS)
    return np.array(
        [
            (start <= cell) & (cell < start + length)
            for length in _WINDOW_CELLS
            for start in range(0, CELLS - length + 1, max(length // 6, 1))
        ]
    )
