"""Read a folder of photos, and find each among those that the wearer has."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.progress import Progress
from dayprint.stages.ingest.keys import (
    AS_WRITTEN,
    is_marked,
    keyed_photos,
)
from dayprint.store import CLOCK, Store, Wearer

COPY = "a copy of another photo"
PLACE = ("photo", "file", "size", "modified")
SKIPPED = ("file", "reason", *CLOCK)
_NAME = pl.col("photo").str.split("/").list.last().str.to_lowercase()


@dataclass(frozen=True)
class Card:
    known: pl.DataFrame
    """The `id` of each stored photo that is in the folder, and its PLACE there."""
    namesakes: pl.DataFrame
    """Photos with the name and time of a stored one, whose `id` they carry, but other bytes."""
    new: pl.DataFrame
    skipped: pl.DataFrame
    forgotten: int


def read_card(
    store: Store,
    wearer: Wearer,
    stored: pl.DataFrame,
    files: pl.DataFrame,
    folder: Path,
    hints: sources.Hints,
    progress: Progress,
) -> Card:
    """`stored` are the wearer's photos, and say whether their source `is_here`."""
    # An untouched file is not opened again, also after a move, unless the user gives it a date.
    recognisable = stored.filter("is_here") if hints.date or hints.video_start else stored
    untouched = recognisable.join(files, files.columns, "semi")
    unread = files.join(untouched, "file", "anti")
    progress.begin("Reading times", unread.height)
    captures = sources.read_captures(folder, unread["file"].to_list(), hints, progress.advance)
    found = keyed_photos(captures.photos).join(files, "file")
    found = found.sort("file", "frame")  # Video is quick to read only in this order.

    found = found.join(stored.select("key", "id"), "key", "left", maintain_order="left")
    absent = stored.join(untouched, "id", "anti").join(found, "id", "anti")
    found = found.with_columns(namesake=_namesakes(found, absent))
    is_new = pl.col("id").is_null() & pl.col("namesake").is_null()
    found = found.filter(~(is_new & is_marked(store, wearer, found)))
    forgotten = captures.photos.height - found.height

    is_copy = ~pl.col("key").is_first_distinct() | pl.col("key").is_in(untouched["key"].implode())
    copies, found = found.filter(is_copy).with_columns(reason=pl.lit(COPY)), found.filter(~is_copy)
    return Card(
        known=pl.concat(part.select("id", *PLACE) for part in (untouched, found.drop_nulls("id"))),
        namesakes=found.drop_nulls("namesake").drop("id").rename({"namesake": "id"}),
        new=found.filter(is_new).drop("id", "namesake"),
        skipped=pl.concat([captures.skipped.select(SKIPPED), copies.select(SKIPPED)]),
        forgotten=forgotten,
    )


def _namesakes(found: pl.DataFrame, absent: pl.DataFrame) -> pl.Series:
    """For each unknown photo, the id of an `absent` one with its name and time, if there is one."""
    candidates = absent.select(AS_WRITTEN, name=_NAME, namesake="id").unique(["name", "stamp"])
    unknown = found.select("stamp", name=pl.when(pl.col("id").is_null()).then(_NAME))
    paired = unknown.join(candidates, ["name", "stamp"], "left", maintain_order="left")
    return paired.select(pl.when(pl.col("namesake").is_first_distinct()).then("namesake"))[
        "namesake"
    ]
