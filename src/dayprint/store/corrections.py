"""Labels that people give, in steps. What each replaced is kept, so that it can be undone."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from dayprint.fields import Field, Fields
from dayprint.store.database import AMONG, Part, listed
from dayprint.store.labels import Labels, decoded, encoded
from dayprint.store.wearers import Wearer

Changes = Mapping[Field, pl.DataFrame]
"""For each field, the `id` and new `label` of some photos. A null takes a correction back."""
_LABEL = pl.col("label")


@dataclass(frozen=True)
class Step:
    number: int
    kind: str
    fields: set[str]
    """The names of those that it changed."""
    ids: pl.Series


class Corrections(Part):
    """A step is numbered by the wearer's revision before it, so no number is given twice."""

    def of(self, ids: pl.Series, fields: Sequence[Field]) -> pl.DataFrame:
        """The `id` and each `corrected_<field>` of those of these photos that are still there."""
        columns = {"id": pl.Int64, "corrections": pl.String}
        rows = self._db.frame(columns, f"photos WHERE id {AMONG}", listed(ids))
        return rows.select("id").hstack(decoded(rows["corrections"], fields, "corrected_"))

    def save(self, wearer: Wearer, kind: str, changes: Changes) -> None:
        """As one step. What is stored already is no step."""
        earlier = defaultdict[int, dict[str, object]](dict)
        for field, rows in changes.items():
            was = pl.col(f"corrected_{field.name}")
            rows = rows.join(self.of(rows["id"], [field]), "id").filter(was.ne_missing(_LABEL))
            Labels(self._db).correct(rows.select("id", _LABEL.alias(field.name)))
            for photo, label in rows.select("id", was).iter_rows():
                earlier[photo][field.name] = label
        if earlier:
            step = self._db.value("SELECT revision FROM wearers WHERE id = ?", wearer.id)
            rows = pl.DataFrame(
                {"photo": list(earlier), "earlier": map(json.dumps, earlier.values())}
            )
            self._db.insert(
                "undo", rows.with_columns(wearer=wearer.id, step=step, kind=pl.lit(kind))
            )
            self._touch(wearer)

    def last_step(self, wearer: Wearer) -> Step | None:
        number = self._db.value("SELECT max(step) FROM undo WHERE wearer = ?", wearer.id)
        if number is None:
            return None
        columns = {"photo": pl.Int64, "kind": pl.String, "earlier": pl.String}
        rows = self._db.frame(columns, "undo WHERE wearer = ? AND step = ?", wearer.id, number)
        fields = {name for text in rows["earlier"].unique() for name in json.loads(text)}
        return Step(number, rows["kind"][0], fields, rows["photo"])

    def undo(self, wearer: Wearer, step: Step) -> None:
        which = (wearer.id, step.number)
        self._db.execute(
            "UPDATE photos SET corrections = json_patch(corrections, earlier) FROM undo "
            "WHERE undo.photo = id AND undo.wearer = ? AND step = ?",
            which,
        )
        self._db.execute("DELETE FROM undo WHERE wearer = ? AND step = ?", which)
        self._touch(wearer)

    def last_kinds(self, ids: pl.Series, field: Field) -> pl.DataFrame:
        """The `kind` of the last step that changed this field, for each `id` that has one."""
        latest = (
            f"(SELECT photo AS id, kind, max(step) FROM undo WHERE photo {AMONG} "
            "AND json_type(earlier, ?) NOT NULL GROUP BY photo)"
        )
        columns = {"id": pl.Int64, "kind": pl.String}
        return self._db.frame(columns, latest, listed(ids), f'$."{field.name}"')

    def replaced(self, wearer: Wearer, fields: Fields) -> pl.DataFrame:
        """The `id`, `undo_step` and `fields` of all that undoing could bring back."""
        theirs = "(SELECT photo AS id, step AS undo_step, earlier FROM undo WHERE wearer = ?)"
        columns = {"id": pl.Int64, "undo_step": pl.Int64, "earlier": pl.String}
        rows = self._db.frame(columns, theirs, wearer.id)
        return rows.drop("earlier").hstack(decoded(rows["earlier"], fields, ""))

    def single_label_fields(self, wearer: Wearer) -> set[str]:
        """The names of those that have a correction, or one that undoing could bring back."""
        rows = self._db.execute(
            "SELECT DISTINCT key FROM (SELECT corrections AS labels FROM photos WHERE wearer = ?1 "
            "UNION SELECT earlier FROM undo WHERE wearer = ?1), json_each(labels) "
            "WHERE type = 'text'",
            (wearer.id,),
        )
        return {name for (name,) in rows}

    def reword_replaced(self, rows: pl.DataFrame) -> None:
        """Rows like those of `replaced`, with no null."""
        fields = [name for name in rows.columns if name not in ("id", "undo_step")]
        self._db.for_each(
            "UPDATE undo SET earlier = json_patch(earlier, ?) WHERE photo = ? AND step = ?",
            rows.select(encoded(fields), "id", "undo_step"),
        )

    def _touch(self, wearer: Wearer) -> None:
        """Counted apart, since corrections can be laid over the last results."""
        touched = "UPDATE wearers SET revision = revision + 1, corrections = corrections + 1"
        self._db.execute(f"{touched} WHERE id = ?", (wearer.id,))
