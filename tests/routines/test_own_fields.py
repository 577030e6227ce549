"""A field that a study adds needs no code of its own."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from routines.diaries import analyse, diary

from dayprint.errors import InputError
from dayprint.fields import own_field, with_own
from dayprint.routines import RoutineSettings, find_routines
from dayprint.routines.observed.observations import build_observations
from dayprint.stages.analyse import declared_tables
from dayprint.timeline import SlotGrid, build_timeline

FIELDS = with_own(["posture"])
ROWS = diary([[(9, 17, "work")]] * 10).with_columns(span=120.0)


@pytest.fixture(scope="module")
def tables():
    hour = pl.col("time").dt.hour()
    posture = pl.when(hour < 14).then(pl.lit("sitting")).when(hour < 16).then(pl.lit("standing"))
    photos = build_timeline(ROWS.with_columns(posture=posture), fields=FIELDS)
    return find_routines(photos, RoutineSettings(), fields=FIELDS)


def test_it_is_summarised_and_timed(tables):
    slots = tables["slots"]["posture"].head(16).to_list()
    assert slots == ["sitting"] * 10 + ["standing"] * 4 + [None] * 2
    assert tables["events"]["posture"].to_list() == ["sitting"] * 10
    first_day = tables["time_use"].filter(kind="posture").head(3)
    assert first_day.select("label", "minutes").rows() == [
        ("sitting", 300),
        ("standing", 120),
        (None, 60),
    ]


def test_it_changes_nothing_else(tables):
    tables = tables | {
        name: tables[name].filter(pl.col("kind") != "posture") for name in ("time_use", "habits")
    }
    for name, without in analyse(ROWS).items():
        assert_frame_equal(tables[name].drop("posture", strict=False), without)


def test_it_is_declared_at_the_end_of_three_tables():
    added = {
        "photos": ["posture", "posture_by", "photo_posture"],
        "slots": ["posture"],
        "events": ["posture"],
    }
    for name, table in declared_tables(FIELDS).items():
        assert list(table.columns) == [
            *declared_tables(with_own([]))[name].columns,
            *added.get(name, []),
        ]


def test_it_cannot_take_the_name_of_another_column():
    taken = build_observations(SlotGrid(30).place(build_timeline(ROWS))).columns
    taken += [
        column
        for name in ("photos", "slots", "events")
        for column in declared_tables(with_own([]))[name].columns
    ]
    for name in taken:
        with pytest.raises(InputError, match=name):
            own_field(name)
