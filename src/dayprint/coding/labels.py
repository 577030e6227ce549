"""Which fields a study can code, which labels each has, and what a coder's spelling stands for."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from dayprint import fields, sources
from dayprint.errors import InputError
from dayprint.fields import Field
from dayprint.store import Store
from dayprint.vocabulary.looks import OTHER

_LIKENESS_OF_A_SLIP = 0.8
"""Two swapped letters in `cooking` give 0.86; `walking` and `working` give 0.71."""


def codable(store: Store) -> dict[str, Field]:
    """The fields of which a photo has one label, by name."""
    return {one.name: one for one in fields.given(store.state.fields) if not one.is_list}


def field_called(store: Store, typed: str, *, may_be_new: bool = False) -> Field:
    name, known = "_".join(typed.lower().replace("-", " ").split()), codable(store)
    if name in known:
        return known[name]
    if may_be_new:
        return fields.own_field(name)
    raise InputError(f"Own codes are for the fields {', '.join(known)}, not {typed!r}.")


def labels_of(store: Store, field: Field) -> list[str]:
    """Those of its scheme, in order. Without one: dayprint's for photos, and then the tables'."""
    scheme = store.state.schemes.get(field.name)
    # A classifier knows only the labels that were given so far. The next coder has them all.
    if scheme and not (
        scheme["origin"] == "classifier" and {*field.known, OTHER}.issuperset(scheme["labels"])
    ):
        return list(scheme["labels"])
    of_tables = set(sources.unify_labels(store.labels.of_tables(field), field.name).values())
    ours = list(field.known) if store.photos.any_file() or not of_tables else []
    if ours and field is fields.ACTIVITY:
        ours.append(OTHER)
    return [*ours, *sorted(of_tables.difference(ours), key=str.casefold)]


def spelled_as_known(typed: Iterable[str], known: Iterable[str]) -> dict[str, str]:
    """Each `typed` label that is a `known` one. A spreadsheet writes the code 01 as 1."""
    by_key = {sources.label_key(label): label for label in known}
    by_key = {key.lstrip("0"): label for key, label in by_key.items() if key.isdigit()} | by_key
    return {text: by_key[key] for text in typed if (key := sources.label_key(text)) in by_key}


def probably_meant(typed: str, known: Iterable[str]) -> str | None:
    """The label of which this looks like a slip. Few slips are in the first letter or a number."""

    def fixed_parts(key: str) -> list[str]:
        return [key[:1], *re.findall(r"\d+", key)]

    key, by_key = sources.label_key(typed), {sources.label_key(label): label for label in known}
    alike = [other for other in by_key if fixed_parts(other) == fixed_parts(key)]
    close = get_close_matches(key, alike, n=1, cutoff=_LIKENESS_OF_A_SLIP)
    return by_key[close[0]] if close else None
