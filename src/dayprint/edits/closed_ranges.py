"""A forgotten range stays closed to imports. The part that the study never saw can be reopened."""

from datetime import timedelta
from typing import Any

import polars as pl

from dayprint.errors import InputError
from dayprint.schema import TIME
from dayprint.store import ClosedRange, Range, Store, Wearer
from dayprint.text import counted
from dayprint.timeline import LONGEST_WORN_GAP

_LONGEST_PAUSE = timedelta(days=1)
"""Between the photos of one seen part. Finer parts would record when the camera was worn."""
_LISTED: dict[str, Any] = {
    "number": pl.Int64,
    "wearer": pl.String,
    "start": TIME,
    "end": TIME,
    "zone": pl.String,
    "hours_unseen": pl.Float64,
    "reopened": pl.Boolean,
}


def range_to_close(wearer: Wearer, asked: Range, times: pl.Series) -> ClosedRange:
    """`times` are those of the study's photos within the range that was `asked` for."""
    time = pl.col("time")
    seen = (
        times.sort()
        .to_frame("time")
        .group_by((time.diff() > _LONGEST_PAUSE).fill_null(False).cum_sum(), maintain_order=True)
        .agg(first=time.min(), last=time.max())
    )
    (start, end), near = asked, timedelta(seconds=LONGEST_WORN_GAP)
    parts = [
        (start if first - start <= near else first, end if end - last <= near else last)
        for first, last in seen.select("first", "last").iter_rows()
    ]
    return ClosedRange(asked, wearer.clock, parts)


def about_closing(asked: Range, unseen: timedelta) -> str:
    """What to tell whoever is about to forget this range."""
    first, last = asked
    whole = _length(last - first)
    told = f"The range from {first:%F %T} to {last:%F %T} ({whole}) will be closed to imports."
    if unseen:
        told += (
            f" The study has not seen {_length(unseen)} of it, which later cards could not fill."
        )
    return told


def list_closed(store: Store, wearer: str | None) -> pl.DataFrame:
    rows = [
        (
            closed.number,
            one.name,
            *closed.asked,
            closed.clock.zone,
            None if closed.seen is None else closed.unseen_length / timedelta(hours=1),
            closed.is_reopened,
        )
        for one in store.wearers.chosen(wearer)
        for closed in store.forgotten.ranges(one)
    ]
    return pl.DataFrame(rows, _LISTED, orient="row")


def reopen(store: Store, number: int, *, dry_run: bool) -> list[Range]:
    """Give the parts that imports may then fill again."""
    for wearer in store.wearers.all():
        for closed in store.forgotten.ranges(wearer):
            if closed.number != number:
                continue
            if not closed.unseen:
                raise InputError(f"Nothing of range {number} is both unseen and closed.")
            if not dry_run:
                store.forgotten.reopen(closed)
                store.deletions.add_to_log("reopened", 0)
                store.wearers.touch_results(wearer)
            return closed.unseen
    raise InputError(f"No closed range has the number {number}. See `dayprint closed`.")


def _length(length: timedelta) -> str:
    hours, minutes = divmod(round(length / timedelta(minutes=1)), 60)
    days, hours = divmod(hours, 24)
    parts = {"day": days, "hour": hours, "minute": minutes}
    return " ".join(counted(n, unit) for unit, n in parts.items() if n) or "under a minute"
