"""The observed time of one wearer, and its main labels over any period.

An observation is a usable photo, or a minute of a diary. To the timeline's columns it adds:

- `end`: the wall clock at its end, which for a photo is its time.
- `weight`: its milliseconds, but at least a second's worth, so that a lone photo still has a say.
  Whole numbers add up alike in any order, which keeps ties, and so results, repeatable.
- `run`: a number shared by observations of one day with no unobserved time between them.
- `slot`: its slot's number within the day. `slot_row`: its slot's number over all days.
"""

import polars as pl

from dayprint.routines.arrays import Ints, number_groups
from dayprint.timeline import LONGEST_WORN_GAP

MINUTES_A_DAY = 24 * 60
OBJECT_SHARE = 6
"""An object counts when seen in more than one part in this many: ten photos of the paper's 60."""


def build_observations(photos: pl.DataFrame, slot_minutes: int) -> pl.DataFrame:
    lasts = pl.duration(microseconds=(pl.col("seconds") * (pl.col("span") > 0) * 1e6).round())
    broken = (
        (pl.col("instant").diff() > pl.duration(seconds=LONGEST_WORN_GAP))
        | (pl.col("day") != pl.col("day").shift())
        | (pl.col("stretch") != pl.col("stretch").shift())
    )
    observations = photos.filter("usable").with_columns(
        end=pl.col("time") + lasts,
        weight=(pl.col("seconds") * 1000).round().clip(lower_bound=1000).cast(pl.Int64),
        run=broken.fill_null(False).cum_sum(),
        slot=(pl.col("minute") // slot_minutes).cast(pl.Int64),
    )
    return observations.with_columns(slot_row=number_groups(observations, "day", "slot"))


def summarise(observations: pl.DataFrame, *by: str, **more: pl.Expr) -> pl.DataFrame:
    """A row a group, in order: `photos`, `minutes`, the main labels, and whatever `more` asks."""
    weight = pl.col("weight")
    groups = observations.group_by(by).agg(
        photos=pl.len(),
        minutes=pl.col("seconds").sum() / 60,
        looked=weight.filter(pl.col("objects").is_not_null()).sum(),
        **more,
    )
    for kind in ("scene", "activity", "place"):
        main = _ranked(observations, by, kind).group_by(by).agg(pl.col(kind).first())
        groups = groups.join(main, on=by, how="left")
    seen = observations.select(*by, "weight", pl.col("objects").list.unique())
    frequent = (
        _ranked(seen.explode("objects", empty_as_null=True), by, "objects")
        .join(groups.select(*by, "looked"), on=by, maintain_order="left")
        .filter(weight * OBJECT_SHARE > pl.col("looked"))
        .group_by(by)
        .agg("objects")
    )
    return (
        groups.join(frequent, on=by, how="left")
        .with_columns(objects=pl.when(pl.col("looked") > 0).then(pl.col("objects").fill_null([])))
        .drop("looked")
        .sort(by)
    )


def main_pattern(observations: pl.DataFrame) -> Ints:
    """The `pattern` that fills most of each `slot_row`, where -1 stands for none."""
    return (
        observations.group_by("slot_row", "pattern")
        .agg(pl.col("weight").sum())
        .sort("slot_row", "weight", "pattern")
        .unique("slot_row", keep="last", maintain_order=True)["pattern"]
        .to_numpy()
    )


def clock(minute: pl.Expr, day_start_hour: int) -> pl.Expr:
    """Minutes since the day began, as a time such as 08:30."""
    of_day = (minute.cast(pl.Int64) + day_start_hour * 60) % MINUTES_A_DAY
    return pl.time(of_day // 60, of_day % 60).dt.strftime("%H:%M")


def _ranked(observations: pl.DataFrame, by: tuple[str, ...], kind: str) -> pl.DataFrame:
    return (
        observations.group_by(*by, kind)
        .agg(pl.col("weight").sum())
        .drop_nulls(kind)
        .sort("weight", kind, descending=[True, False])
    )
