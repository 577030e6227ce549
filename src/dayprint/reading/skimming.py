"""Which of a day's photos a quick run gives to the image model, and who speaks for the others.

`photos` are usable rows of a timeline, in order, and say which are only `skimmed`. The numbers were
chosen on one real day, and `python -m benchmarks.quick` scores them.
"""

from datetime import timedelta

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.fields import ACTIVITY, PLACE
from dayprint.reading import scores
from dayprint.timeline import WEARING
from dayprint.vocabulary.situations import SITUATIONS

WINDOW = timedelta(minutes=3)
"""One photo is read in each, since an event as short as this must be seen."""
LONGEST_GAP = timedelta(minutes=4)
"""Between two that are read. Those of neighbouring windows can lie further apart."""
REACH = 2 * WINDOW
"""How far from itself a photo speaks for others."""
SPARSE = timedelta(minutes=1)
"""Photos that are usually further apart repeat each other too little to leave any out."""
LEAST_DISSENT = 1.5
"""The log of how much better another activity must fit a photo than its event's does."""
LEAST_CONFIDENCE = 0.4
"""An event with less is read more closely throughout."""
ROUNDS = 3
"""Of `unsure_photos`. Each halves a doubtful gap, and three reach across a window."""

_ACTIVITIES = np.array([one.activity for one in SITUATIONS])


def with_stand_ins(photos: pl.DataFrame) -> pl.DataFrame:
    """Add `stand_in`: a photo's own id, or else that of the nearest within reach that was read."""
    if not photos["skimmed"].any():
        return photos.with_columns(stand_in="id")
    runs = photos.select("id", "instant", "skimmed", run=WEARING)
    read = runs.filter(~pl.col("skimmed")).select("instant", "run", stand_in="id")
    nearest = runs.join_asof(
        read, on="instant", by="run", strategy="nearest", tolerance=REACH, check_sortedness=False
    )
    return photos.with_columns(
        stand_in=pl.when("skimmed").then(nearest["stand_in"]).otherwise("id")
    )


def first_photos(photos: pl.DataFrame, sketches: NDArray[np.uint8]) -> pl.Series:
    """The ids of those to read first: in each window the one with most detail, so no bare sky."""
    grey = sketches.astype(np.int16)
    down, across = (np.abs(np.diff(grey, axis=axis)).mean(axis=(1, 2)) for axis in (1, 2))
    is_sparse = (pl.col("instant").diff().median() > SPARSE).over("run")
    is_clearest = pl.int_range(pl.len()) == pl.col("detail").arg_max()
    return photos.with_columns(
        detail=pl.Series(down + across), run=WEARING, window=pl.col("instant").dt.truncate(WINDOW)
    ).filter("skimmed", is_sparse | (is_clearest & pl.all("skimmed")).over("run", "window"))["id"]


def unsure_photos(photos: pl.DataFrame, read: pl.DataFrame, evidence: pl.DataFrame) -> pl.Series:
    """The ids of those to read next: halfway across a boundary, a long gap or a doubt.

    `read` is what `read_day` made of the `evidence`, which for a skimmed photo is its stand-in's.
    """
    fits = scores.situation_scores(evidence)
    as_read = read[ACTIVITY.name].to_numpy()[:, None] == _ACTIVITIES
    dissent = fits.max(axis=1) - np.where(as_read, fits, fits.min()).max(axis=1)
    row, label = pl.col("row"), pl.struct(ACTIVITY.name, PLACE.name)
    is_doubtful = (pl.col("dissent") > LEAST_DISSENT) | (pl.col("confidence") < LEAST_CONFIDENCE)
    # Each of these is about the gap before a photo that was read.
    is_open = (row.diff() > 1) & (pl.col("run") == pl.col("run").shift())
    is_unsure = (label != label.shift()) | (pl.col("instant").diff() > LONGEST_GAP) | is_doubtful
    middles = (
        read.with_row_index("row")
        .hstack(photos.select("skimmed", "instant", run=WEARING))
        .with_columns(dissent=pl.Series(dissent))
        .filter(~pl.col("skimmed"))
        .with_columns(dissent=pl.max_horizontal("dissent", pl.col("dissent").shift()))
        .select(((row + row.shift()) // 2).filter(is_open & is_unsure))
    )
    return photos["id"].gather(middles.to_series())
