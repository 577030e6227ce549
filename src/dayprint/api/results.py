"""Each wearer's tables, kept on disk until something that they depend on changes."""

import hashlib
import io
import json
import shutil
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from dayprint import __version__, social
from dayprint.api.analysis import analyse_days, analyse_people
from dayprint.api.progress import Progress
from dayprint.api.settings import stored_settings
from dayprint.api.tables import TABLES
from dayprint.errors import InputError
from dayprint.schema import Tables
from dayprint.settings import Settings
from dayprint.study import folder as files
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer, all_wearers


def location(store: Store, wearer: Wearer, settings: Settings) -> Path:
    """Named by all that the results depend on. Decisions about people come after the dot."""
    interrupted = bool(store.setting("interrupted"))
    how = _digest(__version__, settings.flat(), store.setting("recipe"), interrupted)
    decisions = store.execute("SELECT id FROM decisions WHERE wearer = ?", (wearer.id,)).fetchall()
    return store.folder / files.CACHE / f"{wearer.id}-{wearer.revision}-{how}.{_digest(decisions)}"


def refresh(store: Store, settings: Settings, progress: Progress) -> list[Path]:
    """Analyse the wearers whose results are out of date, and give everyone's location."""
    wearers = {location(store, wearer, settings): wearer for wearer in all_wearers(store)}
    stale = [place for place in wearers if not place.exists()]
    progress.begin("Analysing wearers", len(stale))
    for place in stale:
        with files.scratch(store.folder) as scratch:
            _analyse(store, wearers[place], settings, place, scratch)
            for old in place.parent.glob(f"{wearers[place].id}-*"):
                old.rename(scratch / old.name)  # Deleting in place could leave half of it there.
                files.remove(scratch / old.name)
            place.parent.mkdir(exist_ok=True)
            scratch.rename(place)
        progress.advance()
    return list(wearers)


def _analyse(store: Store, wearer: Wearer, settings: Settings, place: Path, into: Path) -> None:
    def write(tables: Tables) -> None:
        for name, table in tables.items():
            write_parquet(table, into / f"{name}.parquet")

    if same_but_for_decisions := next(place.parent.glob(f"{place.stem}.*"), None):
        for path in same_but_for_decisions.iterdir():
            shutil.copyfile(path, into / path.name)
    else:
        write(analyse_days(store, wearer, settings))
    write(
        analyse_people(
            store, wearer, settings, _read(into, "timeline"), _read(into, "routine_days")
        )
    )


def settle_people(store: Store, progress: Progress) -> None:
    """See that each face's person is stored, before anything is done that rests on it."""
    if store.setting("interrupted"):
        raise InputError("A run was interrupted. Finish it with `dayprint run` first.")
    refresh(store, stored_settings(store), progress)


def write_parquet(table: pl.DataFrame, path: Path) -> None:
    # Through memory, since Polars reports a full disk as a malformed file and not as an OSError.
    table.write_parquet(buffer := io.BytesIO())
    path.write_bytes(buffer.getbuffer())


def read_table(places: Iterable[Path], name: str) -> pl.DataFrame:
    if name not in TABLES:
        raise InputError(f"There is no table {name!r}. There are: {', '.join(TABLES)}.")
    if name == "profiles":
        return social.compare_profiles(read_table(places, "social"))
    frames = [_read(place, name) for place in places]
    return pl.concat([TABLES[name].conform(), *frames], how="diagonal")


def _read(place: Path, name: str) -> pl.DataFrame:
    # Whole, not mapped: Windows cannot delete a file that is mapped.
    return pl.read_parquet((place / f"{name}.parquet").read_bytes())


def _digest(*inputs: object) -> str:
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:12]
