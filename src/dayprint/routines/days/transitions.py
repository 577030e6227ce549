"""What follows what, more often than it would in a random order."""

import numpy as np
import polars as pl
import scipy

from dayprint.fields import ACTIVITY, OBJECTS, PLACE, SCENE
from dayprint.routines.arrays import Floats
from dayprint.routines.days.time_use import states
from dayprint.routines.observed.observations import summarise
from dayprint.routines.tables import TABLES

LEAST_DAYS = 3
SIGNIFICANCE = 0.05
_FITTING_ROUNDS = 100


def find_transitions(observations: pl.DataFrame) -> pl.DataFrame:
    """Changes are counted between episodes, so that a flickering label makes none."""
    if observations["day"].n_unique() < LEAST_DAYS:
        return TABLES["transitions"].conform()
    episodes = summarise(observations, ["run", "day", "episode"], (ACTIVITY, SCENE, PLACE, OBJECTS))
    found = [
        _beyond_chance(changes).with_columns(kind=pl.lit(kind))
        for kind, state in states(episodes).items()
        if ((changes := _changes(episodes, state))["days"] >= LEAST_DAYS).any()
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
    leaving = np.bincount(before, times, minlength=codes.max() + 1).astype(float)
    entering = np.bincount(after, times, minlength=codes.max() + 1).astype(float)
    pull = _fit_pull(leaving, entering)
    chance = (pull[after] / (pull.sum() - pull[before])).clip(max=1)
    trials = leaving[before].astype(np.int64)
    at_least_as_often = scipy.special.bdtrc(times - 1, trials, chance)
    pairs_tested = np.sum(leaving >= LEAST_DAYS) * np.sum(entering >= LEAST_DAYS)
    return (
        changes.with_columns(
            share=times / trials,
            expected=chance * trials,
            p_value=at_least_as_often * pairs_tested,
        )
        .filter(pl.col("days") >= LEAST_DAYS, pl.col("p_value") <= SIGNIFICANCE)
        .sort("p_value", maintain_order=True)
    )


def _fit_pull(leaving: Floats, entering: Floats) -> Floats:
    """How strongly each label draws changes, given that nothing follows itself.

    This is the quasi-independence model, fitted to the totals by iterative proportional fitting.
    """
    pull = entering
    for _ in range(_FITTING_ROUNDS):
        push = leaving / (pull.sum() - pull).clip(1e-12)
        pull = entering / (push.sum() - push).clip(1e-12)
    return pull
