"""What coders said of photos. Unlike corrections, answers change no label."""

import polars as pl

from dayprint.store.database import Part
from dayprint.store.wearers import Wearer

SETTLED = ""
"""Stands as the coder of the answer on which the coders settled."""

_COLUMNS = {"id": pl.Int64, "field": pl.String, "coder": pl.String, "label": pl.String}


class Answers(Part):
    def of(self, wearer: Wearer) -> pl.DataFrame:
        """The photo's `id`, and the `field`, `coder` and `label` of each answer."""
        theirs = (
            "(SELECT id, field, coder, label FROM answers JOIN photos ON answers.photo = id "
            "WHERE wearer = ?) ORDER BY id, field, coder"
        )
        return self._db.frame(_COLUMNS, theirs, wearer.id)

    def coders(self) -> list[str]:
        rows = self._db.execute("SELECT DISTINCT coder FROM answers ORDER BY coder")
        return [coder for (coder,) in rows if coder != SETTLED]

    def save(self, answers: pl.DataFrame) -> None:
        """Rows like those of `of`. Each replaces that coder's earlier one; a null removes it."""
        self._db.for_each(
            "DELETE FROM answers WHERE photo = ? AND field = ? AND coder = ?",
            answers.select("id", "field", "coder"),
        )
        given = answers.drop_nulls("label").select("field", "coder", "label", photo="id")
        self._db.insert("answers", given)
