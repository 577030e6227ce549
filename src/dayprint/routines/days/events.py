"""The day as a list of events."""

import numpy as np
import polars as pl

from dayprint.fields import Fields
from dayprint.routines.arrays import Floats
from dayprint.routines.observed.episodes import best_cuts
from dayprint.routines.observed.observations import summarise
from dayprint.timeline import in_utc, with_edges
from dayprint.vectors import unit

# Both were chosen on the morning of one real day. docs/benchmarks/routines.md scores its afternoon.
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
        step = np.asarray(seconds) // _STEP_SECONDS
        step_starts = np.flatnonzero(np.diff(step, prepend=-np.inf))
        pooled = unit(np.add.reduceat(embeddings, step_starts, dtype=np.float64))
        cuts = best_cuts(pooled, np.ones(len(pooled)), CUT_PENALTY)
        means = unit(np.add.reduceat(pooled, cuts))
        likeness_to_the_last = np.sum(means[1:] * means[:-1], axis=1)
        change[step_starts[cuts[1:]]] = 1 - likeness_to_the_last
    return change


def number_events(photos: pl.DataFrame, observations: pl.DataFrame) -> pl.DataFrame:
    """The `observations`, each with the number of its `event` within its day.

    A day that was read has its events. Any other is split where the view changes or, without
    pictures, the labels do.
    """
    # Views are counted over all photos, so that a change at an unusable one is not lost.
    views = photos.select("id", view_number=(pl.col("change") >= LEAST_CHANGE).cum_sum())
    view = pl.when(pl.col("event").is_null()).then("view_number")
    episode = pl.when(view.is_null()).then("episode")
    is_cut = pl.struct(view, episode).rle_id().diff() > 0
    event = pl.struct("run", cut=with_edges(is_cut)).rle_id().over("day") + 1
    return observations.join(views, on="id", maintain_order="left").with_columns(event=event)


def describe_events(numbered: pl.DataFrame, fields: Fields) -> pl.DataFrame:
    return summarise(
        numbered,
        ["day", "event"],
        fields,
        start=pl.col("time").first(),
        end=pl.col("end").last(),
        start_utc=in_utc("time").first(),
        end_utc=in_utc("end").last(),
        confidence=pl.col("confidence").first(),
    )
