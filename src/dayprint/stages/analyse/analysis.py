"""Climb the ladder for one wearer: timeline, routines, people, and the tables that users see."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint import social
from dayprint.fields import Fields
from dayprint.routines import find_routines
from dayprint.schema import TIME, Tables
from dayprint.stages.analyse.meals import Seen
from dayprint.stages.analyse.pattern_names import named_patterns
from dayprint.stages.analyse.tables import SEQUENCES, wearer_tables
from dayprint.stages.read import skipped_files
from dayprint.store import Store, Wearer, Which
from dayprint.timeline import in_utc, worn_spells
from dayprint.vision.labels import scene_probabilities


def analyse_days(store: Store, wearer: Wearer, photos: pl.DataFrame) -> Tables:
    """The tables that need only the timeline `photos`, with that `timeline` and its patterns."""
    settings, fields = store.state.settings, store.state.fields
    days = settings.days
    tables = find_routines(
        photos,
        settings.routines,
        day_start_hour=days.day_start_hour,
        valid_hours=days.valid_hours,
        scene_probabilities=_scene_probabilities(store, wearer, photos),
        fields=fields,
    )
    photos = photos.drop("event").hstack(tables.pop("photo_slots").drop("photo_id"))
    tables["photos"] = photos.with_columns(
        time_utc=in_utc("time"),
        utc_offset=_offset_in_words(pl.col("utc_offset")),
        read_by_model=pl.when("usable", pl.col("file").is_not_null()).then(~pl.col("skimmed")),
    )
    for name in SEQUENCES:
        tables[name] = tables[name].with_columns(id=pl.format("{}_{}", pl.lit(wearer.name), "day"))
    tables["skipped"] = skipped_files(store, wearer)
    tables["worn"] = worn_spells(photos)
    for_people = {"timeline": photos, "routine_days": tables.pop("routine_days")}
    return _finished(tables, wearer, photos, fields) | for_people


def analyse_decisions(store: Store, wearer: Wearer, seen: Seen, of_days: Tables) -> Tables:
    """The tables that decisions about people, and names, alter. `of_days` is `analyse_days`."""
    photos, routine_days = of_days["timeline"], of_days["routine_days"]
    settings = store.state.settings
    recipe = store.state.recipe if photos["faces"].count() else None
    tables = social.describe_social(
        photos,
        seen.faces,
        seen.people,
        settings.social,
        valid_hours=settings.days.valid_hours,
        across_days=not (recipe and recipe.descriptor == "basic"),
    )
    tables["social"] = tables["social"].with_columns(
        face_detector=pl.lit(recipe and recipe.detector, pl.String),
        face_descriptor=pl.lit(recipe and recipe.descriptor, pl.String),
    )
    tables["days"] = routine_days.join(
        tables.pop("social_days"), "day", "left", maintain_order="left"
    )
    tables |= named_patterns(store.labels.pattern_names(wearer), of_days["patterns"], photos)
    return _finished(tables, wearer, photos, store.state.fields)


def _scene_probabilities(
    store: Store, wearer: Wearer, photos: pl.DataFrame
) -> Callable[[pl.Series], NDArray[np.float32]] | None:
    """For the DBSCAN baseline, where every usable photo has an embedding."""
    if store.state.settings.routines.method != "dbscan":
        return None
    embedded = store.photos.read(wearer, Which.EMBEDDED, "id")
    if photos.filter("usable").join(embedded, "id", "anti").height:
        return None
    return lambda ids: scene_probabilities(store.embeddings.read(ids))


def _finished(tables: Tables, wearer: Wearer, photos: pl.DataFrame, fields: Fields) -> Tables:
    """Add what only the study knows: the wearer, the photos' names, and times in UTC."""
    known = photos.select("photo", "key", photo_id="id", time_utc=in_utc("time"))
    offsets = photos.select("time", "utc_offset").sort("time")
    declared, finished = wearer_tables(fields), {}
    for name, frame in tables.items():
        if "photo_id" in frame:
            frame = frame.join(known, "photo_id", "left", maintain_order="left")
        for column in declared[name].columns:
            if column.endswith("_utc") and column not in frame:
                local = frame.select(time=column.removesuffix("_utc")).with_row_index().sort("time")
                nearest = local.join_asof(offsets, on="time", strategy="nearest").sort("index")
                frame = frame.with_columns(nearest.select(in_utc("time").alias(column)))
        finished[name] = declared[name].conform(frame.with_columns(wearer=pl.lit(wearer.name)))
    return finished


def _offset_in_words(seconds: pl.Expr) -> pl.Expr:
    sign = pl.when(seconds < 0).then(pl.lit("-")).otherwise(pl.lit("+"))
    return sign + (seconds.abs().cast(pl.Int64) * 1_000_000).cast(TIME).dt.to_string("%H:%M")
