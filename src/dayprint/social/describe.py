"""Every social table of one wearer, from whatever is known about who was there."""

from dataclasses import dataclass

import polars as pl

from dayprint.fields import ACTIVITY, PLACE, SCENE
from dayprint.schema import Tables
from dayprint.social.identity.decisions import People
from dayprint.social.settings import SocialSettings
from dayprint.social.tables import TABLES
from dayprint.social.together import contacts, traits
from dayprint.social.together.company import anonymous_company, judge_people
from dayprint.social.together.interactions import company_spells, cut_worn_time, find_interactions

_WHEN = ("time", "instant", "until", "span", "stretch", "day")
_SIGHTING = ("id", *_WHEN, PLACE.name, ACTIVITY.name)
_OPTIONAL = {"people": pl.lit(None, pl.List(pl.String)), "pattern": pl.lit(None, pl.Int64)}


@dataclass(frozen=True)
class _Company:
    photos: pl.DataFrame
    """With whether each is `known` to show who is there."""
    faces: pl.DataFrame | None
    sightings: pl.DataFrame
    judged: pl.DataFrame
    interactions: pl.DataFrame
    spells: pl.DataFrame


def in_company(
    photos: pl.DataFrame,
    faces: pl.DataFrame | None,
    people: People | None,
    settings: SocialSettings,
) -> pl.Series:
    """Whether each photo lies within a spell of company. The arguments are `describe_social`'s."""
    spells = _find_company(photos, faces, people, settings).spells.select("begins", "ends")
    latest = photos.select("instant").join_asof(spells, left_on="instant", right_on="begins")
    return (latest["instant"] <= latest["ends"]).fill_null(False)


def describe_social(
    photos: pl.DataFrame,
    faces: pl.DataFrame | None = None,
    people: People | None = None,
    settings: SocialSettings | None = None,
    *,
    valid_hours: float = 4.0,
) -> Tables:
    """Give all of `TABLES` for the timeline `photos`.

    - Identified faces: pass `faces`, and the `people` that `identify_people` made of them.
    - Faces only counted: pass `faces` alone. Whatever needs identity is null.
    - A label table: give `photos` a list column, `people`. Its symbols are always company.
    - Nothing known: pass `photos` alone. Every measure is null.

    A row whose `faces` and `people` are both null says nothing, and is never time alone. With a
    `pattern` column on `photos`, `routine_people` is filled in.
    """
    found = _find_company(photos, faces, people, settings or SocialSettings())
    photos, interactions, spells = found.photos, found.interactions, found.spells
    known = photos.filter("known")
    identified = people is not None or known["faces"].count() == 0
    days = traits.measure_days(photos, cut_worn_time(known, spells), interactions, identified)
    valid = days.filter(pl.col("minutes_social_known").round(6) >= valid_hours * 60)
    profile = traits.measure_profile(valid, interactions)
    spells = spells.join_asof(known.select("instant", "day"), left_on="begins", right_on="instant")
    tables = {
        "faces": found.faces,
        "interactions": interactions,
        "company": spells.with_columns(people=pl.when(identified).then("people")),
        "social": profile.with_columns(days=pl.when(known.height > 0).then("days")),
        "social_days": days,
        "social_intervals": traits.resample_days(valid),
        "people": contacts.describe_people(found.judged, found.sightings, interactions),
        "pairs": contacts.find_pairs(interactions),
        "routine_people": contacts.people_in_routines(known, interactions),
    }
    return {name: table.conform(tables[name]) for name, table in TABLES.items()}


def _find_company(
    photos: pl.DataFrame,
    faces: pl.DataFrame | None,
    people: People | None,
    settings: SocialSettings,
) -> _Company:
    missing = {name: nulls for name, nulls in _OPTIONAL.items() if name not in photos}
    tells_who = pl.col("faces").is_not_null() | pl.col("people").is_not_null()
    photos = photos.with_columns(**missing).with_columns(known=pl.col("usable") & tells_who)
    known = photos.filter("known")
    sightings, judged = _from_labels(known)
    anonymous = sightings.clear()
    if faces is not None:
        faces = _with_people(faces, people)
        seen = known.select(*_SIGHTING, SCENE.name).join(
            faces.drop("time", "instant", "day"), left_on="id", right_on="photo_id"
        )
        if people is None:
            anonymous = anonymous_company(seen, settings).select(sightings.columns)
        else:
            seen = seen.drop_nulls("person").sort("instant", "x", "y")
            seen = seen.unique(["id", "person"], keep="first", maintain_order=True)
            sightings = pl.concat([sightings, seen.select(sightings.columns)])
            judged = pl.concat([judge_people(seen, people, settings), judged])
            judged = judged.unique("person", keep="first", maintain_order=True)

    company = sightings.join(judged.filter(status="company"), "person", "semi")
    interactions = find_interactions(company, settings)
    anonymous_interactions = find_interactions(anonymous, settings)
    spells = company_spells(pl.concat([interactions, anonymous_interactions]))
    return _Company(photos, faces, sightings, judged, interactions, spells)


def _from_labels(known: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    sightings = (
        known.select(*_SIGHTING, person=pl.col("people").cast(pl.List(pl.String)).list.unique())
        .explode("person")
        .drop_nulls("person")
    )
    judged = sightings.select(pl.col("person").unique().sort()).with_columns(
        name=pl.lit(None, pl.String), status=pl.lit("company"), decided=False
    )
    return sightings, judged


def _with_people(faces: pl.DataFrame, people: People | None) -> pl.DataFrame:
    if people is None:
        return faces.with_columns(person=pl.lit(None, pl.String))
    stale = [name for name in people.faces.columns if name != "face"]
    return faces.drop(stale, strict=False).join(people.faces, "face", "left", maintain_order="left")
