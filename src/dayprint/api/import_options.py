"""What the user says about a source, read and checked once, at the edge."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dayprint import sources
from dayprint.errors import InputError


@dataclass(frozen=True)
class Import:
    wearer: str | None = None
    cohort: bool = False
    zone: str | None = None
    shifts: Sequence[sources.ClockShift] = ()
    roster: dict[str, sources.Window] | None = None
    hints: sources.Hints = field(default_factory=sources.Hints)
    date_order: sources.DateOrder | None = None
    hold: bool = False
    """Whether new photos wait, unlabelled, for the wearer to sign them off."""

    @classmethod
    def of(
        cls,
        *,
        wearer: str | None = None,
        cohort: bool = False,
        tz: str | None = None,
        date: dt.date | str | None = None,
        shifts: Sequence[str] = (),
        roster: str | Path | None = None,
        date_order: sources.DateOrder | None = None,
        use_mtime: bool = False,
        video_start: dt.datetime | str | None = None,
        video_interval: float | None = None,
        review: bool = False,
    ) -> "Import":
        """Each argument is the flag of the same name on `dayprint run`."""
        if date_order not in (None, "dmy", "mdy"):
            raise InputError(f"--date-order is dmy or mdy, not {date_order!r}.")
        shifts = [shifts] if isinstance(shifts, str) else shifts
        day = sources.parse_time(str(date)).date() if date else None
        start = sources.parse_time(str(video_start)) if video_start else None
        return cls(
            wearer,
            cohort,
            sources.check_zone(tz) if tz else None,
            [sources.parse_shift(text) for text in shifts],
            sources.read_roster(Path(roster), date_order) if roster else None,
            sources.Hints(day, use_mtime, start, video_interval),
            date_order,
            review,
        )
