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
FEW_EDITS = 10
FEWEST_ODD_TIMES = 5
"""So many times such as 09:14:37 are not shared by two wearers."""
SWAPPED = pl.col("stamp").dt.to_string("%Y-%d-%m %T%.f").str.to_datetime("%F %T%.f", strict=False)
"""The time as the other --date-order reads it."""
_DATE, _ENTRY = pl.col("begins").dt.date(), ("begins", "ends")


class Comparison:
    def __init__(self, rows: pl.DataFrame, earlier: pl.DataFrame, labels: Sequence[str]) -> None:
        """`labels` are the columns that both have."""
        self._labels = labels
        self._rows = _with_entries(rows.with_columns(source=0), labels)
        self._earlier = _with_entries(earlier, labels)
        self._earlier = self._earlier.with_columns(is_covered=self._is_covered())
        self._earlier = self._earlier.with_columns(is_met=self._is_met())
        self.arriving = self._rows.filter(pl.col("id").is_null())
        self.absent = self._earlier.join(rows, "id", "anti")
        """The earlier rows that the table does not have. One of its days `is_covered`."""

    def superseded(self) -> pl.DataFrame:
        """The absent rows of which the table gives another account, or which it dates anew."""
        is_met = pl.col("is_met").any()
        # Of the files that had this name, one that was added beside the corrected one stays.
        beside = self._earlier.filter(is_met & ~is_met.over("source"))
        is_replaced = pl.col("is_covered") & ~_is_among(beside)
        is_redated = _is_among(self.redated()) | self._begins_on_another_date()
        return self.absent.filter(is_replaced | is_redated)

    def redated(self) -> pl.DataFrame:
        """The absent rows of each day that arrives, the same to the minute, under another date.

        In a record that follows on, the next day may simply be like the last.
        """
        if self.arriving.is_empty() or self.absent.is_empty():
            return self.absent.clear()
        content = pl.struct(pl.col("stamp").dt.time(), "span", *self._labels).hash()
        whole_day = content.bitwise_xor().over(_DATE) ^ pl.len().over(_DATE).cast(pl.UInt64)
        staying = self._rows.drop_nulls("id")
        is_usual = _occurs_in(staying, whole_day) | staying.is_empty()
        is_redated = _occurs_in(self.arriving, whole_day) & ~(is_usual & self.follows_on())
        if staying.height and not self.follows_on(within=timedelta.max):
            # It is plainly the same record, so a mended day may have been edited, or joined one.
            is_redated |= _occurs_in(self.arriving, content).all().over(_DATE)
            is_redated |= SWAPPED.is_in(self.arriving["stamp"].implode()).all(ignore_nulls=False)
        return self.absent.filter(is_redated)

    def follows_on(self, within: timedelta = LONGEST_PAUSE) -> bool:
        """Whether the table is the next part of a record: what it lacks is just before it."""

        def then(before: pl.DataFrame, after: pl.DataFrame) -> bool:
            pause = after.select(_DATE.min()).item() - before.select(_DATE.max()).item()
            return bool(timedelta(0) < pause <= within)

        if self.absent.is_empty() or self.arriving.is_empty():
            return False
        return then(self.absent, self._rows) and then(self._earlier, self.arriving)

    def overlaps(self) -> bool:
        """Whether the two speak of the same times, and not just of the same days."""
        return self._earlier["is_met"].any()

    def agreement(self) -> float:
        """The share of entries or single times that are alike, on the days that both speak of."""
        theirs = self._earlier.filter("is_covered")
        reach = theirs["stamp"].dt.date().unique().implode()
        ours = self._rows.filter(pl.col("stamp").dt.date().is_in(reach))
        if theirs.is_empty():
            return 0.0
        if theirs["span"].max() != 0:
            return self._alike_entries(theirs, ours)
        repeated = theirs.join(ours, ["id", "span", *self._labels], "semi", nulls_equal=True)
        if repeated.height == theirs.height:
            return 1.0  # It has only grown.
        most = max(theirs.height, ours.height)
        # Two wearers' rows of every minute may well agree for hours.
        alike = repeated.height if most - repeated.height <= FEW_EDITS else 0
        by_row = max(alike, self._telling_rows(theirs, ours)) / most
        return max(by_row, self._alike_entries(theirs, ours), _shared_odd_times(theirs, ours))

    def _alike_entries(self, theirs: pl.DataFrame, ours: pl.DataFrame) -> float:
        theirs, ours = theirs.unique("entry"), ours.unique("entry")
        alike = theirs.join(ours, [*_ENTRY, *self._labels], "semi", nulls_equal=True).height
        mended = self.redated()["entry"].n_unique() if alike else 0
        # All that a diary has gained counts as one entry that differs.
        is_only_grown = alike == theirs.height < ours.height
        compared = alike + 1 if is_only_grown else ours.height
        return min(1.0, (alike + mended) / max(theirs.height + mended, compared))

    def _telling_rows(self, theirs: pl.DataFrame, ours: pl.DataFrame) -> int:
        """A single time with the same photo or people is the same row, whatever its labels."""
        alike = [
            theirs.filter(has_content(name)).join(ours, ["id", name], "semi").height
            for name in TELLING
            if name in ours
        ]
        return max(alike, default=0)

    def _is_covered(self) -> pl.Expr:
        """Whether an earlier entry is of one of the table's days."""
        # In a record of several days, the small hours may also be the next day's beginning.
        opens_a_day = _DATE.is_in(pl.col("day").implode()).over("source")
        is_left_out = opens_a_day & ~_occurs_in(self._rows, _DATE)
        return _occurs_in(self._rows, pl.col("day")) & ~is_left_out

    def _is_met(self) -> pl.Series:
        """Whether each earlier row lies between the table's first and last time of a date."""
        date, stamp = pl.col("stamp").dt.date().alias("date"), pl.col("stamp")
        hours = self._rows.group_by(date).agg(first=stamp.min(), last=stamp.max())
        theirs = self._earlier.with_columns(date).join(hours, "date", "left", maintain_order="left")
        is_same_day = pl.col("is_covered") | self._begins_on_another_date()
        is_met = is_same_day & stamp.is_between("first", "last").fill_null(False)
        return theirs.select(is_met).to_series()

    def _begins_on_another_date(self) -> pl.Expr:
        """An entry whose start had a wrong date still ends where it did."""
        identity = pl.struct(pl.col("begins").dt.time(), "ends", *self._labels).hash()
        return _occurs_in(self._rows.filter(pl.col("span") > 0), identity)


def _with_entries(rows: pl.DataFrame, labels: Sequence[str]) -> pl.DataFrame:
    """Also with each entry's `day`. The small hours go with their evening, if their file has it."""
    rows = number_entries(rows, [*labels, "source"])
    evening = (pl.col("begins") - timedelta(hours=DAY_START_HOUR)).dt.date()
    has_evening = evening.is_in(_DATE.implode()).over("source")
    return rows.with_columns(
        ends=pl.col("stamp").last().over("entry"),
        day=pl.when(has_evening).then(evening).otherwise(_DATE),
    )


def _shared_odd_times(theirs: pl.DataFrame, ours: pl.DataFrame) -> float:
    is_odd = pl.col("stamp").dt.second() % 5 != 0
    theirs, ours = theirs.filter(is_odd), ours.filter(is_odd)
    shared = theirs.join(ours, "id", "semi").height
    return shared / max(theirs.height, ours.height) if shared >= FEWEST_ODD_TIMES else 0.0


def _occurs_in(rows: pl.DataFrame, value: pl.Expr) -> pl.Expr:
    return value.is_in(rows.select(value.unique()).to_series().implode())


def _is_among(rows: pl.DataFrame) -> pl.Expr:
    return _occurs_in(rows, pl.col("id"))
