"""Compare a table with the rows that an earlier one gave: what it repeats, and what it lacks.

`rows` are the table's, with the `id` of the stored row that each is, if any.
"""

from collections.abc import Sequence
from datetime import timedelta

import polars as pl

from dayprint.sources.entries import number_entries
from dayprint.stages.ingest.tables.pairing import TELLING, has_content
from dayprint.timeline import DAY_START_HOUR

LONGEST_PAUSE = timedelta(days=3)
"""From one day of a record to the next, as over a weekend."""
_DATE, _ENTRY = pl.col("begins").dt.date(), ("begins", "ends")


class Comparison:
    def __init__(self, rows: pl.DataFrame, earlier: pl.DataFrame, labels: Sequence[str]) -> None:
        """`labels` are the columns that both have."""
        self._labels = labels
        self._rows, self._earlier = _with_entries(rows, labels), _with_entries(earlier, labels)
        self.arriving = self._rows.filter(pl.col("id").is_null())
        self.absent = self._earlier.join(rows, "id", "anti")
        """The earlier rows that the table does not have."""

    def superseded(self) -> pl.DataFrame:
        """The absent rows of which the table gives another account, or which it dates anew."""
        is_redated = pl.col("id").is_in(self.redated()["id"].implode())
        return self.absent.filter(self._is_covered() | is_redated | self._begins_on_another_date())

    def redated(self) -> pl.DataFrame:
        """The absent rows of each day that arrives, the same to the minute, under another date.

        In a record that follows on, the next day may simply be like the last.
        """
        if self.arriving.is_empty() or self.absent.is_empty():
            return self.absent.clear()
        content = pl.struct(pl.col("stamp").dt.time(), "span", *self._labels).hash()
        whole_day = content.bitwise_xor().over(_DATE) ^ pl.len().over(_DATE).cast(pl.UInt64)

        def is_like_a_day_of(rows: pl.DataFrame) -> pl.Expr:
            return whole_day.is_in(rows.select(whole_day.unique()).to_series().implode())

        staying = self._rows.drop_nulls("id")
        is_usual = is_like_a_day_of(staying) | staying.is_empty()
        return self.absent.filter(is_like_a_day_of(self.arriving), ~(is_usual & self.follows_on()))

    def follows_on(self) -> bool:
        """Whether the table is the next part of a record: what it lacks is just before it."""

        def then(before: pl.DataFrame, after: pl.DataFrame) -> bool:
            pause = after.select(_DATE.min()).item() - before.select(_DATE.max()).item()
            return bool(timedelta(0) < pause <= LONGEST_PAUSE)

        if self.absent.is_empty() or self.arriving.is_empty():
            return False
        return then(self.absent, self._rows) and then(self._earlier, self.arriving)

    def overlaps(self) -> bool:
        """Whether an earlier row lies between the table's first and last time of a date."""
        date, stamp = pl.col("stamp").dt.date().alias("date"), pl.col("stamp")
        hours = self._rows.group_by(date).agg(first=stamp.min(), last=stamp.max())
        theirs = self._earlier.filter(self._is_covered() | self._begins_on_another_date())
        theirs = theirs.with_columns(date).join(hours, "date")
        return theirs.filter(stamp.is_between("first", "last")).height > 0

    def agreement(self) -> float:
        """The share of entries that are alike, on the days that both speak of."""
        theirs = self._earlier.filter(self._is_covered())
        reach = theirs["stamp"].dt.date().unique().implode()
        ours = self._rows.filter(pl.col("stamp").dt.date().is_in(reach))
        if theirs.is_empty():
            return 0.0
        repeated = theirs.join(ours, ["id", "span", *self._labels], "semi", nulls_equal=True)
        if repeated.height == theirs.height and theirs["span"].max() == 0:
            return 1.0  # It has only grown. A diary's entry that has grown is another entry.
        return max(self._alike_entries(theirs, ours), self._telling_rows(theirs, ours))

    def _alike_entries(self, theirs: pl.DataFrame, ours: pl.DataFrame) -> float:
        theirs, ours = theirs.unique("entry"), ours.unique("entry")
        alike = theirs.join(ours, [*_ENTRY, *self._labels], "semi", nulls_equal=True).height
        mended = self.redated()["entry"].n_unique() if alike else 0
        return min(1.0, (alike + mended) / max(theirs.height + mended, ours.height))

    def _telling_rows(self, theirs: pl.DataFrame, ours: pl.DataFrame) -> float:
        """A single time with the same photo or people is the same row, whatever its labels."""
        alike = [
            theirs.filter(has_content(name), span=0).join(ours, ["id", name], "semi").height
            for name in TELLING
            if name in ours
        ]
        return max(alike, default=0) / max(theirs.height, ours.height)

    def _is_covered(self) -> pl.Expr:
        """Whether an earlier entry begins on one of the table's dates.

        The last night of an earlier day is that day's, also where it begins after midnight.
        """
        dates = self._rows.select(_DATE.unique()).to_series()
        earlier_dates = self._earlier.select(_DATE.unique()).to_series()
        others = earlier_dates.filter(~earlier_dates.is_in(dates.implode()))
        evening_of = (pl.col("begins") - timedelta(hours=DAY_START_HOUR)).dt.date()
        return _DATE.is_in(dates.implode()) & ~evening_of.is_in(others.implode())

    def _begins_on_another_date(self) -> pl.Expr:
        """An entry whose start had a wrong date still ends where it did."""
        identity = pl.struct(pl.col("begins").dt.time(), "ends", *self._labels).hash()
        entries = self._rows.filter(pl.col("span") > 0).select(identity.unique()).to_series()
        return identity.is_in(entries.implode())


def _with_entries(rows: pl.DataFrame, labels: Sequence[str]) -> pl.DataFrame:
    return number_entries(rows, labels).with_columns(ends=pl.col("stamp").last().over("entry"))
