"""Photos that the study has, and that are gone from a source folder which is still there."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.errors import InputError
from dayprint.store import Store, Wearer, Which
from dayprint.text import counted


def missing_photos(store: Store, wearer: Wearer) -> pl.Series:
    """Their ids. Whether they were deleted on purpose, or the card was wiped, cannot be told."""
    photos = store.photos.read(
        wearer, Which.FILES_IN_STUDY, "id", "source", "file", "size", "modified"
    )
    missing = [photos["id"].clear()]
    for source in store.sources.of(wearer):
        folder, theirs = Path(source.path), photos.filter(source=source.id)
        if theirs.height and folder.is_dir():
            missing.append(_not_in(folder, theirs)["id"])
    return pl.concat(missing)


def _not_in(folder: Path, photos: pl.DataFrame) -> pl.DataFrame:
    names: list[str] = []
    for prefix in photos["file"].str.replace(r"[^/]*$", "").unique():
        with suppress(FileNotFoundError, NotADirectoryError):
            names += [prefix + name for name in os.listdir(folder / prefix)]  # noqa: PTH208
    gone = photos.filter(~pl.col("file").is_in(pl.Series(names, dtype=pl.String).implode()))
    if gone.height:
        with suppress(InputError):  # No photo is left at all.
            # One that was renamed, or moved within the folder, keeps its size and its file time.
            gone = gone.join(sources.find_files(folder), ["size", "modified"], "anti")
    return gone


def about_missing(wearer: Wearer, count: int) -> str:
    return (
        f"{wearer.name}: the study keeps the thumbnails, labels and faces of "
        f"{counted(count, 'photo')} no longer in their folder. That is as it should be if the "
        "card was wiped or changed. If they were deleted to be rid of them, run "
        f"`dayprint forget --missing --wearer {shlex.quote(wearer.name)}`."
    )
