"""Tell company from faces that only happen to be in view."""

import polars as pl

from dayprint.social.identity.decisions import People
from dayprint.social.settings import SocialSettings
from dayprint.social.together.interactions import find_interactions, number_runs

NEAR = 0.035
"""A face's height ÷ the photo's longer side. Through a 70° lens this is about 4.5 metres."""
FEWEST_SIGHTINGS = 3
MIRROR_SCENES = ("bathroom", "shower", "dressing_room", "closet")
_SURE = 0.75  # Wheels, leaves and folds of cloth score below this.
_STILL_POSE = 0.06

IS_NEAR = pl.col("h") / pl.max_horizontal("width", "height") >= NEAR


def judge_people(seen: pl.DataFrame, people: People, settings: SocialSettings) -> pl.DataFrame:
    """Each person's `name` and `status`, and whether the user `decided` that.

    `seen` has a row of the timeline for each face, with its box, `person` and `variation`.
    """
    lasting = find_interactions(seen.filter(IS_NEAR), settings)
    stayed = lasting.filter(pl.col("sightings") >= FEWEST_SIGHTINGS)["person"].implode()
    evidence = seen.group_by("person").agg(
        still=(pl.col("variation").count() >= FEWEST_SIGHTINGS - 1)
        & (pl.col("variation").quantile(0.75, "lower") < 1),
        sure=pl.col("score").max() >= _SURE,
        mirrored=pl.col("scene").is_in(MIRROR_SCENES).mean() >= 0.8,
    )
    found = (
        pl.when(~pl.col("person").is_in(stayed) | ~pl.col("sure"))
        .then(pl.lit("passer-by"))
        .when("still")
        .then(pl.lit("picture"))
        .when("mirrored")
        .then(pl.lit("mirror"))
        .otherwise(pl.lit("company"))
    )
    if settings.grouping != "tracks":
        found = pl.lit("company")  # The paper asks nothing more of a group than that it lasts.
    return people.people.join(evidence, "person", "left", maintain_order="left").select(
        "person",
        "name",
        status=pl.coalesce("status", found),
        decided=pl.col("status").is_not_null(),
    )


def anonymous_company(seen: pl.DataFrame, settings: SocialSettings) -> pl.DataFrame:
    """Where faces are only counted: the sightings of somebody near, as if of one person."""
    nearest = (
        seen.filter(IS_NEAR, pl.col("score") >= _SURE)
        .sort("instant", "h", "x")
        .unique("id", keep="last", maintain_order=True)
        .with_columns(person=pl.lit(""))
    )
    turn = pl.sum_horizontal((pl.col(a) - pl.col(a).median()).abs() for a in ("yaw", "pitch"))
    posed = (pl.col("yaw") != 0).any()  # Viola–Jones measures no pose.
    still = posed & (turn.quantile(0.75, "lower") < _STILL_POSE)
    return number_runs(nearest, settings.gap_minutes).filter(
        ((pl.len() >= FEWEST_SIGHTINGS) & ~still).over("run")
    )
