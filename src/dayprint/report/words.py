"""Numbers, times and labels as a reader would say them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from dayprint.routines.words import in_words
from dayprint.timeline import WEEKDAYS

UNKNOWN = "unknown"
# What XML forbids, and the marks that would turn the text after a label back to front.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
# Spelt out, since `strftime` follows the machine's locale.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def number(value: float | None, decimals: int = 0) -> str:
    return UNKNOWN if value is None else f"{value:z,.{decimals}f}".replace("-", "−")


def one_decimal(value: float | None) -> str:
    return "under 0.1" if value and value < 0.05 else number(value, 1)


def tenths(value: float | None) -> str:
    return one_decimal(value).removesuffix(".0")


def percent(share: float | None) -> str:
    if share is None:
        return UNKNOWN
    if 0.995 <= share < 1 - 1e-9:
        return "over 99%"
    return "under 1%" if 0 < share <= 0.005 else f"{share:.0%}"


def duration(minutes: float | None) -> str:
    if minutes is None:
        return UNKNOWN
    if 0 < minutes < 1:
        return "under 1 min"
    hours, rest = divmod(round(minutes), 60)
    parts = []
    if hours:
        parts.append(f"{hours:,} h")
    if rest or not hours:
        parts.append(f"{rest} min")
    return " ".join(parts).replace(" ", "\N{NO-BREAK SPACE}")


def worn_time(minutes: float, valid_hours: float) -> str:
    """Never rounded up to the valid hours, which a day that is not valid has not reached."""
    is_just_short = round(minutes, 6) < valid_hours * 60 <= round(minutes)
    return duration(int(minutes) if is_just_short else minutes)


def count(amount: float, one: str, many: str = "") -> str:
    shown = tenths(amount)
    plural = many or f"{one}s"
    return f"{shown} {one if shown == '1' else plural}"


def listed(items: Sequence[str], most: int = 6, between: str = ", ") -> str:
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    if len(items) < 2:
        return "".join(items)
    return f"{between.join(items[:-1])} and {items[-1]}"


def short(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 1].rstrip()}…"


def label(text: str | None) -> str:
    return "no label" if text is None else short(in_words(text))


@dataclass(frozen=True)
class Calendar:
    """One wearer's days and hours. A shared report knows days only by their number."""

    first: date
    last: date
    start_hour: int
    shared: bool

    def day(self, day: date, *, year: bool = False) -> str:
        weekday = WEEKDAYS[day.weekday()]
        if self.shared:
            return f"Day {(day - self.first).days + 1:,}, {weekday}"
        text = f"{weekday} {day.day} {_MONTHS[day.month - 1]}"
        return f"{text} {day.year}" if year or self.first.year != self.last.year else text

    def days(self, days: Sequence[date], most: int) -> str:
        return listed([self.day(day) for day in days], most, "; " if self.shared else ", ")

    @property
    def period(self) -> str:
        last = self.day(self.last, year=True)
        return last if self.first == self.last else f"{self.day(self.first)} to {last}"

    def clock(self, minute: float) -> str:
        """From minutes since the day began."""
        hours, minutes = divmod(int(minute), 60)
        return f"{(hours + self.start_hour) % 24:02d}:{minutes:02d}"
