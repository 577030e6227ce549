"""Notice a 12-hour clock without am and pm, on which 12:30 to 1:15 would last 765 minutes."""

from datetime import timedelta

import polars as pl

from dayprint.errors import InputError

_HALF_DAY = timedelta(hours=12)
_LONGEST_DAYTIME_ENTRY = timedelta(hours=10)
"""9:00 to 5:00 is a day's work, where 10:00 to 9:00 is more likely a slip."""
_WAY_OUT = "Write times on the 24-hour clock (13:15, or 25:15 after midnight), or add am and pm."


def refuse_twelve_hours(rows: pl.DataFrame, is_diary: bool) -> None:
    if not (rows["may_be_pm"].any() or rows["end_may_be_pm"].any()):
        return
    rows = rows.drop_nulls(["stamp", "length"])
    shows_24_hours = _shows_24_hours("") | _shows_24_hours("end_")
    # A diary is typed day by day. A camera's times are all written one way.
    writer = ["wearer", "day"] if is_diary else ["wearer"]
    never_24_hours = ~shows_24_hours.any().over(writer)

    length, may_end_pm = pl.col("length"), pl.col("end_may_be_pm")
    is_one_day = pl.col("end_day").is_null() | (pl.col("end_day") == pl.col("day"))
    too_long = (length > _HALF_DAY) & (pl.col("may_be_pm") | may_end_pm) & ~shows_24_hours
    ends_in_afternoon = (length + _HALF_DAY).is_between(timedelta(0), _LONGEST_DAYTIME_ENTRY)
    backwards = ends_in_afternoon & may_end_pm & never_24_hours
    if len(entries := rows.filter(is_one_day, too_long | backwards)):
        row, start, end = entries.select("row", "start", "end").row(0)
        raise InputError(f"Row {row} runs from {start} to {end}, which may be am or pm. {_WAY_OUT}")

    # Rows may be in any order, so a step back counts only if the afternoon is the nearer reading.
    step_back = (pl.col("stamp") + length).shift().over("wearer", "day") - pl.col("stamp")
    is_afternoon = step_back.is_between(_HALF_DAY / 2, _HALF_DAY, closed="right")
    if len(later := rows.filter("may_be_pm", never_24_hours, is_afternoon)):
        row, start = later.select("row", "start").row(0)
        raise InputError(
            f"Row {row} goes back to {start}, which may be am or pm. {_WAY_OUT} "
            "If it is am, put the rows in order."
        )


def _shows_24_hours(side: str) -> pl.Expr:
    hour = pl.col(f"{side}clock").dt.total_hours()
    return ~pl.col(f"{side}has_am_pm") & ~hour.is_between(1, 12)
