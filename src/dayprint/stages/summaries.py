"""What a run, or a dry run, has to tell when it ends."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.progress import Progress
from dayprint.schema import Tables
from dayprint.stages.analyse.pattern_names import about_lost_names
from dayprint.stages.ingest import Imported, about_missing, missing_photos
from dayprint.stages.read import skipped_files
from dayprint.store import CLOCK, Store, Wearer, Which
from dayprint.store import folder as files
from dayprint.timeline import build_timeline
from dayprint.vision.recipe import DESCRIPTORS
from dayprint.vision.weights import ModelFiles


@dataclass(frozen=True)
class Summary:
    added: int
    """Photos or rows that were new to the study."""
    labelled: int
    forgotten: int
    """Those left out because they were forgotten earlier."""
    missing: int
    """Photos that the study keeps, and that are gone from a folder which is still there."""
    wearers: pl.DataFrame
    """`wearer`, `photos`, `days`, `valid_days`, `patterns`, `people`, `held`."""
    skipped: pl.DataFrame
    notes: list[str]
    """What was dropped or replaced, and what looks wrong. `Progress.note` was told them too."""
    method: str
    face_models: str | None
    report: Path


@dataclass(frozen=True)
class Preview:
    """What the study would hold after a run."""

    added: int
    forgotten: int
    missing: int
    cameras: pl.DataFrame
    """`wearer`, `zone`, `camera`, `time_source`, `photos`, `days`, `first`, `last`."""
    skipped: pl.DataFrame
    notes: list[str]


def summarise(
    store: Store,
    tables: Tables,
    imported: Imported,
    labelled: int,
    models: ModelFiles,
    progress: Progress,
) -> Summary:
    missing, notes = _missing(store)
    notes += _better_faces(store, models)
    notes += _left_unread(store, tables["photos"]["read_by_model"])
    notes += about_lost_names(tables["pattern_names"])
    for note in notes:
        progress.note(note)
    recipe = store.state.recipe
    return Summary(
        added=imported.added,
        labelled=labelled,
        forgotten=imported.forgotten,
        missing=missing,
        wearers=overview(store, tables.__getitem__),
        skipped=tables["skipped"],
        notes=imported.notes + notes,
        method=store.state.settings.routines.method,
        face_models=recipe.face_models if recipe else None,
        report=store.folder / files.REPORT,
    )


def describe_import(store: Store, imported: Imported, progress: Progress) -> Preview:
    wearers = store.wearers.all() or [Wearer("")]
    missing, notes = _missing(store)
    for note in imported.notes + notes:
        progress.note(note)
    return Preview(
        added=imported.added,
        forgotten=imported.forgotten,
        missing=missing,
        cameras=pl.concat(_cameras(store, wearer) for wearer in wearers),
        skipped=pl.concat(skipped_files(store, wearer) for wearer in wearers),
        notes=imported.notes + notes,
    )


def overview(store: Store, table: Callable[[str], pl.DataFrame]) -> pl.DataFrame:
    held = [(one.name, store.photos.count(one, Which.HELD)) for one in store.wearers.all()]
    wearers = pl.DataFrame(held, {"wearer": pl.String, "held": pl.Int64}, orient="row")
    days = table("days").group_by("wearer")
    # Over several days, people can be counted only if they are known again.
    known = pl.when(pl.len() > 1).then(pl.count("new_people")).otherwise(pl.count("people"))
    counts = [
        days.agg(pl.sum("photos"), days=pl.len(), valid_days=pl.sum("valid"), known=known),
        table("patterns").group_by("wearer").len("patterns"),
        table("interactions").group_by("wearer").agg(people=pl.n_unique("person")),
    ]
    for count in counts:
        wearers = wearers.join(count, "wearer", "left").fill_null(0)
    people = pl.when(pl.col("known") > 0).then("people")
    return wearers.select(pl.exclude("held", "known", "people"), people, "held").sort("wearer")


def _missing(store: Store) -> tuple[int, list[str]]:
    if store.state.is_erased:
        return 0, []
    counts = [(wearer, len(missing_photos(store, wearer))) for wearer in store.wearers.all()]
    notes = [about_missing(wearer, count) for wearer, count in counts if count]
    return sum(count for _, count in counts), notes


def _left_unread(store: Store, is_read: pl.Series) -> list[str]:
    if is_read.all() or store.state.is_erased:
        return []
    return [
        f"The image model has read {is_read.sum():,} of {is_read.count():,} photos, and search "
        "covers only those. A run without --quick reads the rest."
    ]


def _better_faces(store: Store, models: ModelFiles) -> list[str]:
    """A study keeps `basic` once it has it, so say when this computer could do better."""
    recipe = store.state.recipe
    if not recipe or recipe.descriptor != "basic" or store.state.is_erased:
        return []
    try:
        at_hand = [one for one in DESCRIPTORS if one != "basic" and models.local(one)]
        if not at_hand or not models.local("yunet"):
            return []
    except InputError:  # The models folder is gone, and this run did not need it.
        return []
    options = " or ".join(f"`--faces {one}`" for one in at_hand)
    return [
        "A better face model than basic is on this computer, and knows people from day to day. "
        f"Run with {options} to use it. Names and decisions stay."
    ]


def _cameras(store: Store, wearer: Wearer) -> pl.DataFrame:
    photos = store.photos.read(wearer, Which.IN_STUDY, "camera", "time_source", *CLOCK)
    hour = store.state.settings.days.day_start_hour
    return (
        build_timeline(wearer.timed(photos), day_start_hour=hour)
        .group_by("camera", "time_source", maintain_order=True)
        .agg(photos=pl.len(), days=pl.n_unique("day"), first=pl.min("time"), last=pl.max("time"))
        .select(
            pl.lit(wearer.name).alias("wearer"),
            pl.lit(wearer.clock.zone, pl.String).alias("zone"),
            pl.all(),
        )
    )
