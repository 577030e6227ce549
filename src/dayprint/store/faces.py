"""Stored faces, and the user's decisions about whose they are."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.social import Decision
from dayprint.store import folder as files
from dayprint.store.database import Database, Part, listed, utc_now
from dayprint.store.embeddings import as_matrix
from dayprint.store.wearers import Wearer

BOX = ("x", "y", "w", "h")
MEASURES = ("score", "sharpness", "yaw", "pitch")
_SAME_FACE_OVERLAP = 0.3
_COLUMNS = {
    "face": pl.String,
    "photo_id": pl.Int64,
    **dict.fromkeys(BOX, pl.Int64),
    **dict.fromkeys((*MEASURES, "variation"), pl.Float64),
    "person": pl.String,
    "group": pl.String,
    "follows": pl.String,
}


class Faces(Part):
    def __init__(self, database: Database, folder: Path) -> None:
        super().__init__(database)
        self._folder = folder

    def read(self, wearer: Wearer, *, missed_too: bool = False) -> pl.DataFrame:
        """A face that the present detector missed is kept, for the decisions that rest on it."""
        theirs = (
            "(SELECT faces.*, id AS photo_id FROM photos JOIN faces ON faces.photo = id "
            "WHERE wearer = ? AND (present OR ?))"
        )
        return self._db.frame(_COLUMNS, theirs, wearer.id, missed_too)

    def any(self, wearer: Wearer) -> bool:
        theirs = "SELECT 1 FROM photos JOIN faces ON faces.photo = id WHERE wearer = ?"
        return bool(self._db.value(theirs, wearer.id))

    def descriptors(self, faces: pl.Series) -> NDArray[np.float16] | None:
        """A row for each face id. None where they were erased, or never computed."""
        rows = self._db.execute(
            "SELECT descriptor FROM json_each(?) AS asked "
            "CROSS JOIN faces ON face = asked.value ORDER BY asked.key",
            (listed(faces),),
        )
        blobs = [blob for (blob,) in rows]
        return None if None in blobs else as_matrix(blobs)

    def boxes(self, photo_id: int) -> dict[str, list[int]]:
        rows = self._db.execute("SELECT face, x, y, w, h FROM faces WHERE photo = ?", (photo_id,))
        return {face: box for face, *box in rows}

    def replace(self, photo_id: int, key: str, found: Sequence[dict[str, Any]]) -> None:
        """Give a photo its faces anew. One in the place of an earlier face keeps that one's id.

        Each of `found` has a box, the `MEASURES`, and bytes or None as `descriptor` and `crop`.
        """
        earlier = self.boxes(photo_id)
        for face in earlier:
            files.remove(self._folder / files.thumbnail(face))
        self._db.execute(
            "UPDATE faces SET present = 0, descriptor = NULL WHERE photo = ?", (photo_id,)
        )
        kept = _match(earlier, [[one[edge] for edge in BOX] for one in found])
        names, count = (*BOX, *MEASURES, "descriptor"), len(earlier)
        for index, one in enumerate(found):
            if index not in kept:
                count += 1
            face = kept.get(index, f"{key}-{count}")
            self._db.execute(
                f"INSERT INTO faces (face, photo, present, {', '.join(names)}) "
                f"VALUES (?, ?, 1{', ?' * len(names)}) ON CONFLICT (face) DO UPDATE SET "
                + ", ".join(f"{name} = excluded.{name}" for name in ("present", *names)),
                (face, photo_id, *(one[name] for name in names)),
            )
            if one["crop"]:
                files.write_thumbnail(self._folder, face, one["crop"])

    def assign(self, faces: pl.DataFrame) -> None:
        """Store the `person`, `group`, `follows` and `variation` of each `face`."""
        self._db.update("faces", faces, by="face")

    def drop_descriptors(self) -> None:
        """Remove all that could identify a face, also from photos that are set aside."""
        described = "SELECT photo FROM faces WHERE descriptor NOT NULL"
        self._db.execute(f"UPDATE photos SET face_models = NULL WHERE id IN ({described})")
        self._db.execute("UPDATE faces SET descriptor = NULL")
        for shelf in files.shelves(self._folder):
            for crop in files.thumbnails(shelf):
                if "-" in crop.stem:
                    files.remove(crop)


class Decisions(Part):
    def of(self, wearer: Wearer) -> dict[int, Decision]:
        """By number, oldest first."""
        rows = self._db.execute(
            "SELECT id, body FROM decisions WHERE wearer = ? ORDER BY id", (wearer.id,)
        )
        return {number: Decision(**json.loads(body)) for number, body in rows}

    def numbers(self, wearer: Wearer) -> list[int]:
        rows = self._db.execute(
            "SELECT id FROM decisions WHERE wearer = ? ORDER BY id", (wearer.id,)
        )
        return [number for (number,) in rows]

    def add(self, wearer: Wearer, decision: Decision) -> None:
        row = (wearer.id, json.dumps(asdict(replace(decision, made=utc_now()))))
        self._db.execute("INSERT INTO decisions (wearer, body) VALUES (?, ?)", row)

    def revise(self, wearer: Wearer, revised: Mapping[int, Decision]) -> None:
        """Keep only those with these numbers, as they are here."""
        for number, stored in self.of(wearer).items():
            if number not in revised:
                self._db.execute("DELETE FROM decisions WHERE id = ?", (number,))
            elif revised[number] != stored:
                body = json.dumps(asdict(revised[number]))
                self._db.execute("UPDATE decisions SET body = ? WHERE id = ?", (body, number))


def _match(earlier: dict[str, list[int]], boxes: list[list[int]]) -> dict[int, str]:
    pairs = [
        (_overlap(old, box), index, face)
        for face, old in earlier.items()
        for index, box in enumerate(boxes)
    ]
    matched: dict[int, str] = {}
    for overlap, index, face in sorted(pairs, reverse=True):
        if overlap >= _SAME_FACE_OVERLAP and index not in matched and face not in matched.values():
            matched[index] = face
    return matched


def _overlap(a: list[int], b: list[int]) -> float:
    """Intersection over union."""
    across = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    down = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    shared = max(across, 0) * max(down, 0)
    return shared / (a[2] * a[3] + b[2] * b[3] - shared)
