"""Add a source to the study, all of it or none."""

from functools import partial
from pathlib import Path

from dayprint import sources
from dayprint.errors import InputError
from dayprint.progress import Progress
from dayprint.stages.cores import in_processes
from dayprint.stages.ingest import whose
from dayprint.stages.ingest.folders.changes import folder_changes
from dayprint.stages.ingest.odd_clocks import doubt_clock
from dayprint.stages.ingest.options import SourceOptions
from dayprint.stages.ingest.parts import Imported, add_parts, follow_clock
from dayprint.stages.ingest.tables.importing import add_table_file
from dayprint.store import Store


def add_source(store: Store, source: Path, options: SourceOptions, progress: Progress) -> Imported:
    source = source.expanduser().resolve()
    if str(source) != str(source).encode(errors="replace").decode():
        raise InputError(f"The path {str(source)!r} has bytes that are not text. Rename it.")
    replaces_demo = store.state.is_simulated
    if replaces_demo:
        store.deletions.clear_demo()
    if sources.is_label_table(source):
        imported = add_table_file(store, source, options)
    else:
        imported = _add_folder(store, source, options, progress)
    if replaces_demo:
        imported.notes.insert(0, "Your data takes the place of the demo's simulated wearers.")
    return imported


def change_wearers(store: Store, options: SourceOptions) -> Imported:
    """Without a source: apply a clock, a roster or a review to wearers whom the study has."""
    imported = Imported()
    if options.wearer or options.zone or options.shifts:
        chosen = [store.wearers.one(options.wearer)]
    else:
        chosen = store.wearers.all() if options.roster or options.review or options.clock else []
    for before in chosen:
        wearer = store.wearers.save(whose.with_clock(before, options, among_many=False))
        follow_clock(store, before, wearer, options)
        imported.notes += doubt_clock(store, wearer)
    if chosen:
        whose.refuse_shared_photos(store)
    return imported


def _add_folder(store: Store, folder: Path, options: SourceOptions, progress: Progress) -> Imported:
    if store.state.is_erased:
        raise InputError("This study's pictures were erased, so it takes no more photos.")
    folders: dict[str | None, Path] = {None: folder}
    if options.cohort:
        found = sources.wearer_folders(folder)
        folders = {name: found[name] for name in whose.chosen_names(list(found), options)}
    with in_processes(sources.find_files, list(folders.values())) as listings:
        part = partial(folder_changes, listings=listings, hints=options.hints, progress=progress)
        parts = {name: partial(part, folder=path) for name, path in folders.items()}
        return add_parts(store, parts, options)
