"""The wearers of a study, and where their photos come from."""

import json
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from dayprint.errors import InputError
from dayprint.study.store import Store


@dataclass(frozen=True)
class Wearer:
    name: str
    id: int = 0
    """0 until the wearer is stored."""
    zone: str | None = None
    clock: dict[str, Any] = field(default_factory=dict)
    people_issued: int = 0
    signed_off: str | None = None
    revision: int = 0


def all_wearers(store: Store) -> list[Wearer]:
    rows = store.execute(
        "SELECT name, id, zone, clock, people_issued, signed_off, revision "
        "FROM wearers ORDER BY name"
    )
    return [Wearer(*row[:3], json.loads(row[3]), *row[4:]) for row in rows]  # type: ignore[call-arg]


def find_wearer(store: Store, name: str) -> Wearer | None:
    """Case and spacing do not count, or a slip of the finger would make a second wearer."""
    return next((one for one in all_wearers(store) if folded(one.name) == folded(name)), None)


def the_wearer(store: Store, name: str | None) -> Wearer:
    """The wearer called `name`, which may be left out only if there is just one."""
    wearers = all_wearers(store)
    if not wearers:
        raise InputError("The study has no wearer yet.")
    if name is None and len(wearers) == 1:
        return wearers[0]
    if name is not None and (found := find_wearer(store, name)):
        return found
    fault = "Name one with --wearer" if name is None else f"No wearer is called {name!r}"
    names = ", ".join(one.name for one in wearers[:20]) + (", …" if len(wearers) > 20 else "")
    raise InputError(f"The study's wearers are {names}. {fault}.")


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def save_wearer(store: Store, wearer: Wearer) -> Wearer:
    fields = (wearer.zone, json.dumps(wearer.clock), wearer.name)
    if find_wearer(store, wearer.name):
        store.execute("UPDATE wearers SET zone = ?, clock = ? WHERE name = ?", fields)
    else:
        store.execute("INSERT INTO wearers (zone, clock, name) VALUES (?, ?, ?)", fields)
    return the_wearer(store, wearer.name)


def touch(store: Store, wearer_id: int) -> None:
    """Mark the wearer's results as out of date."""
    store.execute("UPDATE wearers SET revision = revision + 1 WHERE id = ?", (wearer_id,))


def sources_of(store: Store, wearer_id: int) -> dict[str, tuple[int, str | None]]:
    """The id and the last --date of each source, by its path."""
    rows = store.execute("SELECT path, id, date FROM sources WHERE wearer = ?", (wearer_id,))
    return {path: (id_, date) for path, id_, date in rows}


def save_source(store: Store, wearer_id: int, path: str, date: str | None) -> int:
    store.execute(
        "INSERT INTO sources (wearer, path, date) VALUES (?, ?, ?) "
        "ON CONFLICT (wearer, path) DO UPDATE SET date = coalesce(excluded.date, date)",
        (wearer_id, path, date),
    )
    return sources_of(store, wearer_id)[path][0]


def drop_empty_sources(store: Store) -> None:
    store.execute(
        "DELETE FROM sources WHERE NOT EXISTS (SELECT 1 FROM photos WHERE source = sources.id)"
    )
