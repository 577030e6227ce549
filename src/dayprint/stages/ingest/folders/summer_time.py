"""New photos that carry a bare local time, across the start or the end of summer time."""

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.clock import LONGEST_BREAK
from dayprint.stages.ingest.keys import AS_WRITTEN
from dayprint.store import CLOCK, Wearer
from dayprint.text import counted

_STAMP, _SHIFT = pl.col("stamp"), pl.col("summer_shift")


def with_summer_time(new: pl.DataFrame, stored: pl.DataFrame, wearer: Wearer) -> pl.DataFrame:
    """The `new` photos with their `summer_shift` added to their time.

    A fixed clock is taken to be right at the first photo after each long break.
    """
    new, clock = new.with_columns(summer_shift=pl.lit(0, pl.Int32)), wearer.clock
    if clock.zone is None or clock.kind == "adjusted" or new.is_empty():
        return new
    photos = pl.concat(
        [_bare_times(stored, wearer, is_new=False), _bare_times(new, wearer, is_new=True)]
    )
    photos = _as_a_fixed_clock(photos, clock.zone).filter(pl.col("is_new").any().over("wearing"))
    wrong = photos.filter(pl.col("needs") != _SHIFT)
    if wrong.is_empty():
        return new
    if clock.kind is None:
        raise InputError(
            f"{wearer.name}'s photos run across a change of the clocks in {clock.zone}, on or "
            f"before {wrong['stamp'][0]:%F}, and do not say whether the camera's clock changed "
            "too. Give --clock fixed if it did not, as in most wearable cameras, or --clock "
            "adjusted if it did, by itself or by hand."
        )
    # In the hour that autumn repeats, only an offset keeps the photos in order.
    is_unclear = _STAMP.dt.replace_time_zone(
        clock.zone, ambiguous="null", non_existent="null"
    ).is_null()
    moves = photos.filter("is_new", (pl.col("needs") != 0) | is_unclear)
    moves = moves.select("key", "needs", "true_offset")
    new = new.join(moves, "key", "left", maintain_order="left").with_columns(
        summer_shift=pl.col("needs").fill_null(0),
        stated_offset=pl.coalesce("true_offset", "stated_offset"),
    )
    return new.with_columns(_STAMP + pl.duration(seconds=_SHIFT)).drop("needs", "true_offset")


def skipped_with_summer_time(
    skipped: pl.DataFrame, photos: list[pl.DataFrame], wearer: Wearer
) -> pl.DataFrame:
    """The files that were skipped among these `photos`, on the same clock."""
    if wearer.clock.kind != "fixed":
        return skipped
    context = pl.concat(part.select("key", "summer_shift", *CLOCK) for part in photos)
    moved = with_summer_time(skipped.with_columns(key="file"), context, wearer)
    return moved.select(skipped.columns)


def _bare_times(photos: pl.DataFrame, wearer: Wearer, *, is_new: bool) -> pl.DataFrame:
    """Those of which neither their files nor a shift say what the wall clock was."""
    is_bare = ~pl.col("stamp_is_utc") & (pl.col("stated_offset").is_null() | (_SHIFT != 0))
    theirs = photos.filter(is_bare, ~wearer.clock.is_shifted(_STAMP), wearer.clock.admits(_STAMP))
    was_set_to = pl.col("stated_offset") - _SHIFT  # Known once a photo has been moved.
    return theirs.select("key", AS_WRITTEN, _SHIFT, set_to=was_set_to, is_new=pl.lit(is_new))


def _as_a_fixed_clock(photos: pl.DataFrame, zone: str) -> pl.DataFrame:
    """Add the `true_offset` at each photo, and the seconds that its time `needs` to show that."""
    placed = _STAMP.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
    at_first = _offset(placed).backward_fill().first()
    set_to = pl.coalesce(pl.col("set_to").drop_nulls().first(), at_first).over("wearing")
    instant = (_STAMP - pl.duration(seconds="set_to")).dt.replace_time_zone("UTC")
    return (
        photos.sort("stamp")
        .with_columns(wearing=(_STAMP.diff() > LONGEST_BREAK).fill_null(False).cum_sum())
        .with_columns(set_to=set_to)
        .with_columns(true_offset=_offset(instant.dt.convert_time_zone(zone)))
        .with_columns(needs=pl.col("true_offset") - pl.col("set_to"))
    )


def _offset(time: pl.Expr) -> pl.Expr:
    return (time.dt.base_utc_offset() + time.dt.dst_offset()).dt.total_seconds().cast(pl.Int32)


def doubt_stored_times(stored: pl.DataFrame, wearer: Wearer) -> list[str]:
    """A note if the zone, the kind of clock or an earlier card came too late to move them."""
    if wearer.clock.zone is None or wearer.clock.kind != "fixed":
        return []
    stored = stored.with_columns(key=None)
    photos = _as_a_fixed_clock(_bare_times(stored, wearer, is_new=False), wearer.clock.zone)
    wrong = photos.filter(pl.col("needs") != _SHIFT)
    if wrong.is_empty():
        return []
    first, last, minutes = wrong["stamp"][0], wrong["stamp"][-1], wrong["needs"][0] // 60
    return [
        f"Stored times are never altered, though a fixed clock puts "
        f"{counted(wrong.height, 'photo')} wrong. "
        f"To move them, give --shift {first:%F}..{last:%F}={minutes:+}m."
    ]
