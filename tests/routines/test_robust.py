import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from routines.diaries import aimless_days, analyse, diary

from benchmarks.routines import slot_f1
from benchmarks.routines_real import read_table, turn_days
from dayprint.routines.methods.robust.chance import CELLS, weigh_evidence
from dayprint.routines.patterns.weekdays import name_weekdays, usual_weekdays
from dayprint.simulation import Camera, life_at_home, random_life, simulate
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


def test_what_interrupts_on_most_days_is_not_part_of_the_occurrence():
    days = aimless_days(14)
    for number, day in enumerate(days):
        drive = 9.4 + number % 7 / 3
        day += [(9, 12, "walk"), (drive, drive + 0.2, "drive")]
    tables = analyse(diary(days))
    occurrences = tables["occurrences"].join(tables["patterns"]["pattern", "what"], "pattern")
    assert occurrences.select("what", "minutes").sort("what").rows() == (
        [("Drive", 12)] * 14 + [("Walk", 168)] * 14
    )


def test_a_habit_has_all_its_days_whether_or_not_it_wins_a_slot():
    # Twenty minutes fill most of a slot on half the days, and lie across two on the rest.
    starts = [10, 10 + 1 / 3] * 7
    days = [
        [*day, (at, at + 1 / 3, "drive")] for day, at in zip(aimless_days(14), starts, strict=True)
    ]
    for slot_minutes in (10, 30, 60):
        tables = analyse(diary(days), slot_minutes=slot_minutes)
        assert tables["patterns"].select("days", "minutes").rows() == [(14, 20)]
    assert analyse(diary(days))["patterns"]["slots"].item() == 7


def test_a_habit_too_brief_for_any_slot_is_a_pattern_of_its_own_photos():
    rows = diary([[*day, (10, 10.2, "drive")] for day in aimless_days(14)])
    tables = analyse(rows)
    found = tables["patterns"].select("what", "days", "minutes", "slots")
    assert found.rows() == [("Drive", 14, 12, 0)]
    assert tables["routine_summary"].select("patterns", "coverage").row(0) == (1, 0)
    in_it = tables["photo_slots"]["pattern"].is_not_null()
    assert in_it.to_list() == (build_timeline(rows)["activity"] == "drive").to_list()


def test_what_is_scattered_over_hours_is_a_habit_and_no_pattern():
    # Twelve minutes in every forty, from 10:00 to 16:00.
    calls = [(at, at + 0.2, "calls") for at in np.arange(10, 16, 2 / 3)]
    tables = analyse(diary([[*day, *calls] for day in aimless_days(14)]))
    for minutes, start, end in tables["occurrences"]["minutes", "start", "end"].rows():
        assert minutes >= (end - start).total_seconds() / 60 / 2
    assert tables["habits"].filter(label="calls")["days", "minutes"].row(0) == (14, 108)


def round_the_clock(count):
    return [[*day, (23, 31, "sleep")] for day in aimless_days(count, hours=(7, 23))]


def test_sleep_across_the_start_of_the_day_is_one_pattern():
    tables = analyse(diary([[(4, 7, "sleep"), *round_the_clock(1)[0]], *round_the_clock(10)[1:]]))
    sleep = tables["patterns"].filter(activity="sleep")
    patterns = sleep.select("name", "days", "days_observed", "minutes", "evidence")
    nights = tables["occurrences"].join(sleep, "pattern", "semi")
    assert patterns.rows() == [("Sleep, 23:00–07:00", 10, 10, 480, "strong")]
    for day, start, end in nights.select("day", "start", "end").rows():
        assert (start.date(), (end.date() - day).days, start.hour, end.hour) == (day, 1, 23, 6)
    # The first morning ends a night that is not on record, and is sleep all the same.
    assert tables["slots"].filter(activity="sleep")["pattern"].null_count() == 0
    last_morning = tables["routine_days"].row(-1, named=True)
    assert last_morning["minutes_in_patterns"] == last_morning["minutes_worn"] > 0


def test_night_shifts_keep_to_the_days_on_which_they_begin():
    days = [
        [*day, (22, 30, "work")] if n % 7 < 5 else day
        for n, day in enumerate(aimless_days(21, hours=(14, 30)))
    ]
    assert names(days) == ["Work, weekdays 22:00–06:00"]


def test_an_unworn_night_joins_nothing():
    days = [[*day, (7, 8, "TV"), (22, 23, "TV")] for day in aimless_days(14)]
    assert names(days) == ["TV, 07:00–08:00", "TV, 22:00–23:00"]


def test_a_long_record_has_no_more_strong_patterns_than_habits():
    camera = Camera(interval=300, error=0, gaps_per_day=0)
    patterns = analyse(simulate(life_at_home(2), 112, 2, camera))["patterns"]
    habits = [habit.situation.activity for habit in life_at_home(2).habits[-5:]]
    assert sorted(patterns.filter(evidence="strong")["activity"]) == sorted(habits)


def test_a_few_rows_give_a_pattern_neither_place_nor_activity():
    days = [[*day, (9, 12, "out"), (10, 10.1, "kitchen")] for day in aimless_days(14)]
    scene = pl.col("activity")
    rows = diary(days).with_columns(
        scene=scene, activity=pl.when(scene == "kitchen").then(pl.lit("x"))
    )
    tables = analyse(rows)
    assert tables["patterns"].select("what", "place", "activity").rows() == [("Out", None, None)]
    assert tables["slots"]["place"].count() == 0


HABIT = st.tuples(
    st.floats(4, 27),
    st.floats(0.05, 5),
    st.floats(0.2, 1),
    st.sampled_from([0, 0.3, 1.5]),
    st.sampled_from("wxa"),
)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.lists(HABIT, min_size=2, max_size=5), st.sampled_from([10, 30, 60]), st.integers(0, 99))
def test_patterns_obey_the_manual_as_they_are_reported(habits, slot_minutes, seed):
    rng = np.random.default_rng(seed)
    days = aimless_days(14, seed)
    for day in days:
        for start, length, chance, jitter, activity in habits:
            if rng.random() < chance:
                at = start + rng.normal(0, jitter)
                day.append((at, at + length, activity))
    rows = diary(days)
    camera_off = np.repeat(rng.random(rows.height // 20 + 1) < 0.15, 20)[: rows.height]
    tables = analyse(rows.filter(~camera_off), slot_minutes=slot_minutes)
    timeline = build_timeline(rows.filter(~camera_off))

    assert (tables["occurrences"]["minutes"] >= 5).all()
    # By grade: the most p, and the least lift, share of days, fill and days.
    bars = {
        "strong": (0.001, 1.4, 0.6, 1 / 2, 5),
        "moderate": (0.01, 1.4, 0.4, 0.4, 0),
        "weak": (1, 1.25, 0.4, 1 / 3, 0),
    }
    for one in tables["patterns"].to_dicts():
        p_value, lift, share, fill, least_days = bars[one["evidence"]]
        occurrences = tables["occurrences"].filter(pattern=one["pattern"])
        slots = tables["slots"].filter(pattern=one["pattern"])
        assert one["days_observed"] >= one["days"] == occurrences.height >= 3
        assert one["days_kept"] >= max(share * one["days_due"], least_days)
        assert one["p_value"] <= p_value
        assert one["lift"] >= lift
        assert 1 + 1e-9 >= one["fill"] >= fill
        if one["weekdays"] == "any day":
            assert (one["days_kept"], one["days_due"]) == (one["days"], one["days_observed"])
        assert one["slots"] == slots.height
        photos = timeline.filter(tables["photo_slots"]["pattern"].eq_missing(one["pattern"]))
        for start, end in occurrences.select("start", "end").rows():
            assert photos["time"].is_between(start, end).any()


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
    assert (pattern["days_kept"], pattern["days_due"]) == (13, 13)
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
