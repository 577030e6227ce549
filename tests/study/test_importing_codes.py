"""Codes that were made elsewhere, laid on a study's photos."""

import random
from datetime import datetime, timedelta

import polars as pl
import pytest
from command import dayprint

from dayprint import InputError, Study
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


def test_a_diary_gives_corrections_and_says_what_they_replace(quick, write):
    quick.correct("2026-03-02 09:00", "2026-03-02 09:01", activity="TV", **SECOND)
    diary = write(
        "date,start,end,activity,scene,mood\n2026-03-02,09:01,09:03,reading,,calm\n"
        "2026-03-02,09:03,09:04,,Kitchen,\n2026-03-02,15:00,16:00,cooking,,\n"
    )
    before = quick.table("photos", **SECOND)
    found = quick.codes.import_file(diary, dry_run=True, **SECOND)
    assert found.replaced.rows() == [("second", "activity", "TV", "reading", 1)]
    assert (found.rows, found.unmatched, found.codes) == (3, 1, {"scene": 1, "activity": 2})
    assert "mood" in found.notes[-1]
    assert quick.table("photos", **SECOND).equals(before)

    command = ("codes", "import", diary, "--wearer", "second", "--study", quick.folder)
    assert "Nothing was imported" in dayprint(*command, answer="n\n", status=1)
    assert "Of 3 coded rows in codes.csv, 1 match no" in dayprint(*command, answer="y\n")
    photos = quick.table("photos", **SECOND)
    assert photos["activity"].to_list() == ["TV", "reading", "reading", before["activity"][3]]
    assert photos["scene", "scene_by"].row(3) == ("kitchen", "person")
    assert quick.codes.import_file(diary, **SECOND).replaced.is_empty()


def test_a_coder_keeps_to_the_scheme_and_may_mend_their_sheet(rows, write):
    rows.codes.use(write("01\nsitting\nstanding\n", "scheme.csv"), field="posture")
    sheet = "time,posture\n2026-03-02 09:00:07,1\n2026-03-02 09:00:27,{}\n"
    with pytest.raises(InputError, match=r"'siting' in row 3 \(is it 'sitting'\?\)"):
        rows.codes.import_file(write(sheet.format("siting")))
    with pytest.raises(InputError, match="'lying' in row 3"):
        rows.codes.import_file(write(sheet.format("lying")), coder="A")
    assert answers(rows).is_empty()
    rows.codes.import_file(write(sheet.format("lying")), coder="A", new_labels=True)
    mended = rows.codes.import_file(write(sheet.format("Uncodeable")), coder=" a")
    assert mended.replaced.rows() == [("007", "posture", "lying", "Uncodeable", 1)]
    assert answers(rows)["coder", "label"].rows() == [("A", "01"), ("A", "Uncodeable")]
    assert rows.table("photos")["usable"].all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time,activity\n2026-03-02 09:00,", "no code filled in"),
        ("time,activity\n2026-05-20 09:00,TV", "none matches"),
        ("time,posture\n2026-03-02 09:00,lying", "no field for these: posture"),
        ("time,activity\n2026-03-02 09:00,TV\n2026-03-02 09:00,reading", "rows 2 and 3"),
        ("time,activity\n2026-03-02 09:00,cookign", "is it 'cooking'"),
        ("wearer,time,activity\nfirst,2026-03-02 09:00,TV", "second is not one of them"),
        ("annotation,label\na;b,c", "codes use"),
        ("a;b\na;c", "codes use"),
    ],
)
def test_a_file_that_cannot_be_imported_says_why(labelled, write, text, message):
    with pytest.raises(InputError, match=message):
        labelled.codes.import_file(write(text), dry_run=True, **SECOND)


def test_dark_photos_and_strangers_are_counted(labelled, write):
    times = ("first,2026-03-02 09:07", "first,2026-03-02 09:08", "third,2026-03-02 09:00")
    sheet = write("wearer,time,activity\n" + "".join(f"{one},TV\n" for one in times))
    found = labelled.codes.import_file(sheet, dry_run=True)
    assert (found.photos, found.unmatched) == (1, 1)
    assert "no wearer called third" in found.notes[1]
    assert "unusable: 1 coded photo" in found.notes[2]


@pytest.mark.parametrize("name", ["reason", "label", "code", "annotation", "field", "moment"])
def test_a_field_may_have_a_name_that_importing_uses(write, tmp_path, name):
    study = Study(tmp_path / "study", publish_changes=False)
    study.run(write("photo,time,activity\na,2026-03-02 09:00,TV\nb,2026-03-02 09:01,TV\n"))
    study.codes.use(write("x\ny", "scheme.txt"), field=name)
    study.codes.import_file(write(f"photo,{name}\na,x"))
    study.codes.import_file(write(f"time,{name}\n2026-03-02 09:01,y"))
    assert study.table("photos")[name].to_list() == ["x", "y"]


def test_dates_that_meet_photos_either_way_are_not_guessed(write, tmp_path):
    study = Study(tmp_path / "study", publish_changes=False)
    study.run(write("time,activity\n2026-03-02 09:00,TV\n2026-02-03 09:00,TV\n", "rows.csv"))
    sheet = write("time,activity\n02/03/2026 09:00,reading\n")
    with pytest.raises(InputError, match="--date-order"):
        study.codes.import_file(sheet)
    study.codes.import_file(sheet, date_order="dmy")
    assert study.table("photos")["activity"].to_list() == ["TV", "reading"]
