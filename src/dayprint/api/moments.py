"""From a wearer's stored rows to their timeline, with the user's corrections on top."""

import numpy as np
import polars as pl

from dayprint import sources
from dayprint.api.clock import timed, unobserved
from dayprint.api.settings import stored_recipe
from dayprint.routines import view_change
from dayprint.study.photos import (
    CLOCK,
    EMBEDDED,
    read_embeddings,
    read_photos,
    read_views,
    split_list,
)
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer
from dayprint.timeline import build_timeline
from dayprint.vision.quality import lying_still

IN_STUDY = "set_aside IS NULL AND (problem IS NULL OR state = 'done')"
LABELS = ("scene", "activity", "objects")
_READ = (
    *("id", "key", "photo", "file", "span", "time_source", "camera", "state", "width", "height"),
    *("unusable", "still", "change", "people", "faces", "face_models"),
)


def read_timeline(store: Store, wearer: Wearer, day_start_hour: int) -> pl.DataFrame:
    """The frame of `build_timeline`, with the columns that the `photos` table adds to it."""
    corrected = [f"corrected_{label}" for label in LABELS]
    photos = read_photos(store, wearer.id, *_READ, *CLOCK, *LABELS, *corrected, where=IN_STUDY)
    recipe = stored_recipe(store)
    current_faces = pl.col("face_models") == pl.lit(recipe and recipe.face_models, pl.String)
    unusable = pl.coalesce(
        "unusable",
        pl.when("still").then(pl.lit("lying still")),
        pl.when(pl.col("state") != "done").then(pl.lit("not labelled yet")),
    )
    photos = photos.with_columns(
        *(pl.coalesce(f"corrected_{label}", label).alias(label) for label in LABELS),
        *(
            pl.when(unusable.is_null()).then(_origin(label)).alias(f"{label}_by")
            for label in LABELS
        ),
        unusable=unusable,
        usable=unusable.is_null(),
        labelled=pl.col("state") == "done",
        faces=pl.when(current_faces).then("faces"),
    ).with_columns(split_list("objects"), split_list("people"))
    # Photos of the same second go by name, never by the order in which they were imported.
    photos = timed(_one_spelling(photos), wearer).sort("photo", "key")
    return build_timeline(
        photos, day_start_hour=day_start_hour, unobserved=unobserved(store, wearer)
    )


def compare_neighbours(store: Store, wearer: Wearer) -> None:
    """On days with new photos, store what only neighbouring pictures can tell.

    With `still` and `change` stored, no result needs the embeddings, which can then be erased.
    """
    if read_photos(store, wearer.id, "id", where=f"change IS NULL AND {EMBEDDED}").is_empty():
        return
    photos = read_photos(store, wearer.id, "id", "photo", "key", "change", *CLOCK, where=EMBEDDED)
    photos = build_timeline(timed(photos, wearer).sort("photo", "key"))
    with store.transaction():
        for day in photos.filter(pl.col("change").has_nulls().over("day")).partition_by("day"):
            seconds = day["instant"].dt.epoch("ms").to_numpy() / 1000
            sketches = np.frombuffer(b"".join(read_views(store, "sketch", day["id"])), np.uint8)
            still = lying_still(sketches.reshape(day.height, -1), seconds)
            change = view_change(read_embeddings(store, day["id"]), seconds)
            store.update(
                "photos", pl.DataFrame({"id": day["id"], "still": still, "change": change})
            )


def skipped_files(store: Store, wearer: Wearer) -> pl.DataFrame:
    row = "strftime('row at %Y-%m-%dT%H:%M:%S', stamp / 1000000, 'unixepoch')"
    left_out = f"""(
        SELECT file, reason FROM skipped JOIN sources ON source = id WHERE wearer = ?
        UNION ALL
        SELECT coalesce(photo, {row}), coalesce(set_aside, problem) FROM photos
        WHERE wearer = ? AND NOT ({IN_STUDY})
    ) ORDER BY file"""
    files = store.frame({"file": pl.String, "reason": pl.String}, left_out, wearer.id, wearer.id)
    return files.select(pl.lit(wearer.name).alias("wearer"), pl.all())


def _origin(label: str) -> pl.Expr:
    uncorrected = pl.when(pl.col("file").is_null()).then(pl.lit("table")).otherwise(pl.lit("model"))
    return (
        pl.when(pl.col(f"corrected_{label}").is_not_null())
        .then(pl.lit("person"))
        .when(pl.col(label).is_not_null())
        .then(uncorrected)
    )


def _one_spelling(photos: pl.DataFrame) -> pl.DataFrame:
    """Two tables, or a table and a correction, may spell one label differently."""
    for name in (*LABELS, "people"):
        is_list = photos[name].dtype == pl.List
        labels = (photos[name].explode() if is_list else photos[name]).drop_nulls().unique()
        spelling = {a: b for a, b in sources.unify_labels(labels, name).items() if a != b}
        if spelling:
            in_lists = pl.col(name).list.eval(pl.element().replace(spelling))
            photos = photos.with_columns(in_lists if is_list else pl.col(name).replace(spelling))
    return photos
