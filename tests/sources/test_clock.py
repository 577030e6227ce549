from datetime import date, datetime, timedelta

import polars as pl
import pytest

from dayprint.errors import InputError, ZoneNeededError
from dayprint.sources import ClockShift, check_zone, localise, parse_shift, reset_clock
from dayprint.timeline import build_timeline

PARIS = "Europe/Paris"


def stamps(*times, utc=False, offset=None):
    column = pl.Series("stamp", [datetime.fromisoformat(time) for time in times], pl.Datetime("us"))
    return column.to_frame().with_columns(stamp_is_utc=utc, stated_offset=pl.lit(offset, pl.Int32))


def shown(frame):
    return [(f"{time:%d %H:%M}", offset) for time, offset in frame["time", "utc_offset"].rows()]


@pytest.mark.parametrize(
    ("frame", "zone", "expected"),
    [
        (stamps(), PARIS, []),
        (stamps("2026-03-02 08:00"), None, [("02 08:00", None)]),
        (stamps("2026-07-02 08:00"), PARIS, [("02 08:00", 7200)]),
        (stamps("2026-07-02 08:00", offset=-14400), PARIS, [("02 08:00", -14400)]),
        (stamps("2026-03-02 20:00", utc=True), "Asia/Kolkata", [("03 01:30", 19800)]),
        (stamps("2026-03-29 02:30"), PARIS, [("29 02:30", None)]),
        (stamps("2026-10-25 02:30"), PARIS, [("25 02:30", None)]),
        (
            stamps("2026-03-28 07:00", "2026-03-30 06:00", utc=True),
            PARIS,
            [("28 08:00", 3600), ("30 08:00", 7200)],
        ),
    ],
)
def test_wall_clock_and_offset(frame, zone, expected):
    assert shown(localise(frame, zone)) == expected


def test_utc_without_a_zone_names_the_flag():
    with pytest.raises(ZoneNeededError, match="--tz"):
        localise(stamps("2026-03-02 08:00", utc=True), None)


def test_the_repeated_hour_keeps_its_order_and_length():
    times = [str(datetime(2026, 10, 25) + timedelta(minutes=10 * n)) for n in range(13)]
    timeline = build_timeline(localise(stamps(*times, utc=True), PARIS))
    assert timeline["stamp"].is_sorted()
    assert timeline["seconds"].sum() == 2 * 3600


@pytest.mark.parametrize(
    ("frame", "shifts", "expected"),
    [
        (
            stamps("2026-03-28 07:00", "2026-03-30 07:00", "2026-04-05 23:30", offset=3600),
            ["2026-03-29..2026-04-05=+1h"],
            [("28 07:00", 3600), ("30 08:00", 7200), ("06 00:30", 7200)],
        ),
        (stamps("2026-03-02 08:00", offset=0), ["2026-03-02=-5m"], [("02 07:55", 0)]),
        (stamps("2026-03-01 23:30", utc=True), ["2026-03-02=+2h"], [("02 02:30", 3600)]),
        (stamps("2026-03-02 08:00"), ["2026-03-02=+1h", "2026-03-02=0"], [("02 08:00", 3600)]),
    ],
)
def test_shifts_move_the_days_they_name(frame, shifts, expected):
    assert shown(localise(frame, PARIS, [parse_shift(shift) for shift in shifts])) == expected


def test_a_shift_is_read_as_typed():
    shift = parse_shift("2026-03-29 .. 2026-04-05 = -1h 30min")
    assert shift == ClockShift(date(2026, 3, 29), date(2026, 4, 5), -5400)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "+1h",
        "2026-03-29=+1",
        "2026-02-30=+1h",
        "2026-04-05..2026-03-29=1h",
        "2026-03-29=99999d",
    ],
)
def test_an_unclear_shift_is_refused(text):
    with pytest.raises(InputError, match="--shift"):
        parse_shift(text)


def test_zones_are_forgiven_their_case():
    assert [check_zone(" america/new york"), check_zone("utc")] == ["America/New_York", "UTC"]


@pytest.mark.parametrize(
    ("name", "advice"),
    [("London", "Europe/London"), ("Asia/Tokio", "Asia/Tokyo"), ("EST", "city"), ("+2", "city")],
)
def test_other_zones_get_advice(name, advice):
    with pytest.raises(InputError, match=advice):
        check_zone(name)


@pytest.mark.parametrize(
    ("reset", "kept"),
    [
        ([], []),
        (["2000-01-01 00:00", "2000-01-03 09:00", "2000-02-10 09:00"], ["2026-03-02 08:00"]),
        (["1969-12-31 19:00", "1980-01-06 00:00"], ["2026-03-02 08:00"]),
        (["2016-01-01 00:01", "2016-01-01 06:00"], ["2026-03-02 08:00"]),
        (["2000-01-01 00:02", "2000-01-01 05:00"], []),
        ([], ["1998-10-29 22:00", "2000-10-26 16:00", "2008-05-30 15:00", "2026-03-02 08:00"]),
        ([], ["2019-01-01 11:00", "2026-03-02 08:00"]),
        ([], ["2018-12-31 23:50", "2019-01-01 00:01", "2026-03-02 08:00"]),
        ([], ["2026-01-01 00:01", "2026-06-02 08:00"]),
    ],
)
def test_only_a_reset_clock_is_set_aside(reset, kept):
    marks = reset_clock(stamps(*kept, *reset)["stamp"])
    assert marks.to_list() == [False] * len(kept) + [True] * len(reset)
