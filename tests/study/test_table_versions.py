"""A table that is run again: the same one corrected, more of the wearer's, or something else."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dayprint import InputError, Study

DIARY = "date,start,end,activity\n"
WORKDAY = "{0},09:00,12:00,working\n{0},12:00,13:00,cooking\n{0},13:00,17:00,reading\n"


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "study")


@pytest.fixture
def run(study, tmp_path):
    def run(text, name="t.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return study.run(tmp_path / name, **options)

    return run


def minutes(study):
    """By activity."""
    totals = study.table("photos").group_by("activity").agg(pl.sum("seconds") / 60)
    return dict(totals.iter_rows())


def dates(study):
    return sorted({f"{time:%F}" for time in study.table("photos")["time"]})


@pytest.mark.parametrize("wearer", ["p01", None])
@pytest.mark.parametrize(
    "other",
    ["09:00,17:00,shopping", "08:00,18:00,working", "09:00,12:00,working", "18:00,19:00,TV"],
)
def test_another_participants_diary_under_the_same_name_is_refused(study, run, wearer, other):
    run(DIARY + "2026-03-02,09:00,17:00,working\n", wearer=wearer)
    with pytest.raises(InputError, match="Say whose it is: --wearer"):
        run(DIARY + f"2026-03-02,{other}\n")
    assert minutes(study) == {"working": 480}


def test_a_named_wearers_diary_is_corrected_and_says_what_went(study, run):
    run(DIARY + "2026-03-02,09:00,17:00,working\n", wearer="p01")
    summary = run(DIARY + "2026-03-02,09:00,12:00,reading\n", wearer="p01")
    assert minutes(study) == {"reading": 180}
    assert "dropped: 300 rows, from 2026-03-02 12:00 to 2026-03-02 16:59" in summary.notes[-1]


@pytest.mark.parametrize(
    ("night", "morning", "slept"),
    [
        ("23:00,07:00", "07:00", 480),
        ("23:00,07:00", "06:30", 450),  # The later diary has the last word on the overlap.
        ("22:00,23:00,TV\n2026-03-03,00:30,07:00", "07:00", 390),
    ],
)
def test_the_next_days_diary_keeps_the_night_before(study, run, night, morning, slept):
    run(DIARY + f"2026-03-02,09:00,17:00,working\n2026-03-02,{night},sleep\n", wearer="p01")
    next_day = DIARY + f"2026-03-03,{morning},08:00,cooking\n2026-03-03,09:00,{{}},working\n"
    run(next_day.format("17:00"), wearer="p01")
    assert (minutes(study)["sleep"], minutes(study)["working"]) == (slept, 960)
    run(next_day.format("16:00"), wearer="p01")
    assert (minutes(study)["sleep"], minutes(study)["working"]) == (slept, 900)


def test_the_next_day_is_kept_even_if_it_is_just_like_the_last(study, run):
    for day in ("2026-03-05", "2026-03-06", "2026-03-09"):
        run(DIARY + WORKDAY.format(day), wearer="p01")
    assert dates(study) == ["2026-03-05", "2026-03-06", "2026-03-09"]


def test_an_export_of_the_last_few_days_loses_no_earlier_one(study, run):
    def days(*numbers):
        return DIARY + "".join(WORKDAY.format(f"2026-03-0{number}") for number in numbers)

    run(days(1, 2, 3))
    assert "but kept: 480 rows" in run(days(2, 3, 4)).notes[0]
    run(days(2, 3, 4))
    assert len(dates(study)) == 4
    run(days(2, 3, 4), replace=True)
    assert dates(study) == ["2026-03-02", "2026-03-03", "2026-03-04"]


@pytest.mark.parametrize("wearer", ["p01", None])
def test_the_right_date_order_leaves_the_right_days_alone(study, run, wearer):
    text = DIARY + WORKDAY.format("02/03/2026") + WORKDAY.format("03/03/2026")
    run(text, date_order="mdy", wearer="p01")
    run(text, date_order="dmy", wearer=wearer)
    assert dates(study) == ["2026-03-02", "2026-03-03"]


@pytest.mark.parametrize("typo", ["2026-03-30", "2025-03-03", "2026-02-20", "2026-03-04"])
def test_a_mended_date_leaves_the_mended_days_alone(study, run, typo):
    first = DIARY + WORKDAY.format("2026-03-02")
    run(first + f"{typo},10:00,11:00,biking\n", wearer="p01")
    run(first + "2026-03-03,10:00,11:00,biking\n")
    assert dates(study) == ["2026-03-02", "2026-03-03"]


def test_a_mended_date_that_looks_like_a_rolling_export_may_be_either(study, run):
    first = DIARY + WORKDAY.format("2026-03-02")
    run(first + "2026-03-01,10:00,11:00,biking\n", wearer="p01")
    with pytest.raises(InputError, match="--replace to drop 60 rows, from 2026-03-01"):
        run(first + "2026-03-03,10:00,11:00,biking\n")


def test_a_mended_date_of_one_row_or_of_one_start(study, run):
    rows = "time,activity\n2026-03-02 08:00,TV\n{} 08:01,TV\n2026-03-02 08:02,TV\n"
    for date in ("2026-03-20", "2026-03-02"):
        run(rows.format(date), wearer="a")
    for date in ("2026-03-01", "2026-03-02"):
        run(f"start,end,activity\n{date} 09:00,2026-03-02 17:00,working\n", "d.csv", wearer="b")
    assert dates(study) == ["2026-03-02"]
    assert minutes(study) == {"TV": 2, "working": 480}


@pytest.mark.parametrize(
    ("name", "first"), [("t.csv", ""), ("t-mended.csv", "2026-03-01,09:00,10:00,TV\n")]
)
@pytest.mark.parametrize(
    ("flag", "days"), [("replace", ["2026-03-02"]), ("add", ["2026-03-02", "2026-03-20"])]
)
def test_the_same_day_under_another_date_may_be_either(study, run, name, first, flag, days):
    run(DIARY + first + WORKDAY.format("2026-03-20"), wearer="p01")
    mended = DIARY + first + WORKDAY.format("2026-03-02")
    with pytest.raises(InputError, match=r"--replace to drop 480 rows, from 2026-03-20 09.*--add"):
        run(mended, name, wearer="p01")
    assert dates(study)[-1] == "2026-03-20"
    run(mended, name, wearer="p01", **{flag: True})
    assert [day for day in dates(study) if day != "2026-03-01"] == days


def test_another_file_with_a_like_day_is_added_and_says_so(study, run):
    run(DIARY + WORKDAY.format("2026-03-02"), wearer="p01")
    summary = run(DIARY + WORKDAY.format("2026-03-09"), "next week.csv", wearer="p01")
    assert dates(study) == ["2026-03-02", "2026-03-09"]
    assert "repeats under other dates 480 rows" in summary.notes[0]


def test_rows_under_a_mistaken_wearer_do_not_go_unnoticed(run):
    rows = "wearer,time,activity\n{},2026-03-02 08:00,TV\n"
    run(rows.format("p10"))
    assert "under p10" in run(rows.format("p01")).notes[0]
    run(DIARY + WORKDAY.format("2026-03-02"), "diary.csv", wearer="p02")
    assert (
        "under p02" in run(DIARY + WORKDAY.format("2026-03-02"), "diary.csv", wearer="p03").notes[0]
    )


def test_times_too_far_apart_for_worn_time_are_named(run):
    assert (
        "start and an end"
        in run("time,activity\n2026-03-02 08:00,TV\n2026-03-02 09:00,TV\n").notes[0]
    )


def test_an_afternoon_under_the_mornings_name_may_be_either(study, run):
    run(DIARY + "2026-03-02,09:00,12:00,working\n", wearer="p01")
    afternoon = DIARY + "2026-03-02,13:00,17:00,reading\n"
    with pytest.raises(InputError, match="--replace to drop 180 rows"):
        run(afternoon, wearer="p01")
    for options in ({"add": True}, {}):
        run(afternoon, wearer="p01", **options)
        assert minutes(study) == {"working": 180, "reading": 240}
    run(afternoon.replace("17:00", "16:00"), wearer="p01")
    assert minutes(study) == {"working": 180, "reading": 180}


@pytest.mark.parametrize("column", ["people", "scene", "usable", "photo"])
def test_a_deleted_column_goes(study, run, tmp_path, column):
    rows = pl.DataFrame(
        {"time": ["2026-03-02 08:00", "2026-03-02 08:05"], "activity": "talking", "people": "x"}
    ).with_columns(scene=pl.lit("kitchen"), usable=pl.Series([True, False]), photo=pl.lit("a.jpg"))
    run(rows.write_csv(), wearer="p01")
    run(rows.drop(column).write_csv())
    fresh = Study(tmp_path / "fresh")
    fresh.run(tmp_path / "t.csv", wearer="p01")
    for name in ("photos", "people", "days"):
        assert study.table(name).equals(fresh.table(name))


def test_two_tables_of_the_same_times_each_keep_their_columns(study, run):
    activities = "time,activity\n2026-03-02 08:00,talking\n2026-03-02 08:05,{}\n"
    run(activities.format("TV"), wearer="p01")
    run("time,people\n2026-03-02 08:00,x\n2026-03-02 08:05,x\n", "people.csv", wearer="p01")
    run(activities.format("reading"), wearer="p01")
    assert study.table("photos")["activity"].to_list() == ["talking", "reading"]
    assert study.table("interactions").select("person", "minutes").rows() == [("x", 5)]


def test_a_dry_run_says_what_would_go(study, run, tmp_path):
    run(DIARY + WORKDAY.format("2026-03-02"), wearer="p01")
    (tmp_path / "t.csv").write_text(DIARY + "2026-03-02,09:00,12:00,working\n")
    assert "300 rows" in study.preview(tmp_path / "t.csv", wearer="p01").notes[0]
    assert sum(minutes(study).values()) == 480


def test_settings_outlast_an_interrupted_run(study, run, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            "dayprint.stages.run.choose_models", lambda *_: exec("raise KeyboardInterrupt")
        )
        run(DIARY + "2026-03-02,09:00,09:30,TV\n", routines="dbscan", settings={"slot_minutes": 15})
    assert study.run().method == "dbscan"
    assert study.table("slots")["start"].to_list() == ["09:00", "09:15"]


_ROWS = st.lists(
    st.tuples(st.integers(1, 4), st.sampled_from(["TV", "reading"]), st.sampled_from(["", "x"])),
    max_size=5,
)


@settings(max_examples=12)
@given(st.lists(_ROWS, min_size=2, max_size=3))
def test_after_any_edits_of_a_day_the_study_has_just_the_last(tmp_path_factory, versions):
    folder = tmp_path_factory.mktemp("edits")
    study = Study(folder / "study")
    for version in versions:
        rows = [(0, "working", ""), *version]
        lines = "".join(f"2026-03-02 08:0{minute},{what},{who}\n" for minute, what, who in rows)
        (folder / "t.csv").write_text("time,activity,people\n" + lines)
        study.run(folder / "t.csv", wearer="p01")
    photos = study.table("photos")
    assert sorted(photos.select(pl.col("time").dt.minute(), "activity").rows()) == sorted(
        row[:2] for row in rows
    )
    assert study.table("people")["sightings"].sum() == sum(row[2] == "x" for row in rows)


FULL_DAY = "{0},00:00,07:00,sleep\n{0},09:00,17:00,working\n{0},23:00,24:00,sleep\n"
MONDAY, TUESDAY = FULL_DAY.format("2026-03-02"), FULL_DAY.format("2026-03-03")


@pytest.mark.parametrize(
    ("mended", "expected"),
    [
        (MONDAY.replace("17:00", "16:00"), {"sleep": 960, "working": 900}),
        (TUESDAY.replace("07:00", "06:00"), {"sleep": 900, "working": 960}),
    ],
)
def test_a_night_that_two_diaries_share_is_corrected_by_each_alone(study, run, mended, expected):
    for text in (MONDAY, TUESDAY, mended):
        run(DIARY + text, wearer="p01")
    assert minutes(study) == expected


def test_a_day_that_runs_past_midnight_takes_nothing_from_the_next(study, run):
    late = "time,activity\n2026-03-02 23:59,TV\n2026-03-03 00:01,{}\n"
    run(late.format("TV") + "2026-03-03 09:00,working\n", wearer="p01")
    run(late.format("reading"), wearer="p01")
    assert study.table("photos")["activity"].to_list() == ["TV", "reading", "working"]


def test_a_diary_that_gains_the_next_morning_takes_nothing_from_that_day(study, run):
    monday = DIARY + "2026-03-02,09:00,17:00,working\n"
    for text in (
        monday,
        DIARY + "2026-03-03,09:00,10:00,TV\n",
        monday + "2026-03-03,5:00,6:00,x\n",
    ):
        run(text, wearer="p01")
    assert minutes(study) == {"working": 480, "TV": 60, "x": 60}


def test_replace_leaves_an_unrelated_table_alone(study, run):
    run(DIARY + "2026-03-02,09:00,12:00,working\n", wearer="p01")
    run(DIARY + "2026-04-02,13:00,14:00,TV\n", "april.csv", wearer="p01", replace=True)
    assert minutes(study) == {"working": 180, "TV": 60}


@pytest.mark.parametrize("date", ["2026-03-02", "2026-03-03"])
def test_a_mended_date_may_join_other_entries(study, run, date):
    first = DIARY + WORKDAY.format("2026-03-02")
    run(first + "2026-03-20,18:00,19:00,biking\n2026-03-30,19:00,20:00,TV\n", wearer="p01")
    run(first + f"{date},18:00,19:00,biking\n{date},19:00,20:00,TV\n", wearer="p01")
    assert dates(study) == sorted({"2026-03-02", date})


def test_the_date_order_is_corrected_after_an_edit(study, run):
    text = DIARY + "01/03/2026,09:00,10:00,TV\n02/03/2026,09:00,11:00,{}\n"
    for label, order in (("reading", "mdy"), ("biking", "mdy"), ("biking", "dmy")):
        run(text.format(label), wearer="p01", date_order=order)
    assert dates(study) == ["2026-03-01", "2026-03-02"]


def test_one_edit_among_three_entries_needs_no_name(study, run):
    run(DIARY + WORKDAY.format("2026-03-02"), wearer="p01")
    run(DIARY + WORKDAY.format("2026-03-02").replace("cooking", "TV"))
    assert minutes(study) == {"working": 180, "TV": 60, "reading": 240}


def test_a_diary_that_has_only_grown_needs_no_name(study, run):
    run(DIARY + "2026-03-02,09:00,12:00,working\n")
    run(DIARY + WORKDAY.format("2026-03-02"))
    assert sum(minutes(study).values()) == 480


@pytest.mark.parametrize(("second", "edits"), [("00", 1), ("37", 6)])
def test_one_new_label_or_the_same_odd_times_need_no_name(study, run, second, edits):
    text = "time,activity\n" + "".join(f"2026-03-02 08:0{n}:{second},TV\n" for n in range(6))
    run(text, wearer="p01")
    run(text.replace("TV", "reading", edits))
    assert study.table("photos").filter(activity="reading").height == edits


def test_rows_of_every_minute_that_agree_for_hours_show_no_wearer(run):
    def working(*hours):
        times = (f"2026-03-02 {hour}:{minute:02}" for hour in hours for minute in range(60))
        return "time,activity\n" + "".join(f"{time},working\n" for time in times)

    run(working(10, 11, 12, 13), wearer="p01")
    with pytest.raises(InputError, match="Say whose it is"):
        run(working(10, 11, 12))


def test_the_same_hours_with_other_columns_show_no_wearer(run):
    run(DIARY + "2026-03-02,09:00,10:00,working\n", wearer="p01")
    with pytest.raises(InputError, match="Say whose it is"):
        run("date,start,end,scene\n2026-03-02,09:00,10:00,kitchen\n")


@pytest.mark.parametrize("time", ["2026-03-02T09:00+01:00", "2026-03-02T08:00Z"])
def test_another_spelling_of_a_time_doubles_no_row(study, run, time):
    run("time,activity\n2026-03-02T09:00,TV\n", wearer="p01", tz="Europe/Paris")
    run(f"time,activity\n{time},reading\n", "other.csv", wearer="p01")
    assert study.table("photos")["activity"].to_list() == ["reading"]
