"""Who the wearer's people are: each one's figures, who comes with whom, and in which routine."""

import polars as pl

from dayprint.fields import ACTIVITY, PLACE
from dayprint.social.together.forgotten import COUNT_INTERACTIONS
from dayprint.social.together.interactions import commonest, minutes, pair_with_rows
from dayprint.timeline import in_utc


def describe_people(
    judged: pl.DataFrame, sightings: pl.DataFrame, interactions: pl.DataFrame
) -> pl.DataFrame:
    seen = sightings.group_by("person").agg(
        sightings=pl.len(),
        days_seen=pl.col("day").n_unique(),
        first_seen=pl.col("time").min_by("instant"),
        last_seen=pl.col("time").max_by("instant"),
        first_seen_utc=in_utc("time").min(),
        last_seen_utc=in_utc("time").max(),
        usual_time=commonest(pl.col("time").dt.strftime("%H:00")),
        usual_place=commonest(pl.col(PLACE.name)),
        usual_activity=commonest(pl.col(ACTIVITY.name)),
    )
    met = interactions.group_by("person").agg(
        pl.col("minutes").sum(), days_met=pl.col("day").n_unique(), interactions=COUNT_INTERACTIONS
    )
    return (
        judged.join(seen, "person", "left", maintain_order="left")
        .join(met, "person", "left", maintain_order="left")
        .with_columns(
            pl.col("sightings", "days_seen", "days_met", "interactions", "minutes").fill_null(0)
        )
    )


def find_pairs(interactions: pl.DataFrame) -> pl.DataFrame:
    """`interactions` are in order of beginning, so each overlaps a run of those that follow it."""
    following = pl.int_range(1, interactions.height + 1, eager=True)
    stop = interactions["begins"].search_sorted(interactions["ends"], side="left")
    earlier = pair_with_rows(interactions.select("person", "ends"), following, stop)
    later = interactions[earlier["row"]].select("begins", "day", other="person", other_ends="ends")
    return (
        earlier.hstack(later)
        .group_by(
            person_a=pl.min_horizontal("person", "other"),
            person_b=pl.max_horizontal("person", "other"),
        )
        .agg(
            days=pl.col("day").n_unique(),
            minutes=minutes(pl.min_horizontal("ends", "other_ends") - pl.col("begins")).sum(),
        )
        .sort("minutes", "person_a", "person_b", descending=[True, False, False])
    )


def people_in_routines(known: pl.DataFrame, interactions: pl.DataFrame) -> pl.DataFrame:
    """Share each pattern's worn time out among the interactions that overlap it."""
    pattern_minutes = pl.col("seconds").sum().over("pattern") / 60
    routine = known.filter(pl.col("pattern").is_not_null(), pl.col("seconds") > 0).select(
        "pattern", "day", "since", "until", pattern_minutes=pattern_minutes
    )
    first = routine["until"].search_sorted(interactions["begins"], side="right")
    stop = routine["since"].search_sorted(interactions["ends"], side="left")
    present = pair_with_rows(interactions.select("person", "begins", "ends"), first, stop)
    shared = minutes(pl.min_horizontal("ends", "until") - pl.max_horizontal("begins", "since"))
    return (
        present.hstack(routine[present["row"]])
        .group_by("pattern", "person")
        .agg(
            days=pl.col("day").n_unique(),
            minutes=shared.sum(),
            share=shared.sum() / pl.col("pattern_minutes").first(),
        )
        .sort("pattern", "minutes", "person", descending=[False, True, False])
    )
