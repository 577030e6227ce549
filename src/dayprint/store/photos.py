"""Stored photos. A frame of video is one, and so is a row of a label table, which has no file."""

from collections.abc import Iterable
from enum import Enum, StrEnum

import polars as pl

from dayprint.fields import Field
from dayprint.schema import TIME
from dayprint.store.database import AMONG, Part, listed
from dayprint.store.labels import decoded, encoded
from dayprint.store.wearers import Wearer
from dayprint.timeline import OXFORD_EXPORT

_TEXTS = "key mark photo file time_source camera state set_aside problem unusable face_models"
COLUMNS = {
    **dict.fromkeys(_TEXTS.split(), pl.String),
    **dict.fromkeys(("id", "source", "size", "modified", "width", "height"), pl.Int64),
    **dict.fromkeys(("frame", "span", "change"), pl.Float64),
    **dict.fromkeys(("stated_offset", "summer_shift", "orientation", "faces"), pl.Int32),
    **dict.fromkeys(("stamp_is_utc", "still", "approved", "skimmed"), pl.Boolean),
    "stamp": TIME,
}
CLOCK = ("stamp", "stamp_is_utc", "stated_offset")
"""The columns from which a wall-clock time is derived."""
_IN_STUDY = "set_aside IS NULL AND (problem IS NULL OR state = 'done')"
_WITH_SKETCH = "EXISTS (SELECT 1 FROM embeddings WHERE embeddings.photo = id)"
_SKETCHED = f"set_aside IS NULL AND {_WITH_SKETCH}"
_SHARED_KEYS = "SELECT key FROM photos GROUP BY key HAVING count(*) > 1"


class PhotoState(StrEnum):
    """How far a photo has come."""

    HELD = "held"
    """It waits for the wearer's review."""
    NEW = "new"
    """It waits for the models."""
    DONE = "done"


class Which(Enum):
    """The kinds of photo that can be asked for."""

    ALL = "1"
    FILES = "file NOT NULL"
    TABLE_ROWS = "file IS NULL"
    FILES_OR_EXPORTED = f"(file NOT NULL OR time_source = '{OXFORD_EXPORT}')"
    IN_STUDY = _IN_STUDY
    """Neither set aside for its time, nor unreadable."""
    FILES_IN_STUDY = f"{_IN_STUDY} AND file NOT NULL"
    LEFT_OUT = f"NOT ({_IN_STUDY})"
    HELD = f"{_IN_STUDY} AND state = 'held'"
    """Waiting for the wearer's review."""
    REVIEWABLE = f"{_IN_STUDY} AND state = 'held' AND width NOT NULL"
    """Held, and with a thumbnail that the wearer can be shown."""
    SKETCHED = _SKETCHED
    """Those from which a day is read: each is skimmed, or else embedded."""
    SKIMMED = f"skimmed AND {_SKETCHED}"
    EMBEDDED = f"NOT skimmed AND {_SKETCHED}"
    EVER_EMBEDDED = f"NOT skimmed AND {_WITH_SKETCH}"
    """Also those that were set aside since, and may come back."""
    NOT_COMPARED = f"change IS NULL AND {_SKETCHED}"
    """Sketched, but not yet compared with its neighbours."""


class Photos(Part):
    def read(
        self,
        wearer: Wearer,
        which: Which,
        *names: str,
        labels: Iterable[Field] = (),
        corrections: Iterable[Field] = (),
    ) -> pl.DataFrame:
        """These columns, one for each of `labels`, and `corrected_<field>` for `corrections`."""
        asked = {"labels": list(labels), "corrections": list(corrections)}
        asked = {column: fields for column, fields in asked.items() if fields}
        columns = {name: COLUMNS[name] for name in names} | dict.fromkeys(asked, pl.String)
        theirs = f"photos WHERE wearer = ? AND {which.value}"
        # A row's span is compared with that in its table, to the last digit.
        read = self._db.frame if which is Which.TABLE_ROWS else self._db.long_frame
        photos = read(columns, theirs, wearer.id)
        for column, fields in asked.items():
            prefix = "corrected_" if column == "corrections" else ""
            photos = photos.drop(column).hstack(decoded(photos[column], fields, prefix))
        return photos

    def count(self, wearer: Wearer, which: Which) -> int:
        counted = f"SELECT count(*) FROM photos WHERE wearer = ? AND {which.value}"
        return int(self._db.value(counted, wearer.id))

    def any(self, wearer: Wearer, which: Which) -> bool:
        found = f"SELECT 1 FROM photos WHERE wearer = ? AND {which.value}"
        return bool(self._db.value(found, wearer.id))

    def count_skimmed(self) -> int:
        """Of all wearers."""
        return int(self._db.value("SELECT count(*) FROM photos WHERE skimmed"))

    def with_key(self, key: str, which: Which) -> pl.DataFrame:
        """Every column of that photo, with the `folder` of its source; or no row."""
        found = (
            "(SELECT *, (SELECT path FROM sources WHERE sources.id = source) AS folder "
            f"FROM photos WHERE key = ? AND {which.value})"
        )
        return self._db.frame(COLUMNS | {"folder": pl.String}, found, key)

    def any_file(self, *, labelled: bool = False) -> bool:
        state = "AND state = 'done'" if labelled else ""
        return bool(self._db.value(f"SELECT 1 FROM photos WHERE file NOT NULL {state}"))

    def add(self, wearer: Wearer, rows: pl.DataFrame) -> None:
        """A column that a photo does not have of its own is a field of its labels."""
        fields = [name for name in rows.columns if name not in COLUMNS]
        labels = {"labels": encoded(fields)} if fields else {}
        self._db.insert("photos", rows.with_columns(wearer=wearer.id, **labels).drop(fields))

    def update(self, rows: pl.DataFrame) -> None:
        """Give each photo, by its `id`, the values in the other columns."""
        self._db.update("photos", rows)

    def drop(self, ids: pl.Series) -> None:
        """Unlike those that are forgotten, these may be imported again."""
        self._db.execute(f"DELETE FROM photos WHERE id {AMONG}", (listed(ids),))

    def hold(self, wearer: Wearer) -> int:
        """Keep for review all that wait for the models, unless the wearer has approved them."""
        held = (
            "UPDATE photos SET state = 'held' WHERE wearer = ? AND state = 'new' AND NOT approved"
        )
        return self._db.execute(held, (wearer.id,)).rowcount

    def approve(self, ids: pl.Series) -> None:
        approved = f"UPDATE photos SET state = 'new', approved = 1 WHERE id {AMONG}"
        self._db.execute(approved, (listed(ids),))

    def claimed_twice(self) -> tuple[str, str, str] | None:
        """A photo that two wearers have in the study, and their names."""
        clash: tuple[str, str, str] | None = self._db.execute(
            "SELECT min(photo), min(name), max(name) "
            "FROM photos JOIN wearers ON wearer = wearers.id "
            f"WHERE key IN ({_SHARED_KEYS}) AND set_aside IS NULL GROUP BY key HAVING count(*) > 1"
        ).fetchone()
        return clash

    def unlabel_handed_over(self) -> None:
        """Where a corrected roster gives a photo to another, the first keeps nothing made of it."""
        handed_over = (
            f"SELECT id FROM photos AS old WHERE key IN ({_SHARED_KEYS}) AND set_aside NOT NULL "
            "AND state = 'done' "
            "AND EXISTS (SELECT 1 FROM photos WHERE key = old.key AND set_aside IS NULL)"
        )
        ids = (listed(id_ for (id_,) in self._db.execute(handed_over)),)
        self._db.execute(f"DELETE FROM embeddings WHERE photo {AMONG}", ids)
        self._db.execute(f"DELETE FROM readings WHERE photo {AMONG}", ids)
        self._db.execute(f"DELETE FROM faces WHERE photo {AMONG}", ids)
        unlabelled = "state = 'new', labels = '{}', change = NULL, width = NULL, skimmed = 0"
        self._db.execute(f"UPDATE photos SET {unlabelled} WHERE id {AMONG}", ids)
