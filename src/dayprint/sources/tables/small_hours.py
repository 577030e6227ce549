"""Rows after midnight that stand under the date before, as in a diary kept from 04:00 to 04:00."""

from datetime import date, timedelta
from typing import NamedTuple

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.tables.times import DAY

_NIGHT_ENDS = timedelta(hours=4)
"""When the day of a time-use survey begins."""
_NOON = timedelta(hours=12)
_LONGEST_PAUSE = timedelta(hours=1)
"""After the night, an entry goes on from the one before only if it begins this soon."""


class _Entry(NamedTuple):
    """Its times count from the midnight that begins the written date."""

    row: int
    start: timedelta
    end: timedelta


def move_past_midnight(rows: pl.DataFrame) -> pl.DataFrame:
    """Add a day to the `stamp` of rows that belong to the night after their written date."""
    if not rows["shares_date"].any():
        return rows
    start, end = pl.col("clock"), pl.col("clock") + pl.col("length")
    dates = (
        rows.filter("shares_date", pl.col("stamp").is_not_null(), pl.col("length").is_not_null())
        .group_by("wearer", "day")
        .agg("row", start=start, end=end, is_plain=(start.is_sorted() & (end.max() <= DAY)))
        .filter(~pl.col("is_plain"))
        .sort("wearer", "day")
    )
    moved: list[int] = []
    taken_until: dict[tuple[str | None, date], timedelta] = {}
    for wearer, day, *columns in dates.select("wearer", "day", "row", "start", "end").iter_rows():
        entries = [_Entry(*values) for values in zip(*columns, strict=True)]
        night = _told_by_order(entries) or _told_by_times(entries, taken_until.get((wearer, day)))
        moved += [entry.row for entry in night]
        ends = [entry.end - DAY for entry in entries] + [entry.end for entry in night]
        taken_until[wearer, day + DAY] = max(ends)
    stamp = pl.col("stamp")
    return rows.with_columns(
        stamp=pl.when(pl.col("row").is_in(moved)).then(stamp + DAY).otherwise(stamp)
    )


def _told_by_order(entries: list[_Entry]) -> list[_Entry]:
    """The entries that follow the date's latest in the file, and are earlier than its first.

    There are none if the earlier ones are strewn about or do not go on from the evening: such a
    table is merely out of order.
    """
    latest = max(reversed(range(len(entries))), key=lambda place: entries[place].start)
    day, rest = entries[: latest + 1], entries[latest + 1 :]
    reached = max(entry.end for entry in day)
    if not rest or reached <= _NOON:
        return []
    early = [entry for entry in entries if entry.start < entries[0].start]
    night, rest = rest[: len(early)], rest[len(early) :]
    if night != early or night != sorted(night, key=lambda entry: entry.start):
        return []
    if night:
        pause = night[0].start + DAY - reached
        if night[0].start >= _NIGHT_ENDS and pause > _LONGEST_PAUSE:
            return []
        if night[0].start >= _NIGHT_ENDS and pause < timedelta(0):
            raise _unclear(night[0])
        reached = max(reached, *(entry.end + DAY for entry in night))
    # Some people begin a date's page with the evening before, so that the rest is not a day later.
    for entry in night:
        if entry.start >= _NIGHT_ENDS and entry.end > _NOON:
            raise _unclear(night[0])
    if rest and rest[0].start + DAY == reached and reached > DAY:
        raise _unclear(rest[0])
    return night


def _told_by_times(entries: list[_Entry], taken_until: timedelta | None) -> list[_Entry]:
    """In any order: the small hours, if they lead from an entry of the evening to 04:00 sharp.

    They stay if they go on from the date before, whose entries have `taken_until` their start.
    """
    night = [entry for entry in entries if entry.start < _NIGHT_ENDS]
    if not any(entry.end == _NIGHT_ENDS for entry in night):
        return []
    begins = min(entry.start for entry in night)
    past_midnight = {entry.end - DAY for entry in entries if entry.end > DAY}
    return night if begins in past_midnight and begins != taken_until else []


def _unclear(entry: _Entry) -> InputError:
    return InputError(
        f"Row {entry.row} goes on past midnight under the same date, so it may be of that day or "
        "the next. Write each start with its own date, like 2026-03-03 07:00."
    )
