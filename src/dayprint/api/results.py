"""Each wearer's tables, kept on disk until something that they depend on changes."""

import hashlib
import io
import json
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from dayprint import __version__, social
from dayprint.api.analysis import analyse
from dayprint.api.progress import Progress
from dayprint.api.settings import Settings
from dayprint.api.tables import TABLES
from dayprint.errors import InputError
from dayprint.study import folder as files
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer, all_wearers


def location(store: Store, wearer: Wearer, settings: Settings) -> Path:
    inputs = [
        __version__,
        settings.flat(),
        store.setting("recipe"),
        store.setting("interrupted") or False,
    ]
    digest = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:12]
    return store.folder / files.CACHE / f"{wearer.id}-{wearer.revision}-{digest}"


def refresh(store: Store, settings: Settings, progress: Progress) -> list[Path]:
    """Analyse the wearers whose results are out of date, and give everyone's location."""
    wearers = {location(store, wearer, settings): wearer for wearer in all_wearers(store)}
    stale = [place for place in wearers if not place.exists()]
    progress.begin("Analysing wearers", len(stale))
    for place in stale:
        wearer = wearers[place]
        with files.scratch(store.folder) as scratch:
            for name, table in analyse(store, wearer, settings).items():
                write_parquet(table, scratch / f"{name}.parquet")
            for old in place.parent.glob(f"{wearer.id}-*"):
                old.rename(scratch / old.name)  # Deleting in place could leave half of it there.
                files.remove(scratch / old.name)
            place.parent.mkdir(exist_ok=True)
            scratch.rename(place)
        progress.advance()
    return list(wearers)


def write_parquet(table: pl.DataFrame, path: Path) -> None:
    # Through memory, since Polars reports a full disk as a malformed file and not as an OSError.
    table.write_parquet(buffer := io.BytesIO())
    path.write_bytes(buffer.getbuffer())


def read_table(places: Iterable[Path], name: str) -> pl.DataFrame:
    if name not in TABLES:
        raise InputError(f"There is no table {name!r}. There are: {', '.join(TABLES)}.")
    if name == "profiles":
        return social.compare_profiles(read_table(places, "social"))
    # Read whole, not mapped: Windows cannot delete a file that is mapped.
    frames = [pl.read_parquet((place / f"{name}.parquet").read_bytes()) for place in places]
    return pl.concat([TABLES[name].conform(), *frames], how="diagonal")
