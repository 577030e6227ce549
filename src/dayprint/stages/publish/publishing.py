"""Write the published files together, and remove them when what they show is forgotten."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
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
from dayprint.stages.publish.files import write_json
from dayprint.stages.publish.pieces import write_table
from dayprint.stages.publish.provenance import provenance
from dayprint.store import Store
from dayprint.store import folder as files
from dayprint.text import digest


def publish(store: Store, progress: Progress) -> list[Path]:
    """Bring everything up to date, and give the location of each wearer's results.

    Either all the files are replaced, or none is.
    """
    places = refresh(store, progress)
    if is_published(store):
        return places
    basis = _basis(store, places)  # First, since an answer may come at any moment.
    with files.scratch(store.folder) as scratch:
        _write_files(store, places, scratch)
        outdated = [
            path
            for path in figure_files(store.folder / files.FIGURES)
            if not (scratch / files.FIGURES / path.name).exists()
        ]
        store.state.published = None  # A kill between two files must not pass for the old whole.
        files.replace_together(store.folder, scratch)
    for path in outdated:
        files.remove(path)
    store.state.published = [*basis, _as_on_disk(store)]
    return places


def is_published(store: Store) -> bool:
    current = _basis(store, locations(store, store.wearers.all()))
    return store.state.published == [*current, _as_on_disk(store)] and not store.state.is_scrub_due


def finish_deletions(store: Store) -> bool:
    """Remove every trace of what was deleted, if that is due, and say whether it was."""
    figures = figure_files(store.folder / files.FIGURES)
    return store.deletions.scrub(chain(_published_files(store), figures))


def _write_files(store: Store, places: list[Path], folder: Path) -> None:
    wearers, fields = store.wearers.all(), store.state.fields
    tables, record = read_tables(store, places), provenance(store)
    (folder / files.TABLES).mkdir()
    write_json(record, folder / files.TABLES / files.PROVENANCE)

    def write(tables: Tables) -> None:
        for name, table in tables.items():
            write_table(name, table, folder / files.TABLES / f"{name}.csv", places, fields)

    with ThreadPoolExecutor(1) as aside:  # Writing leaves Python free for the rest.
        written = aside.submit(write, tables)
        estimates = estimate_tables(store, wearers, places)
        write(estimates)
        figures = Figures(simulated=record["simulated"])
        page = render_report(
            tables | estimates,
            record,
            thumbnail=partial(_picture_of, store.folder),
            figures=figures,
            kept_in={one.name: place for one, place in zip(wearers, places, strict=True)},
        )
        (folder / files.REPORT).write_text(page, "utf-8")
        figures.write(folder / files.FIGURES)
        written.result()


def _basis(store: Store, places: list[Path]) -> list[str]:
    return [*(place.name for place in places), store.draws.version(), digest(provenance(store))]


def _as_on_disk(store: Store) -> str:
    """A name that changes when a published file is edited or removed."""
    found = {}
    for path in (*_published_files(store), *sorted(figure_files(store.folder / files.FIGURES))):
        with suppress(FileNotFoundError, NotADirectoryError):
            status = path.stat()
            found[path.name] = status.st_size, status.st_mtime_ns
    return digest(found)


def _published_files(store: Store) -> list[Path]:
    """Only these are dayprint's. A script of the user's may lie among them."""
    names = [f"{name}.csv" for name in declared_tables(store.state.fields)] + [files.PROVENANCE]
    return [*(store.folder / files.TABLES / name for name in names), store.folder / files.REPORT]


def _picture_of(folder: Path, key: str) -> str | None:
    link = files.thumbnail(key)
    return link if (folder / link).exists() else None
