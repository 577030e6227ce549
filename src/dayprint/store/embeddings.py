"""What the image model made of each photo, and the tiny grey sketch that is kept beside it."""

import json
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.store.database import AMONG, Part, listed
from dayprint.vision.quality import SKETCH_SIZE

_PART = 256  # Few enough rows to stay in the processor's cache.


class Embeddings(Part):
    """Each matrix has a row for each id, in the order asked."""

    def read(self, ids: Iterable[int]) -> NDArray[np.float32]:
        return as_matrix(self._blobs("embedding", ids)).astype(np.float32)

    def likeness(self, ids: list[int], vector: NDArray[np.float32]) -> pl.DataFrame:
        """The `id` of each that has an embedding, in any order, and its product as `score`."""
        # In one piece, during which other threads can run.
        joined = (
            "SELECT json_group_array(photo), CAST(group_concat(embedding, '') AS BLOB) "
            f"FROM embeddings WHERE photo {AMONG} AND length(embedding) > 0"
        )
        found, scores = [], [np.empty(0, np.float32)]
        for start in range(0, len(ids), _PART):
            theirs, blob = self._db.execute(
                joined, (listed(ids[start : start + _PART]),)
            ).fetchone()
            if blob:
                found += json.loads(theirs)
                bits = np.frombuffer(blob, np.uint16).reshape(-1, len(vector))
                scores.append(_floats().take(bits, mode="wrap") @ vector)
        return pl.DataFrame(
            {"id": pl.Series(found, dtype=pl.Int64), "score": np.concatenate(scores)}
        )

    def sketches(self, ids: Iterable[int]) -> NDArray[np.uint8]:
        blobs = self._blobs("sketch", ids)
        return np.frombuffer(b"".join(blobs), np.uint8).reshape(-1, SKETCH_SIZE, SKETCH_SIZE)

    def add(self, photo_id: int, embedding: bytes, sketch: bytes) -> None:
        """A skimmed photo's `embedding` is empty."""
        row = photo_id, embedding, sketch
        self._db.execute("INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?)", row)

    def _blobs(self, column: str, ids: Iterable[int]) -> list[bytes]:
        rows = self._db.execute(
            f"SELECT asked.key, {column} FROM json_each(?) AS asked "
            "CROSS JOIN embeddings ON photo = asked.value",
            (listed(ids),),
        )
        return [blob for _, blob in sorted(rows)]  # SQLite would copy each blob to sort it.


def as_matrix(blobs: Sequence[bytes]) -> NDArray[np.float16]:
    return np.frombuffer(b"".join(blobs), np.float16).reshape(len(blobs), -1 if blobs else 0)


@cache
def _floats() -> NDArray[np.float32]:
    """Every float16, by its bits. Looking one up is twice as fast as NumPy's conversion."""
    with np.errstate(invalid="ignore"):
        return np.arange(2**16, dtype=np.uint16).view(np.float16).astype(np.float32)
