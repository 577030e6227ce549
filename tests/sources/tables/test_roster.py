from datetime import datetime

import polars as pl
import pytest
import xlsxwriter

from dayprint.errors import InputError
from dayprint.sources import Window, read_roster


def march(day, hour=0):
    return datetime(2026, 3, day, hour)


@pytest.fixture
def roster(text):
    return lambda content, *order: read_roster(text("roster.csv", content), *order)


def test_windows_zones_and_times_not_worn(roster):
    windows = roster(
        "Participant;From;To;Time zone;Not worn\n"
        "ana;2026-03-02 09:00;2026-03-08;europe/paris;2026-03-04\n"
        "ben;2026-03-09;;;\n"
        "Ana ;2026-03-20;2026-03-21 18:00;;\n"
        "ana;;;;2026-03-05 22:00..2026-03-06 07:00\n"
        "cy;;;UTC;\n"
    )
    worn = [(march(2, 9), march(9)), (march(20), march(21, 18))]
    assert windows == {
        "Ana": Window("Europe/Paris", worn, [(march(4), march(5)), (march(5, 22), march(6, 7))]),
        "ben": Window(None, [(march(9), datetime.max)], []),
        "cy": Window("UTC", [(datetime.min, datetime.max)], []),
    }


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-03T12:00..2026-03-03T13:00",
        "2026-03-03T12:00/2026-03-03T13:00",
        "2026-03-03 12:00 to 13:00",
        "2026-03-03 12:00-13:00",
        "3 March 2026 12 pm – 1 pm",
        "03/03/2026 12:00 - 03/03/2026 13:00|",
    ],
)
def test_a_time_not_worn_as_people_type_it(roster, cell):
    assert roster(f"wearer,not_worn\nana,{cell}")["ana"].not_worn == [(march(3, 12), march(3, 13))]


def test_a_workbooks_last_day_is_included(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["wearer", "start", "end"])
        sheet.write_row("A2", ["ana", march(2), march(8)])
    assert read_roster(tmp_path / "r.xlsx")["ana"].worn == [(march(2), march(9))]


def test_a_window_is_half_open():
    window = Window(None, [(datetime.min, march(9))], [(march(4), march(5))])
    times = pl.DataFrame({"time": [march(3), march(4), march(5), march(9)]})
    assert times.select(window.admits(pl.col("time"))).to_series().to_list() == [1, 0, 1, 0]
    assert times.filter(Window().admits(pl.col("time"))).height == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("start,end\n2026-03-02,2026-03-03", "wearer column"),
        ("wearer,start\n,2026-03-02", "Row 2.*no wearer"),
        ("wearer,start\nana,soon", "Row 2.*'soon'"),
        ("wearer,start\nana,2026-03-02T08:00Z", "wall clock"),
        ("wearer,start,end\nana,2026-03-05,2026-03-03", "does not end after"),
        ("wearer,start\nana,02/03/2026", "--date-order"),
        ("wearer,not_worn\nana,2026-03-03 12:00", "does not end after"),
        ("wearer,zone\nana,Paris", "Europe/Paris"),
        ("wearer,zone\nana,UTC\nana,Asia/Tokyo", "already has the zone"),
        ("wearer,start,Taken off\nana,2026-03-02,2026-03-03", "would be ignored"),
        ("wearer,handed out,returned\nana,2026-03-02,2026-03-03", "would be ignored"),
        ("wearer,start,returned\nana,2026-03-02,2026-03-03", "would be ignored"),
        ("wearer,start date,start time\nana,2026-03-02,09:00", "would be ignored"),
    ],
)
def test_any_doubt_stops_the_run(roster, content, message):
    with pytest.raises(InputError, match=message):
        roster(content)
