"""Each person's status: tell company from faces that only happen to be in view."""

import polars as pl

from dayprint.social.identity.decisions import People
from dayprint.social.settings import SocialSettings
from dayprint.social.together.interactions import lasts, number_runs
from dayprint.social.together.occasions import IN_A_MIRROR_SCENE

NEAR_SIZE = 0.035
"""A face's height ÷ the photo's longer side. Through a 70° lens this is about 4.5 metres."""
IS_NEAR = pl.col("h") / pl.max_horizontal("width", "height") >= NEAR_SIZE
FEWEST_SIGHTINGS = 3
SURE_SCORE = 0.75
"""Of the detector. Wheels, leaves and folds of cloth score below this."""
IS_CLEAR = IS_NEAR & (pl.col("score") >= SURE_SCORE)

# `python -m benchmarks.faces_posters` scores these two, on simulated posters and living people.
STILL_SHARE = 0.75
"""A face is a picture if it is still in this share of its sightings."""
STILL_POSE = 0.06
"""Where faces are only counted: how far yaw and pitch together may stray in a still face."""

MIRROR_SHARE = 0.8
"""A face is the wearer's own with this share of its sightings `IN_A_MIRROR_SCENE`. Unscored."""


def judge_people(seen: pl.DataFrame, people: People, settings: SocialSettings) -> pl.DataFrame:
    """Each person's `name` and `status`, and whether the user `decided` that.

    `seen` has a row of the timeline for each face, with its box, `person` and `variation`, and
    the columns of `read_occasions`, which are null where the photo was not read.
    """
    near = seen.filter(IS_NEAR)
    believed = near.filter(pl.col("believes_faces").fill_null(True))
    variation = pl.col("variation")
    was_compared = variation.count() >= FEWEST_SIGHTINGS - 1  # The first sighting has none.
    evidence = seen.group_by("person").agg(
        still=was_compared & (variation.quantile(STILL_SHARE, "lower") < 1),
        sure=pl.col("score").max() >= SURE_SCORE,
        mirrored=IN_A_MIRROR_SCENE.mean() >= MIRROR_SHARE,
        # Whoever is with the wearer on a bus or in a shop is also seen somewhere else.
        only_in_public=pl.col("is_public").fill_null(False).all(),
    )
    found = (
        pl.when(~pl.col("person").is_in(_staying(near, settings)) | ~pl.col("sure"))
        .then(pl.lit("passer-by"))
        .when("still")
        .then(pl.lit("picture"))
        .when("mirrored")
        .then(pl.lit("mirror"))
        .when(~pl.col("person").is_in(_staying(believed, settings)) | pl.col("only_in_public"))
        .then(pl.lit("passer-by"))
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


def judge_counted(seen: pl.DataFrame, settings: SocialSettings) -> pl.DataFrame:
    """Where faces are only counted: repeated sightings, as if of one person, and their `status`."""
    nearest = (
        seen.filter(IS_CLEAR)
        .sort("instant", "h", "x")
        .unique("id", keep="last", maintain_order=True)
        .with_columns(person=pl.lit(""))
    )
    yaw, pitch = pl.col("yaw"), pl.col("pitch")
    from_usual_pose = (yaw - yaw.median()).abs() + (pitch - pitch.median()).abs()
    has_pose = (yaw != 0).any()  # Viola–Jones measures none.
    is_still = has_pose & (from_usual_pose.quantile(STILL_SHARE, "lower") < STILL_POSE)
    status = pl.when(is_still.over("run")).then(pl.lit("picture")).otherwise(pl.lit("company"))
    runs = number_runs(nearest, settings.gap_minutes)
    return runs.filter(pl.len().over("run") >= FEWEST_SIGHTINGS).with_columns(status=status)


def _staying(near: pl.DataFrame, settings: SocialSettings) -> pl.Series:
    """Who is seen often and long enough: in one run, or as the face seen most at one table."""
    runs = number_runs(near, settings.gap_minutes)
    at_tables = runs.filter(occasion="table").with_columns(times=pl.len().over("event", "person"))
    most_seen = at_tables.filter(pl.col("times") == pl.max("times").over("event"))
    stays = lasts(settings) & (pl.len() >= FEWEST_SIGHTINGS)
    staying = [
        runs.filter(stays.over("run"))["person"],
        most_seen.filter(stays.over("event", "person"))["person"],
    ]
    return pl.concat(staying).unique().implode()
