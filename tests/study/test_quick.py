"""A quick run reads few photos, says which, and a plain run then ends where a full one does."""

import shutil

import polars as pl
import pytest
from command import csv_tables, dayprint
from photo_days import write_photos

from dayprint import InputError, Study
from dayprint.fields import ACTIVITY
from dayprint.store import open_store

DAY = ["coffee"] * 17 + ["dark"] + ["astronaut"] * 15
"""Two a minute, from 09:00."""


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return write_photos(tmp_path_factory.mktemp("photos"), DAY, seconds=30)[0].parent


@pytest.fixture(scope="module")
def faces(face_model):
    return "off" if face_model == "basic" else face_model


@pytest.fixture(scope="module")
def full(photos, faces, tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("full") / "study")
    study.run(photos, faces=faces)
    return study


@pytest.fixture(scope="module")
def skimmed(photos, faces, tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("quick") / "study")
    summary = study.run(photos, faces=faces, quick=True)
    assert summary.labelled == len(DAY)
    assert "search covers only those" in " ".join(summary.notes)
    return study


@pytest.fixture
def quick(skimmed, tmp_path):
    return Study(shutil.copytree(skimmed.folder, tmp_path / "study"))


def test_few_are_read_and_all_have_labels_and_faces(quick, full):
    photos, theirs = quick.table("photos"), full.table("photos")
    # One in each three minutes at least, and of a plain cup one in three at most.
    assert photos["read_by_model"].sum() >= 6
    assert photos["read_by_model"].head(17).sum() <= 6
    assert photos["read_by_model"].null_count() == 1
    assert photos["faces"].equals(theirs["faces"])
    assert photos["activity"].null_count() == 1
    assert photos["place"].gather([0, -1]).equals(theirs["place"].gather([0, -1]))
    unread = photos.filter(~pl.col("read_by_model"))
    assert unread["objects"].count() == unread["photo_activity"].count() == 0
    assert "of the 32 usable photos" in (quick.folder / "report.html").read_text("utf-8")


def test_another_quick_run_changes_nothing_and_a_plain_one_gives_the_full_tables(quick, full):
    before = csv_tables(quick.folder)
    dayprint("run", "--quick", "--study", quick.folder)
    assert csv_tables(quick.folder) == before
    unread = (~quick.table("photos")["read_by_model"]).sum()
    where = ["--set", "slot_minutes=30", "--study", quick.folder]
    said = dayprint("run", "--dry-run", *where)
    assert f"image model {unread} photos. A quick run left {unread} of them unread" in said
    assert f"left {unread} photos unread" in dayprint("erase", *where[2:], answer="n\n", status=1)
    said = dayprint("run", *where)
    assert said.startswith(f"0 new to the study, {unread} labelled.")
    assert f"Reading the {unread} photos that a quick run left unread" in said
    assert quick.preview().to_label == 0
    assert csv_tables(quick.folder) == csv_tables(full.folder)


def test_a_run_that_stops_before_the_model_is_finished_by_the_next(
    photos, faces, skimmed, tmp_path, monkeypatch
):
    study = Study(tmp_path / "study")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("dayprint.stages.quick._first_photos", lambda *_: 1 / 0)
        study.run(photos, faces=faces, quick=True)
    study.publish()
    assert study.table("photos")["activity"].count() == 0
    study.run(quick=True)
    assert csv_tables(study.folder) == csv_tables(skimmed.folder)


def test_search_own_codes_and_erasure_work_on_what_was_read(quick, tmp_path):
    read = quick.table("photos").filter("read_by_model")["key"]
    assert sorted(quick.search("a cup of coffee", limit=99)["key"]) == sorted(read)
    unread = quick.table("photos").filter(~pl.col("read_by_model"))["key"]
    assert quick.search(like=unread[0], limit=1)["key"][0] in read.head(4)
    printed = dayprint("search", "a cup", "--study", quick.folder)
    assert f"leaves out the study's {len(unread)} photos" in " ".join(printed.split())
    scheme = tmp_path / "things.csv"
    scheme.write_text("label,description\ncup,a cup of coffee\nsuit,an astronaut in a space suit\n")
    quick.codes.use(scheme, field="thing")
    things = quick.table("photos")["thing"].to_list()
    assert (things[:12], things[-9:]) == (["cup"] * 12, ["suit"] * 9)
    quick.erase_pictures()
    assert quick.run().notes == []
    assert quick.table("photos")["thing"].to_list() == things


def test_no_label_outlives_the_forgotten_photo_that_it_came_from(quick):
    quick.forget(keys=quick.table("photos").filter("read_by_model")["key"])
    left = quick.table("photos")
    assert left["usable"].sum() > 20
    assert left["activity"].count() == left["place"].count() == left["confidence"].count() == 0
    with open_store(quick.folder) as store:
        assert store.readings.of(store.wearers.one(None), [ACTIVITY]).is_empty()
    quick.run(quick=True)
    assert quick.table("photos")["activity"].count() == left["usable"].sum()


def test_a_stand_in_reaches_across_forgotten_photos(quick):
    unread = quick.table("photos").filter(~pl.col("read_by_model"))
    quick.forget(keys=unread["key"].gather_every(2))
    assert quick.table("photos").filter("usable")["activity"].null_count() == 0


def test_quick_needs_events(photos, tmp_path):
    with pytest.raises(InputError, match="needs reading=events"):
        Study(tmp_path / "study").run(photos, quick=True, settings={"reading": "photo"})
