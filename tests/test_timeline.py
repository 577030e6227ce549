from datetime import date, datetime, timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayprint.fields import FIELDS, Field, own_field
from dayprint.timeline import SlotGrid, build_timeline, worn_days, worn_spells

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


def spells_of(photos, **options):
    spells = worn_spells(build_timeline(photos, **options))
    return spells.select(pl.col("start", "end").dt.to_string("%H:%M"), "minutes").rows()


@pytest.mark.parametrize(
    ("photos", "spells"),
    [
        (at(), []),
        (at(0), [("08:00", "08:00", 0)]),
        (at(0, 15, 31, 32), [("08:00", "08:15", 15), ("08:31", "08:32", 1)]),
        (at(0, 10, 20, usable=[True, False, True]), [("08:00", "08:05", 5), ("08:15", "08:20", 5)]),
        (at(0, 1, 5, span=[60.0] * 3), [("08:00", "08:02", 2), ("08:05", "08:06", 1)]),
        (at(1196, 1202), [("03:56", "03:59", 3), ("03:59", "04:02", 3)]),
        (at(0, 62, utc_offset=[3600, 7200]), [("08:00", "08:01", 1), ("09:01", "09:02", 1)]),
    ],
)
def test_a_spell_ends_with_worn_time_the_day_or_a_change_of_the_clock(photos, spells):
    assert spells_of(photos) == spells


def test_no_spell_crosses_a_forgotten_range():
    forgotten = [(EIGHT + timedelta(minutes=11), EIGHT + timedelta(minutes=12))]
    spells = spells_of(at(0, 10, 14, 24), unobserved=forgotten)
    assert spells == [("08:00", "08:10", 10), ("08:14", "08:24", 10)]


@given(st.lists(st.tuples(st.floats(0, 1500), st.booleans()), min_size=1, max_size=40))
def test_spells_last_as_long_as_the_worn_time(rows):
    minutes, usable = zip(*rows, strict=True)
    photos = build_timeline(at(*minutes, usable=usable))
    spells = worn_spells(photos)
    seconds = (spells["end"] - spells["start"]).dt.total_microseconds() / 1e6
    assert seconds.to_list() == pytest.approx((spells["minutes"] * 60).to_list(), abs=0.001)
    assert seconds.sum() == pytest.approx(photos["seconds"].sum(), abs=0.001)


def test_slots_are_counted_from_the_beginning_of_the_day():
    grid = SlotGrid(45, day_start_hour=5)
    placed = grid.place(build_timeline(at(0, 44.9, 45, 1259), day_start_hour=5))
    assert placed.select("slot", "slot_start", "slot_end", "start_minute", "end_minute").rows() == [
        (4, "08:00", "08:45", 180, 225),
        (4, "08:00", "08:45", 180, 225),
        (5, "08:45", "09:30", 225, 270),
        (31, "04:15", "05:00", 1395, 1440),
    ]
    assert placed["slot_time"][-1] == datetime(2026, 3, 3, 4, 15)
    assert grid.covering(45, 100) == range(1, 3)


def test_own_fields_are_blank_where_unusable_and_can_follow_another():
    effort = Field("effort", "efforts", "", follows="posture", lookup={"sitting": "low"})
    fields = (*FIELDS, own_field("posture"), own_field("screen"), effort)
    photos = build_timeline(at(0, 1, posture="sitting", usable=[True, False]), fields=fields)
    assert photos.select("posture", "screen", "effort").rows() == [
        ("sitting", None, "low"),
        (None, None, None),
    ]
