"""A capture time, and the many ways in which cameras and programs spell one."""

import datetime as dt
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

_LONGEST_QUOTE = 60
_HALF_DAY = r"(?:[\s_]?(?P<half>[AP])\.?M(?![A-Z]))?"
_IN_TAG = re.compile(
    r"(?<!\d)(\d{4})[-:/. ] *(\d\d?)[-:/. ] *(\d\d?)[-:.,T_\s]+"
    r"(\d\d?)[-:.] *(\d\d?)(?:[-:.]? *(\d\d?))?(?:[.,]\d+)?"
    + _HALF_DAY
    + r" *(?P<utc>(?:Z|UTC|GMT)(?![A-Z]))? *(?P<offset>[+-]\d\d?(?::?\d\d)?(?!\d))?",
    re.IGNORECASE,
)
# Names hold other numbers too, so there the minutes and seconds must have two digits each.
_IN_NAME = re.compile(
    r"(?<!\d)(\d{4})[-_. ](\d\d?)[-_. ](\d\d?)(?:[-_.,T ]+|[ _]at[ _])"
    r"(\d\d?)[-_.:h ](\d\d)[-_.:m ](\d\d)(?:\.?\d{3})?(?!\d)"
    + _HALF_DAY
    + r"(?P<utc>Z\b|Z_|[-_ ]?UTC)?(?P<offset>\+\d\d:?\d\d)?",
    re.IGNORECASE,
)
# A photo's key rests on what the two plain patterns read, so they must never change.
_PLAIN_IN_TAG = re.compile(
    r"(\d{4})[-:/](\d\d)[-:/](\d\d)[T ](\d\d):(\d\d):?(\d\d|)(?:\.\d+)?(Z|[+-]\d\d:\d\d|)"
)
_PLAIN_IN_NAME = re.compile(
    r"(?<!\d)(\d{4})[-_.]?(\d\d)[-_.]?(\d\d)[-_ T]?(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)"
    r"(?:\.?\d{3})?(?!\d)(?:(?P<utc>Z\b|Z_|[-_ ]?UTC)|(?P<offset>\+\d\d:?\d\d))?" + _HALF_DAY,
    re.IGNORECASE,
)
_LIKE_A_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[-_. ]?\d\d?[-_. ]?\d(?:[-_.:T\d ]*\d)?")


@dataclass(frozen=True)
class Stamp:
    """A capture time as it was written, and where."""

    time: dt.datetime
    source: str
    is_utc: bool = False
    offset: int | None = None
    is_plain: bool = True
    """False where it took more than reading six numbers: 24:00:00, or 8 PM."""

    @classmethod
    def from_digits(cls, found: re.Match[str] | None, source: str, *, is_utc: bool) -> Self | None:
        """From a match whose first six groups run from year to second, if that is a real time."""
        if found is None:
            return None
        year, month, day, hour, minute, second = (int(part or 0) for part in found.groups()[:6])
        # 24:15 stays unread: some programs mean the start of that date by it, others its end.
        ends_day = (hour, minute, second) == (24, 0, 0)
        try:
            time = dt.datetime(year, month, day, 0 if ends_day else hour, minute, second)
        except ValueError:
            return None
        if not 1900 <= year < 2100:
            return None
        return cls(time + dt.timedelta(days=ends_day), source, is_utc, is_plain=not ends_day)


def time_in_tag(written: str, source: str) -> Stamp | None:
    """From EXIF or XMP. The year must come first: 02/03/2026 could be either of two days."""
    if stamp := _with_its_words(_IN_TAG.search(written) or _PLAIN_IN_NAME.match(written), source):
        return stamp
    with suppress(ValueError):  # As C's asctime has it, and so some early cameras.
        spelled_out = dt.datetime.strptime(written, "%a %b %d %H:%M:%S %Y")
        return time_in_tag(spelled_out.isoformat(), source)
    return None


def time_in_name(name: str) -> Stamp | None:
    """Local, unless the name says UTC or is a Pixel phone's."""
    stamp = _with_its_words(_PLAIN_IN_NAME.search(name), "name")
    if not stamp and (odd := _with_its_words(_IN_NAME.search(name), "name")):
        stamp = replace(odd, is_plain=False)
    return replace(stamp, is_utc=True) if stamp and "PXL_" in name.upper() else stamp


def plain_time_in_tag(written: str, source: str) -> Stamp | None:
    return _if_plain(_PLAIN_IN_TAG.match(written), source)


def plain_time_in_name(name: str) -> Stamp | None:
    return _if_plain(_PLAIN_IN_NAME.search(name), "name")


def unread_in_name(name: str) -> str | None:
    """What looks like a time in a name that gives none, for the reason why it is skipped."""
    found = _PLAIN_IN_NAME.search(name) or _LIKE_A_DATE.search(name)
    return f"its name has {quoted(found[0])}" if found and not time_in_name(name) else None


def quoted(written: str) -> str:
    return repr(written[:_LONGEST_QUOTE])


def offset_seconds(text: str) -> int | None:
    """Seconds east of UTC from `+02:00`, `+0200` or `+2`; None if it is no such thing."""
    found = re.fullmatch(r"([+-])(\d{1,2})(?::?([0-5]\d))?", text)
    if not found or int(found[2]) > 14:
        return None
    return int(found[1] + "1") * (int(found[2]) * 3600 + int(found[3] or 0) * 60)


def _with_its_words(found: re.Match[str] | None, source: str) -> Stamp | None:
    """The time, with what follows it: AM or PM, and UTC or an offset."""
    if not found:
        return None
    offset = offset_seconds(found["offset"] or "")
    stamp = Stamp.from_digits(found, source, is_utc=bool(found["utc"]) and offset is None)
    if stamp and found["half"] and 1 <= stamp.time.hour <= 12:
        hour = stamp.time.hour % 12 + (12 if found["half"] in "Pp" else 0)
        stamp = replace(stamp, time=stamp.time.replace(hour=hour), is_plain=False)
    return replace(stamp, offset=offset) if stamp else None


def _if_plain(found: re.Match[str] | None, source: str) -> Stamp | None:
    stamp = Stamp.from_digits(found, source, is_utc=False)
    return stamp if stamp and stamp.is_plain else None
