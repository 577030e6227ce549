"""Give a field a scheme of the study's own, or take it away, and label the photos with it."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.coding.labels import codable, field_called, labels_of
from dayprint.errors import InputError
from dayprint.fields import ACTIVITY, FIELDS, Field
from dayprint.stages.label import embed_vocabularies
from dayprint.stages.read import read_timeline
from dayprint.stages.read.meanings import coarse_labels
from dayprint.store import Scheme, Store, Which
from dayprint.text import counted, some_of
from dayprint.vision.labels import best_labels
from dayprint.vision.weights import ModelFiles

_CHUNK = 4096


@dataclass(frozen=True)
class SchemeInUse:
    field: str
    labels: list[str]
    """Empty for a field that was taken out."""
    notes: list[str]


def use_scheme(
    store: Store, path: Path, field: Field, fine: str | None, models: ModelFiles
) -> SchemeInUse:
    """`fine` names the field that a dictionary starts from, where the file does not."""
    others = tuple(one for one in codable(store).values() if one.name != field.name)
    scheme = sources.read_scheme(path, field, others)
    if isinstance(scheme, sources.Dictionary):
        notes = _use_dictionary(
            store, field, field_called(store, fine or scheme.of or ACTIVITY.name), scheme
        )
    elif fine:
        raise InputError(
            f"{path.name} is no dictionary. That has the columns annotation and label."
        )
    else:
        notes = _use_vocabulary(store, field, scheme, models)
    return SchemeInUse(field.name, labels_of(store, field), notes)


def drop_scheme(store: Store, field: Field) -> SchemeInUse:
    """Corrections and answers are kept, and show again if an own field comes back."""
    if field not in FIELDS and (coarser := _coarser(store, field)):
        raise InputError(f"The field {coarser} is made from {field.name}. Reset that one first.")
    if not field.coarsens:
        _require_embeddings_kept(store)
    relabel(store, field, None)
    return SchemeInUse(field.name, labels_of(store, field) if field in FIELDS else [], [])


def relabel(store: Store, field: Field, scheme: Scheme | None) -> None:
    store.schemes.save(field.name, scheme)
    _label_photos(store, field, scheme)


def _use_vocabulary(
    store: Store, field: Field, vocabulary: sources.Vocabulary, models: ModelFiles
) -> list[str]:
    _require_embeddings_kept(store)
    store.schemes.declare_vocabulary(field.name, vocabulary)
    embed_vocabularies(store, models)
    _label_photos(store, field, store.schemes.all().get(field.name))
    if store.photos.any_file():
        return []
    return [
        "The study has no photos for a model to label, so no label changes. Give these with "
        f"`dayprint codes import`, or run a table that has a {field.name} column."
    ]


def _use_dictionary(
    store: Store, field: Field, fine: Field, dictionary: sources.Dictionary
) -> list[str]:
    if field in FIELDS or field.name == fine.name:
        raise InputError("A dictionary makes a further field. Give that a name with --field.")
    if fine.coarsens or _coarser(store, field):
        raise InputError("One dictionary cannot build on another. Map the finest codes in each.")
    store.schemes.declare_dictionary(field.name, fine.name, dictionary.coarse)
    _label_photos(store, field, None)
    notes = _about_unmapped(store, field_called(store, field.name), fine)
    if disputed := [f"{code!r} as {dictionary.coarse[code]!r}" for code in dictionary.disputed]:
        notes.append(f"Mapped in two ways, of which the first holds: {some_of(disputed)}.")
    return notes


def _about_unmapped(store: Store, field: Field, fine: Field) -> list[str]:
    each = [read_timeline(store, wearer)[fine.name] for wearer in store.wearers.all()]
    in_use = pl.concat([pl.Series(fine.name, [], pl.String), *each]).drop_nulls()
    lacking = in_use.filter(coarse_labels(field, in_use).is_null())
    if lacking.is_empty():
        return []
    commonest = lacking.value_counts().sort("count", fine.name, descending=[True, False])[fine.name]
    return [
        f"The dictionary lacks the {fine.name} of {counted(len(lacking), 'photo')}, whose "
        f"{field.name} is therefore empty: {some_of([repr(code) for code in commonest])}."
    ]


def _coarser(store: Store, field: Field) -> str | None:
    return next((one.name for one in store.state.fields if one.coarsens == field.name), None)


def _require_embeddings_kept(store: Store) -> None:
    if store.state.is_erased and store.photos.any_file():
        raise InputError("The study's pictures were erased, so its photos cannot be labelled anew.")


def _label_photos(store: Store, field: Field, scheme: Scheme | None) -> None:
    for wearer in store.wearers.all():
        for photos in store.photos.read(wearer, Which.EVER_EMBEDDED, "id").iter_slices(_CHUNK):
            labels = None
            if scheme:
                labels = pl.Series(scheme.label(store.embeddings.read(photos["id"])))
            elif field in FIELDS:
                labels = pl.Series(best_labels(field.name, store.embeddings.read(photos["id"])))
            store.labels.set(photos.with_columns(pl.lit(labels, pl.String).alias(field.name)))
        store.wearers.note_read(wearer, None)
        store.wearers.touch_results(wearer)
