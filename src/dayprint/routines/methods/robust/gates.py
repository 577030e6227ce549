"""What a pattern must amount to, whatever its p-value, and how its evidence is graded.

With enough days, the faintest lean towards one time of day is significant. So every bar here is a
size, which more days measure better but do not raise.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl

from dayprint.routines.arrays import Ints
from dayprint.routines.methods.robust.timetable import Candidate
from dayprint.routines.observed.observations import main_pattern
from dayprint.routines.patterns.attendance import Attendance, Register

LEAST_MINUTES = 5
LEAST_PART_OF_ITS_HOURS = 0.1
"""An occurrence must last `LEAST_MINUTES`, and this part of the hours that its context keeps to."""
LEAST_SHARE_WITH_A_SLOT = 0.6
"""Of a pattern's occurrences. With fewer it is too brief for slots, and its days would be wrong."""


@dataclass(frozen=True)
class Bar:
    p_value: float
    lift: float
    share_of_days: float
    fill: float
    days: int = 0

    def is_cleared(self, candidate: Candidate, seen: Attendance) -> bool:
        return (
            candidate.evidence.p_value <= self.p_value
            and candidate.lift >= self.lift
            and seen.days_kept >= max(self.days, self.share_of_days * seen.days_due)
            and seen.fill >= self.fill
        )


GRADES = {
    "strong": Bar(p_value=0.001, lift=1.4, share_of_days=0.6, fill=1 / 2, days=5),
    "moderate": Bar(p_value=0.01, lift=1.4, share_of_days=0.4, fill=0.4),
    "weak": Bar(p_value=1, lift=1.25, share_of_days=0.4, fill=1 / 3),
}
"""Best first. What clears none of these is no pattern."""


def apply_gates(
    observations: pl.DataFrame,
    register: Register,
    pattern: Ints,
    candidates: list[Candidate],
    min_days: int,
) -> tuple[Ints, dict[int, str]]:
    """Each observation's pattern, or -1, once all that falls short is gone; and the grades left.

    Whatever goes changes who wins a slot, and the days and hours of what stays. So this is repeated
    until nothing goes, and the patterns pass the gates as they are reported.
    """
    pattern, slot = pattern.copy(), observations["slot_row"].to_numpy()
    while True:
        grades, before = {}, np.count_nonzero(pattern >= 0)
        wins = main_pattern(observations, pattern)[slot] == pattern
        for number, candidate in enumerate(candidates):
            members = np.flatnonzero(pattern == number)
            seen = register.attendance(members, candidate.hours.turn)
            if seen is None:
                pattern[members] = -1
                continue
            least = max(LEAST_MINUTES, LEAST_PART_OF_ITS_HOURS * candidate.hours.minutes)
            has_a_slot = np.isin(np.arange(len(seen.day)), seen.occurrence[wins[members]])
            is_long = seen.minutes.round(6) >= least
            too_slight = np.flatnonzero(~(has_a_slot & is_long))
            if (has_a_slot & is_long).sum() < LEAST_SHARE_WITH_A_SLOT * is_long.sum():
                pattern[members] = -1
            elif len(too_slight):
                pattern[members[np.isin(seen.occurrence, too_slight)]] = -1
            elif len(seen.day) >= min_days and (grade := _grade(candidate, seen)):
                grades[number] = grade
            else:
                pattern[members] = -1
        if np.count_nonzero(pattern >= 0) == before:
            return pattern, grades


def _grade(candidate: Candidate, seen: Attendance) -> str | None:
    return next((name for name, bar in GRADES.items() if bar.is_cleared(candidate, seen)), None)
