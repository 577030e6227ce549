"""What is kept of forgotten time, so that nothing brings it back and no result bridges it."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta

import polars as pl

from dayprint.schema import TIME, Range
from dayprint.sources.wearer_clock import Clock, ranges_as_text, ranges_from_text
from dayprint.store.database import Part
from dayprint.store.photos import CLOCK, COLUMNS
from dayprint.store.wearers import Wearer

_TICK = timedelta(microseconds=1)
_CLOSED = {"id": pl.Int64, "first": TIME, "last": TIME, "reopened": pl.Boolean}
_CLOSED_TEXTS = dict.fromkeys(("zone", "clock", "seen"), pl.String)


@dataclass(frozen=True)
class ClosedRange:
    """A range that was forgotten, and so takes no import."""

    asked: Range
    clock: Clock
    """The wearer's when it was closed. The seen parts keep to it, as their photos would have."""
    seen: list[Range] | None
    """The parts in which the study had photos; None if that was not recorded."""
    is_reopened: bool = False
    number: int = 0

    @property
    def unseen(self) -> list[Range]:
        """The other parts, unless they were reopened. They are meant by the true wall clock."""
        parts, start = [], self.asked[0]
        for first, last in self.seen or []:
            if start < first:
                parts.append((start, first - _TICK))
            start = last + _TICK if last < datetime.max else last
        if start < self.asked[1]:
            parts.append((start, self.asked[1]))
        return [] if self.is_reopened else parts

    @property
    def unseen_length(self) -> timedelta:
        return sum((last - first + _TICK for first, last in self.unseen), timedelta())


class ForgottenTime(Part):
    def marks(self) -> pl.Series:
        """Hashes of forgotten photos, and of their times."""
        return self._db.frame({"mark": pl.String}, "forgotten_marks")["mark"]

    def add_marks(self, marks: pl.Series) -> None:
        self._db.insert("forgotten_marks", marks.to_frame("mark"), "ON CONFLICT DO NOTHING")

    def gaps(self, wearer: Wearer) -> pl.DataFrame:
        """The CLOCK columns of the instant at which each run of forgotten photos begins."""
        columns = {name: COLUMNS[name] for name in CLOCK}
        return self._db.frame(columns, "gaps WHERE wearer = ?", wearer.id)

    def add_gaps_after(self, wearer: Wearer, photos: pl.DataFrame) -> None:
        """A gap is dated by the photo that stays before it, so no forgotten time is written."""
        just_after = photos.select(CLOCK).with_columns(pl.col("stamp") + _TICK, wearer=wearer.id)
        self._db.insert("gaps", just_after)

    def ranges(self, wearer: Wearer) -> list[ClosedRange]:
        theirs = "closed_ranges WHERE wearer = ? ORDER BY id"
        rows = self._db.frame(_CLOSED | _CLOSED_TEXTS, theirs, wearer.id).iter_rows()
        return [
            ClosedRange(
                (first, last),
                Clock.from_record(zone, json.loads(clock)),
                None if seen is None else ranges_from_text(json.loads(seen)),
                is_reopened,
                number,
            )
            for number, first, last, is_reopened, zone, clock, seen in rows
        ]

    def close(self, wearer: Wearer, closed: ClosedRange) -> None:
        row = {
            "wearer": wearer.id,
            "first": closed.asked[0],
            "last": closed.asked[1],
            "zone": closed.clock.zone,
            "clock": json.dumps(closed.clock.as_record()),
            "seen": json.dumps(ranges_as_text(closed.seen or [])),
        }
        self._db.insert("closed_ranges", pl.DataFrame([row]))

    def reopen(self, closed: ClosedRange) -> None:
        self._db.execute("UPDATE closed_ranges SET reopened = 1 WHERE id = ?", (closed.number,))
