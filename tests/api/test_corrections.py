import shutil
from datetime import timedelta

import polars as pl
import pytest
from photo_days import MORNING, write_photos

from dayprint import InputError

FIRST = {"wearer": "first"}


def who(study):
    return dict(study.table("faces", **FIRST).select("face", "person").iter_rows())


def test_each_decision_shows_and_can_be_undone(study):
    start, faces = who(study), study.table("faces", **FIRST).filter(person="P001")["face"]
    new = study.people.split("P001", faces[:2], **FIRST)
    assert [who(study)[face] for face in faces[:3]] == [new, new, "P001"]
    study.people.move(faces[2:3], new, **FIRST)
    assert who(study)[faces[2]] == new
    study.people.merge("P001", new, **FIRST)
    assert who(study) == start
    assert study.people.history(**FIRST)["kind"].to_list() == ["split", "move", "merge"]
    study.people.undo(**FIRST)
    assert who(study)[faces[0]] == new
    study.people.undo(**FIRST)
    study.people.undo(**FIRST)
    assert who(study) == start
    with pytest.raises(InputError, match="no such decision"):
        study.people.undo(**FIRST)


def test_only_company_counts_as_social_time(study):
    study.people.mark("P001", "company", **FIRST)
    days = study.table("faces", **FIRST).filter(person="P001")["day"].n_unique()
    assert study.table("interactions", **FIRST).filter(person="P001").height == days
    study.people.mark("P001", "not a person", **FIRST)
    written = pl.read_csv(study.folder / "tables" / "interactions.csv")
    assert written.filter(wearer="first", person="P001").is_empty()


def test_decisions_survive_new_photos_a_move_regrouping_and_other_face_models(
    study, cohort, tmp_path
):
    faces = study.table("faces", **FIRST).filter(person="P001")["face"]
    new = study.people.split("P001", faces[:2], **FIRST)
    study.people.name(new, "the twin", **FIRST)
    moved = shutil.copytree(cohort / "first", tmp_path / "moved")
    write_photos(moved, ["astronaut"] * 2, MORNING - timedelta(days=1), seed=300)
    used = study.provenance()["faces"]
    for change in (
        {"source": moved, **FIRST},
        {"settings": {"grouping": "paper"}},
        {"faces": "basic" if used != "basic" else "count"},
        {"faces": used},
    ):
        study.run(**change)
        if change.get("faces") != "count":
            assert [who(study)[face] for face in faces[:3]] == [new, new, "P001"]
            assert study.table("people", **FIRST).filter(person=new)["name"].item() == "the twin"


def test_corrected_labels_say_so_and_can_be_taken_back(study):
    before = study.table("photos", **FIRST)
    span = ("2026-03-02T09:00", "2026-03-02T09:07")
    assert study.correct(*span, activity="Reading", objects=["book", "Cup"], **FIRST) == 8
    row = study.table("photos", **FIRST).row(0, named=True)
    assert (row["activity"], row["objects"]) == ("reading", ["book", "cup"])
    assert (row["activity_by"], row["scene_by"]) == ("person", "model")
    assert study.table("slots", **FIRST)["activity"][0] == "reading"
    study.correct(*span, activity=None, objects=None, **FIRST)
    assert study.table("photos", **FIRST).equals(before)


def test_one_wearers_keys_do_not_reach_another(study):
    with pytest.raises(InputError, match="has no photo with the key"):
        study.correct(keys=study.table("photos", wearer="second")["key"], activity="TV", **FIRST)
