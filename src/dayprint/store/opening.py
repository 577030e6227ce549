"""Open a study, for one writer or any number of readers."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path
from typing import TypeVar

import filelock
import polars as pl
from threadpoolctl import threadpool_limits

from dayprint.errors import BusyError, DayprintError, InputError
from dayprint.store import folder as files
from dayprint.store.answers import Answers
from dayprint.store.corrections import Corrections
from dayprint.store.database import Database
from dayprint.store.deletion import Deletions
from dayprint.store.draws import Draws
from dayprint.store.embeddings import Embeddings
from dayprint.store.faces import Decisions, Faces
from dayprint.store.forgotten import ForgottenTime
from dayprint.store.labels import Labels
from dayprint.store.photos import Photos
from dayprint.store.readings import Readings
from dayprint.store.schemes import Schemes
from dayprint.store.sources import Sources
from dayprint.store.state import State
from dayprint.store.wearers import Wearers
from dayprint.store.work import Work

T = TypeVar("T")
R = TypeVar("R")
_MOST_THREADS = 8
"""Each holds a wearer in memory, and more would only wait for Python's lock."""
_MIGRATION_SECONDS = 20
"""How long a reader waits for another to migrate the study."""


class Store:
    def __init__(self, folder: Path, database: Database) -> None:
        self.folder = folder
        self._db = database
        self.transaction = database.transaction
        self.state = State(database)
        self.wearers = Wearers(database)
        self.sources = Sources(database)
        self.photos = Photos(database)
        self.work = Work(database)
        self.labels = Labels(database)
        self.corrections = Corrections(database)
        self.embeddings = Embeddings(database)
        self.readings = Readings(database)
        self.schemes = Schemes(database)
        self.answers = Answers(database)
        self.draws = Draws(database)
        self.faces = Faces(database, folder)
        self.decisions = Decisions(database)
        self.forgotten = ForgottenTime(database)
        self.deletions = Deletions(database, folder)

    @contextmanager
    def attempt(self) -> Iterator[Callable[[], object]]:
        """A part of a transaction, and a function that takes that part back."""
        with self.transaction():
            self._db.execute("SAVEPOINT attempt")
            yield lambda: self._db.execute("ROLLBACK TO attempt")
            self._db.execute("RELEASE attempt")

    @contextmanager
    def side_by_side(
        self, read: Callable[["Store", T], R], items: Sequence[T]
    ) -> Iterator[Iterator[R]]:
        """What `read` gives for each item, in order. Each core has a thread, with its own store."""

        def apart(item: T) -> R:
            with open_store(self.folder) as store:
                return read(store, item)

        threads = min(len(items), pl.thread_pool_size(), _MOST_THREADS)
        # NumPy's own threads would get in the way. Alone too, so that both ways round alike.
        with threadpool_limits(1):
            if threads < 2 or self._db.in_transaction:  # No other store would see its changes.
                yield (read(self, item) for item in items)
                return
            executor = ThreadPoolExecutor(threads)
            try:
                yield executor.map(apart, items)
            finally:
                executor.shutdown(cancel_futures=True)

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """A transaction of which nothing is kept."""
        self._db.execute("BEGIN")
        yield
        self._db.execute("ROLLBACK")


@contextmanager
def open_store(
    folder: Path,
    *,
    write: bool = False,
    lock: bool = False,
    create: bool = False,
    answer: bool = False,
    has_lock: bool = False,
    patience: float = 0,
) -> Iterator[Store]:
    """Open the study in `folder`, and turn the faults of disk and database into plain messages.

    Without `write` the database cannot be changed, though `lock` still keeps writers out.
    With `answer` it can be changed without the study's lock, which is for coders' answers alone.
    With `create`, a missing study is made for a writer, and is imagined in memory for a reader.
    A writer `has_lock` while another thread of its process keeps other processes out.
    `patience` is the seconds to wait for another process's lock.
    """
    _keep_polars_in_memory()
    exists = is_study(folder)
    if not exists and not create:
        raise InputError(
            f"There is no study in {folder}. Make one with `dayprint run`.",
            plain="The study's folder is gone, or out of reach.",
        )
    with _plain_faults(folder), ExitStack() as stack:
        if write and not exists:
            stack.enter_context(files.new_study(folder))
        path = folder / files.DATABASE if write or exists else ":memory:"
        database = stack.enter_context(closing(Database(path)))
        database.prepare(for_writing=write)
        is_outdated = database.is_outdated()
        if (write or lock) and not has_lock:
            stack.enter_context(_only_writer(folder, patience))
        if is_outdated and (write or lock or not exists):
            database.migrate()
        elif is_outdated:
            _migrate_for_a_reader(database, folder)
        if exists and not (write or answer):
            database.execute("PRAGMA query_only = ON")
        yield Store(folder, database)


def is_study(folder: Path) -> bool:
    with _plain_faults(folder):
        try:
            return bool((folder / files.DATABASE).stat())
        except (FileNotFoundError, NotADirectoryError):
            return False


def _migrate_for_a_reader(database: Database, folder: Path) -> None:
    try:
        with _only_writer(folder, patience=_MIGRATION_SECONDS):
            database.migrate()
    except BusyError:
        if database.is_outdated():  # Otherwise whoever has the lock has done it.
            raise


@cache
def _keep_polars_in_memory() -> None:
    """Short of memory, Polars would write a study's rows to the system's temporary folder."""
    os.environ.setdefault("POLARS_OOC_SPILL_MIN_BYTES", str(2**63))
    pl.Config.reload_env_vars()


@contextmanager
def _only_writer(folder: Path, patience: float = 0) -> Iterator[None]:
    # The system lets go of this lock when its process dies, so a killed run blocks nobody.
    try:
        held = filelock.FileLock(folder / files.LOCK).acquire(timeout=patience)
    except filelock.Timeout:
        raise BusyError(
            f"Another dayprint is writing to {folder}. Try again when it has finished.",
            plain="Another dayprint is writing to the study. Try again when it has finished.",
        ) from None
    with held:
        yield


@contextmanager
def _plain_faults(folder: Path) -> Iterator[None]:
    def fault(cause: str) -> DayprintError:
        safe = f"{cause}. What the study held before is kept;"
        return DayprintError(
            f"{safe} run the same command again once that is put right.",
            plain=f"{safe} try again once that is put right.",
        )

    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorname == "SQLITE_ERROR":  # Our own SQL is at fault, not the disk.
            raise
        raise fault(f"Cannot use the study in {folder}: {error}") from error
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname not in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise
        raise InputError(f"{folder / files.DATABASE} is damaged: {error}.") from error
    except OSError as error:
        where = error.filename2 or error.filename or folder  # Of a move or a copy, the target.
        raise fault(f"Cannot use {where}: {error.strerror or error}") from error
