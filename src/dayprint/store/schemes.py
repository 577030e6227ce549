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

    def declare_vocabulary(self, field: str, vocabulary: dict[str, list[str]]) -> None:
        """It has no rule until one is saved."""
        self._record(field, {"origin": "vocabulary", "labels": list(vocabulary)})
        state = State(self._db)
        state.vocabularies = state.vocabularies | {field: vocabulary}

    def declare_dictionary(self, field: str, of: str, codes: dict[str, str]) -> None:
        labels = list(dict.fromkeys(codes.values()))
        self._record(field, {"origin": "dictionary", "labels": labels, "of": of, "codes": codes})

    def extend_dictionary(self, field: str, codes: dict[str, str]) -> None:
        """A code that it has already keeps its label."""
        state = State(self._db)
        record = state.schemes[field]
        new = {code: label for code, label in codes.items() if code not in record["codes"]}
        state.schemes = state.schemes | {field: record | {"codes": record["codes"] | new}}

    def save(self, field: str, scheme: Scheme | None) -> None:
        """None removes it. A rule for some of the field's labels leaves the others to coders."""
        if scheme is None:
            return self._record(field, None)
        declared = State(self._db).declared_labels.get(field, [])
        kept = declared if set(declared) & set(scheme.labels) else []
        labels = list(dict.fromkeys([*kept, *scheme.labels]))
        self._record(field, {"origin": scheme.origin, "labels": labels})
        row = (scheme.origin, json.dumps(scheme.labels), np.float32(scheme.weights).tobytes())
        self._db.execute("INSERT INTO schemes VALUES (?, ?, ?, ?)", (field, *row))

    def _record(self, field: str, record: dict[str, Any] | None) -> None:
        """In place of all that the field had."""
        self._db.execute("DELETE FROM schemes WHERE field = ?", (field,))
        self._db.execute("DELETE FROM cross_fitted WHERE field = ?", (field,))
        state = State(self._db)
        state.schemes = {
            name: one for name, one in (state.schemes | {field: record}).items() if one
        }
        state.vocabularies = {
            name: words for name, words in state.vocabularies.items() if name != field
        }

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
