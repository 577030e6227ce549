"""A quick run: skim every photo, and give the image model only those that a day's reading needs."""

from collections.abc import Iterator

import polars as pl

from dayprint.errors import InputError
from dayprint.reading import read_day, skimming
from dayprint.stages.label import Labelling
from dayprint.stages.read import read_photos
from dayprint.stages.read.events import sketched, views_of
from dayprint.store import Store, Which
from dayprint.vision.evidence import weigh


def require_events(store: Store) -> None:
    if store.state.settings.days.reading == "photo":
        raise InputError("--quick labels a photo by its event, and so needs reading=events.")


def label_quickly(store: Store, labelling: Labelling) -> int:
    """Say how many photos were labelled."""
    recipe = store.state.recipe
    if recipe and recipe.detector == "viola-jones":
        labelling.progress.note(
            "Without YuNet, finding faces needs the image model, so --quick reads every photo."
        )
        return labelling.do_waiting()
    labelled = labelling.do_waiting(skim=True)
    days = list(_unfinished_days(store))
    labelling.read_skimmed([id_ for day in days for id_ in _first_photos(store, day)])
    for _ in range(skimming.ROUNDS):
        days = [_as_stored(store, day) for day in days]
        unsure = [_unsure_photos(store, day) for day in days]
        labelling.read_skimmed([id_ for ids in unsure for id_ in ids])
        # A day in which nothing more was read would be read just the same again.
        days = [day for day, ids in zip(days, unsure, strict=True) if len(ids)]
    return labelled


def _unfinished_days(store: Store) -> Iterator[pl.DataFrame]:
    """Those with new photos, and those that an interruption left with too few read."""
    for wearer in store.wearers.all():
        if not store.photos.count(wearer, Which.SKIMMED):
            continue
        new = store.photos.read(wearer, Which.NOT_COMPARED, "id")["id"].implode()
        for day in sketched(store, wearer, read_photos(store, wearer)).partition_by("day"):
            is_new = day["id"].is_in(new).any()
            if day["skimmed"].any() and (is_new or day["stand_in"].has_nulls()):
                yield day


def _as_stored(store: Store, day: pl.DataFrame) -> pl.DataFrame:
    skimmed = store.work.skimmed_among(day["id"])
    return skimming.with_stand_ins(day.with_columns(skimmed=pl.col("id").is_in(skimmed)))


def _first_photos(store: Store, day: pl.DataFrame) -> pl.Series:
    return skimming.first_photos(day, store.embeddings.sketches(day["id"]))


def _unsure_photos(store: Store, day: pl.DataFrame) -> pl.Series:
    day = day.drop_nulls("stand_in")  # Only where a photo is out of reach.
    if day.is_empty():
        return day["id"]
    embeddings, sketches = views_of(store, day)
    evidence = weigh(embeddings)
    return skimming.unsure_photos(day, read_day(day, embeddings, sketches, evidence), evidence)
