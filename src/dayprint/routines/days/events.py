"""The day as a list of events."""

import numpy as np
import polars as pl

from dayprint.routines.arrays import Floats, unit
from dayprint.routines.observed.episodes import best_cuts
from dayprint.routines.observed.observations import summarise

# Both were chosen on the morning of one real day.
CUT_PENALTY = 0.85
LEAST_CHANGE = 0.06

_STEP_SECONDS = 30


def view_change(embeddings: Floats, seconds: Floats) -> Floats:
    """How much the view changes at each of one day's photos, given in order.

    The day is split into stretches of steady view. The first photo of a stretch gets the cosine
    distance from the stretch before, and every other photo gets 0.
    """
    change = np.zeros(len(embeddings))
    if len(embeddings):
        # Pooling bounds the cost for video, and keeps a burst of photos from being an event.
        steps = np.flatnonzero(np.diff(np.asarray(seconds) // _STEP_SECONDS, prepend=-np.inf))
        views = unit(np.add.reduceat(embeddings, steps, dtype=np.float64))
        cuts = best_cuts(views, np.ones(len(views)), CUT_PENALTY)
        means = unit(np.add.reduceat(views, cuts))
        change[steps[cuts[1:]]] = 1 - np.sum(means[1:] * means[:-1], axis=1)
    return change


def find_events(photos: pl.DataFrame, observations: pl.DataFrame) -> pl.DataFrame:
    """Split at unobserved time, and where the view changes or, without pictures, the labels do."""
    # Views are counted over all photos, so that a change at an unusable one is not lost.
    views = photos.select("id", view=(pl.col("change") >= LEAST_CHANGE).cum_sum())
    part = pl.struct("run", "view", pl.when(pl.col("view").is_null()).then("episode"))
    numbered = observations.join(views, on="id", maintain_order="left").with_columns(
        event=part.rle_id().over("day") + 1
    )
    return summarise(
        numbered, "day", "event", start=pl.col("time").first(), end=pl.col("end").last()
    )
