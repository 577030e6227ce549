"""Labels and pattern names that a person gives. They lie over the model's, which are kept."""

import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import polars as pl

from dayprint import sources
from dayprint.api.clock import Range
from dayprint.api.moments import LABELS
from dayprint.api.results import location, read_table
from dayprint.api.selection import select_photos
from dayprint.api.settings import stored_settings
from dayprint.errors import InputError
from dayprint.study.photos import read_photos
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer

LONGEST_TEXT = 200


def correct_labels(
    store: Store,
    wearer: Wearer,
    between: Range | None,
    keys: Iterable[str] | None,
    labels: dict[str, str | Sequence[str] | None],
) -> int:
    """Set the corrections in `labels`, where None takes one back. Says how many photos it met."""
    if not labels or labels.keys() - set(LABELS):
        raise InputError(f"Give any of {', '.join(LABELS)} to correct.")
    chosen = select_photos(store, wearer, between, keys).filter("chosen").select("id")
    if chosen.is_empty():
        raise InputError(f"{wearer.name} has no photos there.")
    values = {
        f"corrected_{field}": pl.lit(None if given is None else _stored(field, given), pl.String)
        for field, given in labels.items()
    }
    store.update("photos", chosen.with_columns(**values))
    return chosen.height


def name_pattern(store: Store, wearer: Wearer, pattern: int, name: str | None) -> None:
    photos = read_table([location(store, wearer, stored_settings(store))], "photos")
    inside = photos.filter(pattern=pattern).join(read_photos(store, wearer.id, "id", "key"), "key")
    if inside.is_empty():
        raise InputError(f"{wearer.name} has no pattern {pattern}.")
    store.delete("pattern_names", inside["id"], by="photo")
    if name and name.strip():
        store.insert("pattern_names", inside.select(photo="id", name=pl.lit(_tidy(name))))


def sign_off(store: Store, wearer: Wearer) -> None:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    store.execute("UPDATE wearers SET signed_off = ? WHERE id = ?", (now, wearer.id))
    store.execute(
        "UPDATE photos SET state = 'new' WHERE wearer = ? AND state = 'held'", (wearer.id,)
    )


def _stored(field: str, given: str | Sequence[str]) -> str:
    if isinstance(given, str):
        given = given.split("|") if field == "objects" else [given]
    names = [_tidy(name) for name in given if name.strip()]
    if not names and field != "objects":
        raise InputError(f"The {field} cannot be empty.")
    return "|".join(sorted(set(sources.unify_labels(names, field).values())))


def _tidy(text: str) -> str:
    text = " ".join(text.split())
    if len(text) > LONGEST_TEXT or any(unicodedata.category(c) in ("Cc", "Cs") for c in text):
        raise InputError(f"A label or a name can have up to {LONGEST_TEXT} printable characters.")
    return text
