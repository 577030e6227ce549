"""What one source brings for one wearer: which rows are new, known, changed or gone."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.api.keys import keyed_photos, keyed_rows, without_forgotten
from dayprint.api.progress import Progress
from dayprint.errors import InputError
from dayprint.study.photos import read_photos
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer, sources_of

COPY = "a copy of another photo"
_WHERE = ("photo", "file", "size", "modified")
_LABELS = ("scene", "activity", "objects", "people", "unusable")


@dataclass(frozen=True)
class Arrivals:
    new: pl.DataFrame
    changed: pl.DataFrame
    """`id`, and new values, of stored rows that now belong to this source."""
    gone: pl.Series
    skipped: pl.DataFrame
    forgotten: int
    related: bool
    """Whether this is plainly a source that the wearer had, or one that adds nothing."""


def from_folder(
    store: Store, wearer: Wearer, folder: Path, hints: sources.Hints, progress: Progress
) -> Arrivals:
    files = sources.find_files(folder)
    source, last_date = sources_of(store, wearer.id).get(str(folder), (0, None))
    names = ("id", "source", "key", "stamp", "state", *_WHERE)
    stored = read_photos(store, wearer.id, *names, where="file IS NOT NULL")
    ours = pl.col("source") == source

    # An untouched file is not opened again, also after a move, unless the user gives it a date.
    recognisable = stored.filter(ours) if hints.date or hints.video_start else stored
    untouched = recognisable.join(files, files.columns, "semi")
    unread = files.join(untouched, "file", "anti")
    progress.begin("Reading times", unread.height)
    captures = sources.read_captures(folder, unread["file"].to_list(), hints, progress.advance)
    found = without_forgotten(store, wearer, keyed_photos(captures.photos).join(files, "file"))
    forgotten = captures.photos.height - found.height

    found = found.sort("file", "frame")  # Video is quick to read only in this order.
    is_copy = ~pl.col("key").is_first_distinct() | pl.col("key").is_in(untouched["key"].implode())
    copies = found.filter(is_copy).select("file", reason=pl.lit(COPY))
    found = found.filter(~is_copy)
    moved = found.join(stored.select("key", "id", was="photo"), "key")
    # Same place, name and time with other bytes: the photo was tagged or rotated, not replaced.
    labelled = stored.filter(ours, state="done").select("photo", "stamp", "id", was="photo")
    edited = found.join(moved, "key", "anti").join(labelled, ["photo", "stamp"])
    changed = pl.concat([moved, edited])
    new = found.join(changed, "key", "anti").with_columns(state=pl.lit("new"))

    if last_date and hints.date and new.is_empty() and hints.date not in stored["stamp"].dt.date():
        days = (hints.date - hints.date.fromisoformat(last_date)).days
        if days:
            raise InputError(
                f"These photos are in the study already, dated {last_date}. To move them to "
                f"{hints.date}, leave out --date and give --shift {last_date}={days:+}d."
            )
    present = pl.concat([untouched["id"], changed["id"]]).implode()
    same_names = changed["was"].str.to_lowercase() == changed["photo"].str.to_lowercase()
    return Arrivals(
        new,
        pl.concat(
            [untouched.filter(~ours).select("id", *_WHERE), changed.select("id", *_WHERE)],
        ),
        stored.filter(ours, pl.col("state") != "done", ~pl.col("id").is_in(present))["id"],
        pl.concat([captures.skipped.select("file", "reason"), copies]),
        forgotten,
        # The same path is no evidence: each participant's card appears in the same place.
        related=not untouched.is_empty() or same_names.any() or new.is_empty(),
    )


def from_table(store: Store, wearer: Wearer, path: str, table: sources.LabelTable) -> Arrivals:
    rows = without_forgotten(store, wearer, keyed_rows(table.rows, wearer))
    forgotten = table.rows.height - rows.height
    if "usable" in rows:
        rows = rows.with_columns(unusable=pl.when(~pl.col("usable")).then(pl.lit("marked so")))
    rows = rows.drop("wearer", "usable", strict=False)
    rows = rows.with_columns(pl.col(pl.List(pl.String)).list.join("|"))

    values = [name for name in ("photo", "span", "stamp_is_utc", *_LABELS) if name in rows]
    names = ("id", "source", "key", "stamp", *values)
    stored = read_photos(store, wearer.id, *names, where="file IS NULL")
    source, _ = sources_of(store, wearer.id).get(path, (0, None))
    again = rows.join(stored, "key", suffix="_was")
    differs = pl.any_horizontal(pl.col(name).ne_missing(pl.col(f"{name}_was")) for name in values)
    # A table that was edited replaces its own earlier rows, on the days that it still covers.
    on_its_days = pl.col("stamp").dt.date().is_in(rows["stamp"].dt.date().unique().implode())
    return Arrivals(
        rows.join(stored, "key", "anti", maintain_order="left").with_columns(
            state=pl.lit("done"), time_source=pl.lit("table")
        ),
        again.filter(differs | (pl.col("source") != source)).select("id", *values),
        stored.filter(on_its_days, source=source).join(rows, "key", "anti")["id"],
        table.skipped,
        forgotten,
        related=rows.is_empty()
        or (again.height > 0 and (source != 0 or again.filter(differs).is_empty())),
    )
