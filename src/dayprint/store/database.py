"""The SQLite file: connecting, migrating, and moving frames in and out."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from dayprint.errors import InputError
from dayprint.schema import TIME, UTC_LAYOUT
from dayprint.store.blanking import MOST_PAGES, UnexpectedLayoutError, blank_unused

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
"""The script that leads to each version of the format. A released one is never edited."""
AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes the parameter that `listed` makes."""

Columns = Mapping[str, Any]
"""Polars types by column name."""
_CHUNK = 50_000
_MOST_FREE = 0.1
"""The share of the file that may stay empty after a deletion. Later rows fill it."""
_STORED_AS = {TIME: pl.Int64, pl.Boolean: pl.Int8}
# The default journal is kept: unlike WAL it works on network drives and leaves no copies.
_PRAGMAS = (
    "page_size = 16384",
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",  # Else large sorts go to the system's temporary folder.
)


class Database:
    def __init__(self, path: Path | str) -> None:
        self._path = path
        self._connection = sqlite3.connect(path, isolation_level=None, timeout=60)
        self.execute, self.close = self._connection.execute, self._connection.close

    def prepare(self, *, for_writing: bool) -> None:
        # A large transaction that fits in the cache keeps no reader waiting. To a reader, the
        # system's own cache is as good, and half the cost.
        for pragma in (*_PRAGMAS, f"cache_size = -{65536 if for_writing else 2048}"):
            self.execute(f"PRAGMA {pragma}")

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    def is_outdated(self) -> bool:
        version = self.value("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise InputError(
                f"{self._path} was written by a newer dayprint (format {version}; this one reads "
                f"up to {len(MIGRATIONS)}). It is untouched: upgrade dayprint to open it."
            )
        return bool(version < len(MIGRATIONS))

    def migrate(self) -> None:
        self.execute("PRAGMA foreign_keys = OFF")  # Rebuilding a table must not cascade.
        while self.is_outdated():
            version = self.value("PRAGMA user_version")
            script = MIGRATIONS[version].read_text("utf-8")
            with self._connection:
                self._connection.executescript(
                    f"BEGIN; {script}\n; PRAGMA user_version = {version + 1};"
                )
        self.execute("PRAGMA foreign_keys = ON")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inside another transaction, it is part of that one."""
        if self._connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE")
        with self._connection:
            yield

    def purge(self, scratch: Path) -> None:
        """Leave no trace of deleted rows, and give their space back if it is much."""
        pages, free = self.value("PRAGMA page_count"), self.value("PRAGMA freelist_count")
        # Another program may have changed how the file is kept.
        is_usual = self.value("PRAGMA journal_mode") == "delete" and pages <= MOST_PAGES
        if is_usual and not self.value("PRAGMA auto_vacuum") and free < _MOST_FREE * pages:
            with suppress(UnexpectedLayoutError):
                return self._blank_unused()
        return self._rewrite(scratch)

    def _blank_unused(self) -> None:
        version, page_size = self.value("PRAGMA user_version"), self.value("PRAGMA page_size")
        with closing(Database(self._path)) as other:
            # This write takes the lock until the connection closes. It also makes every other
            # connection drop the pages that it remembers, and would write back as they were.
            other.execute("PRAGMA locking_mode = EXCLUSIVE")
            other.execute(f"PRAGMA user_version = {version}")
            blank_unused(Path(self._path), page_size)

    def _rewrite(self, scratch: Path) -> None:
        """A plain VACUUM would put its copy outside the study."""
        copy = scratch / "rewritten.sqlite"
        self.execute("VACUUM INTO ?", (str(copy),))
        with closing(sqlite3.connect(copy)) as rewritten:
            rewritten.backup(self._connection)

    def value(self, sql: str, *parameters: object) -> Any:
        row = self.execute(sql, parameters).fetchone()
        return row and row[0]

    def frame(self, columns: Columns, rest: str, *parameters: object) -> pl.DataFrame:
        """SELECT `columns` FROM `rest`."""
        stored = _as_stored(columns)
        cursor = self.execute(f"SELECT {_quoted(stored)} FROM {rest}", parameters)
        chunks = [pl.DataFrame(schema=stored)]
        while rows := cursor.fetchmany(_CHUNK):
            chunks.append(pl.DataFrame(rows, schema=stored, orient="row"))
        return pl.concat(chunks, rechunk=True).cast(pl.Schema(columns))

    def long_frame(self, columns: Columns, rest: str, *parameters: object) -> pl.DataFrame:
        """Like `frame` without ORDER BY, and twice as fast, but floats keep only 15 digits.

        No value becomes a Python object, and other threads can run meanwhile.
        """
        stored = _as_stored(columns)
        arrays = ", ".join(f'json_group_array("{name}")' for name in stored)
        texts = self.execute(f"SELECT {arrays} FROM {rest}", parameters).fetchone()
        lists = pl.DataFrame([texts], list(stored), orient="row").select(
            pl.col(name).str.json_decode(pl.List(dtype)) for name, dtype in stored.items()
        )
        return pl.DataFrame({name: lists[name][0] for name in stored}).cast(pl.Schema(columns))

    def insert(self, table: str, rows: pl.DataFrame, on_conflict: str = "") -> None:
        marks = ", ".join("?" * rows.width)
        self.for_each(
            f"INSERT INTO {table} ({_quoted(rows.columns)}) VALUES ({marks}) {on_conflict}", rows
        )

    def update(self, table: str, rows: pl.DataFrame, by: str = "id") -> None:
        names = [name for name in rows.columns if name != by]
        changes = ", ".join(f'"{name}" = ?' for name in names)
        self.for_each(f"UPDATE {table} SET {changes} WHERE {by} = ?", rows.select(*names, by))

    def for_each(self, sql: str, rows: pl.DataFrame) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows.cast({TIME: pl.Int64}).iter_rows())


class Part:
    """The operations on one part of the database."""

    def __init__(self, database: Database) -> None:
        self._db = database


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def utc_now() -> str:
    return datetime.now(UTC).strftime(UTC_LAYOUT)


def _as_stored(columns: Columns) -> Columns:
    return {name: _STORED_AS.get(dtype, dtype) for name, dtype in columns.items()}


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
