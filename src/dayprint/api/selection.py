"""Pick one wearer's stored photos by time or by key."""

import datetime as dt
from collections.abc import Iterable

import polars as pl

from dayprint import sources
from dayprint.api.clock import Range, timed
from dayprint.errors import InputError
from dayprint.study.photos import CLOCK, read_photos
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer

When = dt.datetime | dt.date | str


def time_range(start: When | None, end: When | None) -> Range | None:
    """Wall-clock ends, both included. A date alone stands for the whole of that date."""
    if start is None and end is None:
        return None
    if start is None or end is None:
        raise InputError("A range of time needs both ends: --from and --to.")
    first, last = _moment(start, dt.time.min), _moment(end, dt.time.max)
    if last < first:
        raise InputError(f"The range ends ({last}) before it starts ({first}).")
    # Tables show whole seconds, and a photo shown at the range's end lies inside it.
    return first, last.replace(microsecond=999_999)


def select_photos(
    store: Store, wearer: Wearer, between: Range | None, keys: Iterable[str] | None
) -> pl.DataFrame:
    """All of the wearer's rows in order of time, with a `chosen` column."""
    photos = read_photos(
        store, wearer.id, "id", "key", "mark", "file", "people", "set_aside", *CLOCK
    )
    photos = timed(photos, wearer).sort("time")
    wanted = set(() if keys is None else keys)
    if unknown := wanted.difference(photos["key"] if wanted else ()):
        raise InputError(f"{wearer.name} has no photo with the key {min(unknown)!r}.")
    in_range = pl.col("time").is_between(*between) if between else pl.lit(False)
    return photos.with_columns(chosen=in_range | pl.col("key").is_in(list(wanted)))


def _moment(when: When, if_no_clock: dt.time) -> dt.datetime:
    if isinstance(when, str):
        parsed = sources.parse_time(when)
        when = parsed if ":" in when or parsed.time() != dt.time.min else parsed.date()
    if not isinstance(when, dt.datetime):
        return dt.datetime.combine(when, if_no_clock)
    if when.tzinfo:
        raise InputError(f"Give {when} as the wearer's wall clock, without a zone.")
    return when
