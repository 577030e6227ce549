"""What a run, or a dry run, has to tell when it ends."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import polars as pl

from dayprint.errors import InputError
from dayprint.pictures import is_in_place
from dayprint.progress import Progress
from dayprint.report.results import days_needed
from dayprint.stages.analyse import read_table
from dayprint.stages.analyse.pattern_names import about_lost_names
from dayprint.stages.ingest import Imported, about_missing, missing_photos
from dayprint.stages.read import skipped_files
from dayprint.store import CLOCK, Store, Wearer, Which
from dayprint.store import folder as files
from dayprint.text import counted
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
    source_kinds: list[str]
    """What the study was given: `file`, `row`, or both."""
    method: str
    days_for_routines: int
    """The fewest, valid or not, in which that method's finding nothing means anything."""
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
    source_kinds: list[str]
    to_label: int
    """The photos that a run without `quick` would give the image model."""
    unread: int
    """Those among them that an earlier quick run left."""


def summarise(
    store: Store,
    places: list[Path],
    imported: Imported,
    labelled: int,
    models: ModelFiles,
    progress: Progress,
) -> Summary:
    """`places` are where the wearers' results lie."""
    table = partial(read_table, places, fields=store.state.fields)
    is_read, skipped = table("photos", columns=["read_by_model"]).to_series(), table("skipped")
    if is_read.is_empty() and skipped.height:
        raise InputError(f"No photo can be used: {skipped['reason'].mode().min()!s}.")
    missing, notes = _missing(store, imported)
    notes += _better_faces(store, models)
    notes += _left_unread(store, is_read)
    notes += about_lost_names(table("pattern_names"))
    for note in notes:
        progress.note(note)
    recipe, routines = store.state.recipe, store.state.settings.routines
    return Summary(
        added=imported.added,
        labelled=labelled,
        forgotten=imported.forgotten,
        missing=missing,
        wearers=overview(store, table),
        skipped=skipped,
        notes=imported.notes + notes,
        source_kinds=_source_kinds(store),
        method=routines.method,
        days_for_routines=days_needed(routines.method, routines.min_days),
        face_models=recipe.face_models if recipe else None,
        report=store.folder / files.REPORT,
    )


def describe_import(store: Store, imported: Imported, progress: Progress) -> Preview:
    wearers = store.wearers.all() or [Wearer("")]
    missing, notes = _missing(store, imported)
    for note in imported.notes + notes:
        progress.note(note)
    tasks = _waiting_tasks(store)
    return Preview(
        added=imported.added,
        forgotten=imported.forgotten,
        missing=missing,
        cameras=pl.concat(_cameras(store, wearer) for wearer in wearers),
        skipped=pl.concat(skipped_files(store, wearer) for wearer in wearers),
        notes=imported.notes + notes,
        source_kinds=_source_kinds(store),
        to_label=tasks["label"] + tasks["read"],
        unread=tasks["read"],
    )


def announce_unread(store: Store, progress: Progress) -> None:
    """Before a plain run, which may have been meant only to change a setting."""
    if store.photos.count_skimmed() and (unread := _waiting_tasks(store)["read"]):
        progress.note(
            f"Reading the {counted(unread, 'photo')} that a quick run left unread. To leave them "
            "so, stop with Ctrl+C and run again with --quick."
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


def _source_kinds(store: Store) -> list[str]:
    sources = (source for wearer in store.wearers.all() for source in store.sources.of(wearer))
    kinds = {"file" if source.digest is None else "row" for source in sources}
    # Simulated rows stand for photos.
    return sorted(kinds) if kinds and not store.state.is_simulated else ["file"]


def _waiting_tasks(store: Store) -> Counter[str]:
    """Of a plain run, for the photos within its reach, and leaving faces aside."""
    jobs = () if store.state.is_erased else store.work.waiting(face_models=None)
    return Counter(job.task for _, job in jobs if is_in_place(job.path, job.size))


def _missing(store: Store, imported: Imported) -> tuple[int, list[str]]:
    if store.state.is_erased:
        return 0, []
    wearers = [one for one in store.wearers.all() if one.id not in imported.in_place]
    with store.side_by_side(missing_photos, wearers) as missing:
        counts = list(zip(wearers, map(len, missing), strict=True))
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
