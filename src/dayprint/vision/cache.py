"""What is slow to work out from a model file, kept in the user's cache. Never any study's data."""

import hashlib
import os
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import filelock
import platformdirs

from dayprint.errors import DayprintError

_SHORT_HASH_LENGTH = 16
_LONGEST_BUILD_SECONDS = 600


def cache_folder() -> Path:
    return Path(os.environ.get("DAYPRINT_CACHE") or platformdirs.user_cache_dir("dayprint"))


def built_once(path: Path, build: Callable[[], bytes]) -> Path:
    """A whole file beside `path`, however many processes ask at once or are killed meanwhile.

    Its name holds a hash of its content, so one that has been damaged is built again.
    """
    if found := _sound_version(path):
        return found
    with _blaming_the_cache():
        path.parent.mkdir(parents=True, exist_ok=True)
    with _in_turn(path):
        return _sound_version(path) or _store(path, build())


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:_SHORT_HASH_LENGTH]


def checksum(path: Path) -> str:
    """SHA-256, remembered for as long as the file is untouched, since one has 1.5 GB."""
    try:
        status = path.stat()
        state = f"{path.resolve()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        return _checksum(path, short_hash(os.fsencode(state)))
    except OSError as error:
        raise DayprintError(f"Cannot read {path}: {error.strerror}.") from error


@cache
def _checksum(path: Path, state: str) -> str:
    # A note is an empty file whose name says it all, so that none is ever half written.
    notes = cache_folder() / "checksums"
    if note := next(notes.glob(f"{state}-{'?' * 64}"), None):
        return note.name.partition("-")[2]
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    with suppress(OSError):  # Without its note, the next run only takes longer.
        notes.mkdir(parents=True, exist_ok=True)
        (notes / f"{state}-{digest}").touch()
    return digest


def _version(path: Path, content_hash: str) -> Path:
    return path.with_stem(f"{path.stem}.{content_hash[:_SHORT_HASH_LENGTH]}")


def _sound_version(path: Path) -> Path | None:
    for found in sorted(path.parent.glob(_version(path, "?" * _SHORT_HASH_LENGTH).name)):
        with suppress(DayprintError):  # One that cannot be read is as good as damaged.
            if found == _version(path, checksum(found)):
                return found
    return None


@contextmanager
def _in_turn(path: Path) -> Iterator[None]:
    """This only saves work. On many clusters' disks a lock fails, or holds nobody back."""
    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            held.enter_context(filelock.FileLock(f"{path}.lock", timeout=_LONGEST_BUILD_SECONDS))
        yield


def _store(path: Path, content: bytes) -> Path:
    for left in path.parent.glob("*.partial"):  # By a process that was killed.
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _LONGEST_BUILD_SECONDS:
                left.unlink()
    partial = path.with_name(f"{uuid.uuid4().hex}.partial")
    with _blaming_the_cache():
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            return partial.replace(_version(path, short_hash(content)))
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def _blaming_the_cache() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DayprintError(
            f"Cannot write to dayprint's cache in {cache_folder()}: {error.strerror}. "
            "Put that right, or set DAYPRINT_CACHE to another folder, and run again."
        ) from error
