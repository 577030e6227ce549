"""Who had the camera when. A roster guards privacy, so any doubtful cell stops the run."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.clock import check_zone
from dayprint.sources.tables import headers
from dayprint.sources.tables.dates import DateOrder
from dayprint.sources.tables.labels import wearer_names
from dayprint.sources.tables.sheets import read_sheet
from dayprint.sources.tables.times import read_times

MAX_ROSTER_ROWS = 100_000

Range = tuple[datetime, datetime]
_Times = dict[str, tuple[date | None, timedelta | None, int | None, bool | None]]

_SPELLINGS = {
    "wearer": headers.WEARER + " id name",
    "start": headers.START + " startdate firstday",
    "end": headers.END + " enddate lastday",
    "zone": "zone timezone tz",
    "not_worn": "notworn timesnotworn nonwear",
    "not_worn_start": "notwornstart notwornfrom nonwearstart",
    "not_worn_end": "notwornend notwornto notwornuntil nonwearend",
}
_MEANT_FOR_US = re.compile(r"(?<![a-z])(start|end|zone|off|exclud\w*)(?![a-z])|worn|non.?wear")
_RANGE_MARK = re.compile(r"\s*(?:\.\.+|–|\sto\s|\s-\s|(?<=:\d\d)-(?=\d\d?:\d\d$)|/(?=\d{4}-))\s*")


@dataclass(frozen=True)
class Window:
    """Wall-clock ranges, each from its start up to but not including its end."""

    zone: str | None = None
    worn: list[Range] = field(default_factory=lambda: [(datetime.min, datetime.max)])
    not_worn: list[Range] = field(default_factory=list)

    def admits(self, time: pl.Expr) -> pl.Expr:
        def within(ranges: list[Range]) -> pl.Expr:
            inside = (time.is_between(start, end, closed="left") for start, end in ranges)
            return pl.any_horizontal(time.is_null() & False, *inside)

        return within(self.worn) & ~within(self.not_worn)


def read_roster(path: Path, date_order: DateOrder | None = None) -> dict[str, Window]:
    """Each wearer's window. A wearer may have several rows."""
    sheet = read_sheet(path, _SPELLINGS)
    if "wearer" not in sheet.cells or not 0 < len(sheet.cells) <= MAX_ROSTER_ROWS:
        raise InputError(f"{path.name} needs a wearer column and 1 to {MAX_ROSTER_ROWS:,} rows.")
    is_open = "start" not in sheet.cells or "end" not in sheet.cells
    for header in sheet.other_headers:
        if is_open or _MEANT_FOR_US.search(header.lower()):
            raise InputError(
                f"The column {header!r} of {path.name} would be ignored. Rename or remove it: "
                "a roster has wearer, start, end, zone and not_worn, with date and time together."
            )
    cells = sheet.cells.with_columns(wearer_names(sheet.cells["wearer"]))
    if sheet.is_typed:
        cells = cells.with_columns(pl.col(pl.String).str.replace(r"[ T]00:00:00(\.0+)?$", ""))
    blank: dict[str, Any] = dict.fromkeys(_SPELLINGS)
    rows = [blank | row for row in cells.iter_rows(named=True)]
    ranges = [(row["start"], row["end"]) for row in rows]
    ranges += [pair for row in rows for pair in _not_worn(row)]
    texts = pl.Series([text for pair in ranges for text in pair if text], dtype=pl.String)
    read = read_times(texts, date_order).select("day", "clock", "offset", "is_utc")
    times: _Times = dict(zip(texts, read.iter_rows(), strict=True))
    windows: dict[str, Window] = {}
    for row in rows:
        try:
            windows[row["wearer"]] = _with_row(windows.get(row["wearer"]), row, times)
        except InputError as error:
            raise InputError(f"Row {row['row']} of {path.name}: {error}") from None
    return {
        wearer: window if window.worn else Window(window.zone, not_worn=window.not_worn)
        for wearer, window in windows.items()
    }


def _with_row(window: Window | None, row: dict[str, Any], times: _Times) -> Window:
    if row["wearer"] is None:
        raise InputError("it names no wearer.")
    window = window or Window(worn=[])
    zone = check_zone(row["zone"]) if row["zone"] else window.zone
    if window.zone not in (None, zone):
        raise InputError(f"{row['wearer']} already has the zone {window.zone}.")
    # A row that only adds a zone or a time not worn must not throw the window open.
    worn = [_range(row["start"], row["end"], times)] if row["start"] or row["end"] else []
    not_worn = [_range(start, end, times) for start, end in _not_worn(row)]
    return Window(zone, window.worn + worn, window.not_worn + not_worn)


def _not_worn(row: dict[str, Any]) -> list[tuple[str | None, str | None]]:
    ranges = []
    if row["not_worn_start"] or row["not_worn_end"]:
        ranges.append((row["not_worn_start"], row["not_worn_end"]))
    for text in re.split(r"[|;\n]", row["not_worn"] or ""):
        if text.strip():
            ends = _RANGE_MARK.split(text.strip(), maxsplit=1)
            ranges.append((ends[0], ends[-1]))
    return ranges


def _range(start: str | None, end: str | None, times: _Times) -> Range:
    first = _moment(start, times, None, timedelta(0)) if start else datetime.min
    last = datetime.max
    if end:
        last = _moment(end, times, first.date() if start else None, timedelta(days=1))
    if last <= first:
        raise InputError(
            f"{start} to {end} does not end after it starts. "
            "Write a range like 2026-03-03T22:00..2026-03-04T07:00."
        )
    return first, last


def _moment(text: str, times: _Times, same_day: date | None, if_no_clock: timedelta) -> datetime:
    day, clock, offset, is_utc = times[text]
    if is_utc or offset is not None:
        raise InputError(f"write {text!r} as the wearer's wall clock, without a zone or offset.")
    if day is None and clock is not None:
        day = same_day
    if day is None:
        raise InputError(f"{text!r} is not a date or time like 2026-03-02 or 2026-03-02T08:15.")
    return datetime.combine(day, time()) + (if_no_clock if clock is None else clock)
