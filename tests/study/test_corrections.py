import shutil
from datetime import datetime, timedelta

import polars as pl
import pytest
from photo_days import MORNING, write_photos

from dayprint import InputError

FIRST = {"wearer": "first"}


def who(study):
    return dict(study.table("faces", **FIRST).select("face", "person").iter_rows())


def first_faces(study):
    """The astronaut's five in a row, from 09:02 on the first day."""
    return study.table("faces", **FIRST)["face"][:5]


def people_of(study, faces):
    person = who(study)
    return [person[face] for face in faces]


def interactions(study):
    """As they are published."""
    written = pl.read_csv(study.folder / "tables" / "interactions.csv", try_parse_dates=True)
    return written.select("wearer", "person", "start", "minutes", "sightings").rows()


def test_each_decision_shows_and_can_be_undone(basic_study):
    study, people = basic_study, basic_study.people
    start, faces = who(study), first_faces(study)
    assert people_of(study, faces) == ["P001"] * 5
    assert people.split("P001", faces[:2], **FIRST) == "P003"
    assert people_of(study, faces) == ["P003"] * 2 + ["P001"] * 3
    people.move(faces[2:3], "P003", **FIRST)
    assert people_of(study, faces) == ["P003"] * 3 + ["P001"] * 2
    people.merge("P001", "P003", **FIRST)
    assert who(study) == start
    assert people.history(**FIRST)["kind"].to_list() == ["split", "move", "merge"]
    people.undo(**FIRST)
    assert people_of(study, faces) == ["P003"] * 3 + ["P001"] * 2
    people.undo(**FIRST)
    people.undo(**FIRST)
    assert who(study) == start
    with pytest.raises(InputError, match="no such decision"):
        people.undo(**FIRST)


def test_only_company_counts_as_social_time_with_intel(intel_study):
    intel_study.people.mark("P001", "company", **FIRST)
    assert interactions(intel_study) == [
        ("first", "P001", datetime(2026, 3, 2, 9, 0), 10, 6),
        ("first", "P001", datetime(2026, 3, 3, 9, 0), 6, 5),
    ]
    intel_study.people.mark("P001", "not a person", **FIRST)
    assert interactions(intel_study) == []


def test_only_company_counts_as_social_time_with_basic(basic_study):
    basic_study.people.mark("P001", "company", **FIRST)
    assert interactions(basic_study) == [("first", "P001", datetime(2026, 3, 2, 9, 0), 10, 6)]
    basic_study.people.mark("P001", "not a person", **FIRST)
    assert interactions(basic_study) == []


def test_decisions_survive_new_photos_a_move_regrouping_and_other_face_models(
    intel_study, cohort, tmp_path
):
    study, faces = intel_study, first_faces(intel_study)
    study.people.split("P001", faces[:2], **FIRST)
    study.people.name("P003", "the twin", **FIRST)
    moved = shutil.copytree(cohort / "first", tmp_path / "moved")
    write_photos(moved, ["astronaut"] * 2, MORNING - timedelta(days=1), seed=300)
    for change in (
        {"source": moved, **FIRST},
        {"settings": {"grouping": "paper"}},
        {"faces": "basic"},
        {"faces": "intel"},
    ):
        study.run(**change)
        assert people_of(study, faces) == ["P003"] * 2 + ["P001"] * 3
        named = study.table("people", **FIRST).drop_nulls("name")
        assert named.select("person", "name").rows() == [("P003", "the twin")]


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
