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
