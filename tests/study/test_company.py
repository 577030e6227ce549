"""What a study claims about company, and what it says of how it came by it."""

import shutil

import numpy as np
import polars as pl
import pytest
from simulated_looks import DESK, FRIEND, MEAL
from study.test_reading import add, runs

from benchmarks import company
from dayprint import Study
from dayprint.store import Scheme, open_store


def report(study):
    return (study.folder / "report.html").read_text("utf-8")


def test_a_meal_with_no_face_in_view_is_together_and_in_company(tmp_path):
    study = add(tmp_path / "study", [MEAL, MEAL, FRIEND] * 10 + [DESK] * 30)
    study.run(settings={"valid_hours": 0})
    assert runs(study) == [("eating together", 30), ("working", 30)]
    assert study.table("company").select("minutes", "people").rows() == [(14.5, None)]
    assert study.table("people").is_empty()
    assert "No face was seen well enough" in report(study)
    study.correct("2026-03-02 09:05", "2026-03-02 09:09:30", activity="walking indoor")
    study.correct("2026-03-02", "2026-03-02", scene="bathroom")
    assert study.table("company")["minutes"].to_list() == [14.5]


@pytest.mark.parametrize(
    ("field", "labels", "names_meals"),
    [
        ("activity", ["working", "travel"], False),
        ("activity", ["drinking/eating alone", "travel"], True),
        ("scene", ["bathroom", "elsewhere"], True),
    ],
)
def test_a_studys_own_labels_do_not_change_who_was_there(tmp_path, field, labels, names_meals):
    study = add(tmp_path / "study", [MEAL, MEAL, FRIEND] * 10 + [DESK] * 30)
    always_the_first = np.zeros((2, 769))
    always_the_first[0, -1] = 5
    with open_store(study.folder, write=True) as store, store.transaction():
        store.schemes.save(field, Scheme("classifier", labels, always_the_first))
    study.run(settings={"valid_hours": 0})
    assert study.table("photos")[field][-1] == labels[0]
    assert study.table("company").select("minutes", "people").rows() == [(14.5, None)]
    assert (study.table("photos")["activity"][0] == "eating together") == names_meals
    assert ("A meal counted as shared" in report(study)) == names_meals
    study.erase_pictures()
    shutil.rmtree(study.folder / "cache")
    assert study.table("company")["minutes"].to_list() == [14.5]


def test_the_methods_name_the_grouping_that_was_used_before_erasure(tmp_path):
    study = add(tmp_path / "study", [MEAL, FRIEND] * 10, with_a_face=range(1, 20, 2))
    study.run(settings={"grouping": "ward", "cut": 0.6})
    for grouping in ("paper", "tracks"):
        study.erase_pictures()
        study.run(settings={"grouping": grouping, "cut": 0.3})
        assert "(cut at 0.6) by Ward" in report(study)
        assert "People (ward)" in report(study)


def test_basic_gives_each_days_people_and_nothing_across_days(basic_study):
    basic_study.people.name("P001", "the astronaut")
    basic_study.people.mark("P001", "company")  # She is taken for the picture that she is.
    basic_study.run(settings={"valid_hours": 0})
    days, social = basic_study.table("days"), basic_study.table("social")
    assert days.select("people", "new_people", "recurring_people").rows() == [(1, None, None)]
    across_days = "people", "recurring_people", "contact_diversity"
    assert social.select("people_per_day", *across_days).rows() == [(1, None, None, None)]
    people = basic_study.table("people").select("name", "days_seen", "days_met")
    assert people.row(0) == ("the astronaut", None, None)
    assert "known on another day were left out" in report(basic_study)


def test_a_basic_study_is_told_of_a_better_model(intel, basic_study, tmp_path, monkeypatch):
    assert "`--faces intel`" in " ".join(basic_study.run().notes)
    monkeypatch.setenv("DAYPRINT_MODELS", str(tmp_path / "gone"))
    assert Study(basic_study.folder).run().notes == []


def test_blurred_faces_are_company_and_a_home_alone_is_not(data, intel, tmp_path):
    # The lunch, and the meal at home before a television.
    stream = tmp_path / "ut-ego"
    (stream / "photos").mkdir(parents=True)
    shutil.copy(data / "ut-ego" / "episodes.csv", stream)
    for path in (data / "ut-ego" / "photos").glob("*.jpg"):
        if "1204" < path.stem < "1239" or path.stem > "1515":
            shutil.copy(path, stream / "photos")
    day = company.load(stream, "intel", tmp_path)
    assert day.photos.filter(pl.col("company") == "no").height > 20
    with_somebody, with_nobody = day.shares()
    assert with_somebody >= 0.9
    assert with_nobody <= 0.05
