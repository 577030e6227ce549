import re

import polars as pl
import pytest
from command import files_of
from PIL import Image
from skimage import data

from dayprint import InputError, Study
from dayprint.pictures import decode
from dayprint.sharing.blurring import every_face
from dayprint.vision.encoder import ImageEncoder
from dayprint.vision.faces import FaceFinder
from dayprint.vision.weights import ModelFiles


def everything_in(folder):
    texts = [
        content.decode()
        for name, content in files_of(folder).items()
        if not name.endswith(".parquet")
    ]
    return "".join(
        texts + [str(pl.read_parquet(path).rows()) for path in folder.rglob("*.parquet")]
    )


def test_an_export_has_no_name_date_path_or_picture(study, cohort, tmp_path):
    study.people.name("P001", "the neighbour", wearer="first")
    aliases = study.export(tmp_path / "out")
    assert study.export(tmp_path / "again") == aliases
    text, photos = everything_in(tmp_path / "out"), study.table("photos")
    secrets = [
        "the neighbour",
        "Europe/Paris",
        cohort.name,
        *photos["photo"],
        *photos["key"],
        "<img",
    ]
    assert [secret for secret in secrets if secret in text] == []
    assert not re.search(r"\b(2026|2001)-\d\d|\bMar(ch)? 20|datetime\.date", text)
    days = pl.read_parquet(tmp_path / "out" / "tables" / "days.parquet")
    assert days.select("wearer", "study_day", "weekday", "minutes_worn").rows() == sorted(
        [
            (aliases["first"], 1, "Mon", 9),
            (aliases["first"], 2, "Tue", 6),
            (aliases["second"], 1, "Mon", 3),
        ]
    )


def test_names_from_a_table_become_pseudonyms_and_numbers_stay(demo, tmp_path):
    demo.export(tmp_path / "out")
    text = everything_in(tmp_path / "out")
    names = {*demo.table("people")["person"], *demo.wearers()["wearer"]}
    assert [name for name in names if re.search(rf"[,'>]{name}[,'<]", text)] == []
    social = pl.read_parquet(tmp_path / "out" / "tables" / "social.parquet")
    assert (
        social.drop("wearer")
        .sort("people_per_day")
        .equals(demo.table("social").drop("wearer").sort("people_per_day"))
    )
    people, met = (
        pl.read_parquet(tmp_path / "out" / "tables" / f"{n}.parquet")
        for n in ("people", "interactions")
    )
    assert met.join(people, ["wearer", "person"], "anti").is_empty()


def test_the_dictionary_covers_every_column(study, tmp_path):
    study.export(tmp_path / "out")
    dictionary = pl.read_csv(tmp_path / "out" / "tables" / "data_dictionary.csv")
    for path in (tmp_path / "out").rglob("*.parquet"):
        described = set(dictionary.filter(table=path.stem)["column"])
        assert "(the others)" in described or set(pl.read_parquet(path).columns) <= described


def test_thumbnails_have_no_face_and_no_metadata(intel_study, tmp_path):
    study, files = intel_study, ModelFiles()
    encoder = ImageEncoder(files, study.provenance()["precision"])
    finder = FaceFinder(files.local("yunet"), None, None, encoder)
    photos = study.table("photos", wearer="first")
    hers = pl.col("time").dt.minute().is_in([2, 3, 4, 5, 6, 9])
    study.forget(keys=photos.filter(~hers)["key"], wearer="first")
    assert all(finder.find(decode(study.thumbnail(key))) for key in photos.filter(hers)["key"])
    study.export(tmp_path / "out", thumbnails=True)
    paths = list((tmp_path / "out" / "thumbnails").iterdir())
    assert len(paths) >= 2  # The mosaic alone has one for each day.
    for path in paths:
        with Image.open(path) as image:
            assert path.stem.isdigit()
            assert not image.getexif()
            assert finder.find(decode(path)) == []


def test_half_a_face_at_the_edge_is_blurred_too():
    if not (yunet := ModelFiles().local("yunet")):
        pytest.skip("needs YuNet")
    cut_through_the_nose = data.astronaut()[:, :222]
    boxes = every_face(FaceFinder(yunet, None), cut_through_the_nose)
    assert any(x < 200 < x + w and y < 101 < y + h for x, y, w, h in boxes)  # Her eye.


def test_an_export_replaces_nothing(study, cohort, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for out, message in [(tmp_path, "exists already"), (cohort / "first" / "out", "inside")]:
        with pytest.raises(InputError, match=message):
            study.export(out)


def test_an_empty_study_exports(cohort, tmp_path):
    study = Study(tmp_path / "study")
    study.run(cohort / "second", review=True)
    study.forget(everything=True)
    assert study.export(tmp_path / "out") == {}
