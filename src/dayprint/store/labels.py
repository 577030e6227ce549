"""What is said about photos. Labels are JSON by field, so a new field needs no new column."""

from collections.abc import Iterable, Sequence

import polars as pl

from dayprint.fields import Field
from dayprint.store.database import AMONG, Part, listed
from dayprint.store.wearers import Wearer


class Labels(Part):
    """`rows` have an `id`, and a column for each field to change. A null removes a label."""

    def set(self, rows: pl.DataFrame) -> None:
        """Those that a model or a table gives."""
        self._patch("labels", rows)

    def correct(self, rows: pl.DataFrame) -> None:
        """Those that a person gives. They lie over the others, which are kept."""
        self._patch("corrections", rows)

    def of_tables(self, field: Field) -> list[str]:
        """Each label that a row of a label table has for this field, once."""
        distinct = "SELECT DISTINCT json_extract(labels, ?) FROM photos WHERE file IS NULL"
        return [label for (label,) in self._db.execute(distinct, (f'$."{field.name}"',)) if label]

    def pattern_names(self, wearer: Wearer) -> pl.DataFrame:
        """The `id` of each photo that was in a pattern when the user gave that a `name`.

        The photos that got it together share a `naming`.
        """
        named = (
            "(SELECT id, name, naming FROM pattern_names JOIN photos ON pattern_names.photo = id "
            "WHERE wearer = ?)"
        )
        schema = {"id": pl.Int64, "name": pl.String, "naming": pl.Int64}
        return self._db.frame(schema, named, wearer.id)

    def name_pattern(self, photo_ids: pl.Series, name: str) -> None:
        self.unname(photo_ids)
        (last,) = self._db.execute("SELECT coalesce(max(naming), 0) FROM pattern_names").fetchone()
        rows = photo_ids.to_frame("photo").with_columns(name=pl.lit(name), naming=last + 1)
        self._db.insert("pattern_names", rows)

    def unname(self, photo_ids: pl.Series) -> None:
        self._db.execute(f"DELETE FROM pattern_names WHERE photo {AMONG}", (listed(photo_ids),))

    def reword_pattern_names(self, rows: pl.DataFrame) -> None:
        """`rows` have an `id` and a `name`."""
        self._db.for_each("UPDATE pattern_names SET name = ? WHERE photo = ?", rows["name", "id"])

    def _patch(self, column: str, rows: pl.DataFrame) -> None:
        if fields := [name for name in rows.columns if name != "id"]:
            self._db.for_each(
                f"UPDATE photos SET {column} = json_patch({column}, ?) WHERE id = ?",
                rows.select(encoded(fields), "id"),
            )


def encoded(fields: Iterable[str]) -> pl.Expr:
    return pl.struct(fields).struct.json_encode()


def decoded(texts: pl.Series, fields: Sequence[Field], prefix: str) -> pl.DataFrame:
    columns = texts.str.json_decode(pl.Struct({one.name: one.dtype for one in fields}))
    return columns.struct.unnest().rename(lambda name: prefix + name)
