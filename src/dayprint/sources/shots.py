"""What a camera module is given, and what it answers."""

import datetime as dt
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar, cast

from dayprint.errors import UnreadablePhotoError
from dayprint.sources.files import find_files
from dayprint.sources.stamps import Stamp

MAX_LOG_BYTES = 256 * 2**20
"""For a card's one log of all its photos."""
MAX_SIDECAR_BYTES = 2**20
"""For a file that describes one photo."""
_LONGEST_LOG_LINE = 4096
_LOG_DEPTH = 4

T = TypeVar("T")


@dataclass(frozen=True)
class Hints:
    """What the user knows and the files do not: --date, --use-mtime and the --video flags."""

    date: dt.date | None = None
    use_mtime: bool = False
    video_start: dt.datetime | None = None
    video_interval: float | None = None


@dataclass(frozen=True)
class Capture:
    camera: str
    stamp: Stamp
    orientation: int | None = None
    """The EXIF orientation that a sidecar gives."""


@dataclass(frozen=True)
class Embedded:
    """What a photo says of itself in EXIF and XMP."""

    stamp: Stamp | None = None
    device: str = ""
    has_orientation: bool = False
    plain_stamp: Stamp | None = None
    """From the tags that are spelled as the standards have it."""
    unread: str | None = None
    """Quotes a tag that should give the time, and does not."""


@dataclass
class OpenFolder:
    """The folder being read. It remembers listings and logs, which many photos share."""

    folder: Path
    hints: Hints
    _known: dict[tuple[object, Path], Any] = field(default_factory=dict)

    @cached_property
    def files(self) -> list[str]:
        """All of its files, so that no answer depends on which of them are new."""
        return find_files(self.folder)["file"].to_list()

    def once(self, read: Callable[[Self, Path], T], path: Path) -> T:
        """`read(self, path)`, worked out on the first call only."""
        if (read, path) not in self._known:
            self._known[read, path] = read(self, path)
        return cast(T, self._known[read, path])

    def names(self, folder: Path) -> dict[str, str]:
        """The names in a folder, by their lower-case form."""
        return self.once(_list_names, folder)

    def child(self, folder: Path, name: str) -> Path | None:
        """The entry called `name` in any letter case, since cards are not consistent."""
        found = self.names(folder).get(name.lower())
        return folder / found if found else None

    def log_above(self, folder: Path, name: str) -> Path | None:
        """The nearest card log called `name`, in or above `folder` or in a DATA folder there."""
        for above in [folder, *folder.parents][:_LOG_DEPTH]:
            data = self.child(above, "data")
            if log := self.child(above, name) or (data and self.child(data, name)):
                return log
        return None


@dataclass(frozen=True)
class Shot:
    """One photo file, as a camera module sees it."""

    path: Path
    embedded: Embedded
    source: OpenFolder

    @cached_property
    def folder(self) -> Path:
        return self.path.parent

    def named_time(self, pattern: re.Pattern[str], *, is_utc: bool = False) -> Stamp | None:
        return Stamp.from_digits(pattern.search(self.path.stem), "name", is_utc=is_utc)


DATE_DIGITS = r"(\d{4})(\d\d)(\d\d)"
TIME_DIGITS = r"(\d\d)(\d\d)(\d\d)"


def log_lines(log: Path) -> Iterator[str]:
    """The lines of a card's log. Garbled bytes spoil only their own line."""
    if log.stat().st_size > MAX_LOG_BYTES:
        raise UnreadablePhotoError(f"{log.name} is over the limit of {MAX_LOG_BYTES >> 20} MB")
    with log.open(encoding="utf-8-sig", errors="replace") as lines:
        yield from iter(lambda: lines.readline(_LONGEST_LOG_LINE), "")


def _list_names(_: OpenFolder, folder: Path) -> dict[str, str]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name.lower(): entry.name for entry in entries}
    except OSError:
        return {}
