"""Cohen's kappa, with an interval that knows that one wearer's or one day's photos are alike."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from dayprint.survey.drawing import Numbers

_FEWEST_CLUSTERS = 3
_CLUSTERS = {
    "wearer": pl.struct("wearer"),
    "day": pl.struct("wearer", "day"),
    "hour": pl.struct("wearer", pl.col("time").dt.truncate("1h")),
}


@dataclass(frozen=True)
class Kappa:
    value: float | None = None
    """None where both sides use one and the same label throughout."""
    low: float | None = None
    high: float | None = None
    clustered_by: str | None = None
    """The first of `wearer`, `day` and `hour` of which there are enough for an interval."""


def kappa(pairs: pl.DataFrame) -> Kappa:
    """Between `coded` and `model`. Rows have `wearer`, `day`, `time` and a `share` of a photo."""
    labels = pl.concat([pairs["coded"], pairs["model"]]).unique().sort()
    if len(labels) < 2:
        return Kappa()
    enough = (by for by in _CLUSTERS if pairs.select(_CLUSTERS[by]).n_unique() >= _FEWEST_CLUSTERS)
    by = next(enough, None)
    clusters = pairs.select(_CLUSTERS[by or "wearer"].rank("dense") - 1).to_series().to_numpy()
    sides = pairs.select(pl.col("coded", "model").cast(pl.Enum(labels)).to_physical())
    coded, model = sides.to_numpy().T
    share = pairs["share"].to_numpy()
    # For each cluster and label: the photos that each side gave it, and that both did.
    counts = np.zeros((3, clusters.max() + 1, len(labels)))
    np.add.at(counts[0], (clusters, coded), share)
    np.add.at(counts[1], (clusters, model), share)
    np.add.at(counts[2], (clusters, coded), share * (coded == model))

    total = counts.sum(axis=1, keepdims=True)
    (differ,), (by_chance,) = _disagreement(total)
    value = float(1 - differ / by_chance)
    if by is None:
        return Kappa(value)
    most, least = _bounds(differ, by_chance, _disagreement(total - counts), share.sum())
    low, high = np.clip(1 - np.array([most, least]) / by_chance, -1, 1).tolist()
    return Kappa(value, low, high, by)


def _disagreement(counts: Numbers) -> tuple[Numbers, Numbers]:
    """The share on which the sides differ, and on which they would by chance."""
    coded, model, both = counts / counts[0].sum(axis=1, keepdims=True)
    return (1 - both.sum(axis=1)).clip(0), 1 - (coded * model).sum(axis=1)


def _bounds(
    differ: float, by_chance: float, without_each: tuple[Numbers, Numbers], photos: float
) -> tuple[float, float]:
    """Wilson's interval for the share that differ, as if from fewer, independent photos.

    A jackknife over the clusters says how many (Korn and Graubard's effective sample size).
    Unlike the jackknife alone, this keeps its width when there is little or no disagreement.
    """
    from scipy.special import stdtrit

    differ_without, by_chance_without = without_each
    clusters = len(differ_without)
    # Without its only varied cluster, a sample shows no agreement beyond chance.
    ratios = np.divide(
        differ_without, by_chance_without, out=np.ones(clusters), where=by_chance_without > 1e-12
    )
    jackknife = (clusters - 1) * ratios.var() * by_chance**2
    spread = differ * (1 - differ)
    effective = min(photos, spread / jackknife) if min(spread, jackknife) > 1e-12 else photos
    pull = stdtrit(clusters - 1, 0.975) ** 2 / effective
    centre, reach = differ + pull / 2, np.sqrt(pull * spread + pull**2 / 4)
    return float((centre + reach) / (1 + pull)), float((centre - reach) / (1 + pull))
