"""A wearer's days as a timetable, whose time the robust method hands out to patterns."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from dayprint.routines.arrays import Floats, Ints, Mask, first_of_each, number_groups
from dayprint.routines.methods.robust.chance import CELL_MINUTES, CELLS, Evidence, weigh_evidence
from dayprint.routines.methods.robust.contexts import memberships
from dayprint.routines.methods.robust.usual_time import Hours, find_usual_time
from dayprint.routines.observed.observations import WEIGHT_A_MINUTE
from dayprint.routines.patterns.attendance import follows_a_day
from dayprint.routines.patterns.weekdays import usual_weekdays, weekday_of

PIECE_MINUTES = 5
RAREST_HABIT_DAYS = 14
"""Even a weekly habit turns up once a fortnight, so rarer things need no test."""
# To fill a day is to take this share of it, or this share of what other patterns have left of it.
# The second was added for the desk work of the real office diary.
ALL_DAY_SHARE = 0.7
REST_OF_DAY_SHARE = 0.55
LEAST_SHARE_OF_DAYS = 0.3
"""For a claim. The gates ask for more, once mislabelled episodes have joined."""
LEAST_MINUTES = 10
"""For a day to count as having an occurrence, unless that is over half of what was observed."""
# In minutes: how far outside its usual time an occurrence may lie, and how far it may run on.
DRIFT = 20
OVERRUN = 60
LONGEST_INTERRUPTION = 15
LEAST_RECURRING = 5
"""The minutes from which something that interrupts a pattern on most days is left out of it."""
# A mislabelled episode joins a pattern on its likeness plus part of its fit to the usual time,
# provided that most of it lies near that time.
FIT_WEIGHT = 0.5
LEAST_SHARE_NEAR = 0.7
LEAST_LIKENESS = 0.2
LEAST_LIKENESS_AND_FIT = 0.6


@dataclass(frozen=True)
class Candidate:
    """A context, the hours that it keeps to, and the evidence that it does."""

    context: int
    hours: Hours
    evidence: Evidence
    size: float
    """How many cells' worth of the context the test saw, at any time of day."""
    share: float
    """How much of those hours it fills."""
    chance: float
    """How much of them it fills in shifted days."""

    @property
    def lift(self) -> float:
        return self.share / self.chance

    @property
    def odds_ratio(self) -> float:
        return self.share * (1 - self.chance) / max(self.chance * (1 - self.share), 1e-9)


class Timetable:
    """Arrays have an entry a piece: up to five minutes of one episode."""

    def __init__(self, observations: pl.DataFrame, likeness: Floats, min_days: int) -> None:
        """`likeness` is episodes × contexts."""
        self._piece_of = number_groups(observations, "episode", pl.col("minute") // PIECE_MINUTES)
        pieces = first_of_each(observations, self._piece_of)
        self._min_days = max(min_days, pieces["day"].n_unique() // RAREST_HABIT_DAYS)
        self._episode = pieces["episode"].to_numpy()
        self._likeness = likeness
        self._belongs = memberships(likeness)
        self._minute = pieces["minute"].to_numpy()
        self._minutes = (
            np.bincount(self._piece_of, observations["weight"].to_numpy()) / WEIGHT_A_MINUTE
        )
        self._day = number_groups(pieces, "day")
        self._cell = self._day * CELLS + (self._minute // CELL_MINUTES).astype(np.int64)
        dates = pieces["day"].unique().sort()
        self._weekday = weekday_of(dates)
        self._run = pieces["run"].to_numpy()
        self._pattern = np.full(pieces.height, -1)
        self._worn = self._grid(self._pattern < 0)
        # A diary, or a night's work, runs on across the start of the day, and so may its habits.
        begins_worn = self._worn[:, 0] > 0
        runs_on = begins_worn & follows_a_day(dates) & np.roll(self._worn[:, -1] > 0, 1)
        self._days_join = bool(runs_on.sum() * 2 > begins_worn.sum())
        # Once judged, a context's hours are left out of its later tests. Emptied but left in, they
        # would make whatever remains of it look concentrated.
        self._judged = np.zeros((likeness.shape[1], CELLS), dtype=bool)

    def patterns(self) -> Ints:
        """Each observation's pattern, or -1."""
        return self._pattern[self._piece_of]

    def propose(self, context: int) -> Candidate | None:
        """Test `context` in the time that is still free, unless too little of it is left."""
        own = self._belongs[self._episode, context]
        free = self._pattern < 0
        free_time = self._grid(free)
        observed = (free_time > self._worn / 2) & ~self._judged[context]
        share = self._grid(own & free) / free_time.clip(1e-9) * observed
        if share.any(axis=1).sum() < self._min_days:
            return None
        enough = ALL_DAY_SHARE if free.all() else REST_OF_DAY_SHARE
        filled_days = share.sum(axis=1) > enough * observed.sum(axis=1)
        if observed[filled_days].sum() > observed.sum() / 2:
            # Shifting a day of one thing within itself changes nothing: shift it round the clock.
            observed = np.broadcast_to(~self._judged[context], observed.shape)
        evidence = weigh_evidence(share, observed)
        hours = find_usual_time(share, self._worn > 0, evidence.window, days_join=self._days_join)
        cells = hours.cells()
        seen = observed[:, cells].sum(axis=1)
        by_chance = share.sum(axis=1) / observed.sum(axis=1).clip(1)
        return Candidate(
            context,
            hours,
            evidence,
            size=float(share.sum()),
            share=float(share[:, cells].sum() / seen.sum()),
            chance=float(by_chance @ seen / seen.sum()),
        )

    def claim(self, candidate: Candidate, number: int) -> bool:
        """Give `candidate` its occurrences, if they are frequent enough to make a habit."""
        hours, cells = candidate.hours, candidate.hours.cells()
        self._judged[candidate.context, hours.cells(margin=1)] = True
        own = self._belongs[self._episode, candidate.context] & (self._pattern < 0)
        # A stay is unbroken time in the context.
        stay = np.cumsum(~own) + self._run
        inside = np.bincount(stay, self._minutes * own * hours.hold(self._minute, DRIFT))
        length = np.bincount(stay, self._minutes * own).clip(max=hours.minutes)
        is_on_time = inside >= length / 2
        taken = own & is_on_time[stay] & hours.hold(self._minute, OVERRUN)

        enough = np.minimum(self._worn[:, cells].sum(axis=1) / 2, LEAST_MINUTES)
        present = np.bincount(self._day, self._minutes * taken) > enough
        half_seen = (self._worn[:, cells] > 0).mean(axis=1) >= 0.5
        observed = present | half_seen
        weekdays = usual_weekdays(self._weekday[observed], present[observed])
        expected = observed & weekdays[self._weekday]
        if present.sum() < self._min_days or present[expected].mean() < LEAST_SHARE_OF_DAYS:
            return False
        self._pattern[taken] = number
        return True

    def admit_mislabelled(self, patterns: list[Candidate]) -> None:
        """Let an episode that fills a pattern's usual time join it on a fainter likeness."""
        length = np.bincount(self._episode, self._minutes)
        best = np.full(len(length), LEAST_LIKENESS_AND_FIT)
        choice = np.full(len(length), -1)
        for number, pattern in enumerate(patterns):
            hours = pattern.hours
            near = np.bincount(self._episode, self._minutes * hours.hold(self._minute, DRIFT))
            shared = np.bincount(self._episode, self._minutes * hours.hold(self._minute, 0))
            likeness = self._likeness[:, pattern.context]
            fit = shared / (length + hours.minutes - shared)  # Intersection over union.
            score = likeness + FIT_WEIGHT * fit
            may_join = (near >= LEAST_SHARE_NEAR * length) & (likeness >= LEAST_LIKENESS)
            joins = may_join & (score > best)
            best[joins], choice[joins] = score[joins], number
        self._pattern = np.where(self._pattern < 0, choice[self._episode], self._pattern)

    def bridge_interruptions(self) -> None:
        """A few minutes of something else, or of wrong labels, do not end an occurrence."""
        claimed = np.flatnonzero(self._pattern >= 0)
        before, after = claimed[:-1], claimed[1:]
        elapsed = np.cumsum(self._minutes)
        bridged = (
            (after > before + 1)
            & (self._pattern[before] == self._pattern[after])
            & (self._run[before] == self._run[after])
            & (elapsed[after - 1] - elapsed[before] <= LONGEST_INTERRUPTION)
        )
        filling = np.full(len(self._pattern), -1)
        for first, last in zip(before[bridged], after[bridged], strict=True):
            filling[first + 1 : last] = self._pattern[first]
        for number in np.unique(filling[filling >= 0]):
            pieces = np.flatnonzero(filling == number)
            self._pattern[pieces[~self._recurs(pieces, number)]] = number

    def _recurs(self, pieces: Ints, pattern: int) -> Mask:
        """Whether each is of something that interrupts on most days, like a drive amid a walk."""
        _, entry = np.unique(self._episode[pieces], return_inverse=True)
        is_long = np.bincount(entry, self._minutes[pieces]) >= LEAST_RECURRING
        belongs = self._belongs[self._episode[pieces]] & is_long[entry, None]
        interrupts = np.zeros((len(self._weekday), belongs.shape[1]), dtype=bool)
        np.logical_or.at(interrupts, self._day[pieces], belongs)
        days = len(np.unique(self._day[self._pattern == pattern]))
        return np.asarray(belongs[:, interrupts.sum(axis=0) * 2 > days].any(axis=1))

    def _grid(self, pieces: Mask) -> Floats:
        """Days × cells: the minutes of these pieces."""
        size = len(self._weekday) * CELLS
        minutes = np.bincount(self._cell[pieces], self._minutes[pieces], size)
        return minutes.astype(float).reshape(-1, CELLS)
