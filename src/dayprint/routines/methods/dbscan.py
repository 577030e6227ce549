"""The paper's baseline: DBSCAN on what a slot looks like and when it is."""

from collections.abc import Callable

import numpy as np
import polars as pl

from dayprint.errors import InputError
from dayprint.routines.arrays import Floats, Ints
from dayprint.routines.observed.mixes import LabelMixes
from dayprint.routines.settings import RoutineSettings
from dayprint.vectors import unit

SceneProbabilities = Callable[[pl.Series], Floats]
"""From photo ids to a row each of probabilities over the scenes."""

MOST_SLOTS = 20_000
_CHUNK = 4096


def find_dbscan_patterns(
    observations: pl.DataFrame,
    slots: pl.DataFrame,
    mixes: LabelMixes,
    settings: RoutineSettings,
    scene_probabilities: SceneProbabilities | None,
) -> Ints:
    """Each slot's pattern, from 0 or else -1."""
    from sklearn.cluster import DBSCAN

    if slots.height > MOST_SLOTS:
        raise InputError(
            f"DBSCAN takes at most {MOST_SLOTS:,} slots for a wearer (nearly two years). "
            f"This wearer has {slots.height:,}. Use the robust method, or longer slots."
        )
    row = observations["slot_row"].to_numpy()
    if scene_probabilities is None:
        is_label = ~mixes.labels["family"].to_numpy()
        looks = mixes.shares(row)[:, is_label].toarray()
    else:
        scenes = scene_probabilities(observations["id"].head(1)).shape[1]
        looks = np.zeros((slots.height, scenes))
        for start in range(0, observations.height, _CHUNK):
            chunk = slice(start, start + _CHUNK)
            probabilities = scene_probabilities(observations["id"][chunk])
            np.add.at(looks, row[chunk], probabilities * mixes.weight[chunk, None])
    hour = slots["start_minute"].to_numpy() / 60
    points = np.column_stack([unit(looks), hour * settings.dbscan_time_weight])
    model = DBSCAN(settings.dbscan_radius, min_samples=settings.dbscan_min_slots)
    pattern: Ints = model.fit_predict(points)
    return pattern
