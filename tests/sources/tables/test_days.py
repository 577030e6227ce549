"""Which day and which half of it a row belongs to."""

from datetime import date, datetime, timedelta
from itertools import pairwise

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dayprint.errors import InputError
from dayprint.sources import read_label_table

MONDAY = date(2026, 3, 2)


def diary(entries, day="2026-03-02"):
    return "\n".join(["date,start,end", *(f"{day},{e.replace('-', ',')}" for e in entries.split())])


def stretches(rows):
    """The unbroken runs of minutes, each like `02 04:00-03 04:00`."""
    end = pl.col("stamp") + pl.duration(seconds="span")
    runs = rows.group_by(run=pl.col("stamp").ne_missing(end.shift()).cum_sum(), maintain_order=True)
    ends = runs.agg(pl.col("stamp").first(), end=end.last()).drop("run")
    return [f"{first:%d %H:%M}-{last:%d %H:%M}" for first, last in ends.rows()]


@pytest.mark.parametrize(
    "entries",
    [
        "04:00-22:00 22:00-00:30 00:30-04:00",
        "4:00-22:00 22:00-0:30 0:30-2:00 2:00-4:00",
        "04:00-22:00 22:00-24:00 00:00-04:00",
        "04:00-22:00 22:00-00:00 00:00-04:00",
        "04:00-22:00 22:00-24:00 24:00-28:00",
        "04:00-22:00 22:00-25:30 25:30-04:00",
        "04:00-22:00 22:00-25:30 01:30-28:00",
        "04:00-20:00 20:00-00:30 21:00-21:30 00:30-04:00",
        "04:00-22:00 22:00-04:00 01:00-01:20",
        "04:00-22:00 22:00-00:30 00:30-04:00 10:00-10:45",
        "00:30-04:00 04:00-22:00 22:00-00:30",
        "00:30-04:00 22:00-00:30 04:00-22:00",
    ],
)
def test_a_diary_from_four_to_four_under_one_date(table, entries):
    assert stretches(table(diary(entries)).rows) == ["02 04:00-03 04:00"]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ("08:00-23:00 23:00-07:00 07:00-08:00", ["02 08:00-03 08:00"]),
        ("22:00-02:00 02:00-02:30 02:30-06:00", ["02 22:00-03 06:00"]),
        ("09:00-17:00 01:00-02:00", ["02 09:00-02 17:00", "03 01:00-03 02:00"]),
        ("00:00-07:00 07:00-23:00 23:00-24:00", ["02 00:00-03 00:00"]),
        ("23:00-24:00 07:00-23:00 00:00-07:00", ["02 00:00-03 00:00"]),
        ("00:30-07:00 07:00-22:00 22:00-00:30", ["02 00:30-03 00:30"]),
        ("08:00-22:00 22:00-23:00 07:00-08:00", ["02 07:00-02 23:00"]),
        ("03:00-04:00 01:00-03:00", ["02 01:00-02 04:00"]),
        ("9:00-12:30 12:30-1:15pm 1:15pm-5:00pm", ["02 09:00-02 17:00"]),
        ("07:00-19:30 19:30-07:00", ["02 07:00-03 07:00"]),
        ("11:00pm-7:00", ["02 23:00-03 07:00"]),
    ],
)
def test_other_days_are_read_as_they_were_lived(table, entries, expected):
    assert stretches(table(diary(entries)).rows) == expected


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sets(st.integers(1, 143), max_size=6), min_size=1, max_size=3), st.booleans())
def test_days_and_wearers_that_follow_each_other_are_whole(table, days, has_calendar_dates):
    lines = []
    for wearer in "ab":
        for number, cuts in enumerate(days):
            begins = datetime(2026, 3, 2 + number, 4)
            times = [begins + timedelta(minutes=10 * cut) for cut in sorted({0, 90, 144, *cuts})]
            for start, end in pairwise(times):
                day = (start if has_calendar_dates else begins).date()
                lines.append(f"{wearer},{day},{start:%H:%M},{end:%H:%M}")
    rows = table("\n".join(["wearer,date,start,end", *lines])).rows
    assert stretches(rows) == [f"02 04:00-0{2 + len(days)} 04:00"] * 2


@pytest.mark.parametrize("arrange", [list, sorted, reversed])
@pytest.mark.parametrize("night_is_dated", [0, 1])
def test_days_with_one_bedtime_under_either_date_in_any_order(table, arrange, night_is_dated):
    lines = []
    for day in (2, 3, 4):
        lines += [f"2026-03-0{day},04:00,22:00", f"2026-03-0{day},22:00,00:30"]
        lines += [f"2026-03-0{day + night_is_dated},00:30,04:00"]
    rows = table("\n".join(["date,start,end", *arrange(lines)])).rows
    assert stretches(rows) == ["02 04:00-05 04:00"]


def test_photos_that_pass_midnight_under_one_date(table):
    rows = table("time\n21:00:00\n23:59:30\n00:00:10\n00:01:00", date=MONDAY).rows
    assert rows["stamp"].dt.day().to_list() == [2, 2, 3, 3]


def test_a_workbook_counts_on_past_midnight(workbook):
    cells = {"A1": ["date", "start", "end"]}
    for number, ends in enumerate(pairwise([4, 24, 25.5, 28]), start=2):
        cells[f"A{number}"] = [MONDAY, *(timedelta(hours=hours) for hours in ends)]
    assert stretches(read_label_table(workbook(diary=cells)).rows) == ["02 04:00-03 04:00"]


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ("12:30-1:15", "Row 2 runs from 12:30 to 1:15.*am and pm"),
        ("09:00-12:30 12:30-01:15 13:15-17:00", "Row 3.*am and pm"),
        ("8:00-9:00 9:00-5:00 5:00-6:00", "Row 3.*am and pm"),
        ("9:00-12:00 1:00-5:00", "Row 3 goes back to 1:00.*am and pm"),
        ("1:00-2:00pm", "am and pm"),
        ("1:00pm-2:00", "am and pm"),
        ("23:00-07:00 07:00-09:00 09:00-23:00", "Row 3.*own date"),
        ("07:00-23:00 23:00-07:30 07:30-08:00", "Row 4.*own date"),
        ("07:00-23:00 23:00-07:00 05:00-05:20", "Row 4.*own date"),
    ],
)
def test_where_the_day_or_its_half_cannot_be_told_the_message_says_so(table, entries, message):
    with pytest.raises(InputError, match=message):
        table(diary(entries))


def test_photos_on_a_twelve_hour_clock_are_refused(table):
    with pytest.raises(InputError, match=r"Row 3.*am and pm"):
        table("time\n3/14/26 12:59:30\n3/14/26 1:00:00")
    assert len(table("time\n2026-03-14 12:59:30\n2026-03-14 01:00:00").rows) == 2


@pytest.mark.parametrize("days", [("1", "2", "4"), ("Day 1", "day 2", "D4"), ("0.0", "1.0", "3.0")])
def test_numbered_days_count_on_from_the_date_given(table, days):
    content = "\n".join(["day,start,end", *(f"{day},08:00,08:01" for day in days)])
    assert table(content, date=MONDAY).rows["stamp"].dt.day().to_list() == [2, 3, 5]
    with pytest.raises(InputError, match="date of the first with --date"):
        table(content)


@pytest.mark.parametrize("days", [("Mon", "Tue"), ("2 March", "3 March")])
def test_days_that_are_no_dates_are_never_stacked_on_one(table, days):
    content = "\n".join(["day,start,end", *(f"{day},08:00,08:01" for day in days)])
    with pytest.raises(InputError, match=f"{days[1]}. are not dates"):
        table(content, date=MONDAY)


@pytest.mark.parametrize(
    ("content", "seconds"),
    [
        ("date,time,end\n2026-03-02,08:00,08:30", 1800),
        ("timestamp,finish time\n2026-03-02 08:00,08:30", 1800),
        ("date,time,end date,end time\n2026-03-02,23:00,2026-03-03,23:00", 86400),
        ("timestamp,date,start,end\n2026-03-05 21:00,2026-03-02,08:00,08:30", 1800),
        ("time,photo,start,end\n2026-03-02 08:10,a.jpg,08:00,08:30", 0),
        ("time,from,to\n2026-03-02 08:10,home,work", 0),
    ],
)
def test_a_time_with_an_end_is_a_diary(table, content, seconds):
    rows = table(content).rows
    assert (rows["stamp"][0].date(), rows["span"].sum()) == (MONDAY, seconds)


def test_a_diary_with_lengths_for_ends_is_not_taken_for_photos(table):
    with pytest.raises(InputError, match=r"'Duration .min.'.*column called end"):
        table("time,Duration (min),activity\n08:00,60,a\n09:00,30,b", date=MONDAY)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("midnight", ["2025-06-01", "1 June 2025", "45809"])
def test_a_date_alone_among_times_is_midnight(table, midnight, step):
    lines = ["2025-05-31 23:59:00", midnight, "2025-06-01 00:01:00"]
    assert table("\n".join(["time", *lines[::step]])).rows["stamp"][1] == datetime(2025, 6, 1)


def test_a_date_alone_begins_and_ends_entries(table):
    read = table("start,end\n2026-03-02 22:00:00,2026-03-03\n2026-03-03,2026-03-03 07:00:00")
    assert stretches(read.rows) == ["02 22:00-03 07:00"]


def test_a_date_that_only_lacks_its_time_is_not_midnight(table):
    read = table("time\n2025-06-01 14:00\n2025-06-01\n2025-06-01 14:01")
    assert read.skipped["file"].to_list() == ["table.csv row 3"]
    with pytest.raises(InputError, match="not a date and time"):
        table("time\n2025-06-01\n2025-06-02")
