"""Times as people and spreadsheets write them, a whole column at once.

Of the 14 spellings in the tests, Polars' own inference reads 4, and takes 03/04/2026 for April
unasked. dateutil reads 11, is 18 times slower, and silently gives today's date to 2026:03:14 and
the wrong sign to UTC+2.
"""

import re
from datetime import datetime, timedelta

import polars as pl

from dayprint.errors import InputError
from dayprint.schema import TIME
from dayprint.sources.stamps import offset_seconds
from dayprint.sources.tables.dates import DateOrder, UnclearDatesError, read_dates

DAY = timedelta(days=1)

_PARTS = (
    r"^(?:(?P<day>.*?)(?:T|[ ,_]+))??(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9](?:[.,][0-9]+)?))? ?(?:(?P<half>[AP])\.? ?M\.?)? ?"
    r"(?P<zone>Z|UTC|GMT|(?:UTC|GMT)?[+-][0-9:]{1,5})?$"
)
_RESPELLINGS = {
    r"\s+": " ",
    "−": "-",
    r"^(\d{8})[T _]?(\d\d)(\d\d)(\d\d)(\D|$)": "$1 $2:$3:$4$5",  # 20260302_081530
    r"(\d{4}\S* \d\d?)\.(\d\d)\.(\d\d)$": "$1:$2:$3",  # 2.3.2026 8.15.30
    r"(\d{4}\S* \d\d?)[.H](\d\d)$": "$1:$2",  # 2.3.2026 8.15
    r"(^| )(\d\d?) ?([AP]\.?M\.?)$": "$1$2:00 $3",  # 8 pm
    r"^1899-12-3[01] ": "",  # How a workbook holds a time of day.
}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_WORKBOOK_NEXT_DAY = "1900-01-01 "
"""How a workbook begins a time of day from 24:00 on."""
_LATEST_CLOCK = 36 * 3600
"""Diaries count on past midnight: 25:30 is 01:30 of the next day."""
_CLOCK = pl.Duration("us")


def read_times(texts: pl.Series, order: DateOrder | None = None) -> pl.DataFrame:
    """Split each text into `day`, `clock`, `offset` and `is_utc`.

    A part that is not written is null; all are null where the text cannot be read. A time of
    day either `has_am_pm`, or `may_be_pm` for want of it, or is plainly on the 24-hour clock.
    """
    text = pl.col("text")
    frame = texts.to_frame("text").with_row_index()
    # Most tables are plain ISO 8601, which is read many times faster than the rest.
    plain = text.str.contains(r"^(19|20)[0-9]{2}-[0-9]{2}-[0-9]{2}[T ][0-9:]{6}[0-5][0-9](\.\d+)?$")
    iso = text.str.replace(" ", "T", literal=True).str.to_datetime(
        "%Y-%m-%dT%H:%M:%S%.f", time_unit="us", strict=False, cache=False
    )
    plain &= ~text.str.starts_with(_WORKBOOK_NEXT_DAY)
    frame = frame.with_columns(stamp=pl.when(plain).then(iso), is_utc=False)
    rest = frame.filter(pl.col("stamp").is_null() & text.is_not_null()).pipe(_numbers)
    spelled = _spelled(rest.filter(pl.col("stamp").is_null()), order)
    stamped = pl.concat([frame, rest]).drop_nulls("stamp")
    stamp = pl.col("stamp")
    stamped = stamped.select(
        "index",
        day=stamp.dt.date(),
        # A spreadsheet's whole number is a date without a time.
        clock=pl.when(text.str.len_bytes() > 5).then(stamp - stamp.dt.truncate("1d")),
        offset=pl.lit(None, pl.Int32),
        is_utc="is_utc",
        has_am_pm=False,
        may_be_pm=False,
    )
    read = pl.concat([stamped, spelled])
    return frame.select("index").join(read, "index", "left", maintain_order="left").drop("index")


def read_offsets(texts: pl.Series) -> pl.Series:
    """Seconds east of UTC from texts like `+02:00` and `UTC+2`."""
    known = texts.drop_nulls().unique()
    seconds = [offset_seconds(text.lstrip("'UTCGM")) for text in known]
    return texts.replace_strict(known, seconds, default=None, return_dtype=pl.Int32)


def at(day: pl.Expr, clock: pl.Expr) -> pl.Expr:
    return day.cast(TIME) + clock


def parse_time(text: str) -> datetime:
    """A wall-clock time typed on the command line. A date alone means its midnight."""
    fault = InputError(f"{text!r} is not a clear wall-clock time. Write it like 2026-03-02T08:15.")
    try:
        typed = pl.Series([text.strip().encode(errors="replace").decode()])
        day, clock, offset, is_utc, *_ = read_times(typed).row(0)
    except UnclearDatesError:
        raise fault from None
    if day is None or offset is not None or is_utc or re.fullmatch(r"\d{5}([.,]\d*)?", text):
        raise fault
    if clock and clock > DAY:
        raise fault
    midnight = datetime.combine(day, datetime.min.time())
    return midnight + clock if clock else midnight


def _numbers(frame: pl.DataFrame) -> pl.DataFrame:
    """Spreadsheet day numbers from 1970 to 2100, and Unix times from 2001 to 2033."""
    number = pl.col("text").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    stamp: pl.Expr = pl.when(number.is_between(25569, 73050)).then(
        _SPREADSHEET_EPOCH + pl.duration(seconds=(number * 86400).round().cast(int, strict=False))
    )
    is_utc = pl.lit(False)
    for per_second in (1, 1e3, 1e6, 1e9):
        is_unix = (number / per_second).is_between(1e9, 2e9).fill_null(False)
        micro = (number * (1e6 / per_second)).round().cast(pl.Int64, strict=False)
        stamp = pl.when(is_unix).then(micro.cast(TIME)).otherwise(stamp)
        is_utc |= is_unix
    return frame.with_columns(stamp=stamp.cast(TIME), is_utc=is_utc)


def _spelled(frame: pl.DataFrame, order: DateOrder | None) -> pl.DataFrame:
    text = pl.col("text").str.normalize("NFKC").str.to_uppercase()
    for pattern, respelling in _RESPELLINGS.items():
        text = text.str.replace_all(pattern, respelling)
    parts = (
        frame.select("index", text)
        .with_columns(
            pl.col("text").str.strip_prefix(_WORKBOOK_NEXT_DAY),
            is_next_day=pl.col("text").str.starts_with(_WORKBOOK_NEXT_DAY),
        )
        .with_columns(pl.col("text").str.extract_groups(_PARTS).struct.unnest())
        .with_columns(day=pl.when(pl.col("hour").is_null()).then("text").otherwise("day"))
    )
    dates = read_dates(parts["day"].drop_nulls().unique(), order)
    hour, half, zone = pl.col("hour").cast(pl.Int64), pl.col("half"), pl.col("zone")
    hours = pl.when(half.is_null()).then(hour).when(hour <= 12).then(hour % 12 + 12 * (half == "P"))
    second = pl.col("second").str.replace(",", ".", literal=True).cast(pl.Float64).fill_null(0)
    seconds = (hours + 24 * pl.col("is_next_day")) * 3600
    seconds += pl.col("minute").cast(pl.Int64) * 60 + second
    clock = (seconds * 1e6).round().cast(pl.Int64).cast(_CLOCK)
    is_iso = pl.col("text").str.contains(r"\dT\d") | zone.is_not_null()
    parts = parts.with_columns(
        date=pl.col("day").replace_strict(dates, default=None, return_dtype=pl.Date),
        clock=pl.when(seconds <= _LATEST_CLOCK).then(clock),
        offset=read_offsets(parts["zone"]),
        is_utc=zone.is_in(["Z", "UTC", "GMT"]).fill_null(False),
        has_am_pm=half.is_not_null(),
        may_be_pm=half.is_null() & hour.is_between(1, 12) & ~is_iso & ~pl.col("is_next_day"),
    )
    return parts.filter(
        ~pl.col("text").str.contains(r"(^| )\d\d?:\d\d ?-\d\d?:\d\d$"),  # A range, not an offset.
        pl.col("day").is_null() | pl.col("date").is_not_null(),
        hour.is_null() | pl.col("clock").is_not_null(),
        zone.is_null() | pl.col("is_utc") | pl.col("offset").is_not_null(),
    ).select(
        "index", pl.col("date").alias("day"), "clock", "offset", "is_utc", "has_am_pm", "may_be_pm"
    )
