"""A study in any released format opens whole. Each dump holds the same two wearers."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from dayprint import BusyError, InputError, Study
from dayprint.store import open_store
from dayprint.store.database import MIGRATIONS


def stored(version, folder, *changes):
    dump = (Path(__file__).parent / "formats" / f"{version}.sql").read_text("utf-8")
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / "study.sqlite")) as database:
        database.executescript(";".join([dump, *changes]))
    return Study(folder)


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_stored_study_opens_whole(version, tmp_path):
    study = stored(version, tmp_path)
    photos = study.table("photos", wearer="a")
    assert photos["time"].dt.to_string("%T").to_list() == [
        "10:00:00",
        "10:03:20",
        "10:06:40",
        "10:13:20",
    ]
    assert photos["seconds"].to_list() == [100, 200, 100, 0]
    assert photos.select("activity", "activity_by", "utc_offset").row(0) == (
        "reading",
        "person",
        "+01:00",
    )
    assert study.table("people").select("person", "name", "sightings").rows() == [
        ("P001", "the astronaut", 2),
        ("friend 1", None, 5),
    ]
    assert study.provenance()["settings"]["valid_hours"] == 0
    assert study.provenance()["deletions"][0]["photos"] == 1
    assert photos["objects"][0].to_list() == ["cup", "spoon"]
    assert study.closed_ranges(wearer="a")["start"].to_list() == [datetime(2026, 3, 2, 10, 9)]
    assert (
        study.search(like=photos["key"][1], limit=2)["key"].to_list()
        == photos["key"][1:3].to_list()
    )


def test_format_1_is_read_as_events_unless_it_was_erased(tmp_path):
    assert stored(1, tmp_path / "kept").table("photos", wearer="a")["confidence"].count() == 3
    erase = ("DELETE FROM views", "INSERT INTO settings VALUES ('erased', 'true')")
    erased = stored(1, tmp_path / "erased", *erase)
    erased.run()
    assert erased.table("photos", wearer="a")["activity"].to_list()[1:3] == ["plane", "plane"]
    assert erased.provenance()["settings"]["reading"] == "photo"
    assert erased.provenance()["settings"]["valid_hours"] == 0


def test_format_2_keeps_its_own_field_and_what_it_saw_of_a_closed_range(tmp_path):
    study = stored(2, tmp_path)
    assert study.table("photos", wearer="a")["posture"].to_list()[0] == "sitting"
    assert study.table("person_days", wearer="a")["posture_sitting"][0] > 0
    assert ",sitting\n" in study.epochs(tmp_path.with_suffix(".csv"), wearer="a").read_text()
    assert study.closed_ranges(wearer="b")["hours_unseen"].to_list() == [24]


def test_format_1_keeps_odd_lists_signed_off_photos_and_its_ids(tmp_path):
    study = stored(
        1,
        tmp_path,
        """UPDATE photos SET corrected_objects = 'a "b"|c\\d|é' WHERE id = 1""",
        "UPDATE photos SET corrected_objects = '' WHERE id = 2",
        "UPDATE photos SET state = 'new', problem = 'the file has changed; run it' WHERE id = 5",
        "UPDATE wearers SET signed_off = '2026-03-03T10:00:00Z' WHERE id = 1",
        "UPDATE sqlite_sequence SET seq = 77 WHERE name = 'photos'",
    )
    objects = study.table("photos", wearer="a")["objects"].to_list()
    assert objects[:2] == [['a "b"', "c\\d", "é"], []]
    assert len(objects) == 4
    assert study.preview(wearer="a", review=True).skipped.is_empty()
    with open_store(tmp_path, write=True) as store:
        assert store.photos.hold(store.wearers.one("a")) == 0
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as database:
        assert ("photos", 77) in database.execute("SELECT * FROM sqlite_sequence").fetchall()
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []


def test_a_table_of_format_1_is_known_again_and_asks_before_a_column_goes(tmp_path):
    table = tmp_path / "diary.csv"
    study = stored(1, tmp_path / "study", f"UPDATE sources SET path = '{table}' WHERE id = 2")
    table.write_text("start,end,activity\n2026-03-02 09:00,2026-03-02 09:05,talking\n")
    with pytest.raises(InputError, match="--replace to drop the stored people"):
        study.run(table, wearer="b")
    assert study.run(table, wearer="b", replace=True).added == 0
    assert study.table("people", wearer="b").is_empty()


def test_the_first_reader_of_an_older_study_does_not_lock_itself_out(tmp_path):
    assert stored(1, tmp_path).wearers()["photos"].to_list() == [4, 5]


def test_results_of_an_earlier_release_never_stand_in(tmp_path):
    study = stored(1, tmp_path)
    for name in ("1-9-43aa3259354b.ae973b0501aa", "2-2-43aa3259354b.cf1cbb66a638"):
        (tmp_path / "cache" / name).mkdir(parents=True)
    with open_store(tmp_path, write=True), pytest.raises(BusyError):
        study.table("worn")
