"""From faces, labels and events to interactions and spells of company."""

from dataclasses import dataclass

import polars as pl

from dayprint.fields import ACTIVITY, PLACE
from dayprint.social.identity.decisions import People
from dayprint.social.settings import SocialSettings
from dayprint.social.together.interactions import (
    company_spells,
    find_interactions,
    lasts,
    number_runs,
)
from dayprint.social.together.occasions import UNREAD, WHEN, read_occasions
from dayprint.social.together.presence import find_presence
from dayprint.social.together.sittings import find_shared_spells
from dayprint.social.together.statuses import IS_CLEAR, IS_NEAR, judge_counted, judge_people

_PHOTO = ("id", *WHEN, PLACE.name, ACTIVITY.name)
_OCCASION = ("occasion", "event", "is_public", "believes_faces")
_IS_RULED_OUT = pl.col("status").is_in(["picture", "mirror"]) | (
    pl.col("decided") & (pl.col("status") != "company")
)
_OPTIONAL = {
    **UNREAD,
    "people": pl.lit(None, pl.List(pl.String)),
    "pattern": pl.lit(None, pl.Int64),
    "read_pending": pl.lit(False),
}


@dataclass(frozen=True)
class Company:
    photos: pl.DataFrame
    """With whether each is `known` to show who is there."""
    faces: pl.DataFrame | None
    sightings: pl.DataFrame
    judged: pl.DataFrame
    interactions: pl.DataFrame
    spells: pl.DataFrame
    """Like the `interactions`, not yet cut at forgotten time."""
    guessed: pl.Series
    """The ids of photos that are not `known`, and seem to be in company. No measure has them."""


def find_company(
    photos: pl.DataFrame,
    faces: pl.DataFrame | None,
    people: People | None,
    settings: SocialSettings,
) -> Company:
    """The arguments are `describe_social`'s."""
    missing = {name: nulls for name, nulls in _OPTIONAL.items() if name not in photos}
    tells_who = pl.col("faces").is_not_null() | pl.col("people").is_not_null()
    uses_events = settings.grouping == "tracks"  # The paper's rule asks nothing but faces.
    # Until its event is read, a photo without a face does not show that nobody was there.
    is_open = pl.col("read_pending") & pl.col("faces").eq_missing(0) & uses_events
    photos = photos.with_columns(**missing)
    photos = photos.with_columns(known=pl.col("usable") & tells_who & ~is_open)
    known = photos.filter("known")
    read = read_occasions(photos if uses_events else photos.filter(~tells_who))

    sightings, judged = _from_labels(known)
    companions, counted = sightings, sightings.clear()
    believed = ruled_out = photos["id"].clear()
    if faces is not None:
        faces = _with_people(faces, people)
        seen = _seen(known, faces, read)
        if people is None:
            repeated = judge_counted(seen, settings)
            counted = repeated.filter(pl.col("occasion").is_null(), status="company")
            no_company = repeated.filter(status="picture")
        else:
            grouped = seen.drop_nulls("person").unique(
                ["id", "person"], keep="first", maintain_order=True
            )
            sightings = pl.concat([sightings, grouped.select(sightings.columns)])
            judged = pl.concat([judge_people(grouped, people, settings), judged])
            judged = judged.unique("person", keep="first", maintain_order=True)
            companions = _of_companions(sightings, judged, read)
            no_company = grouped.join(judged.filter(_IS_RULED_OUT), "person", "semi")
        ruled_out = no_company.filter(IS_NEAR)["id"]
        believed = seen.join(no_company, "face", "anti").filter(IS_CLEAR, "believes_faces")["id"]

    companions = _with_whether_met(companions, settings)
    shown = {
        "face": believed,
        "ruled_out": ruled_out,
        "companion": companions["id"],
        "met": companions.filter("met")["id"],
    }
    flags = {name: pl.col("id").is_in(ids.implode()) for name, ids in shown.items()}
    shared = find_shared_spells(read.with_columns(**flags), settings)

    timed = known.select(_PHOTO)
    present = find_presence(companions, read, shared, settings)
    unseen = timed.join(present.join(companions, ["id", "person"], "anti"), "id")
    interactions = _interactions(companions, unseen, settings)
    somebody = timed.join(shared.select("id", person=pl.col("spell").cast(pl.String)), "id")
    spells = company_spells(interactions, _interactions(counted, somebody, settings))
    guessed = shared.join(known, "id", "anti")["id"]
    return Company(photos, faces, sightings, judged, interactions, spells, guessed)


def _seen(known: pl.DataFrame, faces: pl.DataFrame, read: pl.DataFrame) -> pl.DataFrame:
    """A row of the timeline for each face."""
    return (
        known.select(*_PHOTO, "read_scene")
        .join(read.select("id", *_OCCASION), "id", "left")
        .join(faces.drop("time", "instant", "day"), left_on="id", right_on="photo_id")
        .sort("instant", "x", "y")
    )


def _of_companions(
    sightings: pl.DataFrame, judged: pl.DataFrame, read: pl.DataFrame
) -> pl.DataFrame:
    """A colleague at another desk is no company while the wearer works, unless the user says so."""
    at_work = read.filter(~pl.col("believes_faces"), occasion="desk")["id"].implode()
    return (
        sightings.join(judged.filter(status="company"), "person", maintain_order="left")
        .filter(pl.col("decided") | ~pl.col("id").is_in(at_work))
        .select(sightings.columns)
    )


def _with_whether_met(sightings: pl.DataFrame, settings: SocialSettings) -> pl.DataFrame:
    """A sighting is `met` if it would be part of an interaction with no help from events."""
    return number_runs(sightings, settings.gap_minutes).select(
        *sightings.columns, met=lasts(settings).over("run")
    )


def _interactions(
    seen: pl.DataFrame, unseen: pl.DataFrame, settings: SocialSettings
) -> pl.DataFrame:
    rows = [
        seen.select(*_PHOTO, "person", seen=True),
        unseen.select(*_PHOTO, "person", seen=False),
    ]
    return find_interactions(pl.concat(rows), settings)


def _from_labels(known: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    sightings = (
        known.select(*_PHOTO, person=pl.col("people").cast(pl.List(pl.String)).list.unique())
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
