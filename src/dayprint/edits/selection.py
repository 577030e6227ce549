"""Pick one wearer's stored photos by time or by key."""

import datetime as dt
from collections.abc import Iterable

import polars as pl

from dayprint import fields, sources
from dayprint.errors import InputError, UnknownPhotoError
from dayprint.stages.read.table_codes import CODE_COLUMNS, TableCodes, find_codes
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

    A table's row that `is_code` is of an `entry`, and is the `code_row` of its photos.
    """
    labels = fields.given(store.state.fields)
    names = (*CODE_COLUMNS, "key", "mark", "set_aside", "summer_shift")
    photos = wearer.timed(store.photos.read(wearer, Which.ALL, *names, labels=labels))
    codes = _codes_among(store, wearer, photos)
    photos = (
        photos.update(codes.rows.select("id", "time"), on="id")
        .join(codes.pairs.rename({"row": "code_row"}), "id", "left")
        .join(codes.rows.select("id", "entry"), "id", "left")
        .with_columns(is_code=pl.col("entry").is_not_null())
        .sort("time", "photo", "key")
    )
    wanted = set(() if keys is None else keys)
    if unknown := wanted.difference(photos["key"] if wanted else ()):
        raise UnknownPhotoError(f"{wearer.name} has no photo with the key {min(unknown)!r}.")
    in_range = pl.col("time").is_between(*between) if between else pl.lit(False)
    return photos.with_columns(chosen=in_range | pl.col("key").is_in(list(wanted)))


def with_their_codes(
    store: Store, wearer: Wearer, photos: pl.DataFrame, *, whole_entries: bool
) -> pl.DataFrame:
    """Choose also each code whose photos are all `chosen`, since it tells what they showed."""
    chosen, coded = pl.col("chosen"), photos.drop_nulls("code_row")
    if coded.is_empty():
        return photos
    is_bare = pl.col("id").is_in(_all_chosen(coded, "code_row"))
    if whole_entries:
        entries = photos.filter(pl.col("span") > 0).select(code_row="id", its_entry="entry")
        is_bare |= pl.col("entry").is_in(_all_chosen(coded.join(entries, "code_row"), "its_entry"))
    photos = photos.with_columns(chosen | is_bare.fill_null(False))
    # Without the last photo that they meet, a day's other codes would pass for worn time.
    still_codes = _codes_among(store, wearer, wearer.timed(photos.filter(~chosen))).rows["id"]
    is_stranded = pl.col("is_code") & ~pl.col("id").is_in(still_codes.implode())
    return photos.with_columns(chosen | is_stranded)


def _codes_among(store: Store, wearer: Wearer, photos: pl.DataFrame) -> TableCodes:
    labels = fields.names(fields.given(store.state.fields))
    in_study = photos.filter(pl.col("set_aside").is_null())
    return find_codes(in_study, wearer, labels, store.state.settings.days.day_start_hour)


def _all_chosen(photos: pl.DataFrame, group: str) -> pl.Series:
    return photos.filter(pl.col("chosen").all().over(group))[group].implode()


def _as_datetime(when: When, if_no_clock: dt.time) -> dt.datetime:
    if isinstance(when, str):
        parsed = sources.parse_time(when)
        when = parsed if ":" in when or parsed.time() != dt.time.min else parsed.date()
    if not isinstance(when, dt.datetime):
        return dt.datetime.combine(when, if_no_clock)
    if when.tzinfo:
        raise InputError(f"Give {when} as the wearer's wall clock, without a zone.")
    return when
