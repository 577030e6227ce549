import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import polars as pl
import pytest
from command import csv_tables, files_of
from photo_days import write_photos
from PIL import Image

from dayprint import InputError, Study
from dayprint.store import open_store
from dayprint.workspace import Workspace

RANGE = ("2026-03-02T09:03", "2026-03-02T09:05")


def traces(study, photos):
    """Every byte string by which these photos could be recognised."""
    with closing(sqlite3.connect(study.folder / "study.sqlite")) as database:
        found = [text.encode() for text in (*photos["key"], *photos["photo"])]
        for key in photos["key"]:
            of_photo = "WHERE photo IN (SELECT id FROM photos WHERE key = ?)"
            for column in (
                "embedding FROM embeddings",
                "sketch FROM embeddings",
                "descriptor FROM faces",
            ):
                found += [
                    blob for (blob,) in database.execute(f"SELECT {column} {of_photo}", (key,))
                ]
    return found


def left(study, wanted):
    everything = b"".join(
        name.encode() + content for name, content in files_of(study.folder).items()
    )
    return [trace for trace in wanted if trace in everything]


def in_range(study):
    ends = [datetime.fromisoformat(end) for end in RANGE]
    return study.table("photos", wearer="first").filter(pl.col("time").is_between(*ends))


def test_a_range_leaves_no_trace_and_never_comes_back(study, cohort, tmp_path):
    originals, other = files_of(cohort), study.table("photos", wearer="second")
    # The other wearer has a photo of the same name and minute.
    wanted = [
        trace
        for trace in traces(study, in_range(study))
        if trace.decode("latin-1") not in other["photo"]
    ]
    assert left(study, wanted) == wanted
    assert study.forget(*RANGE, wearer="first", dry_run=True).photos == 3
    assert left(study, wanted) == wanted

    gone = study.forget(*RANGE, wearer="first")
    assert (gone.photos, gone.faces) == (3, 3)
    assert left(study, wanted) == []
    assert study.run(shutil.copytree(cohort, tmp_path / "again"), cohort=True).forgotten == 3
    assert left(study, wanted) == []
    assert study.table("photos", wearer="second").equals(other)
    assert files_of(cohort) == originals
    (entry,) = study.provenance()["deletions"]
    assert entry | {"at": ""} == {"at": "", "kind": "time", "photos": 3}


@pytest.mark.parametrize("by_keys", [False, True])
def test_forgotten_time_is_unobserved_even_after_a_shift(study, by_keys):
    what = (
        {"keys": in_range(study)["key"]}
        if by_keys
        else dict(zip(("start", "end"), RANGE, strict=True))
    )
    study.forget(**what, wearer="first")
    assert study.table("days", wearer="first")["minutes_worn"][0] == 5
    study.run(wearer="first", shifts=["2026-03-02=+3h"])
    assert study.table("days", wearer="first")["minutes_worn"][0] == 5


def test_a_copy_of_a_forgotten_photo_is_neither_listed_nor_taken(study, cohort, tmp_path):
    folder, photo = shutil.copytree(cohort / "first", tmp_path / "card"), in_range(study).head(1)
    (folder / "backup").mkdir()
    copy = Path(shutil.copy(folder / photo["photo"].item(), folder / "backup"))
    assert study.run(folder, wearer="first").skipped.height == 1
    study.forget(keys=photo["key"], wearer="first")
    assert study.table("skipped").is_empty()
    Image.open(copy).reduce(2).save(copy)
    summary = study.run(folder, wearer="first")
    assert (summary.added, summary.forgotten, summary.skipped.height) == (0, 2, 0)


def test_a_date_alone_is_the_whole_date(study):
    assert study.forget("2026-03-03", "2026-03-03", wearer="first", dry_run=True).photos == 7


def test_a_person_goes_with_their_photos_and_their_name(intel_study, cohort):
    study = intel_study
    study.people.name("P001", "the neighbour", wearer="first")
    hers = study.table("photos", wearer="first").filter(pl.col("time").dt.minute().is_between(2, 6))
    # On the first day, the other wearer has photos of the same names.
    wanted = [b"the neighbour", *traces(study, hers.filter(pl.col("time").dt.day() == 3))]
    assert study.forget(person="p001", interactions=False, wearer="first").photos == 11
    study.run(cohort, cohort=True)
    assert left(study, wanted) == []
    assert study.table("faces").select("wearer", "person").rows() == [("second", "P001")]


def test_a_person_in_a_table_is_forgotten_too(tmp_path):
    (table := tmp_path / "t.csv").write_text(
        "time,people\n2026-03-02T08:00:00,\n2026-03-02T08:01:00,The_Neighbour|x\n"
        "2026-03-02T08:02:00,x\n"
    )
    study = Study(tmp_path / "study")
    study.run(table)
    study.forget(person="the neighbour")
    assert study.run(table).forgotten == 1
    assert left(study, [b"Neighbour"]) == []
    assert study.table("photos")["seconds"].to_list() == [0, 0]


def test_a_whole_wearer_goes_with_their_name_and_folder(tmp_path, cohort):
    folder = shutil.copytree(cohort / "second", tmp_path / "private-folder")
    study = Study(tmp_path / "study")
    study.run(folder, wearer="private-name", review=True)
    wanted = [b"private-", *traces(study, study.table("photos"))]
    study.forget(everything=True)
    for wearer in ("private-name", None):
        assert study.run(folder, wearer=wearer).wearers.is_empty()
    assert left(study, wanted) == []


def test_a_deletion_that_is_cut_short_is_finished_by_the_next_writer(study, monkeypatch):
    wanted = [key.encode() for key in in_range(study)["key"]]
    monkeypatch.setattr(Workspace, "follow", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        study.forget(*RANGE, wearer="first")
    assert left(study, wanted)
    assert in_range(study).is_empty()
    assert left(study, wanted) == []


@pytest.mark.parametrize(
    ("what", "message"),
    [
        ({"wearer": "first"}, "Say what to forget"),
        ({"wearer": "first", "person": "P001", "everything": True}, "Say what to forget"),
        ({"everything": True}, "--wearer"),
        ({"wearer": "third", "everything": True}, "No wearer is called"),
        ({"wearer": "first", "person": "P999"}, "nobody with the id"),
        ({"wearer": "first", "start": RANGE[0]}, "both ends"),
        ({"wearer": "first", "start": RANGE[1], "end": RANGE[0]}, "before it starts"),
    ],
)
def test_an_unclear_request_removes_nothing(study, what, message):
    with pytest.raises(InputError, match=message):
        study.forget(**what)
    assert study.table("photos").height == 22


def test_erasing_pictures_keeps_every_number(study, cohort):
    before = csv_tables(study.folder)
    vectors = [trace for trace in traces(study, study.table("photos")) if len(trace) > 100]
    study.erase_pictures()
    assert left(study, vectors) == []
    assert not list(study.folder.rglob("*.jpg"))
    shutil.rmtree(study.folder / "cache")
    study.run()
    assert csv_tables(study.folder) == before
    for refused in (lambda: study.search("cat"), lambda: study.run(cohort, cohort=True)):
        with pytest.raises(InputError, match="erased"):
            refused()


def test_nothing_rests_on_people_who_are_not_yet_stored(study):
    with open_store(study.folder, write=True) as store:
        store.state.is_interrupted = True
    for refused in (study.erase_pictures, lambda: study.forget(person="P001", wearer="first")):
        with pytest.raises(InputError, match="interrupted"):
            refused()
    study.run()
    study.erase_pictures()


def test_another_card_in_the_same_place_is_not_copied_as_approved(study, cohort, tmp_path):
    card = shutil.copytree(cohort / "second", tmp_path / "card")
    study.run(card, wearer="second")
    write_photos(card, ["chelsea"], seed=700)
    with pytest.raises(InputError, match="another card"):
        study.copy_photos(tmp_path / "approved", wearer="second")
    assert not (tmp_path / "approved").exists()


def test_only_approved_photos_are_copied_out(study, cohort, tmp_path):
    names = set(in_range(study)["photo"])
    study.forget(*RANGE, wearer="first")
    assert study.copy_photos(tmp_path / "approved", wearer="first") == 15
    expected = {
        name: jpeg for name, jpeg in files_of(cohort / "first").items() if name not in names
    }
    assert files_of(tmp_path / "approved") == expected
    assert study.provenance()["wearers"]["first"]["sources"] == [str(tmp_path / "approved")]
