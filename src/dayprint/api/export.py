"""A copy of the results that can be shared, with its data dictionary."""

import hashlib
import secrets
from pathlib import Path

import polars as pl

from dayprint.api.blurring import blurred_thumbnails
from dayprint.api.pseudonyms import anonymise, shareable
from dayprint.api.publishing import PROVENANCE, provenance, write_csv, write_json
from dayprint.api.results import read_table, refresh, write_parquet
from dayprint.api.settings import stored_settings
from dayprint.api.tables import TABLES
from dayprint.api.workspace import Workspace
from dayprint.schema import Table, Tables
from dayprint.study import folder as files
from dayprint.study.outside import new_folder
from dayprint.study.store import Store
from dayprint.study.wearers import all_wearers

_PRIVATE_PROVENANCE = ("wearers", "deletions")


def export(workspace: Workspace, store: Store, out: Path, thumbnails: bool) -> dict[str, str]:
    """Write the copy, and give each wearer's pseudonym, which is not written anywhere in it."""
    from dayprint.report import render_report

    settings = stored_settings(store)
    with new_folder(out, store) as (folder, _):
        places = refresh(store, settings, workspace.progress)
        aliases = _wearer_aliases(store)
        real = {name: read_table(places, name) for name in TABLES}
        tables = anonymise(real | {"skipped": real["skipped"].clear()}, aliases)
        record = {
            k: v for k, v in provenance(store, settings).items() if k not in _PRIVATE_PROVENANCE
        }
        _write_tables(tables, folder / files.TABLES, settings.days.day_start_hour)
        write_json(record, folder / files.TABLES / PROVENANCE)
        picture = (
            blurred_thumbnails(store, workspace.models, folder) if thumbnails else lambda _: None
        )
        page = render_report(tables, record, thumbnail=picture, shared=True)
        (folder / files.REPORT).write_text(page, "utf-8")
    return aliases


def _wearer_aliases(store: Store) -> dict[str, str]:
    """The same in every export of a study, and unrelated to names or the order of import."""
    seed = store.setting("alias_seed") or secrets.token_hex()
    store.remember("alias_seed", seed)
    numbers = sorted(
        range(1000, 10_000), key=lambda n: hashlib.sha256(f"{seed}{n}".encode()).digest()
    )
    places = {wearer.name: divmod(wearer.id, len(numbers)) for wearer in all_wearers(store)}
    return {name: f"W{lap or ''}{numbers[place]}" for name, (lap, place) in places.items()}


def _write_tables(tables: Tables, folder: Path, day_start_hour: int) -> None:
    folder.mkdir()
    dictionary = []
    for name in [name for name in tables if name != "skipped"]:
        frame, declared = shareable(name, tables, day_start_hour)
        write_csv(frame, folder / f"{name}.csv")
        write_parquet(frame, folder / f"{name}.parquet")
        dictionary += _entries(name, declared)
    columns = ["table", "column", "type", "meaning"]
    write_csv(pl.DataFrame(dictionary, columns, orient="row"), folder / "data_dictionary.csv")


def _entries(name: str, table: Table) -> list[tuple[str, str, str, str]]:
    return [
        (name, "(each row)", "", table.about),
        *((name, column, one.kind, one.about) for column, one in table.columns.items()),
        *([(name, "(the others)", "text", table.others)] if table.others else []),
    ]
