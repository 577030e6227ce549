"""Pick one wearer's stored photos by time or by key."""

import datetime as dt
from collections.abc import Iterable

import polars as pl

from dayprint import fields, sources
from dayprint.errors import InputError
from dayprint.stages.read import CODE_COLUMNS, find_codes
from dayprint.store import Range, Store, Wearer, Which

When = dt.datetime | dt.date | str


def time_range(start: When | None, end: When | None) -> Range | None:
    """Wall-clock ends, both included. A date alone stands for the whole of that date."""
    if start is None and end is None:
        return None
    if start is None or end is None:
        raise InputError("A range of time needs both ends: --from and --to.")
    first, last = _as_datetime(start, dt.time.min), _as_datetime(end, dt.time.max)
    if last < first:
        raise InputError(f"The range ends ({last}) before it starts ({first}).")
    # Tables show whole seconds, and a photo shown at the range's end lies inside it.
    return first, last.replace(microsecond=999_999)


def select_photos(
    store: Store, wearer: Wearer, between: Range | None, keys: Iterable[str] | None
) -> pl.DataFrame:
    """All of the wearer's photos and rows in order of time, with a `chosen` column.

    A table's row that `is_code` lies on photos, which name it as their `code_row`.
    """
    labels = fields.given(store.state.fields)
    names = (*CODE_COLUMNS, "key", "mark", "set_aside", "summer_shift")
    photos = wearer.timed(store.photos.read(wearer, Which.ALL, *names, labels=labels))
    in_study = photos.filter(pl.col("set_aside").is_null())
    hour = store.state.settings.days.day_start_hour
    codes = find_codes(in_study, wearer, fields.names(labels), hour)
    photos = (
        photos.update(codes.rows.select("id", "time"), on="id")
        .join(codes.pairs.rename({"row": "code_row"}), "id", "left")
        .with_columns(is_code=pl.col("id").is_in(codes.rows["id"].implode()))
        .sort("time", "photo", "key")
    )
    wanted = set(() if keys is None else keys)
    if unknown := wanted.difference(photos["key"] if wanted else ()):
        raise InputError(f"{wearer.name} has no photo with the key {min(unknown)!r}.")
    in_range = pl.col("time").is_between(*between) if between else pl.lit(False)
    return photos.with_columns(chosen=in_range | pl.col("key").is_in(list(wanted)))


def _as_datetime(when: When, if_no_clock: dt.time) -> dt.datetime:
    if isinstance(when, str):
        parsed = sources.parse_time(when)
        when = parsed if ":" in when or parsed.time() != dt.time.min else parsed.date()
    if not isinstance(when, dt.datetime):
        return dt.datetime.combine(when, if_no_clock)
    if when.tzinfo:
        raise InputError(f"Give {when} as the wearer's wall clock, without a zone.")
    return when
