"""The day as a list of events."""

import numpy as np
import polars as pl

from dayprint.routines.moments import summarise
from dayprint.routines.profiles import Floats, unit

LEAST_CHANGE = 0.1


def view_change(embeddings: Floats, seconds: Floats) -> Floats:
    """How much the view changes just before each of one day's photos, given in order."""
    sums = np.vstack([np.zeros(embeddings.shape[1]), np.cumsum(embeddings, axis=0)])
    index = np.arange(len(embeddings))
    before = sums[index] - sums[(index - 10).clip(0)]
    after = sums[(index + 10).clip(max=len(index))] - sums[index]
    change: Floats = 1 - np.sum(unit(before) * unit(after), axis=1)
    return change * (index > 0)


def find_events(moments: pl.DataFrame) -> pl.DataFrame:
    change = pl.col("change")
    peak = (change >= LEAST_CHANGE) & (change == change.rolling_max(15, center=True, min_samples=1))
    begins = pl.col("run").is_first_distinct() | pl.coalesce(
        peak, pl.col("episode").is_first_distinct()
    )
    numbered = moments.with_columns(event=begins.cum_sum().over("day"))
    return summarise(
        numbered, "day", "event", start=pl.col("time").first(), end=pl.col("end").last()
    )
