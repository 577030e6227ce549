"""Who had the camera when. A roster guards privacy, so any doubtful cell stops the run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

import polars as pl

from dayprint.errors import InputError
from dayprint.schema import Range
from dayprint.sources.clock import check_zone
from dayprint.sources.tables import headers
from dayprint.sources.tables.dates import DateOrder
from dayprint.sources.tables.labels import wearer_names
from dayprint.sources.tables.sheets import Sheet, read_sheet
from dayprint.sources.tables.times import read_times
from dayprint.text import DATE

MAX_ROSTER_ROWS = 100_000

ALWAYS = (datetime.min, datetime.max)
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
_TIME_IN_WORDS = re.compile(
    r"\d:\d\d|\d ?[ap]m\b|\b(mon|tue|wed|thu|fri|sat|sun)(\w*day)?\b|^[3-6]\d{4}(\.\d+)?$", re.I
)
"""A time of day, a weekday, or a spreadsheet's number for a date."""
_RANGE_MARK = re.compile(r"\s*(?:\.\.+|–|\sto\s|\s-\s|(?<=:\d\d)-(?=\d\d?:\d\d$)|/(?=\d{4}-))\s*")


@dataclass(frozen=True)
class Window:
    """Wall-clock ranges, each from its start up to but not including its end."""

    zone: str | None = None
    worn: list[Range] = field(default_factory=lambda: [ALWAYS])
    not_worn: list[Range] = field(default_factory=list)

    def admits(self, time: pl.Expr) -> pl.Expr:
        def within(ranges: list[Range]) -> pl.Expr:
            inside = (time.is_between(start, end, closed="left") for start, end in ranges)
            return pl.any_horizontal(time.is_null() & False, *inside)

        return within(self.worn) & ~within(self.not_worn)


@dataclass(frozen=True)
class RosterRow:
    number: int
    wearer: str
    zone: str | None
    worn: Range | None
    """None in a row that only adds something else, which must not throw the window open."""
    not_worn: list[Range]
    design: dict[str, str | None]
    """Its cells in the design columns, as typed."""


def read_roster(
    path: Path, date_order: DateOrder | None = None, design_columns: Sequence[str] = ()
) -> dict[str, Window]:
    """Each wearer's window. A wearer may have several rows."""
    windows: dict[str, Window] = {}
    for row in read_roster_rows(path, date_order, design_columns):
        window = windows.get(row.wearer, Window(worn=[]))
        if row.zone and window.zone not in (None, row.zone):
            raise InputError(
                f"Row {row.number} of {path.name}: {row.wearer} already has the zone {window.zone}."
            )
        worn = [*window.worn, row.worn] if row.worn else window.worn
        windows[row.wearer] = Window(row.zone or window.zone, worn, window.not_worn + row.not_worn)
    return {
        wearer: window if window.worn else Window(window.zone, not_worn=window.not_worn)
        for wearer, window in windows.items()
    }


def read_roster_rows(
    path: Path, date_order: DateOrder | None, design_columns: Sequence[str]
) -> list[RosterRow]:
    sheet = _read_with(path, design_columns)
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
    checked = []
    for row in rows:
        try:
            checked.append(_checked(row, times, design_columns))
        except InputError as error:
            raise InputError(f"Row {row['row']} of {path.name}: {error}") from None
    return checked


def _read_with(path: Path, design_columns: Sequence[str]) -> Sheet:
    """The roster's own columns, and each design column as `design NAME`."""
    ours = " ".join(_SPELLINGS.values()).split()
    if taken := [name for name in design_columns if headers.header_key(name) in ours]:
        raise InputError(
            f"In a roster, {taken[0]!r} says who had the camera when or where. To compare by it, "
            "copy it into a column of another name."
        )
    design = {f"design {name}": headers.header_key(name) for name in design_columns}
    sheet = read_sheet(path, _SPELLINGS | design)
    if "wearer" not in sheet.cells or not 0 < len(sheet.cells) <= MAX_ROSTER_ROWS:
        raise InputError(f"{path.name} needs a wearer column and 1 to {MAX_ROSTER_ROWS:,} rows.")
    if missing := [name for name in design_columns if f"design {name}" not in sheet.cells]:
        raise InputError(
            f"compare_by names {missing[0]!r}, but {path.name} has no such column. Its further "
            f"columns are: {', '.join(sheet.other_headers[:20]) or 'none'}. Add it, or change "
            "the setting; `--set compare_by=` clears it."
        )
    _refuse_unread_windows(path, sheet, _SPELLINGS | design)
    return sheet


def _refuse_unread_windows(path: Path, sheet: Sheet, spellings: dict[str, str]) -> None:
    """Other columns are passed over, unless one may say when the camera was worn."""
    doubtful = [header for header in sheet.other_headers if _MEANT_FOR_US.search(header.lower())]
    if sheet.other_headers and not ("start" in sheet.cells and "end" in sheet.cells):
        others = {f"other {name}": headers.header_key(name) for name in sheet.other_headers}
        cells = read_sheet(path, spellings | others).cells
        for header in sheet.other_headers:
            # A header without a letter or a digit cannot be asked for, and so is doubted unseen.
            texts = cells.get_column(f"other {header}", default=None)
            if texts is None or any(map(_may_be_a_time, texts.drop_nulls().unique())):
                doubtful.append(header)
    if doubtful:
        raise InputError(
            f"The column {doubtful[0]!r} of {path.name} would be ignored. Rename or remove it: "
            "a roster has wearer, start, end, zone and not_worn, with date and time together, "
            "and the columns that `--set compare_by=` names."
        )


def _may_be_a_time(text: str) -> bool:
    return bool(DATE.search(text) or _TIME_IN_WORDS.search(text))


def _checked(row: dict[str, Any], times: _Times, design_columns: Sequence[str]) -> RosterRow:
    if row["wearer"] is None:
        raise InputError("it names no wearer.")
    return RosterRow(
        row["row"],
        row["wearer"],
        zone=check_zone(row["zone"]) if row["zone"] else None,
        worn=_range(row["start"], row["end"], times) if row["start"] or row["end"] else None,
        not_worn=[_range(start, end, times) for start, end in _not_worn(row)],
        design={name: row[f"design {name}"] for name in design_columns},
    )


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
