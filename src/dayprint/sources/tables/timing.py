"""When each row of a table was, from its columns of dates and times."""

import datetime as dt

import polars as pl

from dayprint.errors import InputError
from dayprint.sources.tables.dates import DateOrder
from dayprint.sources.tables.small_hours import move_past_midnight
from dayprint.sources.tables.summer_time import ZoneOf, place_entries, place_times
from dayprint.sources.tables.times import DAY, at, read_offsets, read_times
from dayprint.sources.tables.twelve_hours import refuse_twelve_hours

LONGEST_ENTRY = dt.timedelta(days=7)
LONGEST_OVERNIGHT_ENTRY = dt.timedelta(hours=18)
TIME_COLUMNS = ("start", "end", "date", "end_date")

_DAY_NUMBER = r"(?i)^(?:d|day)?[ _]?([0-9]{1,3})(?:\.0+)?$"
_NO_TIME = dt.timedelta(0)


def time_rows(
    cells: pl.DataFrame, order: DateOrder | None, date: dt.date | None, zone_of: ZoneOf | None
) -> pl.DataFrame:
    """Time the `cells`, which have `row`, `wearer`, `start` and, in a diary, `end`.

    Each row gets its `stamp`, `stamp_is_utc` and `stated_offset`, or the `reason` why it cannot be
    used. A diary's also get what `place_entries` adds.
    """
    is_diary = "end" in cells
    rows = _with_parts(cells, order, date)
    rows = _with_midnights(rows, is_diary)
    rows = rows.with_columns(stamp=at(pl.col("day"), pl.col("clock")))
    rows = rows.with_columns(length=_length() if is_diary else _NO_TIME)
    refuse_twelve_hours(rows, is_diary)
    rows = move_past_midnight(rows)
    rows = place_entries(rows, zone_of) if is_diary else place_times(rows, zone_of)
    return rows.with_columns(reason=_fault(rows))


def _with_parts(cells: pl.DataFrame, order: DateOrder | None, date: dt.date | None) -> pl.DataFrame:
    """Add the columns of `read_times` for the start, and as `end_day` and so on for the end."""
    names = [name for name in TIME_COLUMNS if name in cells]
    # Read as one column, so that a 14/03 anywhere settles the order everywhere.
    times = read_times(pl.concat([cells[name] for name in names]), order)
    read = {name: times.slice(n * len(cells), len(cells)) for n, name in enumerate(names)}
    start = read["start"]
    end = read.get("end", start)
    day = start["day"]
    if "date" in read:
        day = day.fill_null(read["date"]["day"])
    if day.is_null().all():
        day = _days_without_dates(cells, date)
    if "end_date" in read:
        end = end.with_columns(pl.col("day").fill_null(read["end_date"]["day"]))
    offset, is_utc = start["offset"], start["is_utc"].fill_null(False)
    # Programs write UTC as +00:00. A wearer in London is told apart by their --tz.
    if (offset.drop_nulls() == 0).all():
        is_utc |= offset.is_not_null()
    if "utc_offset" in cells:
        offset = offset.fill_null(read_offsets(cells["utc_offset"]))
    return cells.with_columns(
        *start.drop("is_utc", "offset"),
        *end.select(pl.all().name.prefix("end_")),
        shares_date=start["day"].is_null() & end["day"].is_null(),
        stamp_is_utc=is_utc,
        stated_offset=offset,
        has_own_date=start["day"].is_not_null(),
    ).with_columns(day=day)


def _days_without_dates(cells: pl.DataFrame, first: dt.date | None) -> pl.Series:
    """Each row's date where none is written: --date, counted on by a column of day numbers."""
    written = cells["date"] if "date" in cells else pl.Series([None] * len(cells), dtype=pl.String)
    numbers = written.str.extract(_DAY_NUMBER).cast(pl.Int64)
    examples = ", ".join(written.drop_nulls().unique(maintain_order=True)[:3])
    if numbers.count() and "month" in cells:
        raise InputError("Its days and months stand apart. Join them in a date like 2026-03-02.")
    if numbers.count():
        if first is None:
            raise InputError(
                f"Its days are numbered ({examples}). Give the date of the first with --date, "
                "or add a date column."
            )
        days_later = pl.duration(days=pl.lit(numbers - numbers.min()))
        return pl.select(pl.lit(first) + days_later).to_series()
    if written.drop_nulls().n_unique() > 1:
        raise InputError(
            f"Its days ({examples}) are not dates. Write them like 2026-03-02, or number them "
            "1, 2, 3 and give the date of the first with --date."
        )
    return pl.repeat(first, len(cells), dtype=pl.Date, eager=True)


def _with_midnights(rows: pl.DataFrame, is_diary: bool) -> pl.DataFrame:
    """Among times, a date alone is its midnight, which R and spreadsheets write that way."""
    day, clock, end_day = pl.col("day"), pl.col("clock"), pl.col("end_day")
    bare_start = pl.col("has_own_date") & clock.is_null()
    bare_end = end_day.is_not_null() & pl.col("end_clock").is_null()
    if is_diary:
        bare_end &= pl.col("end").is_not_null()
    bare = rows.select(bare_start.sum() + bare_end.sum()).item()
    if not 0 < bare <= rows["clock"].count() + rows["end_clock"].count():
        return rows
    # After 14:00 of the same date, in a table that is otherwise in order, the time is just missing.
    stamp = at(day, clock)
    is_in_order = (stamp.drop_nulls().diff() >= _NO_TIME).all()
    is_misplaced = (is_in_order & (stamp.forward_fill() > day)).over("wearer").fill_null(False)
    is_whole_day = bare_end & (end_day == day) & is_diary
    return rows.with_columns(
        clock=pl.when(bare_start & ~is_misplaced & ~is_whole_day).then(_NO_TIME).otherwise(clock),
        end_clock=pl.when(bare_end).then(_NO_TIME).otherwise("end_clock"),
    )


def _length() -> pl.Expr:
    """By the wall clock, unless both ends state their offset."""
    end_day = pl.col("end_day")
    length = at(end_day.fill_null(pl.col("day")), pl.col("end_clock")) - pl.col("stamp")
    start_offset = pl.when("stamp_is_utc").then(0).otherwise("stated_offset")
    end_offset = pl.when("end_is_utc").then(0).otherwise("end_offset")
    length -= pl.duration(seconds=(end_offset - start_offset).fill_null(0))
    return (
        pl.when(end_day.is_not_null())
        .then(length)
        .when(length + DAY <= LONGEST_OVERNIGHT_ENTRY)
        .then(length + DAY)
        .when(length > DAY)  # 00:30 to 28:00
        .then(length - DAY)
        .otherwise(length)
    )


def _fault(rows: pl.DataFrame) -> pl.Expr:
    lacks_date = pl.col("day").is_null() & pl.col("clock").is_not_null()
    no_date = pl.format("'{}' has no date; add a date column or give --date", "start")
    if "date" in rows and rows["date"].count():
        no_date = pl.format("'{}' is not a date like 2026-03-02", "date")
        no_date = no_date.fill_null("it has no date; write it in every row")
    fault = (
        pl.when(pl.col("start").is_null())
        .then(pl.lit("it has no time"))
        .when(lacks_date)
        .then(no_date)
        .when(pl.col("stamp").is_null())
        .then(pl.format("'{}' is not a date and time like 2026-03-02T08:15:30", "start"))
    )
    if "end" not in rows:
        return fault
    length, end = pl.col("length"), pl.col("end").fill_null("")
    return (
        fault.when(length.is_null())
        .then(pl.format("the end '{}' is not a time like 08:15 or 2026-03-02T08:15", end))
        .when(length < _NO_TIME)
        .then(pl.lit("it ends before it starts"))
        .when(length > LONGEST_ENTRY)
        .then(pl.lit(f"it lasts over {LONGEST_ENTRY.days} days"))
        .when("never_was")
        .then(pl.lit("it lies in the hour that the clocks skipped"))
    )
