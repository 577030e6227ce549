"""The cards and tables that photos came from, and what was skipped in each."""

import json
from dataclasses import dataclass, replace

import polars as pl

from dayprint.store.database import AMONG, Part, listed
from dayprint.store.photos import CLOCK, COLUMNS
from dayprint.store.wearers import Wearer

_SKIPPED = {"file": pl.String, "reason": pl.String} | {name: COLUMNS[name] for name in CLOCK}


@dataclass(frozen=True)
class Source:
    """One card or one table. Several may have lain at one path in turn."""

    path: str
    id: int = 0
    """0 until it is stored."""
    date: str | None = None
    """The --date that its photos were last given."""
    digest: str | None = None
    """Of a table's file."""
    columns: list[str] | None = None
    """The label columns that a table had, if that was recorded."""


class Sources(Part):
    def of(self, wearer: Wearer) -> list[Source]:
        """Oldest first."""
        rows = self._db.execute(
            "SELECT path, id, date, digest, columns FROM sources WHERE wearer = ? ORDER BY id",
            (wearer.id,),
        )
        return [
            Source(path, id_, date, digest, json.loads(columns or "null"))
            for path, id_, date, digest, columns in rows
        ]

    def paths(self) -> list[str]:
        return [path for (path,) in self._db.execute("SELECT DISTINCT path FROM sources")]

    def save(self, wearer: Wearer, source: Source) -> Source:
        row = (wearer.id, source.path, source.date, source.digest, json.dumps(source.columns))
        saved = self._db.execute(
            "INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET "
            "path = excluded.path, date = excluded.date, digest = excluded.digest, "
            "columns = excluded.columns",
            (source.id or None, *row),
        )
        return replace(source, id=source.id or saved.lastrowid or 0)

    def drop_empty(self, wearer: Wearer) -> None:
        """A table stays, to be known again: it may have given labels to another's rows."""
        self._db.execute(
            "DELETE FROM sources WHERE wearer = ? AND digest IS NULL "
            "AND NOT EXISTS (SELECT 1 FROM photos WHERE source = sources.id)",
            (wearer.id,),
        )

    def skipped(self, wearer: Wearer) -> pl.DataFrame:
        """`id`, `file`, `reason`, and the CLOCK columns, which are null for an unknown time."""
        theirs = (
            "(SELECT skipped.rowid AS id, skipped.* FROM skipped "
            "JOIN sources ON source = sources.id WHERE wearer = ?)"
        )
        return self._db.frame({"id": pl.Int64, **_SKIPPED}, theirs, wearer.id)

    def list_skipped(self, source: Source, skipped: pl.DataFrame) -> bool:
        """Replace the source's list, and say whether that changed it."""
        skipped = skipped.select(list(_SKIPPED))
        before = self._db.frame(_SKIPPED, "skipped WHERE source = ? ORDER BY rowid", source.id)
        self._db.execute("DELETE FROM skipped WHERE source = ?", (source.id,))
        self._db.insert("skipped", skipped.with_columns(source=source.id))
        return not before.equals(skipped)

    def unlist_skipped(self, ids: pl.Series) -> None:
        """Also from the lists of other wearers of the same card, whose results then change."""
        same = (
            f"rowid {AMONG} OR (file, stamp) IN "
            f"(SELECT file, stamp FROM skipped WHERE rowid {AMONG})"
        )
        going = (listed(ids), listed(ids))
        self._db.execute(
            "UPDATE wearers SET revision = revision + 1 WHERE id IN (SELECT wearer FROM sources "
            f"WHERE id IN (SELECT source FROM skipped WHERE {same}))",
            going,
        )
        self._db.execute(f"DELETE FROM skipped WHERE {same}", going)
