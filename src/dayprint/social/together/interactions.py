"""From sightings to interactions, and from those to worn time alone and in company.

A sighting is a row of the timeline with a `person`, who may be there without being `seen` in it.
Lengths come from `instant`, so that a change of the clocks neither adds an hour nor takes one.
Forgotten time is a gap like any other here, until `cut_at_forgotten` takes it out.
"""

import numpy as np
import polars as pl

from dayprint.fields import ACTIVITY, PLACE
from dayprint.social.settings import SocialSettings


def minutes(duration: pl.Expr) -> pl.Expr:
    return duration.dt.total_microseconds() / 60e6


def commonest(values: pl.Expr) -> pl.Expr:
    return values.drop_nulls().mode().sort().first()


def number_runs(sightings: pl.DataFrame, gap_minutes: float) -> pl.DataFrame:
    """Number each person's runs of sightings, and give each sighting the instant that it `ends`."""
    gap = minutes(pl.col("instant") - pl.col("ends").shift())
    begins_run = (pl.col("person") != pl.col("person").shift()) | (gap > gap_minutes)
    return (
        sightings.sort("person", "instant", maintain_order=True)
        .with_columns(ends=pl.when(pl.col("span") > 0).then("until").otherwise("instant"))
        .with_columns(run=begins_run.fill_null(True).cum_sum())
    )


def lasts(settings: SocialSettings) -> pl.Expr:
    """Whether a group of the rows of `number_runs` is long enough for an interaction."""
    return minutes(pl.max("ends") - pl.min("instant")) >= settings.min_minutes


def find_interactions(sightings: pl.DataFrame, settings: SocialSettings) -> pl.DataFrame:
    """The runs that last long enough, with their instants as `begins` and `ends`.

    `seen_in` lists the `stretch` of each photo that shows the person.
    """
    return (
        number_runs(sightings, settings.gap_minutes)
        .group_by("run")
        .agg(
            pl.col("person", "day").first(),
            commonest(pl.col(PLACE.name)),
            commonest(pl.col(ACTIVITY.name)),
            start=pl.col("time").first(),
            end=(pl.col("time") + (pl.col("ends") - pl.col("instant"))).last(),
            begins=pl.col("instant").first(),
            ends=pl.col("ends").max(),
            seen_in=pl.col("stretch").filter("seen"),
        )
        .filter(minutes(pl.col("ends") - pl.col("begins")) >= settings.min_minutes)
    )


def company_spells(interactions: pl.DataFrame, unidentified: pl.DataFrame) -> pl.DataFrame:
    """Cut the union of both wherever the number of `people` present changes.

    That is null where there is only `unidentified` company, which adds nobody to the number.
    """
    both = pl.concat([interactions.with_columns(known=1), unidentified.with_columns(known=0)])
    edges = pl.concat(
        [
            both.select(begins="begins", start="start", step=1, known="known"),
            both.select(begins="ends", start="end", step=-1, known=-pl.col("known")),
        ]
    )
    known, people = pl.col("known").cum_sum(), pl.col("people")
    return (
        edges.group_by("begins")
        .agg(pl.col("start").min(), pl.sum("step", "known"))
        .sort("begins")
        .with_columns(people=pl.when((known > 0) | (pl.col("step").cum_sum() == 0)).then(known))
        .filter(people.ne_missing(people.shift(fill_value=0)))
        .with_columns(ends=pl.col("begins").shift(-1), end=pl.col("start").shift(-1))
        .filter(people.ne_missing(0))
        .select("begins", "ends", "start", "end", "people")
    )


def cut_worn_time(photos: pl.DataFrame, spells: pl.DataFrame) -> pl.DataFrame:
    """Cut the photos' worn time into pieces, in order, each with a steady number of `people`."""
    worn = photos.filter(pl.col("seconds") > 0).select("since", "until", "day")
    edges = pl.concat([worn["since"], worn["until"], spells["begins"], spells["ends"]])
    return (
        edges.unique()
        .sort()
        .to_frame("from")
        .with_columns(to=pl.col("from").shift(-1))
        .join_asof(worn.sort("since"), left_on="from", right_on="since")
        .filter(pl.col("from") < pl.col("until"))
        .join_asof(spells.select("begins", "ends", "people"), left_on="from", right_on="begins")
        .select(
            "day",
            "from",
            "to",
            minutes=minutes(pl.col("to") - pl.col("from")),
            people=pl.when(pl.col("from") < pl.col("ends")).then("people").otherwise(0),
        )
    )


def pair_with_rows(spans: pl.DataFrame, first: pl.Series, stop: pl.Series) -> pl.DataFrame:
    """Repeat each of `spans` with every `row` from its `first` up to its `stop`."""
    counts = (stop.cast(pl.Int64) - first.cast(pl.Int64)).clip(0).to_numpy()
    span = np.repeat(np.arange(spans.height), counts)
    before_span = counts.cumsum() - counts
    within_span = np.arange(len(span)) - before_span[span]
    return spans[span].with_columns(row=first.to_numpy()[span] + within_span)
