"""The main job: the stages, one after another."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from dayprint import sources
from dayprint.errors import InputError
from dayprint.progress import Progress
from dayprint.stages import ingest
from dayprint.stages.analyse import check_design_columns
from dayprint.stages.assign import assign_people
from dayprint.stages.ingest import Imported, SourceOptions
from dayprint.stages.label import Labelling, choose_models, embed_vocabularies, remember_choice
from dayprint.stages.publish import finish_deletions, publish
from dayprint.stages.quick import label_quickly, require_events
from dayprint.stages.read import read_days
from dayprint.stages.summaries import Preview, Summary, announce_unread, describe_import, summarise
from dayprint.store import Source, Store
from dayprint.vision.recipe import ModelChoice
from dayprint.vision.weights import ModelFiles


def begin(
    store: Store,
    source: Path | None,
    options: SourceOptions,
    settings: Mapping[str, Any],
    choice: ModelChoice,
    progress: Progress,
) -> Imported:
    """Store all that was asked for, or none of it. An interrupted run then loses no wish."""
    with store.transaction():
        imported = _ingest(store, source, options, settings, progress)
        if choice.is_quick:
            require_events(store)
        remember_choice(store, choice)
    for note in imported.notes:
        progress.note(note)
    return imported


def finish(
    store: Store,
    imported: Imported,
    models: ModelFiles,
    choice: ModelChoice,
    cluster: str | None,
    progress: Progress,
) -> Summary:
    finish_deletions(store)
    choose_models(store, models, choice)
    with store.transaction():
        embed_vocabularies(store, models)
    labelling = Labelling(store, models, choice.device, cluster, progress)
    if not choice.is_quick:
        announce_unread(store, progress)
    labelled = label_quickly(store, labelling) if choice.is_quick else labelling.do_waiting()
    read_days(store)
    assign_people(store)
    places = publish(store, progress)  # It analyses first.
    return summarise(store, places, imported, labelled, models, progress)


def preview(
    store: Store,
    source: Path | None,
    options: SourceOptions,
    settings: Mapping[str, Any],
    progress: Progress,
) -> Preview:
    """Import for real, look, and take it all back, so that it cannot differ from a run."""
    with store.rehearsal():
        imported = _ingest(store, source, options, settings, progress)
        return describe_import(store, imported, progress)


def begin_demo(store: Store) -> Imported:
    from dayprint.simulation import demo_cohort

    if not store.state.is_simulated and (store.wearers.all() or store.deletions.log().height):
        raise InputError(f"{store.folder} holds a real study. Give the demo another --study.")
    rows = (
        demo_cohort()
        .rename({"time": "stamp"})
        .with_columns(
            stamp_is_utc=False,
            stated_offset=pl.lit(None, pl.Int32),
            span=0.0,
            photo=pl.lit(None, pl.String),
            repeat=0,
        )
    )
    table = sources.LabelTable(rows, pl.DataFrame(schema=sources.SKIPPED), [])
    with store.transaction():
        store.state.is_simulated = True
        return ingest.add_table(store, Source("simulation", digest=""), table, SourceOptions())


def _ingest(
    store: Store,
    source: Path | None,
    options: SourceOptions,
    settings: Mapping[str, Any],
    progress: Progress,
) -> Imported:
    wanted = store.state.settings.changed(settings)  # A slip is refused before any work is done.
    check_design_columns(wanted.compare.columns)
    options = options.with_roster(wanted.compare.columns)
    if source is None:
        imported = ingest.change_wearers(store, options)
    else:
        imported = ingest.add_source(store, source, options, progress)
    store.state.settings = store.state.settings.changed(settings)
    imported.notes += ingest.keep_design(store, options)
    return imported
