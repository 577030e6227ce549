"""The hours that a context keeps to."""

import numpy as np

from dayprint.routines.arrays import Floats, Mask

EXTRA_DAYS = 2
"""Counted as observed in every cell, which keeps an hour seldom observed from being the peak."""
BACKGROUND_QUANTILE = 0.25
"""Of the well observed cells: how common the context is at any hour."""
NOISE_DEVIATIONS = 2
_SMOOTHING = [1, 2, 1]


def find_usual_time(share: Floats, worn: Mask, window: Mask) -> slice:
    """The cells round the peak in which the context stays above half its height.

    `share` and `worn` are days × cells. The peak is sought first within `window`.
    """
    count, days = share.sum(axis=0), worn.sum(axis=0)
    rate = _smoothed(count) / _smoothed(days + EXTRA_DAYS)
    # No rate is above 1, so adding the window puts its cells first.
    peak = int(np.argmax((rate + window) * (count > 0)))

    # Of something that is common at all hours, only the part that stands out is the habit.
    well_observed = days >= days.max() / 2
    background = np.quantile(rate[well_observed], BACKGROUND_QUANTILE)
    floor = background if background < rate[peak] / 2 else 0
    half_height = (rate[peak] + floor) / 2

    gain = count - half_height * (days + EXTRA_DAYS)
    noise = NOISE_DEVIATIONS * np.sqrt(half_height * days[peak])
    before = _reach(gain[:peak][::-1], noise)
    after = _reach(gain[peak + 1 :], noise)
    return slice(peak - before, peak + 1 + after)


def _smoothed(values: Floats) -> Floats:
    return np.convolve(values, _SMOOTHING, "same")


def _reach(gains: Floats, noise: float) -> int:
    """How many cells to take, going through dips that are within the `noise`."""
    total = np.cumsum([0, *gains])
    dip = np.maximum.accumulate(total) - total
    too_deep = np.flatnonzero(dip > noise)
    stop = too_deep[0] if len(too_deep) else len(total)
    return int(total[:stop].argmax())
