"""The social measures of each day, the profile over valid days, and profiles side by side."""

import numpy as np
import polars as pl

from dayprint.social.tables import PROFILES, TRAITS
from dayprint.social.together.forgotten import COUNT_INTERACTIONS

FEWEST_DAYS = 3
_RESAMPLES = 2000
_LOW_END, _HIGH_END = 0.025, 0.975  # The middle 95%.

_MEANS = {
    "people_per_day": "people",
    "interactions_per_day": "interactions",
    "minutes_alone_per_day": "minutes_alone",
    "minutes_no_face": "minutes_no_face",
    "minutes_company_per_day": "minutes_company",
    "minutes_one_to_one_per_day": "minutes_one_to_one",
    "minutes_group_per_day": "minutes_group",
    "minutes_unidentified_per_day": "minutes_unidentified",
}
_RATIOS = {
    "minutes_per_person": ("interaction_minutes", "people"),
    "minutes_per_interaction": ("interaction_minutes", "interactions"),
    "share_alone": ("minutes_alone", "minutes_social_known"),
}
_CONTACTS = ("people", "interactions", "interaction_minutes", "new_people", "recurring_people")


def measure_days(
    photos: pl.DataFrame, pieces: pl.DataFrame, interactions: pl.DataFrame, identified: bool
) -> pl.DataFrame:
    """A row for every day of `photos`, empty where none of them is `known` to show who is there."""
    no_face = (pl.col("seconds") * (pl.col("faces") == 0)).sum() / 60
    days = (
        photos.filter("known")
        .group_by("day")
        .agg(minutes_no_face=pl.when(pl.col("faces").count() > 0).then(no_face))
        .join(_time_by_company(pieces), "day", "left")
        .join(_contacts(interactions), "day", "left")
        .with_columns(pl.exclude("day", "minutes_no_face", "contact_diversity").fill_null(0))
    )
    if not identified:
        unknown = [*_CONTACTS, "minutes_one_to_one", "minutes_group", "minutes_unidentified"]
        days = days.with_columns(pl.lit(None, pl.Float64).alias(name) for name in unknown)
    ratios = {
        name: _divide(pl.col(above), pl.col(below)) for name, (above, below) in _RATIOS.items()
    }
    every_day = photos.select(pl.col("day").unique())
    return every_day.join(days, "day", "left").with_columns(**ratios).sort("day")


def measure_profile(valid: pl.DataFrame, interactions: pl.DataFrame) -> pl.DataFrame:
    """One row over the `valid` days."""
    met = (
        interactions.join(valid, "day", "semi")
        .group_by("person", maintain_order=True)
        .agg(pl.col("minutes").sum(), days=pl.col("day").n_unique())
        .select(
            people=pl.len(),
            recurring_people=(pl.col("days") > 1).sum(),
            contact_diversity=_diversity(),
        )
    )
    is_identified = pl.col("people").count() > 0
    contacts = {name: pl.when(is_identified).then(met[name].item()) for name in met.columns}
    return valid.select(
        *_averages(),
        pl.col("longest_alone_minutes").max(),
        days=pl.len(),
        **contacts,
    )


def resample_days(valid: pl.DataFrame) -> pl.DataFrame:
    """Percentile intervals for the profile's averages, from drawing days with replacement."""
    values = valid.select(_averages()).unpivot(variable_name="trait")
    draws = _RESAMPLES if valid.height >= FEWEST_DAYS else 0
    days = max(valid.height, 1)
    rows = np.random.default_rng(0).integers(days, size=(draws, valid.height))
    ends = (
        valid[rows.ravel()]
        .group_by(draw=pl.int_range(pl.len()) // days)
        .agg(_averages())
        .unpivot(index="draw", variable_name="trait")
        .group_by("trait")
        .agg(low=pl.col("value").quantile(_LOW_END), high=pl.col("value").quantile(_HIGH_END))
    )
    return values.join(ends, "trait", "left", maintain_order="left")


def compare_profiles(social: pl.DataFrame) -> pl.DataFrame:
    """Set the wearers' `social` rows, each with its `wearer`, against each other."""
    value = pl.col("value")
    return PROFILES.conform(
        social.unpivot([*TRAITS, "share_alone"], index="wearer", variable_name="trait")
        .with_columns(
            scaled=_divide(value, value.max()).over("trait"),
            z=_divide(value - value.mean(), value.std()).over("trait"),
            rank=value.rank("min", descending=True).over("trait"),
        )
        .sort("wearer", maintain_order=True)
    )


def _averages() -> list[pl.Expr]:
    means = [pl.col(column).mean().alias(name) for name, column in _MEANS.items()]
    ratios = [
        _divide(pl.col(above).sum(), pl.col(below).sum()).alias(name)
        for name, (above, below) in _RATIOS.items()
    ]
    return means + ratios


def _divide(above: pl.Expr, below: pl.Expr) -> pl.Expr:
    return pl.when(below > 1e-9).then(above / below)


def _diversity() -> pl.Expr:
    spent = pl.col("minutes").filter(pl.col("minutes") > 0)
    return pl.when(spent.len() > 0).then(spent.entropy().exp())


def _time_by_company(pieces: pl.DataFrame) -> pl.DataFrame:
    people, spent = pl.col("people"), pl.col("minutes")
    broken = (pl.col("from") != pl.col("to").shift()) | people.ne_missing(people.shift())
    return (
        pieces.group_by(
            "day", "people", spell=broken.fill_null(True).cum_sum(), maintain_order=True
        )
        .agg(spent.sum())
        .group_by("day")
        .agg(
            minutes_social_known=spent.sum(),
            minutes_alone=spent.filter(people == 0).sum(),
            minutes_company=spent.filter(people.ne_missing(0)).sum(),
            minutes_one_to_one=spent.filter(people == 1).sum(),
            minutes_group=spent.filter(people > 1).sum(),
            minutes_unidentified=spent.filter(people.is_null()).sum(),
            longest_alone_minutes=spent.filter(people == 0).max(),
        )
    )


def _contacts(interactions: pl.DataFrame) -> pl.DataFrame:
    return (
        interactions.group_by("day", "person", maintain_order=True)
        .agg(pl.col("minutes").sum(), interactions=COUNT_INTERACTIONS)
        .with_columns(new=pl.col("day") == pl.col("day").min().over("person"))
        .group_by("day")
        .agg(
            pl.col("interactions").sum(),
            people=pl.len(),
            interaction_minutes=pl.col("minutes").sum(),
            new_people=pl.col("new").sum(),
            recurring_people=pl.col("new").not_().sum(),
            contact_diversity=_diversity(),
        )
    )
