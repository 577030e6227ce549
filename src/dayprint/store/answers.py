"""What coders said of photos. Unlike corrections, answers change no label."""

import polars as pl

from dayprint.store.database import Part
from dayprint.store.photos import CLOCK, COLUMNS, Which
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

    def with_photos(self, wearer: Wearer) -> pl.DataFrame:
        """The answers about photos in the study, each with its `photo`, `key` and CLOCK columns."""
        theirs = (
            "(SELECT photos.*, field, coder, label FROM answers "
            f"JOIN photos ON answers.photo = id WHERE wearer = ? AND {Which.IN_STUDY.value})"
        )
        of_photos = {name: COLUMNS[name] for name in ("photo", "key", *CLOCK)}
        return self._db.frame(_COLUMNS | of_photos, theirs, wearer.id)

    def to_questions(self, coder: str | None = None) -> pl.DataFrame:
        """Rows like those of `of`, for what the sample asks: one coder's, or everyone's."""
        asked = (
            "(SELECT photo AS id, field, coder, label FROM questions "
            "CROSS JOIN answers USING (photo, field) WHERE ?1 IS NULL OR coder = ?1)"
        )
        return self._db.frame(_COLUMNS, asked, coder)

    def answerable(self, key: str) -> int | None:
        """The id of that photo, if it is labelled and in the study."""
        found = f"SELECT id FROM photos WHERE key = ? AND state = 'done' AND {Which.IN_STUDY.value}"
        photo: int | None = self._db.value(found, key)
        return photo

    def labels_given(self, photo: int, field: str) -> list[str]:
        given = "SELECT label FROM answers WHERE photo = ? AND field = ?"
        return [label for (label,) in self._db.execute(given, (photo, field))]

    def fields(self) -> list[str]:
        return [field for (field,) in self._db.execute("SELECT DISTINCT field FROM answers")]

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
