"""The paper's distance between slots (Eq. 1) and its scores for a set of patterns (Eq. 2 to 4).

`pattern` is always one number a slot: from 0, or -1 for a slot in none.
"""

import numpy as np
import polars as pl
import scipy

from dayprint.fields import ACTIVITY, OBJECTS, SCENE
from dayprint.routines.arrays import Floats, Ints, number_groups

_REFERENCE_SLOTS = 400
_LEAST_SPAN_MINUTES = 60


class SlotDistance:
    """Eq. 1: 1 for another scene, 1 for another activity, and the Jaccard distance of objects."""

    def __init__(self, slots: pl.DataFrame) -> None:
        self._labels = [number_groups(slots, field.name) for field in (SCENE, ACTIVITY)]
        seen = slots.select(name=OBJECTS.name).with_row_index("slot")
        seen = seen.explode("name", empty_as_null=True).drop_nulls()
        where = seen["slot"].to_numpy(), number_groups(seen, "name")
        shape = slots.height, seen["name"].n_unique()
        self._objects = scipy.sparse.csr_array((np.ones(seen.height), where), shape=shape)
        self._count = self._objects.sum(axis=1)

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        shared = (self._objects[rows] @ self._objects[columns].T).toarray()
        either = self._count[rows, None] + self._count[columns] - shared
        distance: Floats = (either - shared) / either.clip(1)
        for labels in self._labels:
            distance += labels[rows, None] != labels[columns]
        return distance


def silhouettes(distance: SlotDistance, pattern: Ints) -> Floats:
    """Eq. 2 for each slot in a pattern, and NaN for the others; 0 with a single pattern."""
    members = np.flatnonzero(pattern >= 0)
    numbers, own, sizes = np.unique(pattern[members], return_inverse=True, return_counts=True)
    result = np.where(pattern >= 0, 0.0, np.nan)
    if len(numbers) < 2:
        return result
    mean_distance = np.empty((len(members), len(numbers)))
    for column, size in enumerate(sizes):
        # A large pattern is stood for by a sample, so that the cost grows no faster than the days.
        sample = np.random.default_rng(0).permutation(members[own == column])[:_REFERENCE_SLOTS]
        others = min(size, _REFERENCE_SLOTS) - np.isin(members, sample)
        mean_distance[:, column] = distance(members, sample).sum(axis=1) / others.clip(1)
    is_own = own[:, None] == np.arange(len(numbers))
    within = mean_distance[is_own]
    nearest = np.where(is_own, np.inf, mean_distance).min(axis=1)
    result[members] = (nearest - within) / np.maximum(within, nearest).clip(1e-12)
    is_alone = sizes[own] == 1
    result[members[is_alone]] = 0
    return result


def representativeness(slots: pl.DataFrame, pattern: Ints) -> float:
    """Eq. 4: the share of days that a pattern covers plus how fully it fills its span, on average.

    `first_minute` and `last_minute` are those of a slot's first and last photo.
    """
    rate = pl.col("photos").sum() / pl.col("minutes").sum()
    span = pl.col("last_minute").max() - pl.col("first_minute").min()
    expected_photos = span.clip(lower_bound=_LEAST_SPAN_MINUTES) * pl.col("rate").first()
    score = (
        slots.with_columns(pattern=pattern, rate=rate)
        .filter(pl.col("pattern") >= 0)
        .group_by("pattern", "day", maintain_order=True)
        .agg(filled=pl.col("photos").sum() / expected_photos)
        .group_by("pattern", maintain_order=True)
        .agg(score=pl.len() / slots["day"].n_unique() + pl.col("filled").mean())
    )
    return float(score.select(pl.col("score").mean().fill_null(0)).item())


def score_patterns(slots: pl.DataFrame, pattern: Ints, silhouette: Floats) -> dict[str, float]:
    """Eq. 3 and its parts, with the coverage that they must be read beside."""
    in_one = pattern >= 0
    separation = float(silhouette[in_one].mean()) if in_one.any() else 0.0
    spread = representativeness(slots, pattern)
    return {
        "patterns": len(np.unique(pattern[in_one])),
        "coverage": float(in_one.mean()),
        "silhouette": separation,
        "representativeness": spread,
        "score": separation + spread,
    }
