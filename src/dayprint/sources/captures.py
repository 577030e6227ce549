"""From files to timed photos: ask each camera in turn, and say why a file is skipped."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import polars as pl

from dayprint.errors import UnreadablePhotoError
from dayprint.memory import is_true_lack_of_memory
from dayprint.schema import TIME
from dayprint.sources import cameras
from dayprint.sources.cameras import video
from dayprint.sources.cameras.earlier import earlier_stamp
from dayprint.sources.clock import STAMP_COLUMNS
from dayprint.sources.files import UNSUPPORTED_SUFFIXES, VIDEO_SUFFIXES, suffix_of
from dayprint.sources.shots import Capture, Embedded, Hints, OpenFolder, Shot
from dayprint.sources.stamps import Stamp, unread_in_name

_SKIPPED = pl.Schema({"file": pl.String(), "reason": pl.String(), **STAMP_COLUMNS})
_PHOTOS = pl.Schema(
    {
        "file": pl.String(),
        "photo": pl.String(),
        "frame": pl.Float64(),
        "digest": pl.String(),
        **STAMP_COLUMNS,
        "time_source": pl.String(),
        "camera": pl.String(),
        "orientation": pl.Int8(),
        "earlier_stamp": TIME,
        "earlier_untimed": pl.Boolean(),
    }
)
_DIGEST_BYTES = 32 * 1024


@dataclass(frozen=True)
class Captures:
    photos: pl.DataFrame
    """A photo's key must stay what dayprint 0.1 made it. `earlier_stamp` is the stamp that 0.1
    gave, where that was another. `earlier_untimed` marks those that it could time only by
    --use-mtime, and so knew by their content alone."""
    skipped: pl.DataFrame
    """With the time that a file's name, folder or camera log gives, if any does."""


def read_captures(
    folder: Path,
    files: Sequence[str],
    hints: Hints,
    on_progress: Callable[[int], None] | None = None,
) -> Captures:
    """Time and identify `files`, any part of what `find_files` lists, without decoding them.

    `on_progress` is called with 1 after each file.
    """
    # A link keeps its own name, which may be the only place that gives the date.
    source = OpenFolder(folder.resolve() if ".." in folder.parts else folder.absolute(), hints)
    photos: list[tuple[object, ...]] = []
    skipped = []
    for file in files:
        try:
            photos += list(_rows(source, file))
        except (UnreadablePhotoError, OSError) as error:
            if is_true_lack_of_memory(error):
                raise MemoryError from error
            skipped.append((file, _reason(file, error), *_time_from_outside(source, file)))
        if on_progress:
            on_progress(1)
    return Captures(
        pl.DataFrame(photos, schema=_PHOTOS, orient="row"),
        pl.DataFrame(skipped, schema=_SKIPPED, orient="row"),
    )


def _rows(source: OpenFolder, file: str) -> Iterator[tuple[object, ...]]:
    path, suffix = source.folder / file, suffix_of(file)
    if file.endswith("/") or not file:
        raise UnreadablePhotoError("this folder cannot be opened; check its permissions and drive")
    if suffix in UNSUPPORTED_SUFFIXES:
        raise UnreadablePhotoError(f"{suffix.upper()} files are not read; export them as JPEG")
    content = _fingerprint(path)
    if suffix in VIDEO_SUFFIXES:
        for second, position, capture, earlier in video.frames(source, path):
            fragment = f"#t={second:.6f}".rstrip("0").rstrip(".")
            digest = _digest(content + fragment.encode())
            yield file, file + fragment, position, digest, *_columns(capture, earlier)
    else:
        yield file, file, None, _digest(content), *_columns(*_time(source, path))


def _columns(capture: Capture, earlier: Stamp | None) -> tuple[object, ...]:
    stamp = capture.stamp
    when = (stamp.time, stamp.is_utc, stamp.offset, stamp.source)
    other_time = earlier.time if earlier and earlier.time != stamp.time else None
    return *when, capture.camera, capture.orientation, other_time, earlier is None


def _time(source: OpenFolder, path: Path) -> tuple[Capture, Stamp | None]:
    from dayprint.sources.embedded import read_embedded  # Label tables need no Pillow.

    shot = Shot(path, read_embedded(path), source)
    try:
        capture = cameras.recognise(shot)
    except UnreadablePhotoError as error:
        if source.hints.use_mtime:
            return _by_modification_time(shot), None
        if unread := shot.embedded.unread or unread_in_name(path.stem):
            raise UnreadablePhotoError(f"{unread}, which is no date and time: {error}") from None
        raise
    return capture, earlier_stamp(shot, capture.stamp)


def _by_modification_time(shot: Shot) -> Capture:
    modified = datetime(1970, 1, 1) + timedelta(seconds=int(shot.path.stat().st_mtime))
    return Capture(shot.embedded.device or cameras.UNKNOWN, Stamp(modified, "mtime", is_utc=True))


def _time_from_outside(source: OpenFolder, file: str) -> tuple[object, ...]:
    """The time of a file that cannot be used, as far as it is known without opening it."""
    path, suffix = source.folder / file, suffix_of(file)
    with suppress(UnreadablePhotoError, OSError):
        if file and not file.endswith("/"):
            if suffix in VIDEO_SUFFIXES:
                stamp = video.start_of(source, path)
            else:
                stamp = cameras.recognise(Shot(path, Embedded(), source)).stamp
            return stamp.time, stamp.is_utc, stamp.offset
    return None, None, None


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _fingerprint(path: Path) -> bytes:
    """A hash of the size and both ends, which tells photos apart without reading them whole."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode) or not status.st_size:
        raise UnreadablePhotoError("the file is empty")
    with path.open("rb") as file:
        head = file.read(_DIGEST_BYTES)
        file.seek(-min(_DIGEST_BYTES, status.st_size), os.SEEK_END)
        return hashlib.sha256(b"%d:" % status.st_size + head + file.read(_DIGEST_BYTES)).digest()


def _reason(file: str, error: UnreadablePhotoError | OSError) -> str:
    if isinstance(error, UnreadablePhotoError):
        return str(error)
    if "\\x" in file:
        return "its name or its folder's is not valid UTF-8; rename it"
    return f"the file cannot be read: {error.strerror or error}"
