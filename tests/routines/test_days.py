"""Events, transitions, regularity, time use and sequences."""

from datetime import timedelta
from itertools import combinations

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from routines.diaries import MONDAY, aimless_days, analyse, diary

from dayprint.routines import RoutineSettings, find_routines, view_change
from dayprint.routines.observed.episodes import best_cuts
from dayprint.timeline import build_timeline


def starts(tables):
    return tables["events"]["start"].dt.strftime("%H:%M").to_list()


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=7))
def test_no_other_cuts_cost_less(values):
    points = np.array(values, dtype=float)[:, None]

    def cost(cuts):
        return sum(part.var() * len(part) + 1.5 for part in np.split(points, cuts))

    inner = range(1, len(values))
    least = min(cost(list(cuts)) for n in range(len(values)) for cuts in combinations(inner, n))
    assert cost(best_cuts(points, np.ones(len(values)), 1.5)[1:]) == pytest.approx(least)


def test_events_follow_labels_and_gaps_but_not_a_flicker():
    labels = ["a"] * 60 + ["b"] + ["a"] * 59 + ["b"] * 240
    halves = [*range(240), *range(360, 480)]
    times = [MONDAY + timedelta(hours=8, seconds=30 * half) for half in halves]
    rows = pl.DataFrame({"time": times, "activity": labels})
    assert starts(analyse(rows)) == ["08:00", "09:00", "11:00"]


def test_no_event_bridges_forgotten_time():
    forgotten = (MONDAY + timedelta(hours=8, minutes=29), MONDAY + timedelta(hours=8, minutes=35))
    rows = diary([[(8, 9, "a")]]).filter(~pl.col("time").is_between(*forgotten))
    photos = build_timeline(rows, unobserved=[forgotten])
    tables = find_routines(photos, RoutineSettings())
    assert starts(tables) == ["08:00", "08:36"]
    assert set(tables["time_use"]["bouts"]) == {1}


def test_events_follow_the_view_even_when_it_changes_at_an_unusable_photo():
    rows = diary([[(8, 9, "a"), (9, 10, "b")]])
    views = np.repeat(np.eye(2), [15, 45], axis=0)
    change = view_change(views, np.arange(60) * 120.0)
    assert change.tolist() == [0] * 15 + [1] + [0] * 44
    rows = rows.with_columns(change=change, usable=np.arange(60) != 15)
    assert starts(analyse(rows)) == ["08:00", "08:32"]


@pytest.mark.parametrize("photos", [0, 1])
def test_view_change_of_next_to_nothing(photos):
    assert view_change(np.ones((photos, 4)) / 2, np.zeros(photos)).tolist() == [0] * photos


def test_a_walk_after_work_is_found_at_any_hour():
    days = aimless_days(14)
    assert analyse(diary(days))["transitions"].is_empty()
    for number, day in enumerate(days):
        hour = 9 + number * 5 % 11
        day += [(hour, hour + 1, "work"), (hour + 1, hour + 1.5, "walk")]
    found = analyse(diary(days))["transitions"]
    assert found.select("before", "after", "times", "share").rows() == [("work", "walk", 14, 1)]


def test_an_unusual_day_is_explained_but_a_weekend_or_a_short_day_is_not_unusual():
    work, rest = [(8, 16, "work"), (16, 20, "rest")], [(8, 20, "rest")]
    days = ([work] * 5 + [rest] * 2) * 2
    days[2], days[3], days[4] = [(8, 20, "travel")], [(8, 13, "work")], [(8, 9, "travel")]
    judged = analyse(diary(days))["routine_days"]
    assert judged["unusual"].to_list() == [False, False, True, False, None] + [False] * 9
    assert judged["regularity"][[2, 5]].to_list() == pytest.approx([0, 1], abs=0.02)
    because = judged["unusual_because"][2]
    assert because.startswith("More travel (12.0 h, usually 0.1 in those hours); less work")


def test_time_use_adds_up_to_worn_time():
    rows = diary([[(8, 9, "a"), (9, 9.5, None), (9.5, 10, "b")]]).with_columns(span=120.0)
    use = analyse(rows.with_columns(scene=pl.lit("kitchen")))["time_use"]
    assert use.drop("day", "bouts").rows() == [
        ("activity", "a", 60),
        ("activity", "b", 30),
        ("activity", None, 30),
        ("place", "home", 120),
        ("setting", "indoor", 120),
    ]


def test_sequences_go_round_the_clock_with_an_explicit_missing_state():
    tables = analyse(diary([[(6, 8, "a"), (24, 26, "b")]]), slot_minutes=120)
    states = tables["sequences"].drop("day")
    assert states.columns == [f"{hour % 24:02}:00" for hour in range(4, 28, 2)]
    assert states.rows() == [("Missing", "a", *["Missing"] * 8, "b", "Missing")]
    assert tables["pattern_sequences"].row(0)[1:3] == ("Missing", "P0")
