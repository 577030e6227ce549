"""Tell company from faces that only happen to be in view."""

import polars as pl

from dayprint.fields import SCENE
from dayprint.social.identity.decisions import People
from dayprint.social.settings import SocialSettings
from dayprint.social.together.interactions import find_interactions, number_runs

NEAR_SIZE = 0.035
"""A face's height ÷ the photo's longer side. Through a 70° lens this is about 4.5 metres."""
IS_NEAR = pl.col("h") / pl.max_horizontal("width", "height") >= NEAR_SIZE
FEWEST_SIGHTINGS = 3
SURE_SCORE = 0.75
"""Of the detector. Wheels, leaves and folds of cloth score below this."""

# `python -m benchmarks.faces_posters` scores these two, on simulated posters and living people.
STILL_SHARE = 0.75
"""A face is a picture if it is still in this share of its sightings."""
STILL_POSE = 0.06
"""Where faces are only counted: how far yaw and pitch together may stray in a still face."""

MIRROR_SCENES = ("bathroom", "shower", "dressing_room", "closet")
MIRROR_SHARE = 0.8
"""A face is the wearer's own with this share of its sightings there. No benchmark scores this."""


def judge_people(seen: pl.DataFrame, people: People, settings: SocialSettings) -> pl.DataFrame:
    """Each person's `name` and `status`, and whether the user `decided` that.

    `seen` has a row of the timeline for each face, with its box, `person` and `variation`.
    """
    lasting = find_interactions(seen.filter(IS_NEAR), settings)
    stayed = lasting.filter(pl.col("sightings") >= FEWEST_SIGHTINGS)["person"].implode()
    variation = pl.col("variation")
    was_compared = variation.count() >= FEWEST_SIGHTINGS - 1  # The first sighting has none.
    evidence = seen.group_by("person").agg(
        still=was_compared & (variation.quantile(STILL_SHARE, "lower") < 1),
        sure=pl.col("score").max() >= SURE_SCORE,
        mirrored=pl.col(SCENE.name).is_in(MIRROR_SCENES).mean() >= MIRROR_SHARE,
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
        seen.filter(IS_NEAR, pl.col("score") >= SURE_SCORE)
        .sort("instant", "h", "x")
        .unique("id", keep="last", maintain_order=True)
        .with_columns(person=pl.lit(""))
    )
    yaw, pitch = pl.col("yaw"), pl.col("pitch")
    from_usual_pose = (yaw - yaw.median()).abs() + (pitch - pitch.median()).abs()
    has_pose = (yaw != 0).any()  # Viola–Jones measures none.
    is_still = has_pose & (from_usual_pose.quantile(STILL_SHARE, "lower") < STILL_POSE)
    is_company = (pl.len() >= FEWEST_SIGHTINGS) & ~is_still
    return number_runs(nearest, settings.gap_minutes).filter(is_company.over("run"))
