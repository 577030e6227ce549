"""Company is judged across forgotten time, and reported without it."""

import polars as pl

from dayprint.social.together.interactions import minutes, pair_with_rows

COUNT_INTERACTIONS = pl.col("resumed").not_().sum()
"""One that forgotten time has cut into several rows counts once."""


def cut_at_forgotten(spans: pl.DataFrame, photos: pl.DataFrame) -> pl.DataFrame:
    """The parts of interactions or spells, one for each `stretch` of `photos` that they reach.

    Each has its own bounds and `minutes`, and all but a span's first are `resumed`.
    """
    to_wall_clock = pl.col("time") - pl.col("instant")
    stretches = photos.group_by("stretch", maintain_order=True).agg(
        pl.first("since"),
        pl.last("until", "instant"),
        opens=(pl.col("since") + to_wall_clock).first(),
        closes=(pl.col("until") + to_wall_clock).last(),
    )
    first = stretches["instant"].search_sorted(spans["begins"], side="left")
    stop = stretches["since"].search_sorted(spans["ends"], side="right")
    parts = pair_with_rows(spans.with_columns(first_row=first), first, stop)
    return (
        parts.hstack(stretches[parts["row"]])
        .with_columns(
            start=pl.when(pl.col("since") > pl.col("begins")).then("opens").otherwise("start"),
            end=pl.when(pl.col("until") < pl.col("ends")).then("closes").otherwise("end"),
            begins=pl.max_horizontal("begins", "since"),
            ends=pl.min_horizontal("ends", "until"),
        )
        .select(
            *spans.columns,
            "stretch",
            minutes=minutes(pl.col("ends") - pl.col("begins")),
            resumed=pl.col("row") > pl.col("first_row"),
        )
    )


def cut_interactions(interactions: pl.DataFrame, photos: pl.DataFrame) -> pl.DataFrame:
    """The parts of those of `find_interactions`, in order, each with its own `sightings`."""
    seen = interactions.select("run", stretch="seen_in").explode("stretch")
    counts = seen.group_by("run", "stretch").len("sightings")
    return (
        cut_at_forgotten(interactions.drop("seen_in"), photos)
        .join(counts, ["run", "stretch"], "left")
        .with_columns(pl.col("sightings").fill_null(0))
        .sort("begins", "person")
    )
