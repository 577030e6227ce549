"""The default method: contexts that keep to a time of day, each tested against chance.

Patterns are taken strongest first, and each takes its time out of the day. What is left is tested
against the time that is left, so a pastime is no habit just because work pushes it to the evening.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from dayprint.routines.chance import CELL_MINUTES, CELLS, Evidence, scan_day
from dayprint.routines.contexts import find_contexts, nearest_context
from dayprint.routines.moments import main_pattern
from dayprint.routines.profiles import Floats, Ints, Mask, Profiles, number_groups
from dayprint.routines.settings import RoutineSettings
from dayprint.routines.weekdays import usual_weekdays

ALL_DAY_SHARE = 0.7
LEAST_SHARE_OF_DAYS = 0.25
LEAST_CONTRAST = 1.5
# In minutes: how far from its usual time an occurrence may lie, and how far it may run on.
DRIFT = 20
OVERRUN = 60
FAINT_LIKENESS = 0.3
FAINT_INSIDE = 0.7
EDGE = 0.5


@dataclass(frozen=True)
class Pattern:
    context: int
    start: int
    end: int
    evidence: Evidence


def find_robust_patterns(
    moments: pl.DataFrame, profiles: Profiles, settings: RoutineSettings
) -> tuple[Ints, pl.DataFrame]:
    """Each moment's pattern, from 0 or else -1, and the evidence for each pattern."""
    episode = moments["episode"].to_numpy()
    vectors = profiles.vectors(episode)
    centres = find_contexts(vectors, np.bincount(episode, profiles.weight))
    days = _Days(moments, nearest_context(vectors, centres), settings.min_days)
    patterns = _take_strongest_first(days, settings.false_discovery_rate)
    if patterns:
        days.admit_mislabelled(patterns, vectors @ centres.T)
    evidence = pl.DataFrame(
        [(pattern.evidence.p_value, pattern.evidence.lift) for pattern in patterns],
        {"p_value": pl.Float64, "lift": pl.Float64},
        orient="row",
    ).with_row_index("pattern")
    p = pl.col("p_value")
    grade = pl.when(p <= 0.001).then(pl.lit("strong")).when(p <= 0.01).then(pl.lit("moderate"))
    pattern = _keep_whole_slots(moments, days.pattern[days.piece_of], settings.min_days)
    return pattern, evidence.with_columns(evidence=grade.otherwise(pl.lit("weak")))


def _keep_whole_slots(moments: pl.DataFrame, pattern: Ints, min_days: int) -> Ints:
    """Drop occurrences too brief to win a slot, so that slots and patterns tell one story."""
    moments = moments.select("day", "slot_row", "weight", pattern=pattern)
    wins = pl.lit(main_pattern(moments)[moments["slot_row"]]) == pl.col("pattern")
    moments = moments.with_columns(kept=wins).with_columns(
        pl.col("kept").any().over("pattern", "day")
    )
    often = pl.col("day").filter("kept").n_unique().over("pattern") >= min_days
    return np.where(moments.select(pl.col("kept") & often).to_series(), pattern, -1)


def _take_strongest_first(days: "_Days", false_discovery_rate: float) -> list[Pattern]:
    patterns: list[Pattern] = []
    tested = {c: found for c in np.unique(days.context).tolist() if (found := days.test(c))}
    tests, stale = len(tested), set[int]()
    while tested:
        # As in Benjamini and Hochberg's rule, each discovery makes the next easier to believe.
        bar = false_discovery_rate * (len(patterns) + 1) / (tests + len(patterns))
        passed = [context for context in tested if tested[context].evidence.p_value <= bar]
        if not passed and not stale:
            break
        # Testing is the slow part, so a result is renewed only when it is about to be used.
        context = max(passed or sorted(stale), key=lambda c: tested[c].evidence.strength)
        if context not in stale:
            if days.claim(tested[context], len(patterns)):
                patterns.append(tested[context])
                stale = set(tested)
            else:
                days.set_aside(tested[context])
        stale.discard(context)
        if found := days.test(context):
            tested[context] = found
        else:
            del tested[context]
    return patterns


class _Days:
    """A wearer's days in pieces of a few minutes, and which pattern has claimed each piece."""

    def __init__(self, moments: pl.DataFrame, context_of_episode: Ints, min_days: int) -> None:
        self.piece_of = number_groups(moments, "episode", pl.col("minute") // 5)
        first = moments[np.unique(self.piece_of, return_index=True)[1]]
        self.episode = first["episode"].to_numpy()
        self.context = context_of_episode[self.episode]
        self.minute = first["minute"].to_numpy()
        self.minutes = np.bincount(self.piece_of, moments["weight"].to_numpy()) / 60_000
        self.day = number_groups(first, "day")
        self.cell = self.day * CELLS + (self.minute // CELL_MINUTES).astype(np.int64)
        self.weekday = first["day"].unique().sort().dt.weekday().to_numpy() - 1
        # A spell is an unbroken stay in one context.
        changes = np.diff(self.context, prepend=0) | np.diff(first["run"].to_numpy(), prepend=0)
        self.spell = np.cumsum(changes != 0)
        self.pattern = np.full(len(self.day), -1)
        self.aside = np.zeros(len(self.day), dtype=bool)
        self.worn = self._grid(~self.aside)
        self.min_days = min_days

    def test(self, context: int) -> Pattern | None:
        """The likeliest pattern of `context` in unclaimed time, unless it is too rare to test."""
        own = self.context == context
        free = (self.pattern < 0) & ~(own & self.aside)
        if context < 0 or len(np.unique(self.day[own & free])) < self.min_days:
            return None
        free_time = self._grid(free)
        observed = free_time > self.worn / 2
        share = self._grid(own & free) / free_time.clip(1e-9) * observed
        if not share.any():
            return None
        rate = _smooth(share.sum(axis=0)) / (_smooth(observed.sum(axis=0)) + 2)
        if self._fills_the_day(share, observed):
            # Shifting such a day within itself changes nothing, so shift it round the clock.
            evidence = scan_day(share, np.ones_like(observed))
        else:
            evidence = scan_day(share, observed)
        rate = _smooth(share.sum(axis=0)) / (_smooth((self.worn > 0).sum(axis=0)) + 2)
        peak = int(np.argmax(rate * evidence.window))
        low = np.flatnonzero(rate < rate[peak] * EDGE)
        start, end = low[low < peak].max(initial=-1) + 1, low[low > peak].min(initial=CELLS)
        return Pattern(context, int(start) * CELL_MINUTES, int(end) * CELL_MINUTES, evidence)

    def claim(self, pattern: Pattern, number: int) -> bool:
        """Give `pattern` its occurrences, if they are frequent enough to make a habit."""
        own = (self.context == pattern.context) & (self.pattern < 0)
        inside = np.bincount(self.spell, self.minutes * own * self._near(pattern, DRIFT))
        length = np.bincount(self.spell, self.minutes * own).clip(max=pattern.end - pattern.start)
        taken = own & (inside >= length / 2)[self.spell] & self._near(pattern, OVERRUN)

        present = np.bincount(self.day, taken) > 0
        cells = slice(pattern.start // CELL_MINUTES, pattern.end // CELL_MINUTES)
        observed = present | ((self.worn[:, cells] > 0).mean(axis=1) >= 0.5)
        if present.sum() < self.min_days:
            return False
        usual = usual_weekdays(self.weekday[observed], present[observed])[self.weekday]
        if present[observed & usual].mean() < LEAST_SHARE_OF_DAYS:
            return False
        self.pattern[taken] = number
        return True

    def set_aside(self, pattern: Pattern) -> None:
        self.aside |= (self.context == pattern.context) & self._near(pattern, 0)

    def admit_mislabelled(self, patterns: list[Pattern], likeness: Floats) -> None:
        """At a pattern's own time, a fainter likeness is enough to join it."""
        best = np.full(len(likeness), FAINT_LIKENESS)
        choice = np.full(len(likeness), -1)
        length = np.bincount(self.episode, self.minutes)
        for number, pattern in enumerate(patterns):
            inside = np.bincount(self.episode, self.minutes * self._near(pattern, DRIFT))
            fits = (inside >= FAINT_INSIDE * length) & (likeness[:, pattern.context] > best)
            best[fits], choice[fits] = likeness[fits, pattern.context], number
        self.pattern = np.where(self.pattern < 0, choice[self.episode], self.pattern)

    def _fills_the_day(self, share: Floats, observed: Mask) -> bool:
        return any(
            share[days].sum() > ALL_DAY_SHARE * observed[days].sum()
            for days in (self.weekday < 5, self.weekday < 7)
        )

    def _near(self, pattern: Pattern, margin: int) -> Mask:
        return (pattern.start - margin <= self.minute) & (self.minute < pattern.end + margin)

    def _grid(self, pieces: Mask) -> Floats:
        size = len(self.weekday) * CELLS
        return np.bincount(self.cell[pieces], self.minutes[pieces], size).reshape(-1, CELLS)


def _smooth(values: Floats) -> Floats:
    return np.convolve(values, [0.25, 0.5, 0.25], "same")
