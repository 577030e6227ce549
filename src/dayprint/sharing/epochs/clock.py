"""One wearer's epochs: every tick of each of their days, local and in UTC."""

from collections.abc import Iterator
from datetime import timedelta

import polars as pl

from dayprint.schema import TIME, UTC_TIME
from dayprint.sharing.epochs.states import SECOND, Succession, choose_states, cut_mixed_epochs
from dayprint.timeline import day_of

_EPOCHS_AT_ONCE = 200_000
_HOUR = 3600 * SECOND
_MARGIN = 2 * _HOUR
"""Around a day: for a change of the clocks, and the worn time of its first and last photo."""


def epochs_of(
    timeline: pl.DataFrame,
    succession: Succession,
    *,
    seconds: int,
    split: bool,
    zone: str | None,
    day_start_hour: int,
) -> Iterator[pl.DataFrame]:
    """A few days at a time, so that memory does not grow with the number of epochs."""
    length = seconds * SECOND
    clocks = timeline.select(
        pl.col("instant").cast(pl.Int64),
        offset=(pl.col("time") - pl.col("instant")).dt.total_microseconds(),
        has_utc=pl.col("utc_offset").is_not_null(),
    ).with_columns(follows_zone=pl.col("offset").eq_missing(_offset_in(zone, "instant")))
    origin = -clocks["offset"][0]  # Epochs keep to the local clock, also in India.
    mixed = cut_mixed_epochs(succession.changes, length, origin)
    if split:
        mixed = mixed.with_columns(pl.col("span") * pl.col("state").is_not_null())
    else:
        mixed = choose_states(mixed, succession.states, length)

    days = timeline.select(pl.col("day").unique().sort())
    begins = (pl.col("day").cast(TIME) + timedelta(hours=day_start_hour)).cast(pl.Int64)
    least, most = clocks.select(least=pl.min("offset"), most=pl.max("offset")).row(0)
    first, last = begins - most - _MARGIN, begins + 24 * _HOUR - least + _MARGIN
    ticks = pl.int_ranges(first - (first - origin) % length, last, length)
    for some in days.iter_slices(max(_EPOCHS_AT_ONCE * length // (24 * _HOUR), 1)):
        instants = some.select(instant=ticks).explode("instant").unique().sort("instant")
        rows = _with_states(instants, succession, mixed, length)
        rows = pl.concat([rows, _times(rows.select("instant"), clocks, zone)], how="horizontal")
        # Worn time belongs to the day of its photo, as in time use.
        yield (
            rows.with_columns(pl.col("day").fill_null(day_of(pl.col("time"), day_start_hour)))
            .join(some, "day", "semi", maintain_order="left")
            .with_columns(worn=pl.col("state").is_not_null(), seconds=pl.col("span") / SECOND)
        )


def _with_states(
    instants: pl.DataFrame, succession: Succession, mixed: pl.DataFrame, length: int
) -> pl.DataFrame:
    mixed = mixed.filter(pl.col("instant").is_between(instants.item(0, 0), instants.item(-1, 0)))
    steady = (
        instants.join(mixed, "instant", "anti", maintain_order="left")
        .with_columns(since="instant")
        .join_asof(succession.changes, on="since")
        .with_columns(span=pl.col("state").is_not_null().cast(pl.Int64) * length)
    )
    mixed = mixed.join(instants, "instant", "semi").select(steady.columns)
    rows = pl.concat([steady, mixed]).sort("since")
    return rows.join(succession.states, "state", "left", maintain_order="left")


def _times(instants: pl.DataFrame, clocks: pl.DataFrame, zone: str | None) -> pl.DataFrame:
    """By the nearest photo's clock. Where that follows the zone, the zone says when it changed."""
    instant = pl.col("instant")
    offset = pl.when("follows_zone").then(_offset_in(zone, "instant")).otherwise("offset")
    return instants.join_asof(clocks, on="instant", strategy="nearest").select(
        time=(instant + offset).cast(TIME),
        time_utc=pl.when("has_utc").then(instant.cast(UTC_TIME)),
    )


def _offset_in(zone: str | None, column: str) -> pl.Expr:
    if zone is None:
        return pl.lit(None, pl.Int64)
    there = pl.col(column).cast(UTC_TIME).dt.convert_time_zone(zone)
    return (there.dt.base_utc_offset() + there.dt.dst_offset()).dt.total_microseconds()
