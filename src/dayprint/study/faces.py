"""Stored faces, and the user's decisions about whose they are."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.study import folder as files
from dayprint.study.photos import as_matrix
from dayprint.study.store import Store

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
    "descriptor": pl.Binary,
}


def read_faces(store: Store, wearer_id: int) -> pl.DataFrame:
    return store.frame(
        _COLUMNS,
        "(SELECT faces.*, id AS photo_id FROM photos JOIN faces ON faces.photo = id "
        "WHERE wearer = ? AND present)",
        wearer_id,
    )


def descriptors_of(faces: pl.DataFrame) -> NDArray[np.float16] | None:
    """None where they were erased, or never computed."""
    return None if faces["descriptor"].has_nulls() else as_matrix(faces["descriptor"].to_list())


def save_faces(store: Store, photo_id: int, key: str, found: Sequence[dict[str, Any]]) -> None:
    """Replace a photo's faces. One in the place of an earlier face keeps that one's id.

    Each of `found` has a box, the `MEASURES`, and bytes or None as `descriptor` and `crop`.
    """
    rows = store.execute("SELECT face, x, y, w, h FROM faces WHERE photo = ?", (photo_id,))
    earlier = {face: box for face, *box in rows}
    for face in earlier:
        files.remove(store.folder / files.thumbnail(face))
    store.execute("UPDATE faces SET present = 0, descriptor = NULL WHERE photo = ?", (photo_id,))
    kept = _match(earlier, [[one[edge] for edge in BOX] for one in found])
    names, count = (*BOX, *MEASURES, "descriptor"), len(earlier)
    for index, one in enumerate(found):
        count += index not in kept
        face = kept.get(index, f"{key}-{count}")
        store.execute(
            f"INSERT INTO faces (face, photo, present, {', '.join(names)}) "
            f"VALUES (?, ?, 1{', ?' * len(names)}) ON CONFLICT (face) DO UPDATE SET present = 1, "
            + ", ".join(f"{name} = excluded.{name}" for name in names),
            (face, photo_id, *(one[name] for name in names)),
        )
        if one["crop"]:
            files.write_thumbnail(store.folder, face, one["crop"])


def drop_descriptors(store: Store) -> None:
    """Remove all that could identify a face, also from photos that are set aside."""
    described = "SELECT photo FROM faces WHERE descriptor IS NOT NULL"
    store.execute(f"UPDATE photos SET face_models = NULL WHERE id IN ({described})")
    store.execute("UPDATE faces SET descriptor = NULL")
    for crop in store.folder.glob(f"{files.THUMBNAILS}/*/*-*.jpg"):
        files.remove(crop)


def read_decisions(store: Store, wearer_id: int) -> dict[int, dict[str, Any]]:
    """By number, oldest first."""
    rows = store.execute(
        "SELECT id, body FROM decisions WHERE wearer = ? ORDER BY id", (wearer_id,)
    )
    return {number: json.loads(body) for number, body in rows}


def save_decision(
    store: Store, wearer_id: int, body: dict[str, Any] | None, number: int | None = None
) -> None:
    """Add a decision, or replace the one with this `number`; with no `body`, remove it."""
    store.execute("DELETE FROM decisions WHERE id = ?", (number,))
    if body is not None:
        store.execute(
            "INSERT INTO decisions VALUES (?, ?, ?)", (number, wearer_id, json.dumps(body))
        )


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
