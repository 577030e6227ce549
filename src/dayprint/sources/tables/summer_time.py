"""Local times across a change of the clocks, where an hour is skipped or lived twice."""

from collections.abc import Callable
from datetime import timedelta

import polars as pl

ZoneOf = Callable[[str | None], str | None]
"""The time zone, if known, of the wearer of this name, or with None of a table's unnamed one."""

_JITTER = timedelta(minutes=1)
"""A row this little out of order does not show that the clocks went back."""
_JUST_BEFORE = timedelta(microseconds=1)


def place_times(rows: pl.DataFrame, zone_of: ZoneOf | None) -> pl.DataFrame:
    """State the offset of times in the repeated hour, where the file passes through it twice."""
    if rows["stamp"].is_sorted():
        return rows
    return _zone_by_zone(_with_zone(rows, zone_of), _place_times)


def place_entries(rows: pl.DataFrame, zone_of: ZoneOf | None) -> pl.DataFrame:
    """Make each `length` the time that truly passed.

    Adds the `offset` at the entry's start, the `zone` if its clocks change during the entry, and
    whether it `never_was`, because the clocks skipped all of it.
    """
    offset = pl.when(~pl.col("stamp_is_utc")).then("stated_offset").fill_null(0)
    rows = rows.with_columns(offset=offset, never_was=False)
    return _zone_by_zone(_with_zone(rows, zone_of), _place_entries)


def on_wall_clock(minutes: pl.DataFrame) -> pl.DataFrame:
    """Rewrite rows, whose `stamp` has run on at their entry's `offset`, as the clocks showed."""
    return _zone_by_zone(minutes, _on_wall_clock)


def _with_zone(rows: pl.DataFrame, zone_of: ZoneOf | None) -> pl.DataFrame:
    wearers = rows["wearer"].drop_nulls().unique()
    zone = pl.lit(None, pl.String)
    if zone_of and wearers.is_empty():
        zone = pl.lit(zone_of(None), pl.String)
    elif zone_of:
        zones = {wearer: zone_of(wearer) for wearer in wearers}
        zone = pl.col("wearer").replace_strict(zones, default=None, return_dtype=pl.String)
    is_local = pl.col("stamp", "length").is_not_null() & ~pl.col("stamp_is_utc")
    return rows.with_columns(zone=pl.when(pl.all_horizontal(is_local)).then(zone))


def _zone_by_zone(
    rows: pl.DataFrame, change: Callable[[pl.DataFrame, str], pl.DataFrame]
) -> pl.DataFrame:
    if not rows["zone"].count():
        return rows
    parts = []
    for (zone,), part in rows.with_row_index("place").group_by("zone"):
        parts.append((change(part, zone) if zone else part).select("place", *rows.columns))
    return pl.concat(parts).sort("place").drop("place")


def _place_times(rows: pl.DataFrame, zone: str) -> pl.DataFrame:
    rows = _with_turns(_with_passes(rows, "stamp", zone))
    night = ["wearer", pl.col("stamp").dt.date()]
    has_turned = pl.col("turns").cum_max().over(night)
    offset = pl.when(has_turned).then("stamp_second").otherwise("stamp_first")
    is_needed = pl.col("stamp_repeats") & pl.col("turns").any().over(night)
    return rows.with_columns(pl.col("stated_offset").fill_null(pl.when(is_needed).then(offset)))


def _place_entries(rows: pl.DataFrame, zone: str) -> pl.DataFrame:
    stated, length = pl.col("stated_offset"), pl.col("length")
    start, finish = pl.col("start_time"), pl.col("end_time")
    rows = rows.with_columns(
        start_time=_once_it_exists(rows["stamp"], zone),
        end_time=_once_it_exists(rows["stamp"] + rows["length"], zone),
    )
    rows = _with_passes(_with_passes(rows, "stamp", zone), "end_time", zone)
    rows = _with_turns(rows)

    # The clocks go back between two entries, or within one such as 02:45 to 02:15.
    turns_within = pl.col("stamp_repeats") & pl.col("end_time_repeats") & (finish < start)
    turned_before = pl.col("turns") | turns_within.shift(fill_value=False)
    starts_second = turned_before.cum_max().over("wearer", start.dt.date())
    offset = pl.when(starts_second).then("stamp_second").otherwise("stamp_first")
    rows = rows.with_columns(offset=pl.coalesce(stated, offset, _first_offset(start, zone)))
    is_second = pl.col("stamp_repeats") & (pl.col("offset") == pl.col("stamp_second"))
    end_offset = (
        pl.when(is_second | turns_within)
        .then("end_time_second")
        # 02:50 to 03:00 ends as the clocks go back, if the next entry begins at 02:00.
        .when(pl.col("turns").shift(-1).over("wearer") & pl.col("stamp_repeats"))
        .then(_first_offset(finish - _JUST_BEFORE, zone))
        .otherwise("end_time_first")
    )
    passed = finish - start - pl.duration(seconds=end_offset - pl.col("offset"))

    # An offset that is not the zone's was written elsewhere, and holds as it stands.
    begins = pl.col("stamp") - pl.duration(seconds=stated)
    fits_start = _offset_at(begins, zone) == stated
    fits_end = _offset_at(begins + length, zone) == pl.col("end_offset")
    follows_zone = fits_start.fill_null(True) & fits_end.fill_null(True)
    is_counted = follows_zone & (stated.is_null() | pl.col("end_offset").is_null())
    meets_change = pl.any_horizontal(
        "stamp_repeats", "end_time_repeats", end_offset != pl.col("offset")
    )
    return rows.with_columns(
        stamp=pl.when(is_counted).then(start).otherwise("stamp"),
        length=pl.when(is_counted).then(passed).otherwise(length),
        zone=pl.when(follows_zone & meets_change).then("zone"),
        never_was=is_counted & (length > timedelta(0)) & (start == finish),
    )


def _on_wall_clock(minutes: pl.DataFrame, zone: str) -> pl.DataFrame:
    instant, offset = pl.col("stamp") - pl.duration(seconds="offset"), pl.col("offset")
    shown = _offset_at(instant, zone)
    minutes = minutes.with_columns(stamp=instant + pl.duration(seconds=shown), offset=shown)
    minutes = _with_passes(minutes, "stamp", zone)
    # A study knows a row by its stamp and stated offset, so none is stated that is not needed.
    is_second = pl.col("stamp_repeats") & (offset == pl.col("stamp_second"))
    is_needed = pl.col("stamp_repeats") & is_second.any().over("wearer", pl.col("stamp").dt.date())
    was_stated = pl.col("stated_offset").is_not_null()
    return minutes.with_columns(stated_offset=pl.when(was_stated | is_needed).then(offset))


def _with_passes(rows: pl.DataFrame, name: str, zone: str) -> pl.DataFrame:
    """Add a time's offset on the `first` and `second` pass, which differ if it `repeats`."""
    time = pl.col(name)
    latest = time.dt.replace_time_zone(zone, ambiguous="latest", non_existent="null")
    first, second = f"{name}_first", f"{name}_second"
    rows = rows.with_columns(
        _first_offset(time, zone).alias(first), _seconds_ahead(time, latest).alias(second)
    )
    repeats = (pl.col(first) != pl.col(second)).fill_null(False)
    return rows.with_columns(repeats.alias(f"{name}_repeats"))


def _with_turns(rows: pl.DataFrame) -> pl.DataFrame:
    """Put the rows as they were lived, and mark the one that `turns` back in the repeated hour."""
    stamp, place = pl.col("stamp"), pl.col("place").cast(pl.Int64)
    is_newest_first = ((stamp.diff() < timedelta(0)).sum() * 2 > pl.len()).over("wearer")
    rows = rows.sort(pl.when(is_newest_first).then(-place).otherwise(place))
    goes_back = (stamp.shift() - stamp > _JITTER).fill_null(False)
    in_repeated_hour = pl.col("stamp_repeats") & pl.col("stamp_repeats").shift(fill_value=False)
    # Where a date's rows go back more than once, their order says nothing.
    turns = goes_back & in_repeated_hour & (goes_back.sum() == 1)
    return rows.with_columns(turns=turns.over("wearer", stamp.dt.date()))


def _once_it_exists(times: pl.Series, zone: str) -> pl.Series:
    """Move times in the skipped hour on to its end, which falls on a quarter in every zone."""
    while True:
        placed = times.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
        if not placed.has_nulls():
            return times
        times = times.zip_with(placed.is_not_null(), times.dt.truncate("15m").dt.offset_by("15m"))


def _first_offset(time: pl.Expr, zone: str) -> pl.Expr:
    earliest = time.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")
    return _seconds_ahead(time, earliest)


def _offset_at(instant: pl.Expr, zone: str) -> pl.Expr:
    there = instant.dt.replace_time_zone("UTC").dt.convert_time_zone(zone)
    return _seconds_ahead(there.dt.replace_time_zone(None), instant)


def _seconds_ahead(wall_clock: pl.Expr, instant: pl.Expr) -> pl.Expr:
    return (wall_clock.dt.epoch("s") - instant.dt.epoch("s")).cast(pl.Int32)
