"""Find the photos and videos under a folder, without opening any."""

import errno
import os
import re
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

import polars as pl

from dayprint.errors import InputError

PHOTO_SUFFIXES = {"jpg", "jpeg", "jpe", "jfif", "png", "webp", "heic", "heif", "hif", "avif"}
PHOTO_SUFFIXES |= {"tif", "tiff", "res"}
VIDEO_SUFFIXES = {"mp4", "m4v", "mov", "avi", "mkv", "webm", "mts", "mpg", "mpeg", "wmv", "3gp"}
UNSUPPORTED_SUFFIXES = {"dng", "gpr", "cr2", "cr3", "nef", "arw", "raf", "orf", "rw2", "pef", "srw"}
UNSUPPORTED_SUFFIXES |= {"raw", "insp", "insv", "jxl", "bmp", "gif"}
_SUFFIXES = PHOTO_SUFFIXES | VIDEO_SUFFIXES | UNSUPPORTED_SUFFIXES

_LITTER = {"__macosx", "@eadir", "$recycle.bin", "#recycle", "system volume information"}
_LITTER |= {"lost+found"}
_THUMBNAIL_RANK = {"640_480": 1, "256_192": 2, "thumbnail": 2, "thumbnails": 2, "thumbs": 2}
_USUAL_NAME = re.compile(r"[\w-]+\.(?:jpg|JPG)", re.ASCII)
"""Answers three questions at once, which counts in a walk over a million files."""
_LARGEST_LIVE_PHOTO_CLIP = 20_000_000
_SCHEMA = {"file": pl.String, "size": pl.Int64, "modified": pl.Int64}


def find_files(folder: Path) -> pl.DataFrame:
    """List the `file`, `size` and `modified` of each photo and video, once.

    What may hold photos but cannot be read is listed too, so that `read_captures` can say why
    it is skipped: RAW files, and closed subfolders, whose names end in a slash.
    """
    _check_folder(folder)
    files = pl.DataFrame(list(zip(*_walk(folder), strict=True)) or None, _SCHEMA, orient="col")
    files = _without_companions(_without_medium_copies(_without_thumbnails(files)))
    if files.is_empty():
        raise InputError(
            f"There are no photos in {folder} or its subfolders. "
            "dayprint reads JPEG, PNG, WebP, HEIC, AVIF, TIFF and video files."
        )
    return files.sort("file")


def wearer_folders(folder: Path) -> dict[str, Path]:
    """The subfolders of a cohort's folder that hold photos, by name."""
    _check_folder(folder)
    found = {}
    for path in sorted(folder.iterdir()):
        if _is_litter(path.name):
            continue
        if not path.is_dir():
            if _is_media(path.name):
                raise InputError(
                    f"--cohort needs a subfolder of photos per wearer, and {path} is in none. "
                    "Move it into one, or leave out --cohort."
                )
        elif not _leads_back(path, folder) and next(_walk(path, skip_study=True), None):
            found[_printable(path.name)] = path
    if not found:
        raise InputError(f"--cohort needs a subfolder of photos per wearer, and {folder} has none.")
    return found


def suffix_of(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""


def _check_folder(folder: Path) -> None:
    try:
        os.scandir(folder).close()
    except FileNotFoundError:
        raise InputError(f"{folder} is not there. Is its drive plugged in?") from None
    except NotADirectoryError:
        raise InputError(
            f"{folder} is neither a folder nor a label table (CSV, TSV, Parquet or xlsx). "
            "For a photo or a video, give the folder that holds it."
        ) from None
    except OSError as error:
        raise InputError(f"{folder} cannot be opened: {error.strerror}.") from None


def _walk(root: Path, *, skip_study: bool = False) -> Iterator[tuple[str, int, int]]:
    seen = set()
    # Links wait until the real folders are done, so that a photo is listed under its real name.
    folders, links = [(root, "")], list[tuple[Path, str]]()
    while folders or links:
        folder, prefix = (folders or links).pop()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=attrgetter("name"))
        except OSError:
            yield prefix, 0, 0
            continue
        if (prefix or skip_study) and any(entry.name == "study.sqlite" for entry in entries):
            continue
        for entry in entries:
            is_usual = _USUAL_NAME.fullmatch(entry.name)
            if not is_usual and _is_litter(entry.name):
                continue
            name = prefix + (entry.name if is_usual else _printable(entry.name))
            try:
                if entry.is_dir():
                    if not _leads_back(path := Path(entry.path), root):
                        (links if entry.is_symlink() else folders).append((path, name + "/"))
                elif is_usual or _is_media(entry.name):
                    status = entry.stat()
                    yield name, status.st_size, status.st_mtime_ns
                elif entry.is_symlink():
                    entry.stat()  # It may lead to photos on a drive that is unplugged.
            except OSError as error:
                if error.errno != errno.ELOOP:
                    yield name if _is_media(entry.name) else name + "/", 0, 0


def _leads_back(path: Path, root: Path) -> bool:
    # Following a link to a folder above the source would take in other wearers' photos.
    return root.resolve().is_relative_to(path.resolve())


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _LITTER


def _is_media(name: str) -> bool:
    suffix = suffix_of(name)
    return bool(re.match(r"[Bb]\d{8}_", name)) if suffix == "res" else suffix in _SUFFIXES


def _printable(name: str) -> str:
    return name if name.isascii() else os.fsencode(name).decode("utf-8", "backslashreplace")


_PATH = pl.col("file").str.to_lowercase()
_SUFFIX = _PATH.str.extract(r"\.([^./]+)$").fill_null("")
_STEM = _PATH.str.replace(r"\.[^./]+$", "")
_IS_PHOTO = _SUFFIX.is_in(PHOTO_SUFFIXES)


def _any_path_has(files: pl.DataFrame, pattern: str) -> bool:
    """Far quicker than taking the paths apart, which most folders never need."""
    return bool(files.select(pl.col("file").str.contains(f"(?i){pattern}").any()).item())


def _without_thumbnails(files: pl.DataFrame) -> pl.DataFrame:
    if not _any_path_has(files, "|".join(_THUMBNAIL_RANK)):
        return files
    # Judged over the whole source: a photo that its wearer deleted must not return as a thumbnail.
    folder = _PATH.str.extract(rf"(?:^|/)({'|'.join(_THUMBNAIL_RANK)})/")
    rank = folder.replace_strict(_THUMBNAIL_RANK, default=0)
    return files.filter(rank <= rank.filter(_IS_PHOTO).min().fill_null(0))


def _without_medium_copies(files: pl.DataFrame) -> pl.DataFrame:
    if not _any_path_has(files, "medium/"):
        return files
    folder = _PATH.str.extract(r"^((?:.*/)?medium/)")
    photo = _STEM.str.replace(r"(^|/)(medium|full|large|original)/", "$1")
    repeats = photo.is_in(photo.filter(folder.is_null()).implode())
    marked = files.with_columns(folder=folder, repeats=repeats)
    is_copy = pl.col("folder").is_not_null() & pl.col("repeats").any().over("folder")
    return marked.filter(~is_copy).select(files.columns)


def _without_companions(files: pl.DataFrame) -> pl.DataFrame:
    """Drop a photo's RAW or .RES twin, and the short clip of a Live Photo."""
    if not _any_path_has(files, rf"\.({'|'.join(UNSUPPORTED_SUFFIXES)}|res|mov)$"):
        return files
    clip = (_SUFFIX == "mov") & (pl.col("size") < _LARGEST_LIVE_PHOTO_CLIP)
    companion = _SUFFIX.is_in({*UNSUPPORTED_SUFFIXES, "res"}) | clip
    return files.filter(~(companion & _STEM.is_in(_STEM.filter(_IS_PHOTO & ~companion).implode())))
