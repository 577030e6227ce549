"""How like the wearer's other days each day is, and what set an unusual one apart.

The thresholds were set by judgement. No benchmark scores them.
"""

import re
from collections.abc import Mapping
from datetime import date

import numpy as np
import polars as pl

from dayprint.routines.arrays import Floats, Ints, first_of_each, number_groups
from dayprint.routines.observed.mixes import LabelMixes
from dayprint.routines.words import capitalised, in_words

# Unusual is this share of the expected regularity or less, and this many robust deviations below.
UNUSUAL_SHARE = 2 / 3
UNUSUAL_DEVIATIONS = 3.0
DAYS_TO_JUDGE = 5
_DAYS_OF_A_TYPE = 4
"""Weekdays and weekends are compared apart once there are this many of each."""
_CELL_MINUTES = 30
# An explanation names up to this many labels each way, if they are this far from the usual.
_LABELS_NAMED = 2
_LEAST_HOURS_NAMED = 0.5
_DEVIATIONS_A_MAD = 1.4826
"""Of a normal distribution: its standard deviation over its median absolute deviation."""


def judge_days(observations: pl.DataFrame, mixes: LabelMixes, days: pl.DataFrame) -> pl.DataFrame:
    """Add `regularity`, `unusual` and `unusual_because` to `days`, which has `day` and `valid`.

    A cell is half an hour of one day. Its peers are the same half hour of comparable days.
    """
    time_of_day = (pl.col("minute") // _CELL_MINUTES).alias("time_of_day")
    cell = number_groups(observations, "day", time_of_day)
    cells = first_of_each(observations, cell).select("day", time_of_day)
    peers = number_groups(cells, "time_of_day", _day_type(days))

    vectors = mixes.vectors(cell)
    likeness = np.einsum("ij,ij->i", vectors, _mean_of_others(vectors, peers))
    likeness[~vectors.any(axis=1)] = np.nan
    cells = cells.with_columns(
        likeness=pl.Series(likeness, nan_to_null=True).clip(0, 1),
        minutes=mixes.minutes(cell),
        peers=peers,
    )
    days = days.join(_regularity(cells), on="day", how="left", maintain_order="left")
    days = days.with_columns(unusual=_is_unusual())
    reasons = _reasons(days.filter("unusual")["day"], cells, cell, mixes)
    return days.with_columns(
        unusual_because=pl.Series([reasons.get(day) for day in days["day"]], dtype=pl.String)
    )


def _day_type(days: pl.DataFrame) -> pl.Expr:
    """True on a weekend, unless there are too few days to compare those apart."""
    weekend = pl.col("day").dt.weekday() > 5
    fewer: int = days.select(pl.min_horizontal(weekend.sum(), (~weekend).sum())).item()
    return weekend & (fewer >= _DAYS_OF_A_TYPE)


def _regularity(cells: pl.DataFrame) -> pl.DataFrame:
    """Each day's `regularity`, and its `ratio` to what is expected.

    Some hours are less regular than others, so a day is held to the hours that it was observed.
    """
    minutes = pl.col("minutes")
    alike_minutes = (pl.col("likeness") * minutes).sum()
    expected_minutes = (pl.col("expected") * minutes).sum()
    return (
        cells.with_columns(expected=pl.col("likeness").median().over("peers"))
        .drop_nulls("likeness")
        .group_by("day")
        .agg(regularity=alike_minutes / minutes.sum(), ratio=alike_minutes / expected_minutes)
    )


def _is_unusual() -> pl.Expr:
    ratio = pl.when(pl.col("valid") & pl.col("ratio").is_finite()).then("ratio")
    deviation = _DEVIATIONS_A_MAD * (ratio - ratio.median()).abs().median()
    is_outlier = ratio < ratio.median() - UNUSUAL_DEVIATIONS * deviation
    return pl.when(ratio.count() >= DAYS_TO_JUDGE).then((ratio < UNUSUAL_SHARE) & is_outlier)


def _reasons(
    days: pl.Series, cells: pl.DataFrame, cell: Ints, mixes: LabelMixes
) -> dict[date, str]:
    """What set each of `days` apart, in the labels of the most telling kind."""
    labels = mixes.labels.with_row_index().filter(~pl.col("family"))
    labels = labels.filter(pl.col("kind") == pl.col("kind").first())
    shares = mixes.shares(cell)[:, labels["index"].to_numpy()].toarray()
    usual_shares = _mean_of_others(shares, cells["peers"].to_numpy())
    compared = cells["likeness"].is_not_null().to_numpy()
    hours = cells["minutes"].to_numpy() / 60 * compared
    reasons = {}
    for day in days:
        rows = np.flatnonzero(cells["day"] == day)
        spent = hours[rows] @ shares[rows]
        usual = hours[rows] @ np.nan_to_num(usual_shares[rows])
        reasons[day] = _explain(labels["name"], spent, usual)
    return reasons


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
    most_first = np.argsort(-excess, kind="stable").tolist()
    parts = []
    for word, sign, order in (("more", 1, most_first), ("less", -1, most_first[::-1])):
        for label in order[:_LABELS_NAMED]:
            if sign * excess[label] >= _LEAST_HOURS_NAMED:
                amounts = f"{hours[label]:.1f} h, usually {abs(usual[label]):.1f} in those hours"
                parts.append(f"{word} {in_words(names[label])} ({amounts})")
    text = "; ".join(parts) or "the usual amounts, but at other times or in other surroundings"
    return f"{capitalised(text)}."


def with_other_labels(explanation: str, labels: Mapping[str, str]) -> str:
    """An `unusual_because` in which each of these labels has its new wording."""
    named = r"(?is)(?<=more |less ).+?(?= \(\d+\.\d h, usually )"
    return re.sub(named, lambda found: labels.get(found[0], found[0]), explanation)
