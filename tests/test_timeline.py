from datetime import date, datetime, timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayprint.timeline import build_timeline, worn_days

EIGHT = datetime(2026, 3, 2, 8)


def at(*minutes, **columns):
    times = pl.Series([EIGHT + timedelta(minutes=m) for m in minutes], dtype=pl.Datetime)
    return pl.DataFrame({"time": times, **columns})


@pytest.mark.parametrize(
    ("photos", "seconds"),
    [
        (at(), []),
        (at(0), [0]),
        (at(0, 1, 3), [30, 90, 60]),
        (at(0, 15, 31), [450, 450, 0]),
        (at(0, 1, 2, usable=[True, False, True]), [30, 0, 30]),
        (at(0, 1, 5, span=[60.0, 30.0, 60.0]), [60, 30, 60]),
    ],
)
def test_a_photo_stands_for_half_of_each_gap_around_it(photos, seconds):
    assert build_timeline(photos)["seconds"].to_list() == seconds


def test_no_worn_time_crosses_a_forgotten_range():
    forgotten = [(EIGHT + timedelta(minutes=3), EIGHT + timedelta(minutes=4))]
    assert build_timeline(at(0, 2, 5, 6), unobserved=forgotten)["seconds"].to_list() == [
        60,
        60,
        30,
        30,
    ]


def test_a_late_evening_belongs_to_the_day_before():
    days = build_timeline(at(19 * 60 + 59, 20 * 60))["day"]
    assert days.to_list() == [date(2026, 3, 2), date(2026, 3, 3)]


def test_the_repeated_hour_keeps_its_order_and_length():
    photos = build_timeline(at(0, 58, utc_offset=[3600, 7200]))
    assert photos["utc_offset"].to_list() == [7200, 3600]
    assert photos["seconds"].to_list() == [60, 60]


@given(st.lists(st.integers(0, 2000), min_size=1, max_size=40), st.randoms())
def test_seconds_add_up_to_worn_time_in_any_order(gaps, random):
    minutes = [sum(gaps[:n]) / 60 for n in range(len(gaps) + 1)]
    random.shuffle(minutes)
    worn = worn_days(build_timeline(at(*minutes)))["minutes_worn"].sum()
    assert worn * 60 == pytest.approx(sum(gap for gap in gaps if gap <= 900), abs=0.01)
