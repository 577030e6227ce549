"""Delete so that nothing is left to recover, even if the deletion itself is interrupted.

The rows go in one transaction, which also notes that a scrub is due. The scrub then clears the
files and the database's unused space; whoever uses the study next finishes an unfinished one.
"""

import json
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

import polars as pl

from dayprint.store import folder as files
from dayprint.store.database import AMONG, Database, Part, listed, utc_now
from dayprint.store.results import Results
from dayprint.store.state import State
from dayprint.store.wearers import TOUCH, Wearer


class Deletions(Part):
    def __init__(self, database: Database, folder: Path) -> None:
        super().__init__(database)
        self._folder, self._state = folder, State(database)

    def require_scrub(self, ids: pl.Series | None = None) -> None:
        """Before these photos are deleted. Without any, every thumbnail will be looked at."""
        spared = set()
        if ids is not None:
            spared = {shelf.name for shelf in files.shelves(self._folder)}
            keys = self._db.execute(f"SELECT key FROM photos WHERE id {AMONG}", (listed(ids),))
            spared -= {files.shelf_of(key) for (key,) in keys}
        if self._state.is_scrub_due:
            spared &= set(self._state.spared_shelves)
        self._state.spared_shelves, self._state.is_scrub_due = sorted(spared), True

    def forget_photos(self, wearer: Wearer, ids: pl.Series) -> None:
        """Delete photos for good: they are refused if they are ever imported again."""
        going = (listed(ids),)
        theirs = f"photos WHERE id {AMONG} AND set_aside IS NULL"
        # A shared card lists these photos under its other wearers too, as outside their window.
        others = f"photos WHERE set_aside NOT NULL AND key IN (SELECT key FROM {theirs})"
        with self._db.transaction():
            self.require_scrub(ids)
            self._db.execute(
                f"INSERT OR IGNORE INTO forgotten_marks SELECT mark FROM {theirs}", going
            )
            self._db.execute(f"{TOUCH} WHERE id IN (SELECT wearer FROM {others})", going)
            self._db.execute(f"DELETE FROM {others}", going)
            self._db.execute(f"DELETE FROM photos WHERE id {AMONG}", going)
            self._db.execute(f"{TOUCH} WHERE id = ?", (wearer.id,))

    def erase_pictures(self) -> None:
        """Delete all that shows or identifies anyone, and keep what the numbers rest on."""
        with self._db.transaction():
            self._db.execute("DELETE FROM embeddings")
            self._db.execute("DELETE FROM schemes")
            self._db.execute("UPDATE faces SET descriptor = NULL")
            if not self._state.is_erased:
                self._state.settings_at_erasure = self._state.settings.flat()
            self._state.is_erased = True
            self.require_scrub()
            self.add_to_log("pictures", self._db.value("SELECT count(file) FROM photos"))

    def clear_demo(self) -> None:
        """Empty a study of simulated wearers, who must never be counted beside real ones."""
        with self._db.transaction():
            for table in ("wearers", "settings", "deletions", "forgotten_marks"):
                self._db.execute(f"DELETE FROM {table}")
            self.require_scrub()

    def log(self) -> pl.DataFrame:
        return self._db.frame({"at": pl.String, "kind": pl.String, "photos": pl.Int64}, "deletions")

    def add_to_log(self, kind: str, photos: int) -> None:
        self._db.execute("INSERT INTO deletions VALUES (?, ?, ?)", (utc_now(), kind, photos))

    def scrub(self, published: Iterable[Path]) -> bool:
        """Scrub if that is due, and say whether it was. The `published` files go too."""
        if not self._state.is_scrub_due:
            return False
        # One file that will not go, as when a spreadsheet holds it, must not keep the others.
        with ExitStack() as steps:
            steps.callback(self._purge_database)
            steps.callback(self._remove_orphan_thumbnails)
            for path in (*published, *self._outdated_results()):
                steps.callback(files.remove, path)
        self._state.spared_shelves = []
        self._state.is_scrub_due = False
        return True

    def _purge_database(self) -> None:
        with files.scratch(self._folder) as scratch:
            self._db.purge(scratch)

    def _outdated_results(self) -> list[Path]:
        current = self._db.execute("SELECT id, revision FROM wearers").fetchall()
        return [
            one.path
            for one in Results.all_in(self._folder)
            if (one.wearer, one.revision) not in current
        ]

    def _remove_orphan_thumbnails(self) -> None:
        decoded = (
            "SELECT json_group_array(key) FROM photos WHERE key GLOB ? AND width NOT NULL AND NOT ?"
        )
        spared = self._state.spared_shelves
        for shelf in (one for one in files.shelves(self._folder) if one.name not in spared):
            kept = json.loads(self._db.value(decoded, f"{shelf.name}*", self._state.is_erased))
            for path in files.thumbnails(shelf, but_of=set(kept)):
                files.remove(path)
            with suppress(OSError):  # Only if it is empty.
                shelf.rmdir()
        with suppress(OSError):
            (self._folder / files.THUMBNAILS).rmdir()
