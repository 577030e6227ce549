"""All that is known of one wearer's clock: its zone, its faults, and when the camera was theirs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, Literal, Self

import polars as pl

from dayprint.sources.clock import ClockShift, localise
from dayprint.sources.tables.roster import Window

ClockKind = Literal["fixed", "adjusted"]
"""Whether a camera's clock keeps its time, or is moved, when summer time begins or ends."""


@dataclass(frozen=True)
class Clock:
    zone: str | None = None
    shifts: tuple[ClockShift, ...] = ()
    window: Window | None = None
    """From a roster."""
    kind: ClockKind | None = None

    def changed(
        self,
        zone: str | None,
        shifts: Sequence[ClockShift],
        window: Window | None,
        kind: ClockKind | None,
    ) -> Self:
        """With whatever of these is given. Shifts add to those that it has."""
        return replace(
            self,
            zone=(window.zone if window else None) or zone or self.zone,
            shifts=(*(old for old in self.shifts if old not in shifts), *shifts),
            window=window or self.window,
            kind=kind or self.kind,
        )

    def timed(self, frame: pl.DataFrame) -> pl.DataFrame:
        return localise(frame, self.zone, self.shifts)

    def can_time(self, frame: pl.DataFrame) -> bool:
        return self.zone is not None or not frame["stamp_is_utc"].any()

    def admits(self, time: pl.Expr) -> pl.Expr:
        return (self.window or Window()).admits(time)

    def is_shifted(self, time: pl.Expr) -> pl.Expr:
        """Whether the user has said how to correct this time, which is before any shift."""
        dates = (time.dt.date().is_between(shift.first, shift.last) for shift in self.shifts)
        return pl.any_horizontal(time.is_null() & False, *dates)

    def as_record(self) -> dict[str, Any]:
        """All but the zone, fit for JSON."""
        record: dict[str, Any] = {}
        if self.shifts:
            record["shifts"] = [[str(one.first), str(one.last), one.seconds] for one in self.shifts]
        if self.window:
            record["zone_from_roster"] = self.window.zone is not None
            record["worn"] = ranges_as_text(self.window.worn)
            record["not_worn"] = ranges_as_text(self.window.not_worn)
        if self.kind:
            record["clock"] = self.kind
        return record

    @classmethod
    def from_record(cls, zone: str | None, record: dict[str, Any]) -> Self:
        shifts = tuple(
            ClockShift(date.fromisoformat(first), date.fromisoformat(last), seconds)
            for first, last, seconds in record.get("shifts", [])
        )
        window = None
        if "worn" in record:
            worn, not_worn = ranges_from_text(record["worn"]), ranges_from_text(record["not_worn"])
            window = Window(zone if record["zone_from_roster"] else None, worn, not_worn)
        return cls(zone, shifts, window, record.get("clock"))


def ranges_as_text(ranges: Sequence[tuple[datetime, datetime]]) -> list[list[str]]:
    return [[start.isoformat(), end.isoformat()] for start, end in ranges]


def ranges_from_text(texts: list[list[str]]) -> list[tuple[datetime, datetime]]:
    return [(datetime.fromisoformat(start), datetime.fromisoformat(end)) for start, end in texts]
