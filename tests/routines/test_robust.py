import numpy as np
import polars as pl
import pytest
from routines.diaries import aimless_days, analyse, diary

from benchmarks.routines import slot_f1
from benchmarks.routines_real import read_table, turn_days
from dayprint.routines.methods.robust.chance import CELLS, weigh_evidence
from dayprint.routines.patterns.weekdays import name_weekdays, usual_weekdays
from dayprint.simulation import Camera, random_life, simulate
from dayprint.timeline import build_timeline


def names(days):
    return analyse(diary(days))["patterns"]["name"].to_list()


@pytest.mark.parametrize("left_out", [[], ["scene"], ["activity"], ["objects"]])
def test_planted_habits_are_found_through_label_errors(left_out):
    rows = simulate(random_life(7), 21, 7, Camera(interval=90)).drop(left_out)
    assert slot_f1(build_timeline(rows), analyse(rows)["slots"])["one-to-one F1"] > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_what_is_merely_common_is_no_routine(seed):
    assert names(aimless_days(21, seed, "aaaaabcdef")) == []


def test_working_all_day_is_a_routine():
    assert names([[(9, 17, "work")]] * 10) == ["Work, 09:00–17:00"]


def test_a_pastime_is_no_habit_just_because_work_leaves_it_the_evening():
    days = [[*day, (8, 18, "work")] for day in aimless_days(28, activities="abc")]
    assert names(days) == ["Work, 08:00–18:00"]


def test_one_activity_at_two_times_is_two_patterns():
    days = [[*day, (8, 9, "bus"), (17, 18, "bus")] for day in aimless_days(14)]
    assert names(days) == ["Bus, 08:00–09:00", "Bus, 17:00–18:00"]


def test_a_brief_interruption_is_part_of_the_occurrence():
    days = [[*day, (9, 12, "work")] for day in aimless_days(14)]
    days[0] += [(10, 10.2, "call")]
    days[1] += [(10, 11, "call")]
    minutes = analyse(diary(days))["occurrences"]["minutes"]
    assert minutes[:3].to_list() == [180, 120, 180]


def test_two_days_are_too_few():
    assert names([[*day, (8, 9, "bus")] for day in aimless_days(2)]) == []


def test_a_pattern_is_described_and_unobserved_days_do_not_count_against_it():
    days = aimless_days(21)
    for number in range(21):
        if number % 7 < 5:
            late = (number % 7 - 2) / 15
            days[number].append((10 + late, 11.5 + late, "gym"))
    days[2] = days[9] = [(15, 22, "a")]
    tables = analyse(diary(days))
    pattern = tables["patterns"].row(0, named=True)
    assert pattern["name"] == "Gym, weekdays 10:00–11:30"
    assert (pattern["what"], pattern["when"]) == ("Gym", "weekdays 10:00–11:30")
    assert (pattern["days"], pattern["days_observed"], pattern["evidence"]) == (13, 19, "strong")
    assert (pattern["start_spread"], pattern["minutes"]) == (8, 90)
    typical = tables["typical_photos"].join(
        build_timeline(diary(days)), left_on="photo_id", right_on="id"
    )
    assert set(typical["activity"]) == {"gym"}
    assert typical["day"].n_unique() == 6


def test_p_values_are_honest_under_chance():
    rng = np.random.default_rng(0)
    day = np.arange(CELLS) < 6
    observed = np.ones((8, CELLS), dtype=bool)
    p_values = [
        weigh_evidence(np.array([np.roll(day, s) for s in shifts], dtype=float), observed).p_value
        for shifts in rng.integers(CELLS, size=(150, 8))
    ]
    assert np.mean(np.array(p_values) <= 0.1) == pytest.approx(0.1, abs=0.06)


@pytest.mark.parametrize(
    ("weekdays", "name"),
    [
        (range(7), "any day"),
        (range(5), "weekdays"),
        ([5, 6], "weekends"),
        ([1, 3], "Tue/Thu"),
        ([0, 1, 4, 5, 6], "any day"),
    ],
)
def test_weekdays(weekdays, name):
    weekday = np.arange(21) % 7
    assert name_weekdays(usual_weekdays(weekday, np.isin(weekday, weekdays))) == name


@pytest.mark.parametrize("table", ["ntcir-human", "ntcir-predicted"])
def test_the_real_morning_drive_is_found_until_days_are_turned(data, table):
    rows = read_table(data, table)
    tables = analyse(rows)
    morning = (pl.col("start") >= "07:00") & (pl.col("end") <= "09:00")
    assert tables["patterns"].filter(morning, activity="driving").height == 1
    coverage = tables["routine_summary"]["coverage"].item()
    assert coverage >= 0.05
    assert analyse(turn_days(rows, 0))["routine_summary"]["coverage"].item() <= coverage / 2


def test_real_desk_work_is_found_once_the_hours_away_are_taken(data):
    patterns = analyse(read_table(data, "office-diary"))["patterns"]
    patterns = patterns.filter(pl.col("activity").str.to_lowercase() == "reading")
    for hour in ("10:30", "17:00"):
        assert patterns.filter(pl.col("start") < hour, pl.col("end") > hour).height == 1
