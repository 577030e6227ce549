"""How like the wearer's other days each day is, and what set an unusual one apart."""

import numpy as np
import polars as pl

from dayprint.routines.arrays import Floats, Ints, number_groups
from dayprint.routines.observed.mixes import LabelMixes
from dayprint.routines.words import in_words

# Unusual is this share of the expected regularity or less, and this many robust deviations below.
UNUSUAL_SHARE = 2 / 3
UNUSUAL_DEVIATIONS = 3.0
DAYS_TO_JUDGE = 5
_DAYS_OF_A_TYPE = 4
_CELL_MINUTES = 30


def judge_days(observations: pl.DataFrame, mixes: LabelMixes, days: pl.DataFrame) -> pl.DataFrame:
    """Add `regularity`, `unusual` and `unusual_because` to `days`, which has `day` and `valid`."""
    time = (pl.col("minute") // _CELL_MINUTES).alias("time")
    cell = number_groups(observations, "day", time)
    cells = observations[np.unique(cell, return_index=True)[1]].select("day", time)
    weekend = pl.col("day").dt.weekday() > 5
    enough = days.select(pl.min_horizontal(weekend.sum(), (~weekend).sum())).item()
    peers = number_groups(cells, "time", weekend & (enough >= _DAYS_OF_A_TYPE))

    vectors = mixes.vectors(cell)
    likeness = np.einsum("ij,ij->i", vectors, _mean_of_others(vectors, peers))
    likeness[~vectors.any(axis=1)] = np.nan
    weight, known = pl.col("weight"), pl.col("likeness").is_not_null()
    # Some hours are less regular than others, so a day is held to the hours that it was observed.
    judged = (
        cells.with_columns(
            likeness=pl.Series(likeness, nan_to_null=True).clip(0, 1),
            weight=mixes.minutes(cell),
            peers=peers,
        )
        .with_columns(expected=pl.col("likeness").median().over("peers"))
        .filter(known)
        .group_by("day")
        .agg(
            regularity=(pl.col("likeness") * weight).sum() / weight.sum(),
            ratio=(pl.col("likeness") * weight).sum() / (pl.col("expected") * weight).sum(),
        )
    )
    ratio = pl.when(pl.col("valid") & pl.col("ratio").is_finite()).then("ratio")
    deviation = 1.4826 * (ratio - ratio.median()).abs().median()
    unusual = (ratio < UNUSUAL_SHARE) & (ratio < ratio.median() - UNUSUAL_DEVIATIONS * deviation)
    days = days.join(judged, on="day", how="left", maintain_order="left").with_columns(
        unusual=pl.when(ratio.count() >= DAYS_TO_JUDGE).then(unusual)
    )

    labels = mixes.labels.with_row_index().filter(~pl.col("family"))
    labels = labels.filter(pl.col("kind") == pl.col("kind").first())
    shares = mixes.shares(cell)[:, labels["index"].to_numpy()].toarray()
    usual = _mean_of_others(shares, peers)
    hours = mixes.minutes(cell) / 60 * ~np.isnan(likeness)
    reasons = {}
    for day in days.filter("unusual")["day"]:
        rows = np.flatnonzero(cells["day"] == day)
        spent, expected = (hours[rows] @ np.nan_to_num(table[rows]) for table in (shares, usual))
        reasons[day] = _explain(labels["name"], spent, expected)
    return days.with_columns(
        unusual_because=pl.Series([reasons.get(day) for day in days["day"]], dtype=pl.String)
    )


def _mean_of_others(values: Floats, peers: Ints) -> Floats:
    """For each row, the mean of the other labelled rows among its peers; NaN without any."""
    labelled = values.any(axis=1)
    sums = np.zeros((peers.max() + 1, values.shape[1]), dtype=values.dtype)
    np.add.at(sums, peers, values)
    others = (np.bincount(peers, labelled)[peers] - labelled).astype(values.dtype)
    means: Floats = (sums[peers] - values) / np.where(others > 0, others, np.nan)[:, None]
    return means


def _explain(names: pl.Series, hours: Floats, usual: Floats) -> str:
    excess = hours - usual
    order = np.argsort(-excess, kind="stable").tolist()
    more = [("more", label) for label in order[:2] if excess[label] >= 0.5]
    less = [("less", label) for label in order[:-3:-1] if excess[label] <= -0.5]
    parts = [
        f"{word} {in_words(names[label])} ({hours[label]:.1f} h, usually {abs(usual[label]):.1f})"
        for word, label in more + less
    ]
    text = "; ".join(parts) or "the usual amounts, but at other times or in other surroundings"
    return f"{text[0].upper()}{text[1:]}."
