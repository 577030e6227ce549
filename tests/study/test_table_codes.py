"""A table about the time of a wearer's photos holds a person's codes for them."""

import polars as pl
import pytest
from command import files_of

from dayprint import Study

FIRST = {"wearer": "first"}
DIARY = (
    "date,start,end,activity,people\n"
    "2026-03-02,07:00,08:00,breakfast,somebody\n"
    "2026-03-02,08:30,09:02,knitting,\n"
    "2026-03-02,09:05,12:00,sewing,somebody\n"
)
SOCIAL = ("minutes_worn", "minutes_alone", "minutes_company", "people")


def add(study, tmp_path, text, **options):
    (tmp_path / "codes.csv").write_text(text)
    return study.run(tmp_path / "codes.csv", **FIRST, **options)


def coded(study):
    photos = study.table("photos", **FIRST).filter(activity_by="person")
    return dict(photos.select(pl.col("time").dt.minute(), "activity").iter_rows())


def test_a_diary_codes_the_photos_and_changes_no_worn_time_or_company(study, tmp_path):
    before = study.table("days", **FIRST).select("photos", *SOCIAL)
    summary = add(study, tmp_path, DIARY)
    assert study.table("days", **FIRST).select("photos", *SOCIAL).equals(before)
    # The photo of 09:08 is dark.
    assert coded(study) == {0: "knitting", 1: "knitting"} | dict.fromkeys(
        [5, 6, 7, 9, 10], "sewing"
    )
    assert summary.skipped["file"].to_list() == ["row at 2026-03-02T07:00:00"]
    assert study.codes.agreement(**FIRST).photos == 7

    add(study, tmp_path, DIARY.replace("09:05,12:00", "09:10,12:00"))
    assert coded(study) == {0: "knitting", 1: "knitting", 10: "sewing"}
    assert study.correct("2026-03-02 09:00", "2026-03-02 09:00", activity="TV", **FIRST) == 1
    assert coded(study)[0] == "TV"


@pytest.mark.parametrize("columns", [("time", "photo"), ("time",)])
@pytest.mark.parametrize("late", [0, 20])
def test_a_row_for_each_photo_doubles_none(study, tmp_path, columns, late):
    before = study.table("photos", **FIRST)
    rows = before.select(*columns, activity=pl.format("code {}", pl.int_range(pl.len())))
    add(study, tmp_path, rows.with_columns(pl.col("time") + pl.duration(seconds=late)).write_csv())
    after = study.table("photos", **FIRST)
    assert after.select("key", "seconds").equals(before.select("key", "seconds"))
    assert after["activity"].to_list() == [None if n == 8 else f"code {n}" for n in range(18)]


def test_the_table_may_come_first(labelled, cohort, tmp_path):
    study = Study(tmp_path / "study")
    add(study, tmp_path, "start,end,activity\n2026-03-02 08:00,2026-03-02 10:00,knitting\n")
    study.run(cohort / "second", faces="off", **FIRST)
    assert coded(study) == dict.fromkeys(range(4), "knitting")
    assert study.table("days")["minutes_worn"].to_list() == [3]


def test_a_day_without_photos_is_still_a_diary(study, tmp_path):
    add(study, tmp_path, DIARY + "2026-03-05,09:00,10:00,sewing,\n")
    assert study.table("days", **FIRST)["minutes_worn"].to_list() == [9, 6, 60]


def test_codes_go_by_the_true_clock(study, tmp_path):
    diary = "start,end,activity\n2026-03-02 10:00,2026-03-02 10:02,knitting\n"
    add(study, tmp_path, diary, shifts=["2026-03-02=+1h"])
    assert coded(study) == {0: "knitting", 1: "knitting"}


def test_a_forgotten_photo_takes_its_code(study, tmp_path):
    photo = study.table("photos", **FIRST).slice(10, 1)
    text = photo.select("time", "photo", activity=pl.lit("private matters")).write_csv()
    add(study, tmp_path, text)
    gone = study.forget(keys=photo["key"], **FIRST)
    assert (gone.photos, gone.codes) == (1, 1)
    add(study, tmp_path, text)
    everything = b"".join(files_of(study.folder).values())
    assert b"private matters" not in everything
    assert photo["photo"].item().encode() not in everything


def worn(study):
    return study.table("days", **FIRST)["minutes_worn"].to_list()


def test_no_later_entry_and_no_night_of_a_coded_day_is_worn_time(study, tmp_path):
    diary = "date,start,end,activity\n2026-03-02,09:00,09:02,knitting\n"
    add(study, tmp_path, diary)
    diary = diary.replace("\n", "\n2026-03-02,00:00,07:00,sleep\n", 1)
    add(study, tmp_path, diary + "2026-03-02,18:00,19:00,TV\n")
    assert worn(study) == [9, 6]


def test_the_day_before_the_photos_stays_a_diary(study, tmp_path):
    entries = "2026-03-01,10:00,11:00,TV\n2026-03-01,23:00,09:01,sleep\n"
    add(study, tmp_path, "date,start,end,activity\n" + entries)
    assert worn(study) == [60, 9, 6]


def test_codes_with_the_cameras_times_follow_a_shift(study, tmp_path):
    add(study, tmp_path, "time,activity\n2026-03-02 09:01,knitting\n")
    study.run(shifts=["2026-03-02=+1h"], **FIRST)
    assert coded(study) == {1: "knitting"}
    assert study.table("photos", **FIRST).height == 18


def test_the_row_of_a_photo_that_is_not_there_codes_no_neighbour(study, tmp_path):
    name = study.table("photos", **FIRST)["photo"][0]
    rows = f"2026-03-02 09:00:00,{name},knitting\n2026-03-02 09:03:30,damaged.jpg,sewing\n"
    summary = add(study, tmp_path, "time,photo,activity\n" + rows)
    assert (coded(study), summary.skipped["file"].to_list()) == ({0: "knitting"}, ["damaged.jpg"])


@pytest.mark.parametrize("columns", [("time", "photo"), ("time",)])
def test_a_later_table_brings_nothing_of_a_forgotten_photo(study, tmp_path, columns):
    photos = study.table("photos", **FIRST).head(2)
    study.forget(keys=photos["key"][1:], **FIRST)
    rows = photos.select(*columns, activity=pl.Series(["knitting", "private matters"]))
    assert add(study, tmp_path, rows.write_csv()).forgotten == 1
    assert coded(study) == {0: "knitting"}


def test_forgetting_a_days_photos_makes_no_diary_of_their_codes(study, tmp_path):
    add(study, tmp_path, DIARY)
    study.forget("2026-03-02 09:00", "2026-03-02 09:10", **FIRST)
    assert worn(study) == [6]
    add(study, tmp_path, DIARY)
    assert worn(study) == [6]
