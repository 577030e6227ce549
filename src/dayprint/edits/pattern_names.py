"""The names that a person gives to patterns."""

import polars as pl

from dayprint.errors import InputError
from dayprint.progress import Progress
from dayprint.stages.analyse import locations, read_table, refresh
from dayprint.stages.analyse.pattern_names import known_by, match_names
from dayprint.store import Store, Wearer, Which
from dayprint.text import checked_name


def name_pattern(
    store: Store, wearer: Wearer, pattern: int, name: str | None, progress: Progress
) -> None:
    """Patterns are found afresh each time, so the name is tied to the photos that are in it now."""
    name = checked_name(name or "", "A pattern's name")
    refresh(store, progress)
    places, fields = locations(store, [wearer]), store.state.fields
    patterns = read_table(places, "patterns", fields)
    if pattern not in patterns["pattern"].to_list():
        raise InputError(f"{wearer.name} has no pattern {pattern}.")
    ids = store.photos.read(wearer, Which.ALL, "id", "key")
    photos = read_table(places, "photos", fields).join(ids, "key")
    store.labels.unname(
        _superseded(store.labels.pattern_names(wearer), patterns, photos, pattern, name)
    )
    if name:
        # A slot holds other things too, which must not take the name with them.
        described = patterns.row(by_predicate=pl.col("pattern") == pattern, named=True)
        field, inside = known_by(described), photos.filter(pattern=pattern)
        typical = inside.filter(pl.col(field) == described[field]) if field else inside
        store.labels.name_pattern((typical if typical.height else inside)["id"], name)
    namings = store.state.namings
    store.state.namings = namings | {str(wearer.id): namings.get(str(wearer.id), 0) + 1}


def _superseded(
    given: pl.DataFrame, patterns: pl.DataFrame, photos: pl.DataFrame, pattern: int, name: str
) -> pl.Series:
    """The photos of the pattern's last name, and of `name` where that has lost its pattern.

    If a habit has split in two since it was named, the other half keeps its photos.
    """
    names, naming = match_names(given, patterns, photos), ["name", "naming"]
    is_lost = pl.col("pattern").is_null() & (pl.col("name") == name)
    going = given.join(names.filter((pl.col("pattern") == pattern) | is_lost), naming, "semi")
    going = going.join(photos.select("id", "pattern"), "id", "left")
    others = names.filter(pl.col("pattern") != pattern)
    return going.join(others, [*naming, "pattern"], "anti")["id"]
