"""What is slow to work out from a model file, kept in the user's cache. Never any study's data."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import filelock
import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("DAYPRINT_CACHE") or platformdirs.user_cache_dir("dayprint"))


def built_once(path: Path, build: Callable[[], bytes]) -> Path:
    """`path`, whole, however many processes ask at once and wherever one of them is killed."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(f"{path}.lock"):
            if not path.exists():
                partial = Path(f"{path}.partial")
                partial.write_bytes(build())
                partial.replace(path)
    return path


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def checksum(path: Path) -> str:
    """SHA-256, remembered for as long as the file is untouched, since one has 1.5 GB."""

    def work_out() -> bytes:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest().encode()

    status = path.stat()
    state = f"{path.resolve()} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    note = cache_folder() / "checksums" / short_hash(os.fsencode(state))
    return built_once(note, work_out).read_text("ascii")
