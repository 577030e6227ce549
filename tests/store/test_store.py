import os
import sqlite3
from contextlib import closing

import pytest
from command import dayprint, files_of

from dayprint import BusyError, InputError, Study
from dayprint.store import database as stores
from dayprint.store import open_store


@pytest.fixture
def folder(tmp_path):
    table = tmp_path / "labels.csv"
    table.write_text("time,activity\n2026-03-02T08:00:00,reading\n2026-03-02T08:01:00,TV\n")
    Study(tmp_path / "study").run(table)
    return tmp_path / "study"


def value(folder, sql):
    with closing(sqlite3.connect(folder / "study.sqlite")) as database:
        return database.execute(sql).fetchone()[0]


def with_migration(monkeypatch, tmp_path, script):
    (path := tmp_path / "999_next.sql").write_text(script)
    monkeypatch.setattr(stores, "MIGRATIONS", [*stores.MIGRATIONS, path])


def test_a_study_is_private_and_ignored_by_git(folder):
    assert (folder / ".gitignore").read_text().strip() == "*"
    assert os.name == "nt" or folder.stat().st_mode & 0o777 == 0o700


def test_a_study_never_moves_in_with_other_files(tmp_path):
    (tmp_path / "thumbnails").mkdir()
    with pytest.raises(InputError, match="is not a study"):
        Study(tmp_path).demo()
    assert [path.name for path in tmp_path.iterdir()] == ["thumbnails"]


def test_a_newer_study_is_refused_untouched(folder):
    with sqlite3.connect(folder / "study.sqlite") as database:
        database.execute("PRAGMA user_version = 99")
    database.close()
    before = files_of(folder)
    for use in (Study(folder).run, Study(folder).wearers):
        with pytest.raises(InputError, match="newer dayprint"):
            use()
    assert files_of(folder) == before


def test_an_older_study_is_migrated_whole(folder, monkeypatch, tmp_path):
    before = Study(folder).table("photos")
    with_migration(monkeypatch, tmp_path, "ALTER TABLE photos ADD COLUMN lux REAL DEFAULT 7;")
    assert Study(folder).table("photos").equals(before)
    assert value(folder, "PRAGMA user_version") == len(stores.MIGRATIONS)
    assert value(folder, "SELECT sum(lux) FROM photos") == 14


def test_a_migration_that_fails_changes_nothing(folder, monkeypatch, tmp_path):
    with_migration(monkeypatch, tmp_path, "DELETE FROM photos; SELECT no_such_column FROM photos;")
    with pytest.raises(sqlite3.OperationalError), open_store(folder):
        pass
    monkeypatch.undo()
    assert value(folder, "SELECT count(*) FROM photos") == 2


def test_a_second_writer_is_told_and_a_reader_is_served(folder):
    with open_store(folder, write=True):
        with pytest.raises(BusyError, match="Another dayprint is writing"):
            Study(folder).run()
        assert Study(folder).table("photos").height == 2


def test_a_damaged_database_is_named(folder):
    (folder / "study.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match="is damaged"):
        Study(folder).run()


def test_polars_spills_nothing_outside_the_study_when_memory_is_short(tmp_path):
    (spill := tmp_path / "spill").mkdir()
    watch = f"""
import atexit, os, threading, time
seen = set()
def watch():
    while True:
        seen.update(name for _, _, names in os.walk({str(spill)!r}) for name in names)
        time.sleep(0.002)
threading.Thread(target=watch, daemon=True).start()
atexit.register(lambda: print("spilled:", len(seen)))
os.environ.pop("POLARS_OOC_SPILL_MIN_BYTES", None)
"""
    short = {"POLARS_OOC_MEMORY_BUDGET_MB": "1", "POLARS_OOC_SPILL_DIR": str(spill)}
    assert "spilled: 0" in dayprint("demo", "--study", tmp_path / "demo", before=watch, env=short)
