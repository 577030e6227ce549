"""A field of a study's own is stored, corrected, timed, tabled and exported like any other."""

import polars as pl
import pytest
from photo_days import write_photos

from dayprint import InputError, Study
from dayprint.fields import own_field, with_own
from dayprint.store.photos import COLUMNS

SECOND = {"wearer": "second"}  # A rocket, a cat, a cup of coffee and an astronaut, a minute apart.


@pytest.fixture
def scheme(tmp_path):
    (path := tmp_path / "scheme.txt").write_text(
        "yes: a cat\nno: a rocket\nno: a cup\nno: a woman\n"
    )
    return path


def test_an_own_field_goes_everywhere(study, scheme, tmp_path):
    before = study.table("photos")
    study.codes.use(scheme, field="Pet seen")
    study.correct("2026-03-02 09:03", "2026-03-02 09:03", pet_seen="unsure", **SECOND)
    photos = study.table("photos", **SECOND)
    assert photos["pet_seen"].to_list() == ["no", "yes", "no", "unsure"]
    assert photos["pet_seen_by"].to_list() == ["model"] * 3 + ["person"]
    used = study.table("time_use", **SECOND).filter(kind="pet_seen")
    assert used.select("label", "minutes").rows() == [("no", 1.5), ("unsure", 0.5), ("yes", 1)]
    assert "pet_seen" in pl.read_csv(study.folder / "tables" / "events.csv")

    (tmp_path / "t.csv").write_text("time,Pet seen\n2026-03-09 08:00,yes\n")
    study.run(tmp_path / "t.csv", **SECOND)
    assert study.table("photos", **SECOND).select("pet_seen", "pet_seen_by").row(-1) == (
        "yes",
        "table",
    )
    study.export(tmp_path / "out")
    dictionary = pl.read_csv(tmp_path / "out" / "tables" / "data_dictionary.csv")
    assert dictionary.filter(table="photos", column="pet_seen").height == 1

    study.codes.use(None, field="pet_seen")
    assert study.table("photos").columns == before.columns


def test_a_study_of_tables_takes_fields_with_no_model_until_it_gets_photos(scheme, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text(
        "time,activity,pet\n2026-03-01 08:00,Rowing,yes\n2026-03-01 08:01,tv,no\n"
        "2026-03-01 08:02,TV,no\n"
    )
    study = Study(tmp_path / "study", publish_changes=False)
    study.run(table, wearer="w")
    assert study.codes.labels() == ["Rowing", "TV"]
    assert study.codes.use(scheme, field="pet").labels == ["yes", "no"]
    study.run(table, wearer="w")
    study.correct("2026-03-01 08:02", "2026-03-01 08:02", pet="yes")
    assert study.table("photos")["pet"].to_list() == ["yes", "no", "yes"]
    assert study.codes.agreement(field="pet").accuracy == 0
    with pytest.raises(InputError, match="needs photos"):
        study.codes.fit(field="pet")

    write_photos(tmp_path / "photos", ["chelsea"])
    study.run(tmp_path / "photos", wearer="w", faces="off")
    assert study.table("photos")["pet", "pet_by"].row(-1) == ("yes", "model")
    assert study.codes.labels()[-3:] == ["plane", "other", "Rowing"]


def test_the_model_never_says_that_nothing_was_observed(study, tmp_path):
    (scheme := tmp_path / "scheme.csv").write_text("uncodeable;cat\nthing;rocket\nthing;cup\n")
    assert study.codes.use(scheme, field="seen").labels[0] == "uncodeable;cat"
    seen = study.table("photos", **SECOND)["photo_seen"]
    assert (seen[0], seen[1].split(";")[0], seen[2]) == ("thing;rocket", "thing", "thing;cup")


def test_each_field_may_have_a_diary_of_its_own(study, tmp_path):
    study = Study(study.folder, publish_changes=False)
    for name, start in (("activity", "08:59:20"), ("scene", "08:59:40")):
        (tmp_path / f"{name}.csv").write_text(f"start,end,{name}\n2026-03-02 {start},09:05,x\n")
        study.run(tmp_path / f"{name}.csv", **SECOND)
    assert study.table("photos", **SECOND)["activity", "scene"].rows() == [("x", "x")] * 4


@pytest.mark.parametrize(
    "name", ["time", "end_", "scenes", "last", "method", "objects", "first_activity", "a=b", ""]
)
def test_a_name_that_cannot_be_a_fields_is_refused(study, scheme, name):
    with pytest.raises(InputError, match="name"):
        study.codes.use(scheme, field=name)


@pytest.mark.parametrize("name", COLUMNS)
def test_a_field_cannot_be_named_after_a_stored_column(name):
    with pytest.raises(InputError, match=name):
        own_field(name)


@pytest.mark.parametrize("name", ["is_alone", "reason", "model"])
def test_a_name_that_clashes_with_nothing_is_allowed(name):
    assert own_field(name).name == name


def test_a_stored_field_is_not_refused_for_its_name():
    assert with_own(["method"])[-1].name == "method"
