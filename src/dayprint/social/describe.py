"""Every social table of one wearer, from whatever is known about who was there."""

import polars as pl

from dayprint.schema import UTC_TIME, Tables
from dayprint.social.identity.decisions import People
from dayprint.social.settings import SocialSettings
from dayprint.social.tables import ACROSS_DAYS, TABLES
from dayprint.social.together import contacts, traits
from dayprint.social.together.finding import find_company
from dayprint.social.together.forgotten import cut_at_forgotten, cut_interactions
from dayprint.social.together.interactions import cut_worn_time


def in_company(
    photos: pl.DataFrame,
    faces: pl.DataFrame | None,
    people: People | None,
    settings: SocialSettings,
) -> pl.Series:
    """Whether each photo lies within a spell of company. The arguments are `describe_social`'s.

    Where no faces were looked for there are no spells, and what the photos show decides alone.
    """
    found = find_company(photos, faces, people, settings)
    spells = found.spells.select("begins", "ends")
    latest = photos.select("instant").join_asof(spells, left_on="instant", right_on="begins")
    in_a_spell = (latest["instant"] <= latest["ends"]).fill_null(False)
    return in_a_spell | photos["id"].is_in(found.guessed.implode())


def time_by_company(
    photos: pl.DataFrame,
    faces: pl.DataFrame | None,
    people: People | None,
    settings: SocialSettings,
) -> pl.DataFrame:
    """The worn time in which company could be seen: `since`, `until`, `in_company`, `people`."""
    found = find_company(photos, faces, people, settings)
    pieces = cut_worn_time(found.photos.filter("known"), found.spells)
    return pieces.select(
        since="from", until="to", in_company=pl.col("people").ne_missing(0), people="people"
    )


def describe_social(
    photos: pl.DataFrame,
    faces: pl.DataFrame | None = None,
    people: People | None = None,
    settings: SocialSettings | None = None,
    *,
    valid_hours: float = 4.0,
    across_days: bool = True,
) -> Tables:
    """Give all of `TABLES` for the timeline `photos`.

    - Identified faces: pass `faces`, and the `people` that `identify_people` made of them.
    - Faces only counted: pass `faces` alone. Whatever needs identity is null.
    - A label table: give `photos` a list column, `people`. Its symbols are always company.
    - Nothing known: pass `photos` alone. Every measure is null.

    A row whose `faces` and `people` are both null says nothing, and is never time alone. With a
    `pattern` column on `photos`, `routine_people` is filled in. Without `across_days`, faces are
    not known again from day to day, and the columns that need that are null.
    """
    found = find_company(photos, faces, people, settings or SocialSettings())
    photos, known = found.photos, found.photos.filter("known")
    spells = cut_at_forgotten(found.spells, known)
    interactions = cut_interactions(found.interactions, known)
    identified = people is not None or known["faces"].count() == 0
    days = traits.measure_days(photos, cut_worn_time(known, found.spells), interactions, identified)
    valid = days.filter(pl.col("minutes_social_known").round(6) >= valid_hours * 60)
    profile = traits.measure_profile(valid, interactions)
    spells = spells.join_asof(known.select("instant", "day"), left_on="begins", right_on="instant")
    tables = {
        "faces": TABLES["faces"].conform(found.faces),
        "interactions": _with_utc(interactions, known),
        "company": _with_utc(spells, known).with_columns(people=pl.when(identified).then("people")),
        "social": profile.with_columns(days=pl.when(known.height > 0).then("days")),
        "social_days": days,
        "social_intervals": traits.resample_days(valid),
        "people": contacts.describe_people(found.judged, found.sightings, interactions),
        "pairs": contacts.find_pairs(interactions),
        "routine_people": contacts.people_in_routines(known, interactions),
    }
    if not across_days:
        for name, columns in ACROSS_DAYS.items():
            tables[name] = tables[name].with_columns(pl.lit(None).alias(one) for one in columns)
    return {name: table.conform(tables[name]) for name, table in TABLES.items()}


def _with_utc(spans: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """From their instants, since a wall-clock time comes twice on the night that summer ends."""
    clocks = known.select(begins="instant", has_zone=pl.col("utc_offset").is_not_null())
    return spans.join_asof(clocks, on="begins").with_columns(
        start_utc=pl.when("has_zone").then("begins").cast(UTC_TIME),
        end_utc=pl.when("has_zone").then("ends").cast(UTC_TIME),
    )
