"""Write the published files together, and remove them when what they show is forgotten."""

from functools import partial
from itertools import chain
from pathlib import Path

from dayprint.progress import Progress
from dayprint.report import Figures, figure_files, render_report
from dayprint.schema import Tables
from dayprint.stages.analyse import (
    declared_tables,
    estimate_tables,
    locations,
    read_tables,
    refresh,
)
from dayprint.stages.publish.files import write_csv, write_json
from dayprint.stages.publish.provenance import provenance
from dayprint.store import Store
from dayprint.store import folder as files


def publish(store: Store, progress: Progress) -> Tables:
    """Bring everything up to date. Either all the files are replaced, or none is."""
    places = refresh(store, progress)
    tables, record = read_tables(store, places), provenance(store)
    basis = _basis(store, places)
    tables |= estimate_tables(store, store.wearers.all(), places)
    with files.scratch(store.folder) as scratch:
        (scratch / files.TABLES).mkdir()
        for name, table in tables.items():
            write_csv(table, scratch / files.TABLES / f"{name}.csv")
        write_json(record, scratch / files.TABLES / files.PROVENANCE)
        picture = partial(_picture_of, store.folder)
        figures = Figures(simulated=record["simulated"])
        page = render_report(tables, record, thumbnail=picture, figures=figures)
        (scratch / files.REPORT).write_text(page, "utf-8")
        figures.write(scratch / files.FIGURES)
        outdated = [
            path
            for path in figure_files(store.folder / files.FIGURES)
            if not (scratch / files.FIGURES / path.name).exists()
        ]
        store.state.published = None  # A kill between two files must not pass for the old whole.
        files.replace_together(store.folder, scratch)
    for path in outdated:
        files.remove(path)
    store.state.published = basis
    return tables


def is_published(store: Store) -> bool:
    current = _basis(store, locations(store, store.wearers.all()))
    is_whole = all(path.is_file() for path in _published_files(store))
    return is_whole and store.state.published == current and not store.state.is_scrub_due


def finish_deletions(store: Store) -> bool:
    """Remove every trace of what was deleted, if that is due, and say whether it was."""
    figures = figure_files(store.folder / files.FIGURES)
    return store.deletions.scrub(chain(_published_files(store), figures))


def _basis(store: Store, places: list[Path]) -> list[str]:
    return [*(place.name for place in places), store.draws.version()]


def _published_files(store: Store) -> list[Path]:
    """Only these are dayprint's. A script of the user's may lie among them."""
    names = [f"{name}.csv" for name in declared_tables(store.state.fields)] + [files.PROVENANCE]
    return [*(store.folder / files.TABLES / name for name in names), store.folder / files.REPORT]


def _picture_of(folder: Path, key: str) -> str | None:
    link = files.thumbnail(key)
    return link if (folder / link).exists() else None
