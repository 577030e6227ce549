"""Learn a scheme from coded photos, and see how it does on wearers or days that it has not met."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from dayprint.coding.agreement import Agreement, agreement, with_the_model
from dayprint.coding.samples import Sample
from dayprint.errors import InputError
from dayprint.fields import Field
from dayprint.stages.read import read_photos
from dayprint.stages.read.events import read_with, readable
from dayprint.store import Scheme, Store, Wearer

FOLDS = 5
# Unit vectors have small entries, which the usual penalty of C=1 would shrink to nothing.
_INVERSE_PENALTY = 10


@dataclass(frozen=True)
class Fit:
    held_out_by: str
    """`wearer`, or `day` where the sample has one wearer."""
    classifier: Agreement
    before: Agreement
    """That of the labels which the classifier replaces, without anyone's corrections."""


def lessons(sample: Sample) -> pl.DataFrame:
    """The photos that a classifier can learn from."""
    return sample.seen.filter("is_embedded")


def learn(store: Store, coded: pl.DataFrame) -> Scheme:
    from sklearn.linear_model import LogisticRegression

    embeddings, labels = store.embeddings.read(coded["id"]), sorted(set(coded["coded"]))
    weights = np.zeros((len(labels), embeddings.shape[1] + 1))
    if len(labels) > 1:
        model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=1000)
        model.fit(embeddings, coded["coded"].to_numpy(), coded["share"].to_numpy())
        # With two labels there is one row of weights, which speaks for the second.
        weights[-len(model.coef_) :] = np.column_stack([model.coef_, model.intercept_])
    return Scheme("classifier", labels, weights.astype(np.float32))


def score(store: Store, field: Field, sample: Sample) -> Fit:
    coded = lessons(sample)
    # Neighbouring photos are near copies, so holding out single photos would flatter.
    unit = "wearer" if coded["wearer"].n_unique() > 1 else "day"
    if coded[unit].n_unique() < 2 or coded["coded"].n_unique() < 2:
        need = "To be scored, a sample needs two codes, and two wearers or days."
        raise InputError(f"{need} {sample.note}".strip())
    held_out = _held_out_labels(store, field, coded, unit)
    return Fit(unit, agreement(held_out, sample), with_the_model(store, field, sample))


def cross_fit(store: Store, field: Field, coded: pl.DataFrame) -> None:
    """Keep, for corrected minutes, every photo's label from a scheme that never met its day.

    A classifier is right too often on the photos that taught it, which would hide its errors. The
    folds take the study's days in turn, so that they owe nothing to which photos were drawn.
    """
    wearers = store.wearers.all()
    each = [_readable(store, one).with_columns(wearer=pl.lit(one.name)) for one in wearers]
    photos = pl.concat(each).with_columns(fold=pl.struct("wearer", "day").rank("dense") % FOLDS)
    for fold in photos.partition_by("fold"):
        others = coded.join(fold, "id", "anti", maintain_order="left")
        scheme = learn(store, others) if others.height else None
        for theirs in fold.partition_by("wearer"):
            labels = theirs.select("id", label=pl.lit(None, pl.String))
            if scheme:
                labels = read_with(store, theirs, field.name, scheme).rename({field.name: "label"})
            store.schemes.save_cross_fitted(field.name, labels)


def _held_out_labels(store: Store, field: Field, coded: pl.DataFrame, unit: str) -> pl.DataFrame:
    """The `coded` photos, each with the `model` label of a scheme that never met its `unit`.

    The days are read with that scheme, so that the score is that of the labels which it would give.
    """
    from sklearn.model_selection import GroupKFold

    folds, groups = GroupKFold(min(FOLDS, coded[unit].n_unique())), coded[unit].rank("dense")
    labelled = []
    for seen, unseen in folds.split(groups.to_numpy(), groups=groups.to_numpy()):
        scheme = learn(store, coded[seen])
        for theirs in coded[unseen].partition_by("wearer"):
            days = _readable(store, store.wearers.one(theirs["wearer"][0]))
            days = days.join(theirs, "day", "semi", maintain_order="left")
            labels = read_with(store, days, field.name, scheme)
            labelled.append(labels.rename({field.name: "model"}))
    return coded.drop("model").join(pl.concat(labelled), "id")


def _readable(store: Store, wearer: Wearer) -> pl.DataFrame:
    return readable(store, wearer, read_photos(store, wearer))
