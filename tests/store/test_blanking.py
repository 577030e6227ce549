"""Deleted rows leave no byte in the file, and the other rows are never touched."""

import random
import re
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from dayprint.store import blanking
from dayprint.store import database as stores
from dayprint.store.database import Database

GONE = re.compile(rb"gone\d{5}")


def churned(path, seed, *pragmas):
    """Rows of all lengths that were moved about as they grew, and of which some were deleted."""
    chance, database = random.Random(seed), Database(path)
    database.prepare(for_writing=True)
    for pragma in (*pragmas, "synchronous = OFF"):
        database.execute(f"PRAGMA {pragma}")
    database.execute("CREATE TABLE rows (name TEXT UNIQUE, body TEXT)")
    names = [f"{'kept' if number % 8 else 'gone'}{number:05}" for number in range(6000)]
    with database.transaction():
        for name in chance.sample(names, len(names)):
            database.execute("INSERT INTO rows VALUES (?, ?)", (name, name))
        for name in chance.sample(names, len(names)):
            body = name * (
                4000 if "kept" in name and chance.random() < 0.005 else chance.randrange(30)
            )
            database.execute("UPDATE rows SET body = ? WHERE name = ?", (body, name))
    database.execute("DELETE FROM rows WHERE name GLOB 'gone*'")
    return closing(database)


def rows_of(path):
    with closing(sqlite3.connect(path, timeout=30)) as reader:
        assert reader.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return reader.execute("SELECT rowid, * FROM rows").fetchall()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rows.sqlite"


@pytest.mark.parametrize("page_size", [1024, 4096, 16384])
def test_copies_that_secure_delete_leaves_are_blanked_in_place(path, tmp_path, page_size):
    with churned(path, 0, f"page_size = {page_size}") as database:
        assert GONE.search(path.read_bytes())
        rows, size = rows_of(path), path.stat().st_size
        database.purge(tmp_path)
        assert not GONE.search(path.read_bytes())
        assert (rows_of(path), path.stat().st_size) == (rows, size)
        # The connection had read those pages before, and must not write them back as they were.
        database.execute("UPDATE rows SET body = upper(body), name = upper(name)")
        assert not GONE.search(path.read_bytes())


def test_what_was_deleted_without_secure_delete_is_blanked_too(path, tmp_path):
    with churned(path, 0) as database:
        database.execute("PRAGMA secure_delete = OFF")
        database.execute("INSERT INTO rows VALUES ('gone00000', ?)", ("gone00000" * 9000,))
        database.execute("UPDATE rows SET body = 'gone00001' WHERE rowid % 50 = 0")
        database.execute("DELETE FROM rows WHERE body GLOB 'gone*'")
        rows, free = rows_of(path), database.value("PRAGMA freelist_count")
        database.purge(tmp_path)
        assert database.value("PRAGMA freelist_count") == free > 2
    assert not GONE.search(path.read_bytes())
    assert rows_of(path) == rows


def test_the_database_is_whole_wherever_blanking_is_cut_short(path, tmp_path, monkeypatch):
    between_rows, moments = blanking._between_rows, []

    def watched(*given):
        if random.Random(len(moments)).random() < 0.1:
            moments.append(shutil.copy(path, tmp_path / f"{len(moments)}.sqlite"))
        else:
            moments.append(None)
        return between_rows(*given)

    with churned(path, 0) as database:
        rows = rows_of(path)
        monkeypatch.setattr(blanking, "_between_rows", watched)
        database.purge(tmp_path)
    assert len({copy.read_bytes() for copy in moments if copy}) > 3
    assert all(rows_of(copy) == rows for copy in moments if copy)


def test_blanking_waits_for_a_reader(path, tmp_path):
    reader = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    with churned(path, 0) as database, closing(reader):
        reader.execute("BEGIN")
        reader.execute("SELECT count(*) FROM rows").fetchall()
        seen = []

        def finish():
            seen.append(path.stat().st_mtime_ns)
            reader.execute("COMMIT")

        before = path.stat().st_mtime_ns
        threading.Timer(0.2, finish).start()
        database.purge(tmp_path)
    assert seen == [before]
    assert not GONE.search(path.read_bytes())


def test_nobody_reads_while_it_is_blanked(path, tmp_path, monkeypatch):
    def intruding(*given):
        reader = sqlite3.connect(path, timeout=0)
        with closing(reader), pytest.raises(sqlite3.OperationalError, match="locked"):
            reader.execute("SELECT count(*) FROM rows")
        blanking.blank_unused(*given)

    monkeypatch.setattr(stores, "blank_unused", intruding)
    with churned(path, 0, "page_size = 1024") as database:
        database.purge(tmp_path)
    assert not GONE.search(path.read_bytes())
    assert list(tmp_path.iterdir()) == [path]


def test_much_free_space_is_given_back(path, tmp_path):
    with churned(path, 0) as database:
        size = path.stat().st_size
        database.execute("DELETE FROM rows WHERE rowid > 2000")
        database.purge(tmp_path)
    assert path.stat().st_size < size / 2
    assert not GONE.search(path.read_bytes())


def test_a_file_that_another_program_keeps_otherwise_is_rewritten(path, tmp_path, monkeypatch):
    monkeypatch.setattr(stores, "blank_unused", None)
    with churned(path, 0, "auto_vacuum = FULL") as database:
        database.purge(tmp_path)
    assert not GONE.search(path.read_bytes())


def test_a_damaged_page_is_not_taken_at_its_word(path):
    with churned(path, 0) as database:
        size = database.value("PRAGMA page_size")
    damaged = bytearray(path.read_bytes())
    damaged[size + 1 : size + 3] = (20).to_bytes(2)  # A free block among the pointers.
    path.write_bytes(damaged)
    with pytest.raises(blanking.UnexpectedLayoutError):
        blanking.blank_unused(path, size)
    assert path.read_bytes()[size:] == damaged[size:]
