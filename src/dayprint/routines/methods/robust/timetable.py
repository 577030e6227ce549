"""A wearer's days as a timetable, whose time the robust method hands out to patterns."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from dayprint.routines.arrays import Floats, Ints, Mask, first_of_each, number_groups
from dayprint.routines.methods.robust.chance import CELL_MINUTES, CELLS, Evidence, weigh_evidence
from dayprint.routines.methods.robust.contexts import memberships
from dayprint.routines.methods.robust.usual_time import find_usual_time
from dayprint.routines.observed.observations import WEIGHT_A_MINUTE
from dayprint.routines.patterns.weekdays import usual_weekdays, weekday_of

PIECE_MINUTES = 5
RAREST_HABIT_DAYS = 14
"""Even a weekly habit turns up once a fortnight, so rarer things need no test."""
# To fill a day is to take this share of it, or this share of what other patterns have left of it.
# The second was added for the desk work of the real office diary.
ALL_DAY_SHARE = 0.7
REST_OF_DAY_SHARE = 0.55
LEAST_SHARE_OF_DAYS = {"strong": 0.3, "moderate": 0.4, "weak": 0.4}
LEAST_MINUTES = 10
"""For a day to count as having an occurrence, unless that is over half of what was observed."""
# In minutes: how far outside its usual time an occurrence may lie, and how far it may run on.
DRIFT = 20
OVERRUN = 60
LONGEST_INTERRUPTION = 15
# A mislabelled episode joins a pattern on its likeness plus part of its fit to the usual time,
# provided that most of it lies near that time.
FIT_WEIGHT = 0.5
LEAST_SHARE_NEAR = 0.7
LEAST_LIKENESS = 0.2
LEAST_LIKENESS_AND_FIT = 0.6


@dataclass(frozen=True)
class Candidate:
    """A context, the cells of the day that it keeps to, and the evidence that it does."""

    context: int
    cells: slice
    evidence: Evidence
    size: float
    """How many cells' worth of the context the test saw, at any time of day."""
    share: float
    """How much of those cells it fills."""
    chance: float
    """How much of them it fills in shifted days."""

    @property
    def lift(self) -> float:
        return self.share / self.chance

    @property
    def odds_ratio(self) -> float:
        return self.share * (1 - self.chance) / max(self.chance * (1 - self.share), 1e-9)

    @property
    def minutes(self) -> int:
        return int(self.cells.stop - self.cells.start) * CELL_MINUTES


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
        self._weekday = weekday_of(pieces["day"].unique().sort())
        self._run = pieces["run"].to_numpy()
        self._pattern = np.full(pieces.height, -1)
        self._worn = self._grid(self._pattern < 0)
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
        cells = find_usual_time(share, self._worn > 0, evidence.window)
        seen = observed[:, cells].sum(axis=1)
        by_chance = share.sum(axis=1) / observed.sum(axis=1).clip(1)
        return Candidate(
            context,
            cells,
            evidence,
            size=float(share.sum()),
            share=float(share[:, cells].sum() / seen.sum()),
            chance=float(by_chance @ seen / seen.sum()),
        )

    def claim(self, candidate: Candidate, number: int) -> bool:
        """Give `candidate` its occurrences, if they are frequent enough to make a habit."""
        cells = candidate.cells
        with_neighbours = slice(max(cells.start - 1, 0), cells.stop + 1)
        self._judged[candidate.context, with_neighbours] = True
        own = self._belongs[self._episode, candidate.context] & (self._pattern < 0)
        # A stay is unbroken time in the context.
        stay = np.cumsum(~own) + self._run
        inside = np.bincount(stay, self._minutes * own * self._near(candidate, DRIFT))
        length = np.bincount(stay, self._minutes * own).clip(max=candidate.minutes)
        is_on_time = inside >= length / 2
        taken = own & is_on_time[stay] & self._near(candidate, OVERRUN)

        enough = np.minimum(self._worn[:, cells].sum(axis=1) / 2, LEAST_MINUTES)
        present = np.bincount(self._day, self._minutes * taken) > enough
        half_seen = (self._worn[:, cells] > 0).mean(axis=1) >= 0.5
        observed = present | half_seen
        weekdays = usual_weekdays(self._weekday[observed], present[observed])
        expected = observed & weekdays[self._weekday]
        least_share = LEAST_SHARE_OF_DAYS[candidate.evidence.grade]
        if present.sum() < self._min_days or present[expected].mean() < least_share:
            return False
        self._pattern[taken] = number
        return True

    def admit_mislabelled(self, patterns: list[Candidate]) -> None:
        """Let an episode that fills a pattern's usual time join it on a fainter likeness."""
        length = np.bincount(self._episode, self._minutes)
        best = np.full(len(length), LEAST_LIKENESS_AND_FIT)
        choice = np.full(len(length), -1)
        for number, pattern in enumerate(patterns):
            near = np.bincount(self._episode, self._minutes * self._near(pattern, DRIFT))
            shared = np.bincount(self._episode, self._minutes * self._near(pattern, 0))
            likeness = self._likeness[:, pattern.context]
            fit = shared / (length + pattern.minutes - shared)  # Intersection over union.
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
        for first, last in zip(before[bridged], after[bridged], strict=True):
            self._pattern[first:last] = self._pattern[first]

    def _near(self, candidate: Candidate, margin: int) -> Mask:
        start = candidate.cells.start * CELL_MINUTES
        return np.asarray(
            (start - margin <= self._minute) & (self._minute < start + candidate.minutes + margin)
        )

    def _grid(self, pieces: Mask) -> Floats:
        """Days × cells: the minutes of these pieces."""
        size = len(self._weekday) * CELLS
        minutes = np.bincount(self._cell[pieces], self._minutes[pieces], size)
        return minutes.astype(float).reshape(-1, CELLS)
