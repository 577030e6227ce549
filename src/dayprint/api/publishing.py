"""Write the tables, their provenance and the report into the study's folder."""

import json
from pathlib import Path
from typing import Any

import polars as pl

from dayprint import __version__
from dayprint.api.progress import Progress
from dayprint.api.results import location, read_table, refresh
from dayprint.api.settings import stored_recipe
from dayprint.api.tables import TABLES, UTC_TIME
from dayprint.schema import TIME, Tables
from dayprint.settings import Settings
from dayprint.study import folder as files
from dayprint.study.deletion import read_log
from dayprint.study.store import Store
from dayprint.study.wearers import all_wearers, sources_of
from dayprint.vision.weights import MODEL_FILES

PROVENANCE = "provenance.json"


def publish(store: Store, settings: Settings, progress: Progress) -> Tables:
    """Bring everything up to date. No file is replaced until all the new ones are whole."""
    from dayprint.report import render_report

    places = refresh(store, settings, progress)
    store.remember("analysis", settings.flat())
    tables = {name: read_table(places, name) for name in TABLES}
    record = provenance(store, settings)
    with files.scratch(store.folder) as scratch:
        for name, table in tables.items():
            write_csv(table, scratch / f"{name}.csv")
        write_json(record, scratch / PROVENANCE)
        page = render_report(tables, record, thumbnail=lambda key: picture_of(store.folder, key))
        (scratch / files.REPORT).write_text(page, "utf-8")
        (store.folder / files.TABLES).mkdir(exist_ok=True)
        for path in sorted(scratch.iterdir()):
            is_report = path.name == files.REPORT
            path.replace(store.folder / ("" if is_report else files.TABLES) / path.name)
    store.remember("published", _edition(store, settings))
    return tables


def is_published(store: Store, settings: Settings) -> bool:
    whole = (store.folder / files.REPORT).exists() and (store.folder / files.TABLES).exists()
    return whole and bool(store.setting("published") == _edition(store, settings))


def _edition(store: Store, settings: Settings) -> list[str]:
    return [location(store, wearer, settings).name for wearer in all_wearers(store)]


def picture_of(folder: Path, key: str) -> str | None:
    link = files.thumbnail(key)
    return link if (folder / link).exists() else None


def provenance(store: Store, settings: Settings) -> dict[str, Any]:
    """Everything but `wearers` and `deletions` is fit to share."""
    recipe = stored_recipe(store)
    return {
        "version": __version__,
        "simulated": bool(store.setting("simulated")),
        "precision": recipe and recipe.precision,
        "faces": recipe and recipe.faces,
        "face_detector": recipe and recipe.detector,
        "face_descriptor": recipe and recipe.descriptor,
        "models": {
            key: {
                "title": MODEL_FILES[key].title,
                "from": MODEL_FILES[key].repository,
                "sha256": sha,
            }
            for key, sha in (recipe.checksums if recipe else {}).items()
        },
        "schemes": {name: one for name, one in (store.setting("schemes") or {}).items() if one},
        "settings": settings.flat(),
        "pictures_erased": bool(store.setting("erased")),
        "wearers": {
            wearer.name: {
                "zone": wearer.zone,
                **wearer.clock,
                "sources": sorted(sources_of(store, wearer.id)),
                "signed_off": wearer.signed_off,
            }
            for wearer in all_wearers(store)
        },
        "deletions": read_log(store).to_dicts(),
    }


def write_json(record: dict[str, Any], path: Path) -> None:
    path.write_text(json.dumps(record, indent=2, ensure_ascii=False) + "\n", "utf-8")


def write_csv(table: pl.DataFrame, path: Path) -> None:
    text = pl.selectors.string() - pl.selectors.by_name("utc_offset", require_all=False)
    (
        table.lazy()
        .with_columns(pl.col(pl.List(pl.String)).list.join("|"))
        # A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
        .with_columns(text.str.replace(r"^(\s*[-+=@]|[\t\r])", "'$1"))
        .with_columns(
            pl.col(TIME).dt.to_string("%Y-%m-%dT%H:%M:%S"),
            pl.col(UTC_TIME).dt.to_string("%Y-%m-%dT%H:%M:%SZ"),
            pl.col(pl.Float64).round_sig_figs(9),
        )
        .collect()
        .write_csv(path)
    )
