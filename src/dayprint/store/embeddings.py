"""What the image model made of each photo, and the tiny grey sketch that is kept beside it."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from dayprint.store.database import Part, listed
from dayprint.vision.quality import SKETCH_SIZE


class Embeddings(Part):
    """Each matrix has a row for each id, in the order asked."""

    def read(self, ids: Iterable[int]) -> NDArray[np.float32]:
        return as_matrix(self._blobs("embedding", ids)).astype(np.float32)

    def sketches(self, ids: Iterable[int]) -> NDArray[np.uint8]:
        blobs = self._blobs("sketch", ids)
        return np.frombuffer(b"".join(blobs), np.uint8).reshape(-1, SKETCH_SIZE, SKETCH_SIZE)

    def add(self, photo_id: int, embedding: bytes, sketch: bytes) -> None:
        """A skimmed photo's `embedding` is empty."""
        row = photo_id, embedding, sketch
        self._db.execute("INSERT OR REPLACE INTO embeddings VALUES (?, ?, ?)", row)

    def _blobs(self, column: str, ids: Iterable[int]) -> list[bytes]:
        rows = self._db.execute(
            f"SELECT {column} FROM json_each(?) AS asked "
            "CROSS JOIN embeddings ON photo = asked.value ORDER BY asked.key",
            (listed(ids),),
        )
        return [blob for (blob,) in rows]


def as_matrix(blobs: Sequence[bytes]) -> NDArray[np.float16]:
    return np.frombuffer(b"".join(blobs), np.float16).reshape(len(blobs), -1 if blobs else 0)
