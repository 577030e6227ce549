"""The main job: add a source, label what waits, analyse, and write the results."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from dayprint.api.clock import timed
from dayprint.api.import_options import Import
from dayprint.api.importing import add_source, set_clocks
from dayprint.api.labelling import label_waiting, settle_recipe
from dayprint.api.moments import IN_STUDY, skipped_files
from dayprint.api.publishing import publish
from dayprint.api.settings import stored_recipe, stored_settings
from dayprint.api.workspace import Workspace
from dayprint.errors import InputError
from dayprint.study import folder as files
from dayprint.study.photos import CLOCK, read_photos
from dayprint.study.store import Store, is_study, open_store
from dayprint.study.wearers import Wearer, all_wearers
from dayprint.timeline import build_timeline
from dayprint.vision.recipe import ModelChoice


@dataclass(frozen=True)
class Summary:
    added: int
    """Photos or rows that were new to the study."""
    labelled: int
    forgotten: int
    """Those left out because they were forgotten earlier."""
    wearers: pl.DataFrame
    """`wearer`, `photos`, `days`, `valid_days`, `patterns`, `people`, `held`."""
    skipped: pl.DataFrame
    method: str
    face_models: str | None
    report: Path


@dataclass(frozen=True)
class Preview:
    """What the study would hold after a run."""

    added: int
    forgotten: int
    cameras: pl.DataFrame
    """`wearer`, `zone`, `camera`, `time_source`, `photos`, `days`, `first`, `last`."""
    skipped: pl.DataFrame


def run(
    workspace: Workspace,
    source: Path | None,
    how: Import,
    choice: ModelChoice,
    cluster: str | None,
    changes: Mapping[str, Any],
) -> Summary:
    # A study that this run would have begun is removed again if its source is refused.
    with workspace.writing(create=source is not None) as store, store.transaction():
        stored_settings(store).changed(changes)  # A slip is refused before any work is done.
        counts = _bring_in(workspace, store, source, how)
    with workspace.writing() as store:
        settings = stored_settings(store).changed(changes)
        settle_recipe(store, workspace.models, choice)
        labelled = label_waiting(
            store, workspace.models, choice.device, cluster, workspace.progress
        )
        tables = publish(store, settings, workspace.progress)
        if tables["photos"].is_empty() and tables["skipped"].height:
            raise InputError(f"No photo can be used: {tables['skipped']['reason'].mode().min()!s}.")
        recipe = stored_recipe(store)
        return Summary(
            counts["new"],
            labelled,
            counts["forgotten"],
            overview(store, tables.__getitem__),
            tables["skipped"],
            settings.routines.method,
            recipe.face_models if recipe else None,
            store.folder / files.REPORT,
        )


def preview(workspace: Workspace, source: Path | None, how: Import) -> Preview:
    """Import for real, look, and take it all back, so that it cannot differ from a run."""
    exists = is_study(workspace.folder)
    with workspace.lock, open_store(workspace.folder, write=exists, create=bool(source)) as store:
        store.execute("BEGIN")
        counts = _bring_in(workspace, store, source, how)
        wearers = all_wearers(store) or [Wearer("")]
        cameras = pl.concat(_cameras(store, wearer) for wearer in wearers)
        skipped = pl.concat(skipped_files(store, wearer) for wearer in wearers)
        store.execute("ROLLBACK")
    return Preview(counts["new"], counts["forgotten"], cameras, skipped)


def overview(store: Store, table: Callable[[str], pl.DataFrame]) -> pl.DataFrame:
    held = (
        f"SELECT count(*) FROM photos WHERE wearer = wearers.id AND state = 'held' AND {IN_STUDY}"
    )
    columns = {"wearer": pl.String, "held": pl.Int64}
    wearers = store.frame(columns, f"(SELECT name AS wearer, ({held}) AS held FROM wearers)")
    days = table("days").group_by("wearer")
    counts = [
        days.agg(
            pl.sum("photos"), days=pl.len(), valid_days=pl.sum("valid"), known=pl.count("people")
        ),
        table("patterns").group_by("wearer").len("patterns"),
        table("interactions").group_by("wearer").agg(people=pl.n_unique("person")),
    ]
    for count in counts:
        wearers = wearers.join(count, "wearer", "left").fill_null(0)
    people = pl.when(pl.col("known") > 0).then("people")
    return wearers.select(pl.exclude("held", "known", "people"), people, "held").sort("wearer")


def _bring_in(workspace: Workspace, store: Store, source: Path | None, how: Import) -> Counter[str]:
    if source is not None:
        return add_source(store, source, how, workspace.progress)
    set_clocks(store, how)
    return Counter()


def _cameras(store: Store, wearer: Wearer) -> pl.DataFrame:
    photos = read_photos(store, wearer.id, "camera", "time_source", *CLOCK, where=IN_STUDY)
    hour = stored_settings(store).days.day_start_hour
    return (
        build_timeline(timed(photos, wearer), day_start_hour=hour)
        .group_by("camera", "time_source", maintain_order=True)
        .agg(photos=pl.len(), days=pl.n_unique("day"), first=pl.min("time"), last=pl.max("time"))
        .select(
            pl.lit(wearer.name).alias("wearer"),
            pl.lit(wearer.zone, pl.String).alias("zone"),
            pl.all(),
        )
    )
