"""What follows what, more often than it would in a random order."""

import numpy as np
import polars as pl
import scipy

from dayprint.routines.days.time_use import states
from dayprint.routines.observed.observations import summarise
from dayprint.routines.tables import TABLES

LEAST_DAYS = 3
SIGNIFICANCE = 0.05


def find_transitions(observations: pl.DataFrame) -> pl.DataFrame:
    """Changes are counted between episodes, so that a flickering label makes none."""
    episodes = summarise(observations, "run", "day", "episode")
    found = [
        _beyond_chance(changes).with_columns(kind=pl.lit(kind))
        for kind, state in states(episodes).items()
        if (changes := _changes(episodes, state)).height
    ]
    return pl.concat(found) if found else TABLES["transitions"].conform()


def _changes(episodes: pl.DataFrame, state: pl.Expr) -> pl.DataFrame:
    return (
        episodes.select("day", before=state.shift().over("run"), after=state)
        .filter(pl.col("before") != pl.col("after"))
        .group_by("before", "after")
        .agg(times=pl.len().cast(pl.Int64), days=pl.col("day").n_unique())
        .sort("before", "after")
    )


def _beyond_chance(changes: pl.DataFrame) -> pl.DataFrame:
    codes = pl.concat([changes["before"], changes["after"]]).rank("dense").to_numpy() - 1
    before, after = np.split(codes.astype(np.int64), 2)
    times = changes["times"].to_numpy()
    leaving, entering = (np.bincount(side, times, codes.max() + 1) for side in (before, after))
    # Nothing follows itself, so each label's pull is fitted to the totals (quasi-independence).
    pull = entering
    for _ in range(100):
        push = leaving / (pull.sum() - pull).clip(1e-12)
        pull = entering / (push.sum() - push).clip(1e-12)
    chance = (pull[after] / (pull.sum() - pull[before])).clip(max=1)
    trials = leaving[before].astype(np.int64)
    pairs = np.sum(leaving >= LEAST_DAYS) * np.sum(entering >= LEAST_DAYS)
    return (
        changes.with_columns(
            share=times / trials,
            expected=chance * trials,
            p_value=scipy.special.bdtrc(times - 1, trials, chance) * pairs,
        )
        .filter(pl.col("days") >= LEAST_DAYS, pl.col("p_value") <= SIGNIFICANCE)
        .sort("p_value", maintain_order=True)
    )
