"""The files of a study besides its database, and how to replace them whole."""

import os
import re
import shutil
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path

from dayprint.errors import InputError

DATABASE = "study.sqlite"
LOCK = "study.lock"
REPORT = "report.html"
TABLES = "tables"
FIGURES = "figures"
PROVENANCE = "provenance.json"
THUMBNAILS = "thumbnails"
CACHE = "cache"
_KEY_LENGTH = 16
KEY = re.compile(rf"[0-9a-f]{{{_KEY_LENGTH}}}(-[0-9]+)?")
"""A photo's key, or a face's id."""
_SCRATCH = ".partial"
_HARMLESS = {DATABASE, LOCK, ".gitignore", ".DS_Store", "desktop.ini", "Thumbs.db"}


@contextmanager
def new_study(folder: Path) -> Iterator[None]:
    """Make `folder` its owner's alone and invisible to git; undo that if no study comes of it."""
    existed = folder.exists()
    # A study deletes inside its folder, so it never moves in with somebody's other files.
    if existed and (not folder.is_dir() or {path.name for path in folder.iterdir()} - _HARMLESS):
        raise InputError(f"{folder} is in use and is not a study. Give --study a new folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    (folder / ".gitignore").write_text("*\n", "ascii")
    try:
        yield
    except InputError:
        for name in (DATABASE, LOCK, ".gitignore"):
            remove(folder / name)
        if not existed:
            folder.rmdir()
        raise


def thumbnail(key: str) -> str:
    """Where the picture of a photo or a face lies, from the study's folder."""
    return f"{THUMBNAILS}/{shelf_of(key)}/{key}.jpg"


def shelf_of(key: str) -> str:
    return key[:2]


def write_thumbnail(folder: Path, key: str, jpeg: bytes) -> None:
    path = folder / thumbnail(key)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(jpeg)


def shelves(folder: Path) -> list[Path]:
    """The folders of thumbnails. Each is named by `shelf_of` its keys."""
    return list(folder.glob(f"{THUMBNAILS}/??/"))


def thumbnails(shelf: Path, but_of: Container[str] = ()) -> list[Path]:
    """The pictures that dayprint wrote, and no file of the user's, `but_of` the photos given."""
    names = os.listdir(shelf)  # noqa: PTH208 - A path for each of a million takes ten seconds.
    others = (shelf / name for name in names if name[:_KEY_LENGTH] not in but_of)
    return [path for path in others if path.suffix == ".jpg" and KEY.fullmatch(path.stem)]


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """An empty place on the study's disk, in which to finish files before they are moved in."""
    path = folder / _SCRATCH
    remove(path)
    path.mkdir()
    try:
        yield path
    finally:
        remove(path)


def replace_together(folder: Path, written: Path) -> None:
    """Move each file under `written` to its place in `folder`: all of them, or else none."""
    moves = {new: folder / new.relative_to(written) for new in sorted(written.rglob("*.*"))}
    replaced: dict[Path, Path] = {}
    try:
        for new, place in moves.items():
            place.parent.mkdir(exist_ok=True)
            old = new.with_name(f"old-{new.name}")
            if place.is_file():
                _second_name(place, old)
            new.replace(place)
            replaced[place] = old
    except BaseException:
        for place, old in replaced.items():
            if old.exists():
                old.replace(place)
            else:
                place.unlink()
        raise


def _second_name(path: Path, name: Path) -> None:
    try:
        name.hardlink_to(path)
    except OSError:  # Some drives have no links.
        shutil.copy2(path, name)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
