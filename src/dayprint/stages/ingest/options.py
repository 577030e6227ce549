"""What the user says about a source, read and checked once, at the edge."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self, get_args

from dayprint import sources
from dayprint.errors import InputError


@dataclass(frozen=True)
class SourceOptions:
    wearer: str | None = None
    cohort: bool = False
    zone: str | None = None
    shifts: Sequence[sources.ClockShift] = ()
    clock: sources.ClockKind | None = None
    roster_file: Path | None = None
    roster: dict[str, sources.Window] | None = None
    design: dict[str, sources.Design] = field(default_factory=dict)
    hints: sources.Hints = field(default_factory=sources.Hints)
    date_order: sources.DateOrder | None = None
    review: bool = False
    replace: bool = False
    add: bool = False

    @classmethod
    def checked(
        cls,
        *,
        wearer: str | None,
        cohort: bool,
        tz: str | None,
        date: dt.date | str | None,
        shifts: Sequence[str],
        clock: sources.ClockKind | None,
        roster: str | Path | None,
        date_order: sources.DateOrder | None,
        use_mtime: bool,
        video_start: dt.datetime | str | None,
        video_interval: float | None,
        review: bool,
        replace: bool,
        add: bool,
    ) -> Self:
        """From the arguments of `Study.run`."""
        if date_order not in (None, *get_args(sources.DateOrder)):
            raise InputError(f"--date-order is dmy or mdy, not {date_order!r}.")
        if clock not in (None, *get_args(sources.ClockKind)):
            raise InputError(f"--clock is fixed or adjusted, not {clock!r}.")
        if replace and add:
            raise InputError("Give --replace or --add, not both.")
        shifts = [shifts] if isinstance(shifts, str) else shifts
        day = sources.parse_time(str(date)).date() if date else None
        start = sources.parse_time(str(video_start)) if video_start else None
        return cls(
            wearer=wearer,
            cohort=cohort,
            zone=sources.check_zone(tz) if tz else None,
            shifts=[sources.parse_shift(text) for text in shifts],
            clock=clock,
            roster_file=Path(roster) if roster else None,
            hints=sources.Hints(day, use_mtime, start, video_interval),
            date_order=date_order,
            review=review,
            replace=replace,
            add=add,
        )

    def with_roster(self, design_columns: Sequence[str]) -> Self:
        """The roster is read last, since the study may remember which of its columns count."""
        if self.roster_file is None:
            return self
        return replace(
            self,
            roster=sources.read_roster(self.roster_file, self.date_order, design_columns),
            design=sources.read_design(self.roster_file, design_columns, self.date_order),
        )
