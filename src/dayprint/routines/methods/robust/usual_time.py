"""The hours that a context keeps to."""

from dataclasses import dataclass

import numpy as np

from dayprint.routines.arrays import Floats, Ints, Mask
from dayprint.routines.methods.robust.chance import CELL_MINUTES, CELLS
from dayprint.timeline import MINUTES_A_DAY

EXTRA_DAYS = 2
"""Counted as observed in every cell, which keeps an hour seldom observed from being the peak."""
BACKGROUND_QUANTILE = 0.25
"""Of the well observed cells: how common the context is at any hour."""
NOISE_DEVIATIONS = 2
_SMOOTHING = [1, 2, 1]


@dataclass(frozen=True)
class Hours:
    """The cells from `first` up to `stop`, which is past `CELLS` if it is on the next day."""

    first: int
    stop: int
    days_join: bool
    """Whether the record runs on from one day into the next."""

    @property
    def minutes(self) -> int:
        return (self.stop - self.first) * CELL_MINUTES

    @property
    def turn(self) -> float:
        """The minute of a day before which these hours are nearer on the day before, or 0."""
        middle = (self.first + self.stop) * CELL_MINUTES / 2
        return max(middle - MINUTES_A_DAY / 2, 0) if self.days_join else 0

    def cells(self, margin: int = 0) -> Ints:
        cells = np.arange(self.first - margin, self.stop + margin)
        return cells % CELLS if self.days_join else cells.clip(0, CELLS - 1)

    def hold(self, minute: Floats, margin: int) -> Mask:
        """Whether each minute of a day is within `margin` minutes of these hours."""
        since_start = minute + (minute < self.turn) * MINUTES_A_DAY - self.first * CELL_MINUTES
        return np.asarray((-margin <= since_start) & (since_start < self.minutes + margin))


def find_usual_time(share: Floats, worn: Mask, window: Mask, *, days_join: bool) -> Hours:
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
    onwards = np.roll(gain, -peak)[1:]
    before = _reach(onwards[::-1][: CELLS if days_join else peak], noise)
    after = _reach(onwards[: CELLS - 1 - (before if days_join else peak)], noise)
    first = (peak - before) % CELLS
    return Hours(first, first + before + 1 + after, days_join)


def _smoothed(values: Floats) -> Floats:
    return np.convolve(values, _SMOOTHING, "same")


def _reach(gains: Floats, noise: float) -> int:
    """How many cells to take, going through dips that are within the `noise`."""
    total = np.cumsum([0, *gains])
    dip = np.maximum.accumulate(total) - total
    too_deep = np.flatnonzero(dip > noise)
    stop = too_deep[0] if len(too_deep) else len(total)
    return int(total[:stop].argmax())
