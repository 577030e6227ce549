import polars as pl
import pytest
from routines.diaries import aimless_days, analyse, diary

from benchmarks.routines_real import read_table
from dayprint.simulation import Camera, life_without_hours, simulate


def habit(days, label):
    rows = analyse(diary(days))["habits"].filter(label=label).to_dicts()
    return rows[0] if rows else None


def test_work_at_no_fixed_hour_is_a_habit_and_no_pattern():
    tables = analyse(simulate(life_without_hours(), 28, 1, Camera(interval=240, error=0.15)))
    largest = tables["habits"].row(0, named=True)
    assert (largest["kind"], largest["label"]) == ("activity", "working")
    assert largest["share_in_patterns"] < 0.05
    assert tables["patterns"]["activity"].to_list() == ["drinking/eating alone"]


def test_a_habit_is_described():
    days = aimless_days(21)
    for number, day in enumerate(days):
        if number % 7 < 5 and number != 8:
            day.append((9, 14, "work"))
    days[5].append((12, 12.1, "work"))  # Too brief to count.
    days[6] = [(9, 12, "work")]  # Not a valid day.
    found = habit(days, "work")
    assert (found["days"], found["days_observed"], found["minutes"]) == (14, 20, 300)
    assert (found["weekdays"], found["days_kept"], found["days_due"]) == ("weekdays", 14, 15)
    assert (found["start"], found["end"]) == ("09:30", "13:30")


@pytest.mark.parametrize(("times", "is_a_habit"), [(5, False), (6, True)])
def test_a_habit_takes_most_days(times, is_a_habit):
    days = [[*day, (9, 10, "x")] if n < times else day for n, day in enumerate(aimless_days(10))]
    assert (habit(days, "x") is not None) == is_a_habit


def test_two_days_are_too_few():
    assert analyse(diary(aimless_days(2)))["habits"].is_empty()


def test_the_hours_of_a_night_run_across_the_start_of_the_day():
    days = [[*day, (22, 32, "sleep")] for day in aimless_days(10)]
    days[0].append((4, 8, "sleep"))  # In place of the last morning, which is not a valid day.
    found = habit(days, "sleep")
    assert (found["start"], found["end"]) == ("23:00", "07:00")


def test_with_objects_alone_those_are_the_habits():
    rows = diary([[(8, 16, "desk"), (9, 10, "desk|cup")]] * 3)
    rows = rows.select("time", objects=pl.col("activity").str.split("|"))
    habits = analyse(rows)["habits"].select("kind", "label", "minutes")
    assert habits.rows() == [("object", "desk", 478), ("object", "cup", 60)]


def test_real_habits_agree_with_time_use(data):
    tables = analyse(read_table(data, "ntcir-human"))
    valid = tables["routine_days"].filter("valid")
    use = tables["time_use"].join(valid, "day", "semi").filter(pl.col("minutes") >= 10)
    counted = use.group_by("label").agg(days=pl.len(), minutes=pl.median("minutes"))
    expected = counted.filter(pl.col("days") * 2 > valid.height).sort("label")
    found = tables["habits"].sort("label")
    assert "working" in found["label"]
    assert found.select("label", "days").rows() == expected.select("label", "days").rows()
    assert found["minutes"].to_list() == pytest.approx(expected["minutes"].to_list())
