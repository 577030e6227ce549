"""Climb the ladder for one wearer: timeline, routines, people, and the tables that users see."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint import social
from dayprint.api.moments import compare_neighbours, read_timeline, skipped_files
from dayprint.api.settings import stored_recipe
from dayprint.api.tables import UTC_TIME, WEARER_TABLES
from dayprint.routines import find_routines
from dayprint.schema import TIME, Tables
from dayprint.settings import Settings
from dayprint.study.faces import descriptors_of, read_decisions, read_faces
from dayprint.study.photos import embedded, read_embeddings
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer
from dayprint.timeline import worn_days
from dayprint.vision.labels import scene_probabilities

_TEXT = pl.String


def analyse_days(store: Store, wearer: Wearer, settings: Settings) -> Tables:
    """All that no decision about people can change, with the `timeline` that it came from."""
    compare_neighbours(store, wearer)
    days = settings.days
    photos = read_timeline(store, wearer, days.day_start_hour)
    tables = find_routines(
        photos,
        settings.routines,
        day_start_hour=days.day_start_hour,
        valid_hours=days.valid_hours,
        scene_probabilities=_scene_probabilities(store, wearer, photos, settings),
    )
    photos, tables["slots"] = _join_slots(photos, tables["slots"], settings)
    tables["patterns"] = _named(store, wearer, tables["patterns"], photos)
    tables["photos"] = photos.with_columns(
        time_utc=_utc("time"), utc_offset=_offset_in_words(pl.col("utc_offset"))
    )
    tables["skipped"] = skipped_files(store, wearer)
    routine_days = worn_days(photos, days.valid_hours).join(
        tables.pop("routine_days"), "day", "left", maintain_order="left"
    )
    return _finished(tables, wearer, photos) | {"timeline": photos, "routine_days": routine_days}


def analyse_people(
    store: Store,
    wearer: Wearer,
    settings: Settings,
    photos: pl.DataFrame,
    routine_days: pl.DataFrame,
) -> Tables:
    """The remaining tables, from two of those of `analyse_days`."""
    recipe = stored_recipe(store) if photos["faces"].count() else None
    faces = people = None
    if recipe:
        faces = _faces_in(store, wearer, photos)
        if recipe.descriptor:
            people = _identify(store, wearer, faces, recipe.descriptor, settings)
        faces = faces.drop("descriptor")
    tables = social.describe_social(
        photos, faces, people, settings.social, valid_hours=settings.days.valid_hours
    )
    tables["social"] = tables["social"].with_columns(
        face_detector=pl.lit(recipe and recipe.detector, _TEXT),
        face_descriptor=pl.lit(recipe and recipe.descriptor, _TEXT),
    )
    tables["days"] = routine_days.join(
        tables.pop("social_days"), "day", "left", maintain_order="left"
    )
    return _finished(tables, wearer, photos)


def _faces_in(store: Store, wearer: Wearer, photos: pl.DataFrame) -> pl.DataFrame:
    """The faces of a timeline, as `dayprint.social` wants them."""
    shown = photos.drop_nulls("faces").select(
        "time", "instant", "day", "width", "height", photo_id="id"
    )
    return read_faces(store, wearer.id).join(shown, "photo_id").sort("instant", "x", "y", "face")


def _identify(
    store: Store, wearer: Wearer, faces: pl.DataFrame, descriptor: str, settings: Settings
) -> social.People:
    decisions = [social.Decision(**body) for body in read_decisions(store, wearer.id).values()]
    people = social.identify_people(
        faces, descriptors_of(faces), descriptor, settings.social, decisions, wearer.people_issued
    )
    # Ids given out on half a run's photos would differ from those of an unbroken run.
    if not store.setting("interrupted"):
        kept = ["face", *social.KEPT]
        with store.transaction():
            changed = people.faces.select(kept).join(faces, kept, "anti", nulls_equal=True)
            store.update("faces", changed, by="face")
            store.update("wearers", pl.DataFrame({"id": wearer.id, "people_issued": people.issued}))
    return people


def _scene_probabilities(
    store: Store, wearer: Wearer, photos: pl.DataFrame, settings: Settings
) -> Callable[[pl.Series], NDArray[np.float32]] | None:
    if settings.routines.method != "dbscan":
        return None
    if not photos.filter("usable")["id"].is_in(embedded(store, wearer.id).implode()).all():
        return None
    return lambda ids: scene_probabilities(read_embeddings(store, ids))


def _join_slots(
    photos: pl.DataFrame, slots: pl.DataFrame, settings: Settings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Give each photo its slot's pattern, and each slot its start in UTC."""
    length = settings.routines.slot_minutes
    minutes = (
        settings.days.day_start_hour * 60 + (pl.col("minute") // length).cast(pl.Int64) * length
    )
    photos = photos.with_columns(begins=pl.col("day").cast(TIME) + pl.duration(minutes=minutes))
    each = photos.unique("begins", keep="first").select(
        "day", "begins", start=pl.col("begins").dt.to_string("%H:%M"), start_utc=_utc("begins")
    )
    slots = slots.join(each, ["day", "start"], "left", maintain_order="left")
    return photos.join(
        slots.select("begins", "pattern"), "begins", "left", maintain_order="left"
    ), slots


def _named(
    store: Store, wearer: Wearer, patterns: pl.DataFrame, photos: pl.DataFrame
) -> pl.DataFrame:
    """A name that the user gave goes to the pattern that now has most of its photos."""
    given = store.frame(
        {"id": pl.Int64, "name": _TEXT},
        "(SELECT id, name FROM pattern_names JOIN photos ON pattern_names.photo = id "
        "WHERE wearer = ?)",
        wearer.id,
    ).join(photos.select("id", "pattern"), "id")
    names = (
        given.group_by("name", "pattern")
        .len()
        .filter(
            pl.col("len") * 4 >= pl.col("len").sum().over("name"), pl.col("pattern").is_not_null()
        )
        .sort("len", "name", "pattern", descending=[True, False, False])
        .unique("pattern", keep="first")
    )
    own = pl.col("pattern").replace_strict(names["pattern"], names["name"], default=None)
    return patterns.with_columns(description="name", name=pl.coalesce(own.cast(_TEXT), "name"))


def _finished(tables: Tables, wearer: Wearer, photos: pl.DataFrame) -> Tables:
    """Add what only the study knows: the wearer, the photos' names, and times in UTC."""
    known = photos.select("photo", "key", photo_id="id", time_utc=_utc("time"))
    offsets = photos.select("time", "utc_offset").sort("time")
    finished = {}
    for name, frame in tables.items():
        if "photo_id" in frame:
            frame = frame.join(known, "photo_id", "left", maintain_order="left")
        for column in WEARER_TABLES[name].columns:
            if column.endswith("_utc") and column not in frame:
                local = frame.select(time=column.removesuffix("_utc")).with_row_index().sort("time")
                nearest = local.join_asof(offsets, on="time", strategy="nearest").sort("index")
                frame = frame.with_columns(nearest.select(_utc("time").alias(column)))
        finished[name] = WEARER_TABLES[name].conform(frame.with_columns(wearer=pl.lit(wearer.name)))
    return finished


def _utc(column: str) -> pl.Expr:
    return (pl.col(column) - pl.duration(seconds="utc_offset")).cast(UTC_TIME)


def _offset_in_words(seconds: pl.Expr) -> pl.Expr:
    sign = pl.when(seconds < 0).then(pl.lit("-")).otherwise(pl.lit("+"))
    return sign + (seconds.abs().cast(pl.Int64) * 1_000_000).cast(TIME).dt.to_string("%H:%M")
