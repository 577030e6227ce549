"""From times as cameras wrote them to the wearer's wall clock."""

import re
import zoneinfo
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from difflib import get_close_matches
from functools import cache

import polars as pl

from dayprint.errors import InputError, ZoneNeededError
from dayprint.schema import TIME

STAMP_COLUMNS = pl.Schema(
    {"stamp": TIME, "stamp_is_utc": pl.Boolean(), "stated_offset": pl.Int32()}
)
"""A time as it was written."""
_SHIFT = re.compile(r"([\d-]+)(?:\.\.([\d-]+))?=([+-]?)((?:\d{1,9}(?:\.\d+)?(?:d|h|min|m|s))+|0)")
_UNIT_SECONDS = {"d": 86400, "h": 3600, "m": 60, "s": 1}
_LONGEST_SHIFT = 100 * 366 * 86400
_FACTORY_YEARS = [1904, 1970, 1980, 2000]
LONGEST_BREAK = timedelta(days=60)
"""After a longer time without photos, a camera's clock may have been set anew."""
# West of Greenwich, a factory date in UTC falls on the evening before.
_NEW_YEAR = (pl.col("first") + timedelta(hours=12)).dt.truncate("1y")
_AGE = pl.col("first") - _NEW_YEAR
_JUST_RESET = _AGE.is_between(timedelta(0), timedelta(minutes=5))
_IS_FACTORY_YEAR = _NEW_YEAR.dt.year().is_in(_FACTORY_YEARS)
_IN_FACTORY_MONTH = _IS_FACTORY_YEAR & (timedelta(days=31) > _AGE)


@dataclass(frozen=True)
class ClockShift:
    """Add `seconds` to every time dated from `first` through `last` before any shift."""

    first: date
    last: date
    seconds: int


def parse_shift(text: str) -> ClockShift:
    """Read `2026-03-29..2026-04-05=+1h`, or `2026-03-29=-1h30m` for a single day."""
    fault = InputError(
        f"--shift cannot use {text!r}. Give the first day, the last day and the amount, "
        "like 2026-03-29..2026-04-05=+1h (units: d, h, m, s)."
    )
    if not (found := _SHIFT.fullmatch("".join(text.lower().replace("−", "-").split()))):
        raise fault
    try:
        first, last = date.fromisoformat(found[1]), date.fromisoformat(found[2] or found[1])
    except ValueError:
        raise fault from None
    parts = re.findall(r"([\d.]+)([dhms])", found[4])
    seconds = round(sum(float(number) * _UNIT_SECONDS[unit] for number, unit in parts))
    if last < first or seconds > _LONGEST_SHIFT:
        raise fault
    return ClockShift(first, last, -seconds if found[3] == "-" else seconds)


def check_zone(name: str) -> str:
    """The time zone's name as the IANA database spells it."""
    typed, zones = "_".join(name.lower().split()), _zones()
    if typed in zones:
        return zones[typed]
    by_city = {key.rpartition("/")[2]: zone for key, zone in zones.items() if "/" in key}
    close = get_close_matches(typed.rpartition("/")[2], by_city, n=1, cutoff=0.8)
    example = by_city[close[0]] if close and "Etc" not in by_city[close[0]] else "Europe/Paris"
    raise InputError(
        f"{name!r} is not a time zone that says when summer time applies. "
        f"Give a region and a city, such as {example}, or UTC."
    )


def localise(
    frame: pl.DataFrame, zone: str | None, shifts: Sequence[ClockShift] = ()
) -> pl.DataFrame:
    """Add `time` and `utc_offset`, from `stamp`, `stamp_is_utc` and `stated_offset`.

    Only UTC stamps are converted: a local one is already what the wearer's clock showed, also
    abroad. Where `shifts` overlap the last one holds, so that a shift can be corrected.
    """
    stamp, is_utc = pl.col("stamp"), pl.col("stamp_is_utc")
    if zone is None and frame["stamp_is_utc"].any():
        raise ZoneNeededError(
            "These times are in UTC, and the wearer's time zone is not known. "
            "Give it with --tz, such as --tz Europe/Paris."
        )

    def wall_clock(time: pl.Expr) -> pl.Expr:
        if zone is None:
            return time
        there = time.dt.replace_time_zone("UTC").dt.convert_time_zone(zone)
        return pl.when(is_utc).then(there.dt.replace_time_zone(None)).otherwise(time)

    seconds = pl.lit(0, pl.Int64)
    for shift in shifts:
        applies = pl.col("time").dt.date().is_between(shift.first, shift.last)
        seconds = pl.when(applies).then(shift.seconds).otherwise(seconds)
    if shifts:
        frame = frame.with_columns(time=wall_clock(stamp))
    time, moved = pl.col("time"), pl.col("_moved")
    frame = frame.with_columns(_moved=seconds).with_columns(
        time=wall_clock(stamp + pl.duration(seconds=moved))
    )
    # A clock that is out by whole or half hours was set to the wrong offset, and states that one.
    stated = pl.when((moved == 0) | (moved % 1800 != 0)).then("stated_offset")
    of_utc = (time - stamp).dt.total_seconds() - moved
    offset = pl.when(is_utc).then(of_utc).otherwise(pl.coalesce(stated, _offset_in(zone, time)))
    return frame.with_columns(utc_offset=offset.cast(pl.Int32)).drop("_moved")


def reset_clock(stamps: pl.Series) -> pl.Series:
    """Mark the stamps that a clock wrote after falling back to its factory date.

    Such a run begins on a New Year's Day, long before the wearer's latest photo. Photos that are
    merely years apart do not.
    """
    long_ago = pl.col("last").max() - pl.col("last") > timedelta(days=365)
    surely = _IS_FACTORY_YEAR & _JUST_RESET
    return _in_runs(stamps, surely | (long_ago & (_JUST_RESET | _IN_FACTORY_MONTH)))


def factory_date(stamps: pl.Series) -> pl.Series:
    """Mark the runs that begin as a clock does that was never set, whatever comes after them."""
    on_new_years_day = timedelta(days=1) > _AGE
    return _in_runs(stamps, on_new_years_day | (_NEW_YEAR.dt.year() <= max(_FACTORY_YEARS)))


def _in_runs(stamps: pl.Series, chosen: pl.Expr) -> pl.Series:
    """Mark the stamps of each run whose `first` and `last` stamp make it one of the `chosen`."""
    stamp = pl.col("stamp")
    runs = (
        stamps.sort()
        .to_frame("stamp")
        .group_by(run=(stamp.diff() > LONGEST_BREAK).fill_null(False).cum_sum())
        .agg(first=stamp.min(), last=stamp.max())
    )
    marks = pl.repeat(False, len(stamps), eager=True)
    for start, end in runs.filter(chosen).select("first", "last").iter_rows():
        marks |= stamps.is_between(start, end)
    return marks.rename(stamps.name)


def _offset_in(zone: str | None, time: pl.Expr) -> pl.Expr:
    """Null in the hours that summer time skips or repeats, where a local time does not tell."""
    if zone is None:
        return pl.lit(None, pl.Int64)
    placed = time.dt.replace_time_zone(zone, ambiguous="null", non_existent="null")
    return (time.dt.epoch("us") - placed.dt.epoch("us")) // 1_000_000


@cache
def _zones() -> dict[str, str]:
    # People type EST or GMT for places that keep summer time, which those zones never do.
    misleading = re.compile(r"EST|MST|GMT.*|localtime|Factory|posixrules")
    return {z.lower(): z for z in zoneinfo.available_timezones() if not misleading.fullmatch(z)}
