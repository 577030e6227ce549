"""Codes that were made elsewhere, laid on a study's photos."""

import random
from datetime import datetime, timedelta

import polars as pl
import pytest

from dayprint import Study
from dayprint.store import Which, open_store

SECOND = {"wearer": "second"}  # Four photos, from 09:00 to 09:03 on 2 March 2026, in Paris.


@pytest.fixture
def write(tmp_path):
    def written(text, name="codes.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def quick(study):
    return Study(study.folder, publish_changes=False)


@pytest.fixture
def rows(write, tmp_path):
    """A label table's 240 rows, 20 s apart, in pairs that share a second. No two scenes alike."""
    start = datetime(2026, 3, 2, 9, 0, 7)
    lines = [f"007,{start + timedelta(seconds=20 * (n // 2))},s{n:03},TV\n" for n in range(240)]
    study = Study(tmp_path / "rows", publish_changes=False)
    study.run(write("wearer,time,scene,activity\n" + "".join(lines), "rows.csv"))
    return study


def answers(study, *columns):
    """With those columns of the photos that they are about."""
    with open_store(study.folder) as store:
        each = [
            store.answers.of(one).join(store.photos.read(one, Which.ALL, "id", "key"), "id")
            for one in store.wearers.all()
        ]
    photos = study.table("photos").select("key", *columns)
    return photos.join(pl.concat(each), "key", maintain_order="left")


def as_excel_saves(sheet, layout="%-m/%-d/%y %-H:%M"):
    return sheet.with_columns(
        pl.col("time").dt.to_string(layout), pl.col("wearer").str.strip_chars_start("0")
    )


@pytest.mark.parametrize("layout", ["%FT%T", "%-m/%-d/%y %-H:%M", "%d.%m.%Y %H:%M", "%M:%S.0"])
def test_a_sheet_of_photos_gives_answers_and_changes_no_label(quick, write, layout):
    before = quick.table("photos")
    sheet = quick.codes.sample(8, seed=1).with_columns(
        activity=pl.Series(["Cooking", "tv", None, "reading"] * 2)
    )
    found = quick.codes.import_file(write(as_excel_saves(sheet, layout).write_csv()), coder="A")
    assert (found.photos, found.rows, found.unmatched, found.codes) == (6, 6, 0, {"activity": 6})
    expected = sheet.drop_nulls("activity").select("wearer", "photo", "activity")
    expected = expected.with_columns(pl.col("activity").replace({"Cooking": "cooking", "tv": "TV"}))
    stored = answers(quick, "wearer", "photo").select("wearer", "photo", "label")
    assert sorted(stored.rows()) == sorted(expected.rows())
    assert quick.table("photos").equals(before)


def truthfully(study, sheet, skip=0):
    """The sheet with each drawn row's own scene as its code."""
    with open_store(study.folder) as store:
        keys = store.draws.questions()["key"][skip:]
    drawn = keys.to_frame().join(study.table("photos"), "key", maintain_order="left")
    return sheet.with_columns(drawn["scene"])


@pytest.mark.parametrize("layout", ["%FT%T", "%-m/%-d/%y %-H:%M", "%d/%m/%Y %H:%M"])
def test_rows_without_names_or_seconds_reach_the_photos_that_were_drawn(rows, write, layout):
    first = truthfully(rows, rows.codes.sample(50, field="scene", seed=2))
    more = truthfully(rows, rows.codes.sample(15, field="scene", seed=2), skip=50)
    for sheet in (first, more):
        rows.codes.import_file(write(as_excel_saves(sheet, layout).write_csv()), coder="A")
    stored = answers(rows, "scene")
    assert stored.height == 65
    assert stored["label"].to_list() == stored["scene"].to_list()


def test_rows_of_a_shuffled_sheet_that_could_be_swapped_are_left_out(rows, write):
    sheet = as_excel_saves(truthfully(rows, rows.codes.sample(50, field="scene", seed=2)))
    shuffled = sheet[random.Random(0).sample(range(50), 50)]
    found = rows.codes.import_file(write(shuffled.write_csv()), coder="A")
    assert found.unmatched == sheet["time"].is_duplicated().sum() > 0
    stored = answers(rows, "scene")
    assert stored["label"].to_list() == stored["scene"].to_list()
