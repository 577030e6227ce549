"""Labels that a person gives. They lie over the model's, which are kept."""

from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from dayprint import fields, sources
from dayprint.edits.selection import select_photos
from dayprint.errors import InputError
from dayprint.fields import Field
from dayprint.store import Range, Store, Wearer
from dayprint.text import checked_name

Correction = str | Sequence[str] | None
"""A label, or a list of them. None takes a correction back."""


def correct_labels(
    store: Store,
    wearer: Wearer,
    between: Range | None,
    keys: Iterable[str] | None,
    corrections: Mapping[str, Correction],
) -> int:
    """Set the `corrections`, by field, and say how many photos they met."""
    correctable = {one.name: one for one in fields.given(store.state.fields)}
    if not corrections or corrections.keys() - correctable.keys():
        raise InputError(f"Give any of {', '.join(correctable)} to correct.")
    photos = select_photos(store, wearer, between, keys)
    chosen = photos.filter("chosen", ~pl.col("is_code")).select("id")
    if chosen.is_empty():
        raise InputError(f"{wearer.name} has no photos there.")
    values = {
        name: pl.lit(_tidied(correctable[name], given), correctable[name].dtype)
        for name, given in corrections.items()
    }
    store.labels.correct(chosen.with_columns(**values))
    store.wearers.touch_results(wearer)
    return chosen.height


def _tidied(field: Field, given: Correction) -> str | list[str] | None:
    if given is None:
        return None
    typed = [given] if isinstance(given, str) else list(given)
    if field.is_list:
        typed = [part for text in typed for part in text.split("|")]
    names = [checked_name(text, "A label") for text in typed if text.strip()]
    labels = sorted(set(sources.unify_labels(names, field.name).values()))
    if field.is_list:
        return labels
    if len(labels) != 1:
        raise InputError(f"The {field.name} cannot be empty, or several labels.")
    return labels[0]
