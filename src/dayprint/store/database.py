"""The SQLite file: connecting, migrating, and moving frames in and out."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from dayprint.errors import InputError
from dayprint.schema import TIME, UTC_LAYOUT

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
"""The script that leads to each version of the format. A released one is never edited."""
AMONG = "IN (SELECT value FROM json_each(?))"
"""Takes the parameter that `listed` makes."""

Columns = Mapping[str, Any]
"""Polars types by column name."""
_CHUNK = 50_000
_STORED_AS = {TIME: pl.Int64, pl.Boolean: pl.Int8}
# The default journal is kept: unlike WAL it works on network drives and leaves no copies.
_PRAGMAS = (
    "page_size = 16384",
    "cache_size = -65536",
    "foreign_keys = ON",
    "secure_delete = ON",
    "temp_store = MEMORY",  # Else large sorts go to the system's temporary folder.
)


class Database:
    def __init__(self, path: Path | str) -> None:
        self._path = path
        self._connection = sqlite3.connect(path, isolation_level=None, timeout=60)
        self.execute, self.close = self._connection.execute, self._connection.close

    def prepare(self) -> None:
        for pragma in _PRAGMAS:
            self.execute(f"PRAGMA {pragma}")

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

    def rewrite(self, scratch: Path) -> None:
        """Leave no trace of deleted rows. A plain VACUUM would put its copy outside the study."""
        copy = scratch / "rewritten.sqlite"
        self.execute("VACUUM INTO ?", (str(copy),))
        with closing(sqlite3.connect(copy)) as rewritten:
            rewritten.backup(self._connection)

    def value(self, sql: str, *parameters: object) -> Any:
        row = self.execute(sql, parameters).fetchone()
        return row and row[0]

    def frame(self, columns: Columns, rest: str, *parameters: object) -> pl.DataFrame:
        """SELECT `columns` FROM `rest`."""
        stored = {name: _STORED_AS.get(dtype, dtype) for name, dtype in columns.items()}
        cursor = self.execute(f"SELECT {_quoted(stored)} FROM {rest}", parameters)
        chunks = [pl.DataFrame(schema=stored)]
        while rows := cursor.fetchmany(_CHUNK):
            chunks.append(pl.DataFrame(rows, schema=stored, orient="row"))
        return pl.concat(chunks, rechunk=True).cast(pl.Schema(columns))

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


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
