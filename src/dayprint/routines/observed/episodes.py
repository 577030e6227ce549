"""Splitting a day wherever its mix of labels changes.

A model's mistakes come in streaks: it misreads one room for as long as the wearer stays in it.
So an episode, and not a photo, is one piece of evidence.
"""

from itertools import pairwise

import numpy as np
import polars as pl

from dayprint.routines.arrays import Floats, Ints
from dayprint.routines.observed.mixes import LabelMixes

STEP_MINUTES = 2
# A cut must explain this much, in squared label distance × minutes, and more where labels flicker.
# Set by judgement on simulated wearers, then lowered, since a real model's labels flicker more.
LEAST_GAIN = 1.0
GAIN_PER_FLICKER = 3.0


def find_episodes(observations: pl.DataFrame, mixes: LabelMixes) -> Ints:
    """Number each observation's episode, from 0 in order of time.

    Where a day was read as events, those are its episodes.
    """
    event = pl.col("event")
    cut = pl.lit(_cut(observations, mixes) if observations["event"].has_nulls() else 0)
    episode = pl.struct("run", event, cut=pl.when(event.is_null()).then(cut)).rle_id()
    return observations.select(episode.cast(pl.Int64)).to_series().to_numpy()


def _cut(observations: pl.DataFrame, mixes: LabelMixes) -> Ints:
    step = pl.struct("run", pl.col("minute") // STEP_MINUTES).rle_id().cast(pl.Int64)
    step_of = observations.select(step).to_series().to_numpy()
    minutes = mixes.minutes(step_of)
    kinds = max(mixes.labels["kind"].n_unique(), 1)
    shares = (mixes.shares(step_of) * (mixes.emphasis / kinds**0.5)).tocsr()

    # Flicker is the change from one step to the next, allowing for short steps being noisier.
    jumps = (shares[1:] - shares[:-1]).power(2).sum(axis=1)
    flicker = jumps / (1 / minutes[1:] + 1 / minutes[:-1])
    penalty = LEAST_GAIN + GAIN_PER_FLICKER * flicker.sum() / max(len(flicker), 1)

    run_starts = step_of[observations["run"].is_first_distinct().to_numpy()]
    begins_an_episode = np.zeros(len(minutes), dtype=np.int64)
    for first, stop in pairwise([*run_starts, len(minutes)]):
        run = shares[first:stop]
        labels_seen = np.unique(run.indices)
        cuts = best_cuts(run[:, labels_seen].toarray(), minutes[first:stop], penalty)
        begins_an_episode[first + cuts] = 1
    episodes: Ints = begins_an_episode.cumsum()[step_of] - 1
    return episodes


def best_cuts(points: Floats, weights: Floats, penalty: float) -> Ints:
    """Where segments begin, so that weighted squared error plus `penalty` a segment is least."""
    sums = np.vstack([np.zeros(points.shape[1]), np.cumsum(points * weights[:, None], axis=0)])
    total = np.append(0, np.cumsum(weights))
    products = sums @ sums.T
    squares = products.diagonal()
    # What the mean of points i to j explains: |their sum|² ÷ their weight.
    squared_sums = squares + squares[:, None] - 2 * products
    explained = squared_sums / (total[:, None] - total).clip(1e-9)
    # For the points before each end: the best score, and where its last segment begins.
    best = np.zeros(len(total))
    previous = np.zeros(len(total), dtype=np.int64)
    for end in range(1, len(total)):
        options = best[:end] + explained[end, :end]
        previous[end] = begin = options.argmax()
        best[end] = options[begin] - penalty
    begins = [previous[-1]]
    while begins[-1]:
        begins.append(previous[begins[-1]])
    return np.array(begins[::-1])
