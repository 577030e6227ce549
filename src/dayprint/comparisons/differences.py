"""Set each two values of a column against each other, with every wearer counting once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import polars as pl

from dayprint.comparisons.intervals import FEWEST_WEARERS, Floats, interval
from dayprint.schema import Column, Table

MOST_LEVELS = 20
"""A column with more values, such as age, is a covariate and is not compared."""
_MEASURES_AT_ONCE = 250

COMPARISONS = Table(
    "Exploratory differences on valid days, between groups, phases, and weekdays and weekends. "
    "Each wearer counts once, and nothing allows for the number of rows.",
    {
        "by": Column(pl.String, "A column of `person_days`: `day_type`, or one of the roster's."),
        "first": Column(pl.String, "One of its values: the earlier phase, or the first by name."),
        "second": Column(pl.String, "The other."),
        "measure": Column(pl.String, "A column of `person_days`."),
        "difference": Column(pl.Float64, "`mean_second` less `mean_first`."),
        "low": Column(
            pl.Float64, "Its 95% interval's lower end; empty with under five wearers on a side."
        ),
        "high": Column(pl.Float64, "The upper end."),
        "mean_first": Column(pl.Float64, "The mean, over wearers, of their mean day in `first`."),
        "mean_second": Column(pl.Float64, "The same in `second`."),
        "wearers_first": Column(pl.Int32, "Wearers in `mean_first`."),
        "wearers_second": Column(pl.Int32, "Wearers in `mean_second`."),
        "paired": Column(
            pl.Boolean, "Whether it rests only on wearers on both sides, each against themselves."
        ),
    },
)


def compare(
    days: pl.DataFrame, by: str, measures: Sequence[str], levels: Sequence[str] | None = None
) -> pl.DataFrame:
    """The rows of `COMPARISONS` for the column `by`, whose values come in the order of `levels`.

    `days` has those that count, with `wearer` and `day`. A null is left out, in `by` or a measure.
    """
    days = days.drop_nulls(by).sort("wearer", "day")
    if days[by].n_unique() > MOST_LEVELS:
        return COMPARISONS.conform()
    wearer = days["wearer"].rank("dense").to_numpy() - 1
    values = days.select(pl.col(measures).cast(pl.Float64)).to_numpy()
    means = {
        level: _wearers_means(values, wearer, (days[by] == level).to_numpy())
        for level in levels or _in_order(days, by)
    }
    parts = [COMPARISONS.conform()]
    for first, second in combinations(means, 2):
        if rows := list(_differences(means[first], means[second])):
            named = pl.concat(rows, how="diagonal_relaxed").sort("position")
            parts.append(
                COMPARISONS.conform(
                    named.with_columns(
                        by=pl.lit(by),
                        first=pl.lit(first),
                        second=pl.lit(second),
                        measure=pl.Series(measures).gather(named["position"]),
                    )
                )
            )
    return pl.concat(parts)


def _in_order(days: pl.DataFrame, by: str) -> list[str]:
    """As most wearers went through them, or else by name, with 2 before 10."""
    begun = days.group_by("wearer", level=by).agg(pl.col("day").min())
    turns = begun.filter(pl.len().over("wearer") > 1).with_columns(
        turn=pl.col("day").rank().over("wearer")
    )
    usual_turn = dict(turns.group_by("level").agg(pl.col("turn").mean()).iter_rows())

    def position(level: str) -> tuple[float, str, str]:
        by_name = re.sub(r"\d+", lambda digits: digits[0].zfill(20), level.casefold())
        return usual_turn.get(level, 0), by_name, level

    return sorted(begun["level"].unique(), key=position)


def _wearers_means(values: Floats, wearer: np.ndarray, chosen: np.ndarray) -> Floats:
    """A row a wearer, over the `chosen` days; NaN where they have none with that measure."""
    sums, counts = np.zeros((2, len(np.unique(wearer)), values.shape[1]))
    np.add.at(sums, wearer[chosen], np.nan_to_num(values[chosen]))
    np.add.at(counts, wearer[chosen], ~np.isnan(values[chosen]))
    return np.asarray(np.divide(sums, counts, out=np.full_like(sums, np.nan), where=counts > 0))


def _differences(first: Floats, second: Floats) -> Iterator[pl.DataFrame]:
    """Measures that the same wearers have are worked out together. `position` is their column."""
    alike = defaultdict(list)
    for position, is_unknown in enumerate(np.isnan(np.vstack([first, second])).T):
        alike[is_unknown.tobytes(), position // _MEASURES_AT_ONCE].append(position)
    for positions in alike.values():
        x, y = first[:, positions], second[:, positions]
        in_x, in_y = ~np.isnan(x[:, 0]), ~np.isnan(y[:, 0])
        if not (in_x.any() and in_y.any()):
            continue
        if is_paired := _is_paired(in_x.sum(), in_y.sum(), (in_x & in_y).sum()):
            in_x = in_y = in_x & in_y
        x, y = x[in_x | in_y], y[in_x | in_y]
        has_interval = min(in_x.sum(), in_y.sum()) >= FEWEST_WEARERS
        low, high = interval(x, y) if has_interval else (None, None)
        mean_x, mean_y = np.nanmean(x, axis=0), np.nanmean(y, axis=0)
        yield pl.DataFrame(
            {
                "position": positions,
                "difference": _tidy(mean_y - mean_x),
                "low": _tidy(low),
                "high": _tidy(high),
                "mean_first": mean_x,
                "mean_second": mean_y,
                "wearers_first": in_x.sum(),
                "wearers_second": in_y.sum(),
                "paired": is_paired,
            }
        )


def _is_paired(first: int, second: int, both: int) -> bool:
    """Whether to leave out those on one side only, whose dropping out would pass for a change.

    They stay if they are the most, or if too few would be left for an interval without them.
    """
    smaller = min(first, second)
    return bool(both >= max(smaller / 2, min(smaller, FEWEST_WEARERS)))


def _tidy(values: Floats | None) -> Floats | None:
    """Without the rounding errors that would put an interval of no width beside zero."""
    return None if values is None else values.round(9) + 0.0
