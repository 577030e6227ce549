import csv
from datetime import datetime, timedelta

import polars as pl
import pytest

from dayprint import InputError, Study


@pytest.fixture
def run(tmp_path):
    study = Study(tmp_path / "study")

    def run(text, name="labels.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        study.run(tmp_path / name, **options)
        return study

    return run


def rows(*activities):
    return "time,activity\n" + "".join(
        f"2026-03-02T08:{minute:02d}:00,{activity}\n" for minute, activity in enumerate(activities)
    )


def test_a_diary_gives_the_traits_worked_out_on_paper(run):
    # 300 minutes worn. x: 09:00-10:00 and 12:00-12:30, y: 09:30-10:30. The union is 120 minutes.
    study = run(
        "start,end,activity,people\n"
        "2026-03-02 08:00,2026-03-02 09:00,working,\n"
        "2026-03-02 09:00,2026-03-02 09:30,talking,x\n"
        "2026-03-02 09:30,2026-03-02 10:00,meeting,x|y\n"
        "2026-03-02 10:00,2026-03-02 10:30,talking,y\n"
        "2026-03-02 10:30,2026-03-02 12:00,working,\n"
        "2026-03-02 12:00,2026-03-02 12:30,talking,x\n"
        "2026-03-02 12:30,2026-03-02 13:00,working,\n"
    )
    assert study.table("social").row(0)[:7] == ("wearer", 1, 2, 3, 75, 50, 180)


def test_a_missing_column_stays_unknown(run):
    study = run(rows("reading", "reading"), settings={"valid_hours": 0})
    assert study.table("photos").select("scene", "objects", "faces").null_count().row(0) == (
        2,
        2,
        2,
    )
    assert study.table("social")["minutes_alone_per_day"].item() is None


def test_importing_again_doubles_nothing_even_under_another_name(run):
    text = rows("reading", "TV") + "2026-03-02T08:01:00,TV\n"
    run(text)
    run(text)
    assert run(text, "copy.csv").table("photos").height == 3


def test_an_edited_table_replaces_its_rows_and_keeps_other_days(run):
    run(rows("reading", "TV", "TV") + "2026-03-01T08:00:00,cooking\n")
    assert run(rows("reading", "mobile")).table("photos")["activity"].to_list() == [
        "cooking",
        "reading",
        "mobile",
    ]


def test_someone_elses_table_with_the_same_times_is_not_taken_for_an_edit(run):
    run(rows("reading", "TV"))
    with pytest.raises(InputError, match="Say whose it is"):
        run(rows("driving", "TV"), "other.csv")


def test_two_tables_agree_on_a_spelling(run):
    run(rows("Knitting"), wearer="a")
    study = run("time,activity\n2026-03-03T08:00:00,knitting \n", "more.csv", wearer="a")
    assert study.table("photos")["activity"].n_unique() == 1


def test_made_up_dates_are_no_reset_clock(run):
    study = run("time,activity\n2000-01-01T00:00:00,TV\n2000-01-01T00:01:00,TV\n")
    assert study.table("photos").height == 2


def test_no_cell_is_a_formula_and_the_tables_read_back(run, tmp_path):
    study = run("wearer,time,activity,people\n@a,2026-03-02T08:00:00-03:30,=1+2,-x|y\n")
    for path in study.folder.glob("tables/*.csv"):
        texts = pl.read_csv(path, infer_schema=False).drop("utc_offset", strict=False)
        assert not any(
            str(cell).startswith(("=", "@", "-x")) for row in texts.rows() for cell in row
        )
    with (study.folder / "tables" / "photos.csv").open(encoding="utf-8") as file:
        (row,) = csv.DictReader(file)
    assert (row["activity"], row["utc_offset"], row["time_utc"]) == (
        "'=1+2",
        "-03:30",
        "2026-03-02T11:30:00Z",
    )
    again = Study(tmp_path / "again")
    again.run(study.folder / "tables" / "photos.csv")
    assert again.table("photos").select("wearer", "activity").row(0) == ("@a", "=1+2")


def test_settings_are_remembered_and_bad_ones_are_not(run):
    study = run(rows(*["reading"] * 31), routines="paper", settings={"slot_minutes": 15})
    with pytest.raises(InputError, match="no setting 'slots'"):
        study.run(settings={"slots": 5})
    assert study.run().method == "paper"
    assert study.table("slots")["start"].to_list() == ["08:00", "08:15", "08:30"]


def test_a_new_day_of_one_wearer_does_not_redo_the_other(run):
    study = run("wearer,time,activity\na,2026-03-02T08:00:00,TV\nb,2026-03-02T08:00:00,TV\n")
    before = set((study.folder / "cache").iterdir())
    run("wearer,time,activity\nb,2026-03-03T08:00:00,TV\n", "more.csv")
    assert len(before & set((study.folder / "cache").iterdir())) == 1


def test_a_patterns_name_follows_it_when_patterns_are_numbered_anew(run):
    def days(*hours):
        times = [
            (datetime(2026, 3, 2 + day, 6) + timedelta(minutes=minute), day)
            for day in range(14)
            for minute in range(0, 14 * 60, 5)
        ]
        filler = ["TV", "mobile", "resting", "shopping", "talking", "cooking", "plane"]
        return "time,activity\n" + "".join(
            f"{time},{dict(hours).get(time.hour, filler[(day * 3 + time.hour * (day + 1)) % 7])}\n"
            for time, day in times
        )

    study = run(days((15, "biking")))
    study.name_pattern(study.table("patterns").filter(activity="biking")["pattern"].item(), "Ride")
    named = run(days((7, "driving"), (15, "biking"))).table("patterns").filter(name="Ride")
    assert named.select("activity", "start").rows() == [("biking", "15:00")]
    assert named["pattern"].item() > 1
