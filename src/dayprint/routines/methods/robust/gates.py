"""What a pattern must amount to, whatever its p-value, and how its evidence is graded.

With enough days, the faintest lean towards one time of day is significant. So every bar here is a
size, which more days measure better but do not raise.
"""

from dataclasses import dataclass

import numpy as np

from dayprint.routines.arrays import Ints
from dayprint.routines.methods.robust.timetable import Candidate
from dayprint.routines.patterns.attendance import Attendance, Register

LEAST_MINUTES = 5
LEAST_PART_OF_ITS_HOURS = 0.05
"""An occurrence must last `LEAST_MINUTES`, and this part of the hours that its context keeps to."""
LEAST_DENSITY = 0.5
"""The part of the time from its start to its end that the median occurrence must fill. What is
scattered more thinly is no one thing that begins and ends, and can only be a habit."""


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
    register: Register, pattern: Ints, candidates: list[Candidate], min_days: int
) -> tuple[Ints, dict[int, str]]:
    """Each observation's pattern, or -1, once all that falls short is gone; and the grades left.

    Slight occurrences go first, so that a pattern is graded on the figures that are reported.
    """
    kept, grades = np.full(len(pattern), -1), {}
    for number, candidate in enumerate(candidates):
        members, turn = np.flatnonzero(pattern == number), candidate.hours.turn
        if seen := register.attendance(members, turn):
            least = max(LEAST_MINUTES, LEAST_PART_OF_ITS_HOURS * candidate.hours.minutes)
            too_slight = np.flatnonzero(seen.minutes.round(6) < least)
            members = members[~np.isin(seen.occurrence, too_slight)]
            seen = register.attendance(members, turn)
        if seen and len(seen.day) >= min_days and (grade := _grade(candidate, seen)):
            kept[members], grades[number] = number, grade
    return kept, grades


def _grade(candidate: Candidate, seen: Attendance) -> str | None:
    if np.median(seen.minutes / (seen.last - seen.first).clip(1)) < LEAST_DENSITY:
        return None
    return next((name for name, bar in GRADES.items() if bar.is_cleared(candidate, seen)), None)
