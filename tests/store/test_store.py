import os
import random
import sqlite3
from contextlib import closing

import numpy as np
import polars as pl
import pytest
from command import dayprint, files_of
from polars.testing import assert_frame_equal

from dayprint import BusyError, InputError, Study
from dayprint.schema import TIME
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


def test_work_side_by_side_comes_in_order_and_sees_an_open_transaction(folder):
    def read(store, number):
        return number, store.state.alias_seed

    with open_store(folder, write=True) as store:
        store.state.alias_seed = "stored"
        with store.side_by_side(read, range(20)) as results:
            assert list(results) == [(number, "stored") for number in range(20)]
        with store.rehearsal():
            store.state.alias_seed = "pending"
            with store.side_by_side(read, range(2)) as results:
                assert list(results) == [(0, "pending"), (1, "pending")]


@pytest.mark.parametrize("count", [0, 1, 200])
def test_a_long_frame_is_the_plain_one(count):
    chance, database = random.Random(count), stores.Database(":memory:")
    columns = {"text": pl.String, "number": pl.Int64, "flag": pl.Boolean, "time": TIME}
    database.execute("CREATE TABLE rows (text TEXT, number INTEGER, flag INTEGER, time INTEGER)")
    for _ in range(count):
        text = "".join(chance.choices('a1"\\/\n\t\x01[]{},é日😀', k=chance.randrange(6)))
        row = text, chance.randrange(-(2**63), 2**63), chance.randrange(2), chance.randrange(2**51)
        row = [chance.choice([value, value, None]) for value in row]
        database.execute("INSERT INTO rows VALUES (?, ?, ?, ?)", row)
    with closing(database):
        assert_frame_equal(database.long_frame(columns, "rows"), database.frame(columns, "rows"))


def test_a_long_frame_keeps_fifteen_digits_of_a_float():
    values = [0.0, 60.0, 0.1, 1 / 3, 1e-7, 1e22, None]
    with closing(stores.Database(":memory:")) as database:
        database.execute("CREATE TABLE rows (value REAL)")
        database.insert("rows", pl.DataFrame({"value": values}))
        read = database.long_frame({"value": pl.Float64}, "rows")["value"].to_list()
    assert read[:3] == values[:3]
    assert read[:-1] == pytest.approx(values[:-1], rel=1e-14, abs=0)
    assert read[-1] is None


def test_embeddings_are_scored_as_they_are_read_one_by_one(folder):
    vectors = np.random.default_rng(0).standard_normal((2, 768)).astype(np.float16)
    vectors[:, ::3] = 0  # Bytes that would end a text.
    query = np.linspace(-1, 1, 768, dtype=np.float32)
    with open_store(folder, write=True) as store:
        for id_, vector in enumerate(vectors, start=1):
            store.embeddings.add(id_, vector.tobytes(), b"")
        scores = store.embeddings.likeness([2, 3, 1], query).sort("id")
        assert scores["id"].to_list() == [1, 2]
        assert np.allclose(scores["score"], vectors.astype(float) @ query, rtol=1e-5)
        assert np.array_equal(store.embeddings.read([2, 1, 2]), vectors[[1, 0, 1]])
        store.embeddings.add(1, b"", b"")
        assert store.embeddings.likeness([1, 2], query)["id"].to_list() == [2]
