from datetime import date, time, timedelta

import polars as pl
import pytest
from photo_days import MORNING, view, write_photos

from dayprint import InputError

VOCABULARY = (
    "Code;Description\npets;a cat\nbreak;a cup of coffee\nother;an astronaut\nother;a rocket\n"
)


CATS = {("first", "02 09:07"), ("second", "02 09:01")}
HER_FIRST_DAY = {("first", f"02 09:0{minute}") for minute in (2, 3, 4, 5, 6, 9)}
HER_SECOND_DAY = {("first", f"03 09:0{minute}") for minute in (2, 3, 4, 5, 6)}
WHEN = pl.col("time").dt.strftime("%d %H:%M")


def whose_and_when(photos):
    return set(photos.select("wearer", WHEN).rows())


def test_search_by_words_and_with_filters(labelled):
    assert whose_and_when(labelled.search("a cat", limit=2)) == CATS
    showing_a_cat = labelled.table("photos").filter(pl.col("objects").list.contains("cat"))
    assert whose_and_when(showing_a_cat) == CATS
    found = labelled.search(
        "coffee", wearer="first", day=date(2026, 3, 3), hours=(time(9, 1), time(9, 2))
    )
    assert [moment.minute for moment in found["time"]] == [1, 2]
    assert labelled.search("coffee", wearer="first", pattern=1).is_empty()
    with pytest.raises(InputError, match="--wearer"):
        labelled.search("coffee", person="P001")


def test_search_among_the_photos_of_a_person(intel_study):
    def photos_of(person):
        return whose_and_when(intel_study.search("coffee", wearer="first", person=person))

    assert photos_of("P001") == HER_FIRST_DAY | HER_SECOND_DAY
    assert photos_of("P002") == {("first", "02 09:09")}


def test_search_by_a_photo_forgets_what_the_study_forgets(study, tmp_path):
    cat = study.table("photos", wearer="first").filter(WHEN == "02 09:07")["key"].item()
    view("chelsea", 999).save(tmp_path / "like.png")
    for like in (cat, tmp_path / "like.png"):
        assert whose_and_when(study.search(like=like, limit=2)) == CATS
    study.forget(everything=True, wearer="second")
    found = whose_and_when(study.search(like=tmp_path / "like.png"))
    assert found & CATS == {("first", "02 09:07")}


def test_a_vocabulary_relabels_old_and_new_photos_and_can_be_reset(study, tmp_path):
    before = study.table("photos", wearer="first")
    (tmp_path / "codes.csv").write_text(VOCABULARY)
    study.codes.use(tmp_path / "codes.csv")
    write_photos(tmp_path / "more", ["chelsea"], MORNING + timedelta(days=1), seed=900)
    study.run(tmp_path / "more", wearer="second")
    labels = study.table("photos", wearer="second")["activity"].to_list()
    assert labels == ["other", "pets", "break", "other", "pets"]
    study.codes.use(None)
    assert study.table("photos", wearer="first").equals(before)


def test_kappa_as_worked_out_on_paper_and_on_uncorrected_labels(study, tmp_path):
    (tmp_path / "codes.txt").write_text(
        "pets: a cat\nbreak: a cup of coffee\nother: an astronaut or a rocket\n"
    )
    study.codes.use(tmp_path / "codes.txt")
    study.correct("2026-03-02", "2026-03-02", activity="pets", wearer="second")
    # The model says other, pets, break, other. 3/4 agree; chance is (1*2 + 2*1 + 1*1) / 16.
    (sample := tmp_path / "sample.csv").write_text(
        "start,end,activity\n2026-03-02 09:00,2026-03-02 09:02,Pets\n"
        "2026-03-02 09:02,2026-03-02 09:03,break\n2026-03-02 09:03,2026-03-02 09:04,other\n"
    )
    found = study.codes.agreement(sample, wearer="second")
    assert (found.photos, found.accuracy, found.kappa) == (4, 0.75, pytest.approx(7 / 11))
    assert ("pets", "other", 1) in found.confusion.rows()
    assert study.codes.agreement().accuracy == 0.25


def test_a_classifier_is_scored_on_held_out_wearers_or_days(study, tmp_path):
    shows_her = pl.when(wearer="first").then(pl.col("time").dt.minute().is_in([2, 3, 4, 5, 6, 9]))
    shows_her = shows_her.otherwise(WHEN == "02 09:03")
    code = pl.when(shows_her).then(pl.lit("company")).otherwise(pl.lit("alone"))
    sample = study.table("photos").filter("usable").select("wearer", "photo", activity=code)
    path = tmp_path / "sample.csv"
    sample.filter(wearer="second").write_csv(path)
    with pytest.raises(InputError, match="two wearers or days"):
        study.codes.fit(path)
    sample.filter(wearer="first").write_csv(path)
    assert study.codes.fit(path, apply=False).held_out_by == "day"
    sample.write_csv(path)
    fit = study.codes.fit(path)
    assert (fit.held_out_by, fit.before.accuracy) == ("wearer", 0)
    assert fit.classifier.kappa > 0.8
    assert study.table("photos").filter("usable")["photo_activity"].equals(sample["activity"])
    assert "flatters" in study.codes.agreement(path).note


def test_rows_of_a_sample_that_match_no_photo_are_counted_plainly(labelled, tmp_path):
    names = labelled.table("photos", wearer="second")["photo"]
    rows = [f"{names[0]}\u00a0", names[1], *(f"elsewhere-{n}.jpg" for n in range(18))]
    (sample := tmp_path / "sample.csv").write_text(
        "photo,activity\n" + "".join(f"{name},TV\n" for name in rows), "utf-8"
    )
    found = labelled.codes.agreement(sample, wearer="second")
    assert (found.photos, found.unmatched) == (2, 18)
    assert "Of 20 coded rows in sample.csv, 18 match no labelled photo" in found.note
