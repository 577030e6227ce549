"""Learn a scheme from coded photos, and see how it does on wearers or days that it has not met."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.fields import Field
from dayprint.stages.read import read_photos
from dayprint.stages.read.events import read_with, readable
from dayprint.store import Scheme, Store

FOLDS = 5
# Unit vectors have small entries, which the usual penalty of C=1 would shrink to nothing.
_INVERSE_PENALTY = 10


def learn(embeddings: NDArray[np.float32], codes: NDArray[np.str_]) -> Scheme:
    from sklearn.linear_model import LogisticRegression

    labels = sorted(set(codes))
    weights = np.zeros((len(labels), embeddings.shape[1] + 1))
    if len(labels) > 1:
        model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=1000)
        model.fit(embeddings, codes)
        # With two labels there is one row of weights, which speaks for the second.
        weights[-len(model.coef_) :] = np.column_stack([model.coef_, model.intercept_])
    return Scheme("classifier", labels, weights.astype(np.float32))


def held_out_labels(store: Store, field: Field, coded: pl.DataFrame, unit: str) -> pl.DataFrame:
    """The `coded` photos, each with the `model` label of a scheme that never met its `unit`.

    The days are read with that scheme, so that the score is that of the labels which it would give.
    """
    from sklearn.model_selection import GroupKFold

    embeddings, codes = store.embeddings.read(coded["id"]), coded["coded"].to_numpy()
    folds = GroupKFold(min(FOLDS, coded[unit].n_unique()))
    labelled = []
    for seen, unseen in folds.split(codes, groups=coded[unit].rank("dense").to_numpy()):
        scheme = learn(embeddings[seen], codes[seen])
        for theirs in coded[unseen].partition_by("wearer"):
            wearer = store.wearers.one(theirs["wearer"][0])
            days = readable(store, wearer, read_photos(store, wearer))
            days = days.join(theirs, "day", "semi", maintain_order="left")
            labelled.append(read_with(store, days, field.name, scheme))
    return coded.drop("model").join(pl.concat(labelled).rename({field.name: "model"}), "id")
