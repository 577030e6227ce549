"""What each step of correcting replaced, so that it can be undone at any later time."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from dayprint.fields import Field, Fields
from dayprint.store.database import AMONG, Part, listed
from dayprint.store.labels import decoded, encoded
from dayprint.store.wearers import Wearer


@dataclass(frozen=True)
class Step:
    number: int
    kind: str
    fields: set[str]
    """The names of those that it changed."""
    ids: pl.Series


class Undo(Part):
    """A step is numbered by the wearer's revision before it, so no number is given twice."""

    def record(self, wearer: Wearer, kind: str, earlier: Mapping[str, pl.DataFrame]) -> None:
        """`earlier` has, by field, each photo's id and the correction that is being replaced."""
        by_photo = defaultdict[int, dict[str, object]](dict)
        for name, rows in earlier.items():
            for photo, label in rows.iter_rows():
                by_photo[photo][name] = label
        rows = pl.DataFrame(
            {"photo": list(by_photo), "earlier": map(json.dumps, by_photo.values())}
        )
        step = {"wearer": wearer.id, "step": wearer.revision, "kind": pl.lit(kind)}
        self._db.insert("undo", rows.with_columns(**step))

    def last(self, wearer: Wearer) -> Step | None:
        number = self._db.value("SELECT max(step) FROM undo WHERE wearer = ?", wearer.id)
        if number is None:
            return None
        columns = {"photo": pl.Int64, "kind": pl.String, "earlier": pl.String}
        rows = self._db.frame(columns, "undo WHERE wearer = ? AND step = ?", wearer.id, number)
        fields = {name for text in rows["earlier"].unique() for name in json.loads(text)}
        return Step(number, rows["kind"][0], fields, rows["photo"])

    def take_back(self, wearer: Wearer, step: Step) -> None:
        which = (wearer.id, step.number)
        self._db.execute(
            "UPDATE photos SET corrections = json_patch(corrections, earlier) FROM undo "
            "WHERE undo.photo = id AND undo.wearer = ? AND step = ?",
            which,
        )
        self._db.execute("DELETE FROM undo WHERE wearer = ? AND step = ?", which)

    def last_kinds(self, ids: pl.Series, field: Field) -> pl.DataFrame:
        """The `kind` of the last step that changed this field, for each `id` that has one."""
        latest = (
            f"(SELECT photo AS id, kind, max(step) FROM undo WHERE photo {AMONG} "
            "AND json_type(earlier, ?) NOT NULL GROUP BY photo)"
        )
        columns = {"id": pl.Int64, "kind": pl.String}
        return self._db.frame(columns, latest, listed(ids), f'$."{field.name}"')

    def labels(self, wearer: Wearer, fields: Fields) -> pl.DataFrame:
        """The `id`, `step` and `fields` of all that undoing could bring back."""
        theirs = "(SELECT photo AS id, step, earlier FROM undo WHERE wearer = ?)"
        columns = {"id": pl.Int64, "step": pl.Int64, "earlier": pl.String}
        rows = self._db.frame(columns, theirs, wearer.id)
        return rows.drop("earlier").hstack(decoded(rows["earlier"], fields, ""))

    def reword(self, rows: pl.DataFrame) -> None:
        """Rows like those of `labels`, with no null."""
        fields = [name for name in rows.columns if name not in ("id", "step")]
        self._db.for_each(
            "UPDATE undo SET earlier = json_patch(earlier, ?) WHERE photo = ? AND step = ?",
            rows.select(encoded(fields), "id", "step"),
        )
