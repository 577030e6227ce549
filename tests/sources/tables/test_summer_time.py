"""Paris goes from 02:00 to 03:00 on 2026-03-29, and from 03:00 back to 02:00 on 2026-10-25."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dayprint.sources import localise
from dayprint.timeline import build_timeline

PARIS = "Europe/Paris"


@pytest.fixture
def lived(table):
    def timeline(content, zone=PARIS):
        return build_timeline(localise(table(content, zone_of=lambda _: zone).rows, zone))

    return timeline


def minutes(timeline):
    return dict(timeline.group_by("activity").agg(pl.col("seconds").sum() / 60).rows())


@pytest.mark.parametrize(
    ("day", "entries", "expected"),
    [
        ("10-24", "22:00-08:00", [660]),
        ("03-28", "22:00-08:00", [540]),
        ("10-25", "01:00-02:30 02:30-08:00", [90, 390]),
        ("10-25", "01:00-02:45 02:45-02:15 02:15-03:00", [105, 30, 45]),
        ("10-25", "02:00-02:30 02:30-03:00 02:00-02:30 02:30-03:00", [30, 30, 30, 30]),
        ("10-25", "02:30-02:00 02:00-04:00", [30, 120]),
        ("10-24", "04:00-22:00 22:00-00:30 00:30-04:00", [1080, 150, 270]),
        ("03-29", "01:00-02:30 02:30-08:00", [60, 300]),
        ("03-29", "01:00-02:00 03:00-04:00", [60, 60]),
    ],
)
def test_entries_last_as_long_as_they_truly_did(lived, day, entries, expected):
    lines = [f"2026-{day},{e.replace('-', ',')},{n}" for n, e in enumerate(entries.split())]
    timeline = lived("\n".join(["date,start,end,activity", *lines]))
    assert minutes(timeline) == {str(n): length for n, length in enumerate(expected)}
    assert set(timeline["instant"].diff().drop_nulls()) == {timedelta(minutes=1)}


def test_only_the_repeated_hour_states_its_offset(table):
    rows = table("start,end\n2026-10-24 22:00,2026-10-25 08:00", zone_of=lambda _: PARIS).rows
    stated = rows.drop_nulls("stated_offset")
    assert set(stated["stamp"].dt.hour()) == {2}
    assert stated["stated_offset"].to_list() == [3600, 7200] * 60
    assert (set(rows["repeat"]), rows["stamp"].max()) == ({0}, datetime(2026, 10, 25, 7, 59))


@pytest.mark.parametrize(
    "content",
    [
        "start,end\n2026-06-24 22:00,08:00\n2026-06-24 23:00:30,23:10",
        "start,end\n2026-10-25 01:00,02:30",
        "start,end\n2026-10-24T22:00Z,2026-10-25T08:00Z",
        "start,end\n2026-10-24T22:00+09:00,2026-10-25T12:00+09:00",
        "start,end\n2026-10-24T22:00+02:00,2026-10-25T12:00+02:00",
        "time\n2026-10-25 01:59\n2026-10-25 02:10\n2026-10-25 02:50\n2026-10-25 03:00",
        "time\n2026-10-25 02:50\n2026-10-25 02:10\n2026-10-25 05:00\n2026-10-25 01:00",
    ],
)
def test_a_zone_leaves_alone_what_it_does_not_bear_on(table, content):
    assert table(content, zone_of=lambda _: PARIS).rows.equals(table(content).rows)


@pytest.mark.parametrize(
    "content",
    [
        "start,end,activity\n2026-10-24T22:00+02:00,2026-10-25T08:00+01:00,a",
        "start,end,utc_offset,activity\n2026-10-24 22:00,08:00,+02:00,a",
    ],
)
def test_an_entry_that_states_its_zones_offset_follows_the_clocks(lived, content):
    timeline = lived(content)
    assert (minutes(timeline), timeline["time"][-1]) == ({"a": 660}, datetime(2026, 10, 25, 7, 59))


def test_each_wearer_has_their_own_zone(table):
    zones = {"a": PARIS, "b": "Asia/Tokyo", "c": None}
    lines = [f"{wearer},2026-10-24 22:00,08:00" for wearer in zones]
    rows = table("\n".join(["wearer,start,end", *lines]), zone_of=zones.__getitem__).rows
    assert dict(rows["wearer"].value_counts().rows()) == {"a": 660, "b": 600, "c": 600}


def test_an_entry_in_the_skipped_hour_is_named(table):
    content = "date,start,end\n2026-03-29,01:00,02:00\n2026-03-29,02:00,03:00"
    read = table(content, zone_of=lambda _: PARIS)
    assert (len(read.rows), "clocks skipped" in read.skipped["reason"].item()) == (60, True)


@pytest.mark.parametrize("step", [1, -1])
def test_photos_pass_through_the_repeated_hour_in_the_files_order(lived, step):
    instants = [datetime(2026, 10, 24, 23, tzinfo=UTC) + timedelta(minutes=n) for n in range(241)]
    lines = [f"{at.astimezone(ZoneInfo(PARIS)):%F %T},{n}" for n, at in enumerate(instants)]
    timeline = lived("\n".join(["time,activity", *lines[::step]]))
    assert timeline["activity"].to_list() == [str(n) for n in range(241)]
    assert (timeline["seconds"].sum(), timeline["stated_offset"].count()) == (240 * 60, 120)


@pytest.mark.parametrize(
    ("zone", "change"),
    [
        (PARIS, datetime(2026, 10, 25, 1, tzinfo=UTC)),
        ("America/New_York", datetime(2026, 3, 8, 7, tzinfo=UTC)),
        ("America/Santiago", datetime(2026, 4, 5, 3, tzinfo=UTC)),
        ("Australia/Lord_Howe", datetime(2026, 4, 4, 15, tzinfo=UTC)),
    ],
)
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(cuts=st.sets(st.integers(-100, 100), max_size=6))
def test_a_night_cut_anywhere_has_each_of_its_minutes_once(lived, zone, change, cuts):
    instants = [change + timedelta(minutes=cut) for cut in sorted({-180, 180, *cuts})]
    shown = [f"{instant.astimezone(ZoneInfo(zone)):%FT%T}" for instant in instants]
    timeline = lived("\n".join(["start,end", *map(",".join, pairwise(shown))]), zone)
    assert timeline["seconds"].sum() == 360 * 60
    assert timeline["instant"].n_unique() == 360
