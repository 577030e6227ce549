"""The files of the Oxford wearable camera browser, dictionaries, and codes for unobserved time."""

from datetime import datetime

import polars as pl
import pytest
from photo_days import write_photos

from dayprint import InputError, Progress, Study

SECOND = {"wearer": "second"}  # Four photos, from 09:00 to 09:03 on 2 March 2026, in Paris.
PARIS = {"wearer": "p", "tz": "Europe/Paris"}
DISHES, DESK = "home;kitchen;5035 washing up", "work;11580 (generic) desk work"
OFF = "uncodeable;0001 camera taken off"
# An episode has the times of its first and last photo, with their numbers as the milliseconds.
EXPORT = f"""startTime,endTime,duration,annotation
2026-03-02T08:00:00.013Z,2026-03-02T08:01:00.014Z,60.001,{DISHES}
2026-03-02T08:02:00.015Z,2026-03-02T08:02:00.015Z,0,{OFF}
2026-03-02T08:03:00.016Z,2026-03-02T12:03:00.017Z,14400.001,{DESK}
2026-03-02T12:04:00.018Z,2026-03-02T12:06:00.019Z,120.001,undefined
"""
NAMES = "".join(
    f"B{number:08}_21I88H_20260302_{time}00E.JPG\n"
    for number, time in enumerate(["0900", "0901", "0902", "0903", "1303", "1304", "1306"], 13)
)
DICTIONARY = f"annotation,label\n{DISHES},chores\n{DESK.replace(';', '; ')},sitting\nnone,none\n"


@pytest.fixture
def files(tmp_path):
    texts = {"export.csv": EXPORT, "names.txt": NAMES, "dictionary.csv": DICTIONARY}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.fixture
def quick(study):
    return Study(study.folder, publish_changes=False)


def minutes(study, kind="activity", **whose):
    used = study.table("time_use", **whose).filter(kind=kind)
    return dict(used.select("label", pl.col("minutes").round(2)).rows())


@pytest.mark.parametrize("way", ["run", "import"])
@pytest.mark.parametrize("shifts", [[], ["2026-03-02=+2m"]])
def test_an_export_codes_the_photos_and_only_their_time_is_worn(quick, files, way, shifts):
    if shifts:
        quick.run(shifts=shifts, **SECOND)
    (quick.run if way == "run" else quick.codes.import_file)(files / "export.csv", **SECOND)
    photos = quick.table("photos", **SECOND)
    assert photos["activity", "seconds", "unusable"].rows() == [
        (DISHES, 30, None),
        (DISHES, 60, None),
        (None, 0, "coded as not observed"),
        (DESK, 30, None),
    ]
    assert quick.table("days", **SECOND)["minutes_worn"].to_list() == [2]


def test_an_export_follows_a_camera_that_left_out_summer_time(tmp_path):
    for day in (28, 30):
        write_photos(tmp_path / "photos", ["coffee"], datetime(2026, 3, day, 9), seed=day)
    study = Study(tmp_path / "study", publish_changes=False)
    study.run(tmp_path / "photos", clock="fixed", faces="off", **PARIS)
    for way, label in ((study.run, DISHES), (study.codes.import_file, DESK)):
        (tmp_path / "export.csv").write_text(
            "startTime,endTime,duration,annotation\n"
            f"2026-03-30T07:00:00.001Z,2026-03-30T07:00:00.001Z,0,{label}\n"
        )
        way(tmp_path / "export.csv", wearer="p")
        last = study.table("photos")["photo", "time", "activity"].row(-1)
        assert last[1:] == (datetime(2026, 3, 30, 10), label)


def test_a_photo_that_was_not_observed_counts_again_once_it_is_corrected(quick):
    before, when = quick.table("photos", wearer="first"), ("2026-03-02 09:02", "2026-03-02 09:06")
    quick.correct(*when, activity="uncodable;camera taken off", wearer="first")
    assert quick.table("days", wearer="first")["minutes_worn"][0] == 4
    faces = quick.table("faces", wearer="first")
    assert not faces.filter(pl.col("time").dt.day() == 2, pl.col("time").dt.minute() < 7).height
    assert quick.correct(*when, activity="TV", wearer="first") == 5
    assert quick.table("days", wearer="first")["minutes_worn"][0] == 9
    quick.correct(*when, activity=None, wearer="first")
    assert quick.table("photos", wearer="first").equals(before)


def test_an_export_alone_says_that_worn_time_cannot_be_told(files):
    notes, progress = [], Progress()
    progress.note = notes.append
    study = Study(files / "study", progress=progress)
    study.run(files / "export.csv", **PARIS)
    assert minutes(study) == {DISHES: 1, DESK: 240, None: 2}
    assert study.table("days")["minutes_worn"].item() == pytest.approx(243, abs=0.01)
    assert ["cannot be told" in note for note in notes] == [True]
    assert "cannot be told" in (study.folder / "report.html").read_text()


@pytest.mark.parametrize("steps", ["names export", "export names", "names import"])
def test_a_list_of_names_stands_in_for_the_photos(files, steps):
    study = Study(files / "study")
    for step in steps.split():
        if step == "import":
            study.codes.import_file(files / "export.csv")
        else:
            study.run(next(files.glob(f"{step}.*")), **PARIS)
    assert study.table("photos")["photo"].to_list() == NAMES.split()
    assert minutes(study) == {DISHES: 1.5, DESK: 1, None: 2.5}
    assert study.table("days")["minutes_worn"].item() == 5
    assert "cannot be told" not in (study.folder / "report.html").read_text()


def test_forgotten_names_leave_no_episode_behind(files):
    study = Study(files / "study", publish_changes=False)
    for name in ("names.txt", "export.csv"):
        study.run(files / name, **PARIS)
    study.forget(keys=study.table("photos").filter(activity=DISHES)["key"])
    for name in ("export.csv", "names.txt"):
        study.run(files / name, **PARIS)
    assert study.table("photos")["photo"].to_list() == NAMES.split()[2:]
    assert minutes(study) == {DESK: 1, None: 2.5}


def test_an_export_codes_the_rows_of_a_label_table(files):
    times = ("09:00", "09:01", "09:02")
    (files / "rows.csv").write_text("time,scene\n" + "".join(f"2026-03-02 {t},x\n" for t in times))
    study = Study(files / "study", publish_changes=False)
    for name in ("rows.csv", "export.csv", "export.csv", "rows.csv"):
        study.run(files / name, **PARIS)
    coded = [("x", DISHES, 30), ("x", DISHES, 60), (None, None, 0)]
    assert study.table("photos")["scene", "activity", "seconds"].rows() == coded


def test_the_older_layout_with_local_times_is_read_too(files):
    (files / "ref.csv").write_text(
        "participant,startTime,endTime,source,annotation\n"
        f"p,24/06/2014 06:11:00,24/06/2014 06:14:59,images,{DISHES}\n"
    )
    (files / "list.txt").write_text(
        "".join(f"B0000000{n}_21I51Q_20140624_061{n}00E.JPG\n" for n in (1, 2, 5))
    )
    study = Study(files / "study", publish_changes=False)
    study.run(files / "list.txt", wearer="p")
    study.run(files / "ref.csv")
    assert study.table("photos")["activity"].to_list() == [DISHES, DISHES, None]


def test_a_dictionary_makes_a_field_that_follows_the_fine_codes(quick, files):
    told = quick.codes.use(files / "dictionary.csv", field="coarse")
    assert told.labels == ["chores", "sitting", "none"]
    assert "dictionary lacks the activity of 21 photos" in told.notes[0]
    quick.codes.import_file(files / "export.csv", **SECOND)
    assert minutes(quick, "coarse", **SECOND) == {"chores": 1.5, "sitting": 0.5}
    quick.correct("2026-03-02 09:00", "2026-03-02 09:00", coarse="sitting", **SECOND)
    quick.erase_pictures()
    assert quick.table("photos", **SECOND)["coarse"].to_list() == [
        *("sitting", "chores", None, "sitting")
    ]
    with pytest.raises(InputError, match="further field"):
        quick.codes.use(files / "dictionary.csv")
    quick.codes.use(None, field="coarse")
    assert "coarse" not in quick.table("photos")


def test_a_dictionary_can_say_what_was_not_observed_and_gets_estimates(files):
    codes = ["99"] * 60 + ["11", "12", "21"] * 100
    times = pl.datetime_range(pl.datetime(2026, 3, 2, 8), pl.datetime(2026, 3, 2, 13, 59), "1m")
    table = pl.select(time=times, activity=pl.Series(codes))
    table.write_csv(files / "rows.csv")
    (files / "map.csv").write_text("activity,effort\n11,low\n12,low\n21,high\n99,not observed\n")
    study = Study(files / "study", publish_changes=False)
    study.run(files / "rows.csv")
    study.codes.use(files / "map.csv", field="effort")
    assert minutes(study, "effort") == {"low": 200, "high": 99.5}

    sheet = study.codes.sample(60, seed=1)
    assert "effort" not in sheet
    assert sheet.join(table, "time")["activity_right"].is_in(["11", "12", "21"]).all()
    table.join(sheet, "time", "semi").write_csv(files / "sheet.csv")
    study.codes.import_file(files / "sheet.csv", coder="A")
    found = study.table("estimates").filter(kind="effort")
    assert dict(found["label", "minutes"].rows()) == pytest.approx({"low": 200, "high": 99.5})
