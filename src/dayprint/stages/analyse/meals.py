"""One way only: events, then company, and then whether each meal is alone or together."""

from dataclasses import dataclass

import polars as pl

from dayprint import social
from dayprint.fields import ACTIVITY, Fields
from dayprint.reading import alone_or_together, find_events
from dayprint.stages.assign import faces_of, people_of
from dayprint.stages.read.meanings import with_dictionaries
from dayprint.store import Store, Wearer


@dataclass(frozen=True)
class Seen:
    """Who is in a wearer's photos, as `dayprint.social` wants it."""

    faces: pl.DataFrame | None = None
    people: social.People | None = None


def seen_in(store: Store, wearer: Wearer, timeline: pl.DataFrame) -> Seen:
    if not timeline["faces"].count():
        return Seen()
    faces = faces_of(store, wearer, timeline)
    return Seen(faces, people_of(store, wearer, faces))


def with_meals_named(
    timeline: pl.DataFrame, seen: Seen, settings: social.SocialSettings, fields: Fields
) -> pl.DataFrame:
    """The timeline with its last labels, and the events that they make."""
    is_meal = pl.col("read_meal").is_not_null() & pl.col("usable")
    if timeline.select(is_meal.any()).item():
        company = social.in_company(timeline, seen.faces, seen.people, settings)
        named = alone_or_together(pl.col("read_meal"), company)
        first, is_uncorrected = f"first_{ACTIVITY.name}", pl.col(ACTIVITY.origin) == "model"
        activity = pl.when(is_meal & is_uncorrected).then(named).otherwise(ACTIVITY.name)
        timeline = timeline.with_columns(
            pl.when(is_meal).then(named).otherwise(first).alias(first),
            activity.alias(ACTIVITY.name),
        )
        timeline = with_dictionaries(timeline, fields)
    return find_events(timeline)
