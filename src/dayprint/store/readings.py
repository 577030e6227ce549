"""What was read of each photo's event. With these, no result needs the embeddings."""

import polars as pl

from dayprint.fields import Fields
from dayprint.store.database import AMONG, Part, listed
from dayprint.store.labels import decoded, encoded
from dayprint.store.wearers import Wearer

_COLUMNS = {
    "id": pl.Int64,
    "basis": pl.String,
    "confidence": pl.Float64,
    "person_near": pl.Float64,
}


class Readings(Part):
    """Rows have a photo's `id`, its day's `basis`, `confidence`, `person_near` and labels."""

    def of(self, wearer: Wearer, fields: Fields) -> pl.DataFrame:
        theirs = (
            "(SELECT id, readings.* FROM photos JOIN readings ON readings.photo = id "
            "WHERE wearer = ?)"
        )
        rows = self._db.long_frame(_COLUMNS | {"labels": pl.String}, theirs, wearer.id)
        return rows.drop("labels").hstack(decoded(rows["labels"], fields, ""))

    def drop(self, ids: pl.Series) -> None:
        self._db.execute(f"DELETE FROM readings WHERE photo {AMONG}", (listed(ids),))

    def save(self, rows: pl.DataFrame) -> None:
        labels = encoded([name for name in rows.columns if name not in _COLUMNS])
        self._db.for_each(
            "INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?, ?)", rows.select(*_COLUMNS, labels)
        )
