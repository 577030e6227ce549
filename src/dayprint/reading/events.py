"""Corrections on top of the reading, and the events that result. No embedding is needed."""

import polars as pl

from dayprint.timeline import LONGEST_WORN_GAP
from dayprint.vocabulary import PLACE_OF, SETTING_OF

RUN = (
    (
        (pl.col("instant").diff() > pl.duration(seconds=LONGEST_WORN_GAP))
        | (pl.col("day") != pl.col("day").shift())
        | (pl.col("stretch") != pl.col("stretch").shift())
    )
    .fill_null(False)
    .cum_sum()
)
"""Among usable photos, a number shared by those with no unobserved time between them."""


def find_events(photos: pl.DataFrame) -> pl.DataFrame:
    """Put each `corrected_<field>` in its field's place, and number each day's events from 1.

    `photos` is a timeline with the columns of `read_day`. Corrections never feed back into the
    reading, so they split an event and leave the photos around them as they were.
    """
    if "corrected_scene" in photos:
        corrected = pl.col("corrected_scene")
        photos = photos.with_columns(
            pl.when(corrected.is_null()).then(name).otherwise(looked_up).alias(name)
            for name, looked_up in place_and_setting(corrected).items()
        )
    if "corrected_activity" in photos:
        uncorrected = pl.col("corrected_activity").is_null()
        photos = photos.with_columns(pl.when(uncorrected).then("confidence").otherwise(1.0))
    fields = [name for name in photos.columns if f"corrected_{name}" in photos]
    photos = photos.with_columns(
        pl.when("usable").then(pl.coalesce(f"corrected_{name}", name)).alias(name)
        for name in fields
    )
    events = (
        photos.filter("usable")
        .with_columns(run=RUN)
        .with_columns(event=pl.struct("run", "activity", "scene", "setting").rle_id().over("day"))
        .with_columns(pl.col("confidence").mean().over("day", "event").round(3))
        .select("id", pl.col("event") + 1, "confidence")
    )
    others = photos.drop("event", "confidence", strict=False)
    return others.join(events, "id", "left", maintain_order="left")


def place_and_setting(scene: pl.Expr) -> dict[str, pl.Expr]:
    """Null for a scene that is not one of ours."""
    return {
        "place": scene.replace_strict(PLACE_OF, default=None),
        "setting": scene.replace_strict(SETTING_OF, default=None),
    }
