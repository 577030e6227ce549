"""Open a study's database, for one writer or any number of readers."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import filelock
import polars as pl

from dayprint.errors import BusyError, DayprintError, InputError
from dayprint.schema import TIME
from dayprint.study import folder as files

MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
"""The script that leads to each version of the format. A released one is never edited."""

Columns = Mapping[str, Any]
"""Polars types by column name."""
_CHUNK = 50_000
_STORED_AS = {TIME: pl.Int64, pl.Boolean: pl.Int8}


class Store:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self.connection = connection
        self.execute = connection.execute

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inside another transaction, it is part of that one."""
        if self.connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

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
        self._many(
            f"INSERT INTO {table} ({_quoted(rows.columns)}) VALUES ({marks}) {on_conflict}", rows
        )

    def update(self, table: str, rows: pl.DataFrame, by: str = "id") -> None:
        names = [name for name in rows.columns if name != by]
        changes = ", ".join(f'"{name}" = ?' for name in names)
        self._many(f"UPDATE {table} SET {changes} WHERE {by} = ?", rows.select(*names, by))

    def delete(self, table: str, values: pl.Series, by: str = "id") -> None:
        self._many(f"DELETE FROM {table} WHERE {by} = ?", values.to_frame())

    def setting(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM settings WHERE name = ?", name) or "null")

    def remember(self, name: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    def _many(self, sql: str, rows: pl.DataFrame) -> None:
        with self.transaction():
            self.connection.executemany(sql, rows.cast({TIME: pl.Int64}).iter_rows())


@contextmanager
def open_store(folder: Path, *, write: bool = False, create: bool = False) -> Iterator[Store]:
    """Open the study in `folder`, and turn the faults of disk and database into plain messages.

    With `create`, a missing study is made for a writer, and is imagined, empty, for a reader.
    """
    path = folder / files.DATABASE
    exists = is_study(folder)
    if not exists and not create:
        raise InputError(f"There is no study in {folder}. Make one with `dayprint run`.")
    with _plain_faults(folder), ExitStack() as stack:
        if write and not exists:
            stack.enter_context(files.new_study(folder))
        connection = stack.enter_context(closing(_connect(path if write or exists else ":memory:")))
        outdated = _version(connection, folder) < len(MIGRATIONS)
        if write or (outdated and exists):
            stack.enter_context(_only_writer(folder))
        if outdated:
            _migrate(connection, folder)
        yield Store(folder, connection)


def is_study(folder: Path) -> bool:
    with _plain_faults(folder):
        try:
            return bool((folder / files.DATABASE).stat())
        except (FileNotFoundError, NotADirectoryError):
            return False


def _connect(path: Path | str) -> sqlite3.Connection:
    # The default journal is kept: unlike WAL it works on network drives and leaves no copies.
    connection = sqlite3.connect(path, isolation_level=None, timeout=60)
    for pragma in (
        "page_size = 16384",
        "cache_size = -65536",
        "foreign_keys = ON",
        "secure_delete = ON",
    ):
        connection.execute(f"PRAGMA {pragma}")
    return connection


def _version(connection: sqlite3.Connection, folder: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise InputError(
            f"The study in {folder} was written by a newer dayprint (format {version}; this one "
            f"reads up to {len(MIGRATIONS)}). It is untouched: upgrade dayprint to open it."
        )
    return version


def _migrate(connection: sqlite3.Connection, folder: Path) -> None:
    while (version := _version(connection, folder)) < len(MIGRATIONS):
        script = MIGRATIONS[version].read_text("utf-8")
        with connection:
            connection.executescript(f"BEGIN; {script}\n; PRAGMA user_version = {version + 1};")


@contextmanager
def _only_writer(folder: Path) -> Iterator[None]:
    # The system lets go of this lock when its process dies, so a killed run blocks nobody.
    try:
        held = filelock.FileLock(folder / files.LOCK).acquire(blocking=False)
    except filelock.Timeout:
        raise BusyError(
            f"Another dayprint is writing to {folder}. Try again when it has finished."
        ) from None
    with held:
        yield


@contextmanager
def _plain_faults(folder: Path) -> Iterator[None]:
    safe = "What the study held before is kept; run the same command again once that is put right."
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname == "SQLITE_ERROR":  # Our own SQL is at fault, not the disk.
            raise
        raise DayprintError(f"Cannot use the study in {folder}: {error}. {safe}") from error
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname not in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise
        raise InputError(f"{folder / files.DATABASE} is damaged: {error}.") from error
    except OSError as error:
        where = error.filename or folder
        raise DayprintError(f"Cannot use {where}: {error.strerror or error}. {safe}") from error


def _quoted(names: Sequence[str] | Columns) -> str:
    return ", ".join(f'"{name}"' for name in names)
