"""Reports of photos that went through the real models."""

import shutil

import polars as pl
import pytest
from photo_days import write_photos

from dayprint import Study
from dayprint.report.results import split_wearers


@pytest.mark.parametrize(("fixture", "slots"), [("intel_study", 3), ("basic_study", 1)])
def test_pictures_load_from_the_study(request, show, page, fixture, slots):
    study = request.getfixturevalue(fixture)
    study.people.mark("P001", "company", wearer="first")
    loaded, failed = [], []
    page.on("requestfinished", lambda request: loaded.append(request.url))
    page.on("requestfailed", lambda request: failed.append(request.url))
    text = show(study)
    page.wait_for_load_state("networkidle")
    assert page.locator(".shot .picture").count() == slots
    assert page.locator(".person .picture").count() == 4
    assert len(loaded) > 3
    assert all(url.startswith(study.folder.as_uri()) for url in loaded)
    assert not failed
    assert "accuracy is unmeasured" in text
    assert "1 photo shows nothing of the day (1 dark)" in text


def test_a_copy_alone_reads_the_same_and_names_no_file(labelled, show, tmp_path):
    copy = shutil.copy(labelled.folder / "report.html", tmp_path / "report.html")
    assert show(copy) == show(labelled)
    html = copy.read_text("utf-8")
    assert "data:" not in html
    assert "21I88H" not in html


@pytest.mark.parametrize(
    ("faces", "said", "unsaid"),
    [
        ("count", "Faces were only counted", "The people"),
        ("off", "Company is unknown", "Time alone"),
        ("basic", "misses many faces", "only counted"),
    ],
)
def test_each_face_mode_says_what_it_knows(basic_study, show, faces, said, unsaid):
    basic_study.run(faces=faces, settings={"valid_hours": 0})
    text = show(basic_study)
    assert said in text
    assert unsaid not in text


def test_erased_pictures(study, show, page):
    study.erase_pictures()
    assert "pictures have been erased" in show(study)
    assert page.locator(".picture").count() == 0


@pytest.mark.parametrize(
    ("review", "said", "caveats"),
    [(False, "2 photos show nothing of the day", 1), (True, "2 photos are not labelled yet", 0)],
)
def test_nothing_usable(tmp_path, show, review, said, caveats):
    write_photos(tmp_path / "photos", ["dark"] * 2)
    study = Study(tmp_path / "study")
    study.run(tmp_path / "photos", faces="basic", review=review)
    text = show(study)
    assert said in text
    assert "nothing usable" in text
    assert text.count("misses many faces") == caveats
    assert "alone" not in text


def test_a_slot_shows_the_photo_nearest_its_middle_that_has_its_labels(company, tables_of):
    tables, minute = tables_of(company), pl.int_range(pl.len())
    # Photos are a minute apart, in slots of 30. Of the first slot, only two show anything.
    is_sky = (minute < 30) & ~minute.is_in([3, 20])
    tables["photos"] = tables["photos"].with_columns(
        pl.when(is_sky).then(pl.lit("sky")).otherwise(pl.lit(label)).alias(f"photo_{field}")
        for field, label in tables["slots"]["activity", "scene", "place"].row(0, named=True).items()
    )
    (wearer,) = split_wearers(tables, company.provenance(), lambda _: None, shared=False)
    assert [slot["key"] for slot in wearer.slots] == tables["photos"]["key"][[20, 45, 75]].to_list()
