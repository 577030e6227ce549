"""A study's own scheme for a field: a linear rule over the stored embeddings."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.store.database import Part
from dayprint.store.state import State
from dayprint.store.wearers import Wearer


@dataclass(frozen=True)
class Scheme:
    origin: str
    """`vocabulary` or `classifier`."""
    labels: list[str]
    weights: NDArray[Any]
    """A row for each label, its bias last."""

    def scores(self, embeddings: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(embeddings @ self.weights[:, :-1].T + self.weights[:, -1])

    def label(self, embeddings: NDArray[Any]) -> list[str]:
        """Of each photo alone."""
        return [self.labels[index] for index in self.scores(embeddings).argmax(axis=1)]


class Schemes(Part):
    def all(self) -> dict[str, Scheme]:
        """By field. There are none once the pictures are erased."""
        schemes = {}
        for field, origin, text, blob in self._db.execute("SELECT * FROM schemes"):
            labels = json.loads(text)
            weights = np.frombuffer(blob, np.float32).reshape(len(labels), -1)
            schemes[field] = Scheme(origin, labels, weights)
        return schemes

    def save(self, field: str, scheme: Scheme | None) -> None:
        """None removes it."""
        state = State(self._db)
        records = state.schemes
        self._db.execute("DELETE FROM schemes WHERE field = ?", (field,))
        self._db.execute("DELETE FROM cross_fitted WHERE field = ?", (field,))
        if scheme:
            row = (scheme.origin, json.dumps(scheme.labels), np.float32(scheme.weights).tobytes())
            self._db.execute("INSERT INTO schemes VALUES (?, ?, ?, ?)", (field, *row))
            records[field] = {"origin": scheme.origin, "labels": scheme.labels}
        else:
            records.pop(field, None)
        state.schemes = records

    def cross_fitted(self, wearer: Wearer, field: str) -> pl.DataFrame:
        """Each photo's `id`, and its `label` from a classifier that never met its day."""
        theirs = (
            "(SELECT id, label FROM photos JOIN cross_fitted ON cross_fitted.photo = id "
            "WHERE wearer = ? AND field = ?)"
        )
        return self._db.frame({"id": pl.Int64, "label": pl.String}, theirs, wearer.id, field)

    def save_cross_fitted(self, field: str, labels: pl.DataFrame) -> None:
        """They go when the field's scheme next changes."""
        self._db.insert("cross_fitted", labels.select("label", photo="id", field=pl.lit(field)))
