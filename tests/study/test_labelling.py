"""The real models, end to end."""

import shutil
import sqlite3
from contextlib import closing

import polars as pl
import pytest
from command import csv_tables, dayprint, files_of
from photo_days import write_photos

from dayprint import InputError, Study
from dayprint.vocabulary import ACTIVITIES, SCENES

PROMISED = {
    "photos": "photo time utc_offset time_source camera seconds usable scene place setting "
    "activity objects faces",
    "skipped": "file reason",
    "days": "day photos minutes_worn valid",
    "slots": "day start photos scene activity objects pattern",
    "patterns": "pattern name start end days scene activity objects",
    "faces": "photo time x y w h person",
    "interactions": "person start end minutes",
    "social": "days people_per_day interactions_per_day minutes_per_person "
    "minutes_per_interaction minutes_alone_per_day",
}


def descriptors(study):
    with closing(sqlite3.connect(study.folder / "study.sqlite")) as database:
        return database.execute("SELECT count(descriptor) FROM faces").fetchone()[0]


@pytest.mark.parametrize("name", PROMISED)
def test_each_table_begins_with_its_promised_columns(labelled, name):
    header = (labelled.folder / "tables" / f"{name}.csv").read_text("utf-8").splitlines()[0]
    assert header.startswith(",".join(["wearer", *PROMISED[name].split()]))


def test_photos_get_labels_and_faces(labelled):
    photos = labelled.table("photos", wearer="first").head(11)
    assert photos["unusable"].to_list() == [None] * 8 + ["dark", None, None]
    assert photos["faces"].to_list() == [0, 0, 1, 1, 1, 1, 1, 0, None, 2, 0]
    assert "cup" in photos["objects"][0]
    assert photos["setting"][0] == "indoor"
    assert set(photos["scene"].drop_nulls()) <= set(SCENES)
    assert set(photos["activity"].drop_nulls()) <= set(ACTIVITIES)
    assert labelled.table("days", wearer="first")["minutes_worn"].to_list() == [9, 6]


def sightings(study):
    """Who is in each of the first wearer's photos with a face, by its day and minute."""
    faces = study.table("faces", wearer="first")
    photos = faces.group_by(pl.col("time").dt.strftime("%d %H:%M")).agg(pl.col("person").sort())
    return dict(photos.rows())


FIRST_DAY = {f"02 09:0{minute}": ["P001"] for minute in range(2, 7)} | {
    "02 09:09": ["P001", "P002"]  # Look-alikes in one photo are two people.
}
SECOND_DAY = {f"03 09:0{minute}": ["P001"] for minute in range(2, 7)}


def test_basic_finds_each_face_and_follows_it_through_a_day(basic_study):
    assert sightings(basic_study) == FIRST_DAY


def test_intel_knows_a_face_on_another_day_and_that_it_is_a_picture(intel_study):
    assert sightings(intel_study) == FIRST_DAY | SECOND_DAY
    assert intel_study.table("people").select("wearer", "person", "status").rows() == [
        ("first", "P001", "picture"),  # Every sighting is a view of one photograph.
        ("first", "P002", "passer-by"),
        ("second", "P001", "passer-by"),
    ]
    assert intel_study.table("interactions").is_empty()


def test_the_order_of_import_changes_no_label(labelled, face_model, cohort, tmp_path):
    photos, study = tmp_path / "photos", Study(tmp_path / "study")
    photos.mkdir()
    paths = sorted((cohort / "second").iterdir())
    for part in (paths[2:], paths[:2]):
        for path in part:
            shutil.copy(path, photos)
        before = files_of(photos)
        summary = study.run(photos, wearer="second", tz="Europe/Paris", faces=face_model)
        assert summary.labelled == 2
        assert files_of(photos) == before
    for name in ("photos", "faces", "slots", "events"):
        assert study.table(name).equals(labelled.table(name, wearer="second"))


def test_a_run_with_nothing_new_changes_nothing(study, cohort):
    before = csv_tables(study.folder), set((study.folder / "cache").iterdir())
    assert study.run(cohort, cohort=True).labelled == 0
    assert (csv_tables(study.folder), set((study.folder / "cache").iterdir())) == before


def test_a_study_keeps_its_precision(study):
    other = "fp32" if study.provenance()["precision"] != "fp32" else "int8"
    with pytest.raises(InputError, match="Start a new study"):
        study.run(precision=other)


def test_count_keeps_no_descriptor_and_off_knows_nothing(basic_study):
    study = basic_study
    assert descriptors(study) == 7
    study.run(faces="count", settings={"valid_hours": 0})
    assert descriptors(study) == 0
    assert not list(study.folder.glob("thumbnails/*/*-*"))
    social = study.table("social", wearer="first").row(0, named=True)
    assert social["people_per_day"] is None
    assert social["minutes_no_face"] == 3  # 09:00 to 09:02, and the cat's minute.
    study.run(faces="off")
    assert study.table("faces").is_empty()
    assert study.table("social")["minutes_no_face"].to_list() == [None]


def test_the_dbscan_baseline_runs_on_scene_probabilities(study):
    study.run(routines="dbscan", settings={"dbscan_min_slots": 2})
    assert study.table("slots", wearer="first")["pattern"].to_list() == [1, 1]


@pytest.mark.parametrize("device", ["cpu", "onnxruntime"])
def test_a_whole_run_with_cached_models_attempts_no_connection(
    labelled, face_model, tmp_path, device
):
    # The hook is inherited by forks, and the log catches an attempt whose failure is swallowed.
    watch = f"""
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto", "urllib.Request"):
        print(event, arguments, file=open({str(tmp_path / "attempts")!r}, "a"), flush=True)
        raise OSError("no network in this test")
sys.addaudithook(watch)
import atexit
atexit.register(lambda: print("telemetry:", "openvino_telemetry" in sys.modules))
"""
    write_photos(tmp_path / "photos", ["astronaut"])
    options = ["--study", tmp_path / "study", "--faces", face_model, "--device", device]
    printed = dayprint("run", tmp_path / "photos", *options, before=watch, env={"CI": ""})
    assert "1 labelled" in printed
    assert "telemetry: False" in printed
    assert not (tmp_path / "attempts").exists()


def test_the_real_day_has_company(data, intel, tmp_path):
    """Its lunch, that is, at which benchmarks/faces_real_day.csv has two people."""
    (tmp_path / "photos").mkdir()
    for path in (data / "narrative-day" / "photos").iterdir():
        if "1154" < path.name < "1212":
            shutil.copy(path, tmp_path / "photos")
    study = Study(tmp_path / "study")
    study.run(tmp_path / "photos", date="2015-06-01", faces="intel")
    assert sorted(study.table("interactions")["person"]) == ["P001", "P002"]


def test_indoor_and_outdoor_across_the_real_day(data, tmp_path):
    truth = pl.read_csv(data / "narrative-day" / "indoor.csv")
    sample = pl.concat(part.gather_every(part.height // 25) for part in truth.partition_by("label"))
    (tmp_path / "photos").mkdir()
    for name in sample["photo"]:
        shutil.copy(data / "narrative-day" / "photos" / name, tmp_path / "photos")
    study = Study(tmp_path / "study")
    study.run(tmp_path / "photos", date="2015-06-01", faces="off")
    photos = study.table("photos").join(sample, "photo")
    assert (photos["setting"] == photos["label"]).mean() >= 0.8
