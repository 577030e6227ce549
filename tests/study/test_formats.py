"""A study in any released format opens whole. Each dump holds the same two wearers."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from dayprint import Study
from dayprint.study.store import MIGRATIONS


@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_stored_study_opens_whole(version, tmp_path):
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as database:
        database.executescript(
            (Path(__file__).parent / "formats" / f"{version}.sql").read_text("utf-8")
        )
    study = Study(tmp_path)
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
    assert [entry["photos"] for entry in study.provenance()["deletions"]] == [1]
    assert (
        study.search(like=photos["key"][1], limit=2)["key"].to_list()
        == photos["key"][1:3].to_list()
    )
