"""The observed time of one wearer, and its main labels over any period.

An observation is a usable photo, or a minute of a diary. To the columns of the timeline and of
`SlotGrid.place` it adds:

- `end`: the wall clock at its end, which for a photo is its time.
- `weight`: its milliseconds, but at least a second's worth, so that a lone photo still has a say.
  Whole numbers add up alike in any order, which keeps ties, and so results, repeatable.
- `run`: a number shared by observations of one day with no unobserved time between them.
- `slot_row`: its slot's number over all days.
"""

from collections.abc import Sequence

import numpy as np
import polars as pl

from dayprint.fields import Field, Fields
from dayprint.routines.arrays import Ints, number_groups
from dayprint.timeline import RUN

WEIGHT_A_SECOND = 1000
WEIGHT_A_MINUTE = 60 * WEIGHT_A_SECOND
OBJECT_SHARE = 6
"""An object counts when seen in more than one part in this many: ten photos of the paper's 60."""


def build_observations(photos: pl.DataFrame) -> pl.DataFrame:
    """`photos` is a timeline, placed in slots."""
    stated_seconds = pl.when(pl.col("span") > 0).then("seconds").otherwise(0)
    weight = (pl.col("seconds") * WEIGHT_A_SECOND).round().clip(lower_bound=WEIGHT_A_SECOND)
    observations = photos.filter("usable").with_columns(
        end=pl.col("time") + pl.duration(microseconds=(stated_seconds * 1e6).round()),
        weight=weight.cast(pl.Int64),
        run=RUN,
    )
    return observations.with_columns(slot_row=number_groups(observations, "day", "slot"))


def summarise(
    observations: pl.DataFrame, by: Sequence[str], fields: Fields, **more: pl.Expr
) -> pl.DataFrame:
    """A row a group, in order: `photos`, `minutes`, the main labels, and whatever `more` asks."""
    # One plan for all fields, since a short record costs by the step and not by the row.
    rows = observations.lazy()
    groups = rows.group_by(by).agg(photos=pl.len(), minutes=pl.col("seconds").sum() / 60, **more)
    for field in fields:
        if observations[field.name].count():
            find_labels = _frequent_labels if field.is_list else _main_label
            groups = groups.join(find_labels(rows, by, field), on=by, how="left")
        else:
            groups = groups.with_columns(pl.lit(None, field.dtype).alias(field.name))
    return groups.sort(by).collect(engine="in-memory")


def main_pattern(observations: pl.DataFrame, pattern: Ints) -> Ints:
    """The `pattern` that fills most of each `slot_row`, where -1 stands for none."""
    choices = int(pattern.max()) + 2
    pair = observations["slot_row"].to_numpy() * choices + pattern + 1
    pairs, entry = np.unique(pair, return_inverse=True)
    weight = np.bincount(entry, observations["weight"].to_numpy())
    slot, choice = np.divmod(pairs, choices)
    heaviest_last = np.lexsort((weight, slot))
    ends_its_slot = np.append(np.diff(slot) > 0, True)
    return np.asarray(choice[heaviest_last][ends_its_slot] - 1)


def _main_label(observations: pl.LazyFrame, by: Sequence[str], field: Field) -> pl.LazyFrame:
    # A scene outside Places365 has no place. A few rows that have one must not outvote it.
    known = observations.drop_nulls(field.follows or field.name)
    return _ranked(known, by, field.name).group_by(by).agg(pl.col(field.name).first())


def _frequent_labels(observations: pl.LazyFrame, by: Sequence[str], field: Field) -> pl.LazyFrame:
    """Of a list. A group in which nothing was looked for has no row, which is not an empty list."""
    column = field.name
    looked = observations.select(*by, "weight", pl.col(column).list.unique()).drop_nulls(column)
    totals = looked.group_by(by).agg(total_weight=pl.col("weight").sum())
    frequent = (
        _ranked(looked.explode(column, empty_as_null=True).drop_nulls(column), by, column)
        .join(totals, on=by, maintain_order="left")
        .filter(pl.col("weight") * OBJECT_SHARE > pl.col("total_weight"))
        .group_by(by)
        .agg(column)
    )
    return totals.join(frequent, on=by, how="left").select(*by, pl.col(column).fill_null([]))


def _ranked(observations: pl.LazyFrame, by: Sequence[str], column: str) -> pl.LazyFrame:
    """Each group's labels with their `weight`, heaviest first."""
    return (
        observations.group_by(*by, column)
        .agg(pl.col("weight").sum())
        .sort("weight", column, descending=[True, False], nulls_last=True)
    )
