"""When a pattern occurred, and when it could have. Its description and its gates both read this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from dayprint.routines.arrays import Floats, Ints, Mask
from dayprint.routines.observed.observations import WEIGHT_A_MINUTE
from dayprint.routines.patterns.weekdays import usual_weekdays, weekday_of
from dayprint.timeline import MINUTES_A_DAY, SlotGrid

STEP_MINUTES = 5
"""Usual times are rounded to this. Every length of slot is a multiple of it."""
_STEPS = MINUTES_A_DAY // STEP_MINUTES


@dataclass(frozen=True)
class Attendance:
    """Of one pattern. Times are minutes since an occurrence's day began, and may pass 1440."""

    occurrence: Ints
    """For each of the pattern's observations, its entry below; -1 if its day is not on record."""
    day: Ints
    """An entry an occurrence, as in the next three: its place in `Register.dates`."""
    first: Floats
    last: Floats
    minutes: Floats
    start: int
    """The median `first`, rounded, as `end` is of `last`."""
    end: int
    weekdays: Mask
    days_observed: int
    days_due: int
    """The observed days that are among its `weekdays`."""
    days_kept: int
    """The due days on which it occurs."""
    fill: float
    """How much of the worn time from `start` to `end` its minutes would fill, on due days."""


class Register:
    """A wearer's observed time, against which any part of it can be measured as a pattern."""

    def __init__(self, observations: pl.DataFrame, grid: SlotGrid) -> None:
        self.dates = observations["day"].unique().sort()
        self.grid = grid
        self._day = self.dates.search_sorted(observations["day"]).to_numpy().astype(np.int64)
        self._minute = observations["minute"].to_numpy()
        stated = observations["end"] - observations["time"]
        self._stated_minutes = stated.dt.total_seconds().to_numpy() / 60
        self._minutes = observations["seconds"].to_numpy() / 60
        self._weight = observations["weight"].to_numpy() / WEIGHT_A_MINUTE
        self._weekday = weekday_of(self.dates)
        self._follows_a_day = follows_a_day(self.dates)

    def attendance(self, members: Ints, turn: float = 0) -> Attendance | None:
        """Of the pattern with these observations; None if it has no occurrence.

        What lies before minute `turn` of a day ends the occurrence of the day before.
        """
        is_tail = self._minute[members] < turn
        on_record = ~is_tail | self._follows_a_day[self._day[members]]
        if not on_record.any():
            return None
        occurrence = np.full(len(members), -1)
        members, is_tail = members[on_record], is_tail[on_record]
        minute = self._minute[members] + is_tail * MINUTES_A_DAY
        day, entry = np.unique(self._day[members] - is_tail, return_inverse=True)
        occurrence[on_record] = entry
        first, last = np.full(len(day), np.inf), np.zeros(len(day))
        np.minimum.at(first, entry, minute)
        np.maximum.at(last, entry, minute + self._stated_minutes[members])
        start = _usual(first)
        end = max(_usual(last), start + STEP_MINUTES)

        present = np.isin(np.arange(len(self.dates)), day)
        observed = present | self._half_seen(start, end)
        weekdays = usual_weekdays(self._weekday[observed], present[observed])
        due = observed & weekdays[self._weekday]
        worn = self._worn[:, start // STEP_MINUTES : end // STEP_MINUTES].sum(axis=1) * due
        filled = np.minimum(np.bincount(day[entry], self._weight[members], len(worn)), worn)
        return Attendance(
            occurrence,
            day,
            first,
            last,
            minutes=np.bincount(entry, self._minutes[members]).astype(float),
            start=start,
            end=end,
            weekdays=weekdays,
            days_observed=int(observed.sum()),
            days_due=int(due.sum()),
            days_kept=int((due & present).sum()),
            fill=float(filled.sum() / max(worn.sum(), 1e-9)),
        )

    def _half_seen(self, start: int, end: int) -> Mask:
        """For each day, whether at least half the slots of these hours were observed."""
        slots, steps = self.grid.covering(start, end), self.grid.minutes // STEP_MINUTES
        hours = self._worn[:, slots.start * steps : slots.stop * steps]
        seen = hours.reshape(len(hours), -1, steps).any(axis=2)
        return np.asarray(seen.sum(axis=1) * 2 >= len(slots))

    @cached_property
    def _worn(self) -> Floats:
        """Days × steps: the minutes observed on that day, and then on the day after it."""
        cell = self._day * _STEPS + (self._minute // STEP_MINUTES).astype(np.int64).clip(
            0, _STEPS - 1
        )
        worn = np.bincount(cell, self._weight, len(self.dates) * _STEPS).reshape(-1, _STEPS)
        return np.hstack([worn, np.roll(worn * self._follows_a_day[:, None], -1, axis=0)])


def follows_a_day(dates: pl.Series) -> Mask:
    """For each of these dates, in order, whether the day before it is among them."""
    return np.append(False, np.diff(dates.to_physical().to_numpy()) == 1)


def _usual(minutes: Floats) -> int:
    return round(float(np.median(minutes)) / STEP_MINUTES) * STEP_MINUTES
