"""From files to timed photos: ask each camera in turn, and say why a file is skipped."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import polars as pl

from dayprint.errors import UnreadablePhotoError
from dayprint.schema import TIME
from dayprint.sources import cameras
from dayprint.sources.cameras import video
from dayprint.sources.files import UNSUPPORTED_SUFFIXES, VIDEO_SUFFIXES, suffix_of
from dayprint.sources.shots import Capture, Hints, Shot, Source, Stamp

SKIPPED = pl.Schema({"file": pl.String(), "reason": pl.String()})
_PHOTOS = pl.Schema(
    {
        "file": pl.String(),
        "photo": pl.String(),
        "frame": pl.Float64(),
        "digest": pl.String(),
        "stamp": TIME,
        "stamp_is_utc": pl.Boolean(),
        "stated_offset": pl.Int32(),
        "time_source": pl.String(),
        "camera": pl.String(),
        "orientation": pl.Int8(),
    }
)
_DIGEST_BYTES = 32 * 1024


@dataclass(frozen=True)
class Captures:
    photos: pl.DataFrame
    skipped: pl.DataFrame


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
    source = Source(folder.resolve() if ".." in folder.parts else folder.absolute(), hints)
    photos: list[tuple[object, ...]] = []
    skipped = []
    for file in files:
        try:
            photos += list(_rows(source, file))
        except UnreadablePhotoError as error:
            skipped.append((file, str(error)))
        except OSError as error:
            skipped.append((file, _why_closed(file, error)))
        if on_progress:
            on_progress(1)
    return Captures(
        pl.DataFrame(photos, schema=_PHOTOS, orient="row"),
        pl.DataFrame(skipped, schema=SKIPPED, orient="row"),
    )


def _rows(source: Source, file: str) -> Iterator[tuple[object, ...]]:
    path, suffix = source.folder / file, suffix_of(file)
    if file.endswith("/") or not file:
        raise UnreadablePhotoError("this folder cannot be opened; check its permissions and drive")
    if suffix in UNSUPPORTED_SUFFIXES:
        raise UnreadablePhotoError(f"{suffix.upper()} files are not read; export them as JPEG")
    content = _fingerprint(path)
    shots = (
        video.frames(source, path) if suffix in VIDEO_SUFFIXES else [(None, _time(source, path))]
    )
    for frame, capture in shots:
        fragment = "" if frame is None else f"#t={frame:.6f}".rstrip("0").rstrip(".")
        digest = hashlib.sha256(content + fragment.encode()).hexdigest()[:32]
        stamp = capture.stamp
        when = (stamp.time, stamp.is_utc, stamp.offset, stamp.source)
        yield (file, file + fragment, frame, digest, *when, capture.camera, capture.orientation)


def _time(source: Source, path: Path) -> Capture:
    from dayprint.sources.embedded import read_embedded  # Label tables need no Pillow.

    shot = Shot(path, read_embedded(path), source)
    try:
        return cameras.recognise(shot)
    except UnreadablePhotoError:
        if not source.hints.use_mtime:
            raise
    modified = datetime(1970, 1, 1) + timedelta(seconds=int(path.stat().st_mtime))
    return Capture(shot.embedded.device or cameras.UNKNOWN, Stamp(modified, "mtime", is_utc=True))


def _fingerprint(path: Path) -> bytes:
    """A hash of the size and both ends, which tells photos apart without reading them whole."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode) or not status.st_size:
        raise UnreadablePhotoError("the file is empty")
    with path.open("rb") as file:
        head = file.read(_DIGEST_BYTES)
        file.seek(-min(_DIGEST_BYTES, status.st_size), os.SEEK_END)
        return hashlib.sha256(b"%d:" % status.st_size + head + file.read(_DIGEST_BYTES)).digest()


def _why_closed(file: str, error: OSError) -> str:
    if "\\x" in file:
        return "its name or its folder's is not valid UTF-8; rename it"
    return f"the file cannot be read: {error.strerror or error}"
