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
    cards, missing = store.sources.of(wearer), [photos["id"].clear()]
    for path in {card.path for card in cards}:
        theirs = photos.filter(
            pl.col("source").is_in([one.id for one in cards if one.path == path])
        )
        if theirs.height and Path(path).is_dir():
            gone = _not_in(Path(path), theirs)
            # Being rid of what was deleted from the card that is there must not cost earlier ones.
            deleted = gone.join(theirs.join(gone, "id", "anti"), "source", "semi")
            missing.append((deleted if deleted.height else gone)["id"])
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
