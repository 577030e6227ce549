from datetime import datetime

import pytest

from dayprint.errors import InputError
from dayprint.sources import Window, read_design, read_roster

ALWAYS = (datetime.min, datetime.max)
DATED = "wearer,start,end,arm\n"


def march(day, hour=0):
    return datetime(2026, 3, day, hour)


@pytest.fixture
def design(text):
    return lambda content, *columns: read_design(text("roster.csv", content), columns or ["arm"])


def test_groups_and_phases_as_people_type_them(design):
    assert design(
        "Our trial\n\nParticipant;From;To;Study Arm;PHASE;Diagnosis;Not worn\n"
        "ana;2026-03-09;2026-03-15;control ;after;x;\n"
        "ana;2026-03-02;2026-03-04;Control;before;x;\n"
        "ana;2026-03-05;2026-03-08;Control;;x;\n"
        "ana;;;;;;2026-03-03\n"
        "ben;;;2.0;NA;y;\n"
        "cy;;;none;-;y;\n",
        "study_arm",
        "phase",
    ) == {
        "ana": {
            "study_arm": [(march(2), march(16), "Control")],
            "phase": [(march(2), march(5), "before"), (march(9), march(16), "after")],
        },
        "ben": {"study_arm": [(*ALWAYS, "2")], "phase": []},
        "cy": {"study_arm": [(*ALWAYS, "none")], "phase": []},
    }


def test_a_roster_without_dates_may_have_further_columns(text):
    path = text("roster.csv", "wearer,arm,age,notes\nana,a,41,left-handed\nben,b,38.5,")
    assert (
        read_roster(path) == read_roster(path, None, ["arm"]) == {"ana": Window(), "ben": Window()}
    )


@pytest.mark.parametrize(
    "cell", ["3/3", "3.3.26", "3rd of March", "Mar 3", "20260303", "46084", "Tuesday", "9 am"]
)
def test_but_none_that_may_hold_a_window(text, cell):
    with pytest.raises(InputError, match=r"'returned'.*would be ignored"):
        read_roster(text("roster.csv", f"wearer,arm,returned\nana,a,{cell}"), None, ["arm"])


def test_a_dash_says_that_days_have_no_value(design):
    rows = "ana,2026-03-02,2026-03-03,-\nana,2026-03-04,2026-03-05,a"
    assert design(DATED + rows) == {"ana": {"arm": [(march(4), march(6), "a")]}}


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        ("wearer,group\nana,a", "arm", "no such column.*are: group"),
        ("wearer,zone\nana,UTC", "zone", "another name"),
        ("wearer,arm,Arm\nana,a,b", "arm", "two columns"),
        ("wearer,arm\nana,a\nana,b", "arm", "rows 2 and 3.*'a' and 'b'"),
        (DATED + "ana,2026-03-02,2026-03-04,a\nana,2026-03-04,,b", "arm", "whole day"),
        (DATED + "ana,2026-03-02,2026-03-03,a\nana,2026-03-04,,", "arm", "row 3 leaves arm empty"),
        ("wearer,arm\nana," + "x" * 201, "arm", "over 200"),
    ],
)
def test_a_doubtful_design_stops_the_run(design, content, column, message):
    with pytest.raises(InputError, match=message):
        design(content, column)
