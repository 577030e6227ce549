"""Running out of memory, told in one plain message and never blamed on a file."""

import errno
import math
import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dayprint.errors import DayprintError

MB = 1_000_000
WAY_OUT = (
    "Close other programs or give the job more memory, and run the same command again. "
    "What was done is kept."
)
# Native libraries say it in their own words, inside exceptions of every kind.
_NATIVE_WORDS = re.compile(
    "bad.alloc|can't alloc|failed to allocate|cannot allocate memory|insufficient memory"
    "|out of memory|failed to map segment|cannot map zero-fill|can't start new thread"
    "|resource temporarily unavailable",  # A thread with no room for its stack.
    re.IGNORECASE,
)
_NEARLY_NOTHING, _PLENTY = 32 * MB, 2000 * MB


class OutOfMemoryError(DayprintError):
    """The computer, the batch job or `ulimit` leaves too little memory."""


@contextmanager
def plain_memory_faults() -> Iterator[None]:
    """Turn whatever a lack of memory makes of the code inside into an `OutOfMemoryError`."""
    try:
        yield
    except (OutOfMemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in Polars is no Exception.
        if is_lack_of_memory(error):
            raise OutOfMemoryError(f"Out of memory. {WAY_OUT}") from error
        raise


def is_lack_of_memory(error: BaseException) -> bool:
    """Whether `error`, or one that led to it, came of a failed request for memory."""
    if isinstance(error, MemoryError) or getattr(error, "errno", None) == errno.ENOMEM:
        return True
    if (cause := error.__cause__ or error.__context__) and is_lack_of_memory(cause):
        return True
    if isinstance(error, DayprintError) or getattr(error, "errno", None):
        return False  # These know their cause, and may quote a user's words.
    return bool(_NATIVE_WORDS.search(str(error))) or not can_allocate(_NEARLY_NOTHING)


def is_true_lack_of_memory(error: BaseException) -> bool:
    """For parsers that believe a damaged file's sizes, and ask for more than anyone has."""
    return is_lack_of_memory(error) and not can_allocate(_PLENTY)


def require_memory(size: int, purpose: str) -> None:
    """Stop before work that needs `size` more bytes: native code would abort, or be killed."""
    if size > _unused_memory() or not can_allocate(size):
        raise OutOfMemoryError(
            f"Out of memory: {purpose} needs about {math.ceil(size / MB):,} MB more. {WAY_OUT}"
        )


def can_allocate(size: int) -> bool:
    """Ask the system for the memory, without touching it, and hand it back."""
    try:
        mmap.mmap(-1, max(size, 1), access=mmap.ACCESS_COPY).close()
    except (OSError, MemoryError):
        return False
    return True


def _unused_memory(root: Path = Path("/")) -> float:
    """Linux grants more than there is, and kills who uses it. Other systems refuse, or swap."""
    unused = [math.inf]
    with suppress(OSError, KeyError):
        machine = _figures(root / "proc/meminfo")
        swap = 1024 * machine["SwapFree"]
        unused.append(1024 * machine["MemAvailable"] + swap)
        # Containers and batch jobs are held by their control group, and by each one above it.
        own = Path((root / "proc/self/cgroup").read_text().rpartition("0::/")[2].strip())
        for group in (root / "sys/fs/cgroup" / name for name in (own, *own.parents)):
            with suppress(OSError, ValueError):  # It has no limit.
                limit = int((group / "memory.max").read_text())
                unused.append(limit - _figures(group / "memory.stat")["anon"] + swap)
    return min(unused)


def _figures(file: Path) -> dict[str, int]:
    rows = map(str.split, file.read_text().splitlines())
    return {name.rstrip(":"): int(figure) for name, figure, *_ in rows}
