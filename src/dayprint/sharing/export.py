"""A copy of the results that can be shared, with its data dictionary."""

import hashlib
import secrets
from pathlib import Path

import polars as pl

from dayprint.fields import with_own
from dayprint.progress import Progress
from dayprint.report import Figures, render_report
from dayprint.schema import Column, Table, Tables
from dayprint.sharing.blurring import BlurredThumbnails
from dayprint.sharing.outside import new_folder
from dayprint.sharing.pseudonyms import anonymise, shareable
from dayprint.sharing.reworded import reworded_provenance, reworded_tables
from dayprint.sharing.rewording import choose_rewording
from dayprint.stages.analyse import (
    declared_tables,
    estimate_tables,
    read_tables,
    refresh,
)
from dayprint.stages.publish import provenance, write_csv, write_json, write_parquet
from dayprint.store import Store
from dayprint.store import folder as files
from dayprint.vision.weights import ModelFiles

_PRIVATE_PROVENANCE = ("wearers", "deletions")


def export(
    store: Store, out: Path, models: ModelFiles, progress: Progress, *, thumbnails: bool
) -> dict[str, str]:
    """Write the copy, and give each wearer's pseudonym, which is not written anywhere in it."""
    aliases, places = _wearer_aliases(store), refresh(store, progress)
    real = read_tables(store, places) | estimate_tables(store, store.wearers.all(), places)
    rewording = choose_rewording(store, real, aliases)
    reworded = reworded_tables(store, real, rewording)
    record = {k: v for k, v in provenance(store).items() if k not in _PRIVATE_PROVENANCE}
    record = reworded_provenance(record, rewording)
    declared = dict(declared_tables(with_own(record["fields"])))
    declared["person_days"] = _with_every_column(declared["person_days"], reworded)
    tables = anonymise(reworded | {"skipped": real["skipped"].clear()}, declared, aliases)
    hour = store.state.settings.days.day_start_hour
    with new_folder(out, store) as (folder, _):
        _write_tables(tables, declared, folder / files.TABLES, hour)
        write_json(record, folder / files.TABLES / files.PROVENANCE)
        pictures = BlurredThumbnails(store, models) if thumbnails else None
        picture = pictures.link if pictures else lambda _: None
        figures = Figures(simulated=record["simulated"])
        page = render_report(tables, record, thumbnail=picture, shared=True, figures=figures)
        figures.write(folder / files.FIGURES)
        (folder / files.REPORT).write_text(page, "utf-8")
        if pictures:
            pictures.write(folder, progress)
    for note in rewording.notes():
        progress.note(note)
    return aliases


def _wearer_aliases(store: Store) -> dict[str, str]:
    """The same in every export of a study, and unrelated to names or the order of import."""
    seed = store.state.alias_seed = store.state.alias_seed or secrets.token_hex()
    numbers = sorted(
        range(1000, 10_000), key=lambda n: hashlib.sha256(f"{seed}{n}".encode()).digest()
    )
    places = {wearer.name: divmod(wearer.id, len(numbers)) for wearer in store.wearers.all()}
    return {name: f"W{lap or ''}{numbers[place]}" for name, (lap, place) in places.items()}


def _with_every_column(declared: Table, tables: Tables) -> Table:
    """`person_days` as this study has it, for the data dictionary."""
    meanings = dict(tables["measures"].select("measure", "meaning").iter_rows())
    others = {
        name: Column(dtype, meanings.get(name, "From the roster; empty where that gives none."))
        for name, dtype in tables["person_days"].schema.items()
        if name not in declared.columns
    }
    return Table(declared.about, declared.columns | others)


def _write_tables(
    tables: Tables, declared: dict[str, Table], folder: Path, day_start_hour: int
) -> None:
    folder.mkdir()
    dictionary = []
    for name in [name for name in tables if name != "skipped"]:
        frame, about = shareable(name, tables, declared[name], day_start_hour)
        write_csv(frame, folder / f"{name}.csv")
        write_parquet(frame, folder / f"{name}.parquet")
        dictionary += _entries(name, about)
    columns = ["table", "column", "type", "meaning"]
    write_csv(pl.DataFrame(dictionary, columns, orient="row"), folder / "data_dictionary.csv")


def _entries(name: str, table: Table) -> list[tuple[str, str, str, str]]:
    return [
        (name, "(each row)", "", table.about),
        *((name, column, one.kind, one.about) for column, one in table.columns.items()),
        *([(name, "(the others)", "text", table.others)] if table.others else []),
    ]
