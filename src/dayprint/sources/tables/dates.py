"""Dates as people write them. Whether the day or the month comes first is never guessed.

dateutil guesses: told that the day comes first, it also reads 2026-03-02 as 3 February.
"""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Literal

from dayprint.errors import InputError

DateOrder = Literal["dmy", "mdy"]

_MONTHS = "january february march april may june july august september october november december"
_FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\b(of|at)\b")
"""Weekdays, the ends of ordinals, and little words: none says anything of the date."""
_YEAR_FIRST = re.compile(r"(\d{4})(?:(\d\d)(\d\d)|[-/.: ]+(\d\d?)[-/.: ]+(\d\d?)\.?)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)")


class UnclearDatesError(InputError):
    """Dates that can be read in more than one way."""


def read_dates(texts: Iterable[str], order: DateOrder | None) -> dict[str, date | None]:
    """Read all the dates of one table, which share an order; None where a text is no date."""
    dates, year_last = {}, {}
    for text in texts:
        plain = _FILLER.sub("", text.lower()).strip(" ,")
        if found := _YEAR_LAST.fullmatch(plain):
            year_last[text] = (int(found[1]), int(found[2]), int(found[3]))
        elif found := _YEAR_FIRST.fullmatch(plain):
            dates[text] = _date(*(int(part) for part in found.groups() if part))
        else:
            dates[text] = _with_month_name(plain)
    return dates | _in_order(year_last, order)


def _in_order(
    numbers: dict[str, tuple[int, int, int]], order: DateOrder | None
) -> dict[str, date | None]:
    dmy = {text: _date(year, b, a) for text, (a, b, year) in numbers.items()}
    mdy = {text: _date(year, a, b) for text, (a, b, year) in numbers.items()}
    only_dmy = min((text for text in numbers if dmy[text] and not mdy[text]), default=None)
    only_mdy = min((text for text in numbers if mdy[text] and not dmy[text]), default=None)
    if only_dmy and only_mdy:
        raise UnclearDatesError(
            f"The dates mix day first ({only_dmy}) and month first ({only_mdy}). "
            "Write them all one way, best like 2026-03-02."
        )
    if order:
        if against := only_mdy if order == "dmy" else only_dmy:
            raise UnclearDatesError(f"The date {against} does not fit --date-order {order}.")
        return dmy if order == "dmy" else mdy
    if not (only_dmy or only_mdy) and dmy != mdy:
        example = min(text for text in numbers if dmy[text] != mdy[text])
        raise UnclearDatesError(
            f"The date {example} could have the day or the month first. "
            "Give --date-order dmy or --date-order mdy."
        )
    dates = mdy if only_mdy else dmy
    _check_year_is_last(numbers, dates)
    return dates


def _check_year_is_last(
    numbers: dict[str, tuple[int, int, int]], dates: dict[str, date | None]
) -> None:
    """26/03/01 and 26/03/02 are more likely two days in a row than a year apart."""
    year_first = [_date(*parts) for parts in numbers.values()]
    if any(dates.values()) and all(year_first) and _reach(year_first) <= _reach(dates.values()):
        raise UnclearDatesError(
            f"The date {min(numbers)} could have the year first or last. Write years in four "
            "digits or, if the year is last, give --date-order dmy or --date-order mdy."
        )


def _reach(dates: Iterable[date | None]) -> timedelta:
    known = [day for day in dates if day]
    return max(known) - min(known)


def _with_month_name(text: str) -> date | None:
    words, numbers = re.findall(r"[^\W\d_]+", text), re.findall(r"\d+", text)
    if len(words) != 1 or len(words[0]) < 3 or len(numbers) != 2 or len(text) > 40:
        return None
    months = [n for n, name in enumerate(_MONTHS.split(), 1) if name.startswith(words[0])]
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _date(int(year), months[0], int(day)) if months and len(year) in (2, 4) else None


def _date(year: int, month: int, day: int) -> date | None:
    if year < 100:
        year += 2000 if year < 69 else 1900
    try:
        return date(year, month, day) if 1900 < year < 2200 else None
    except (ValueError, OverflowError):
        return None
