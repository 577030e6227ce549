"""A study's own scheme for scenes or activities: a linear rule over the stored embeddings."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dayprint.fields import FIELDS, Field
from dayprint.study.store import Store


@dataclass(frozen=True)
class Scheme:
    origin: str
    """`vocabulary` or `classifier`."""
    labels: list[str]
    weights: NDArray[Any]
    """A row for each label, its bias last."""

    def label(self, embeddings: NDArray[Any]) -> list[str]:
        scores = embeddings @ self.weights[:, :-1].T + self.weights[:, -1]
        return [self.labels[index] for index in scores.argmax(axis=1)]


def read_schemes(store: Store) -> dict[str, Scheme]:
    schemes = {}
    for field, origin, text, blob in store.execute("SELECT * FROM schemes"):
        labels = json.loads(text)
        weights = np.frombuffer(blob, np.float32).reshape(len(labels), -1)
        schemes[field] = Scheme(origin, labels, weights)
    return schemes


def field_named(name: str) -> Field:
    return next(field for field in FIELDS if field.name == name)


def declared_labels(store: Store) -> dict[str, list[str]]:
    records = store.setting("schemes") or {}
    return {field: record["labels"] for field, record in records.items() if record}


def save_scheme(store: Store, field: str, scheme: Scheme | None) -> None:
    store.execute("DELETE FROM schemes WHERE field = ?", (field,))
    if scheme:
        row = (scheme.origin, json.dumps(scheme.labels), np.float32(scheme.weights).tobytes())
        store.execute("INSERT INTO schemes VALUES (?, ?, ?, ?)", (field, *row))
    # The record of what labelled the photos outlasts the erasure of the weights.
    record = scheme and {"origin": scheme.origin, "labels": scheme.labels}
    store.remember("schemes", (store.setting("schemes") or {}) | {field: record})
