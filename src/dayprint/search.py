"""Find photos by words, or by a photo like them."""

import datetime as dt
import io
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.errors import InputError, UnreadablePhotoError
from dayprint.pictures import decode
from dayprint.stages.analyse import read_table
from dayprint.store import Store, Wearer, Which
from dayprint.vision.encoder import ImageEncoder, TextEncoder
from dayprint.workspace import Workspace

LONGEST_QUERY = 1000
_CHUNK = 256  # Rows turned to floats at a time: few enough to stay in the processor's cache.
_Index = tuple[pl.DataFrame, NDArray[np.int8]]
"""A wearer's photos, each with its `row` and `scale` in a matrix of one-byte embeddings."""


class Search:
    """Keeps the text model and the embeddings in memory between searches."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._indexes: dict[Path, _Index] = {}
        self._image_encoder: ImageEncoder | None = None

    def find(
        self,
        text: str | None,
        like: str | Path | bytes | None,
        wearer: str | None,
        keep: pl.Expr,
        limit: int,
    ) -> pl.DataFrame:
        if bool(text and text.strip()) == bool(like):
            raise InputError("Search by words or by a photo: give one of the two.")
        if len(text or "") > LONGEST_QUERY or limit < 1:
            raise InputError(
                f"A search takes up to {LONGEST_QUERY} characters, and a limit above 0."
            )
        indexes = self._current(wearer)
        if not any(len(matrix) for _, matrix in indexes):
            raise InputError("Search needs labelled photos, with embeddings that are not erased.")
        query = self._like(like) if like else self._text_encoder(f"a photo of {text}.")
        found = []
        for photos, matrix in indexes:
            photos = photos.filter(keep)
            rows = photos["row"].to_numpy()
            scores = np.empty(len(rows), np.float32)
            for start in range(0, len(rows), _CHUNK):
                part = slice(start, start + _CHUNK)
                scores[part] = matrix[rows[part]].astype(np.float32) @ query
            scored = photos.with_columns(score=pl.col("scale") * pl.Series(scores))
            found.append(scored.top_k(limit, by=["score", "key"]))
        best = pl.concat(found).sort("score", "key", descending=True).head(limit)
        return best.drop("row", "scale")

    def clear(self) -> None:
        self._indexes.clear()

    @cached_property
    def _text_encoder(self) -> TextEncoder:
        return TextEncoder(self._workspace.models)

    def _like(self, like: str | Path | bytes) -> NDArray[np.float32]:
        with self._workspace.reading() as store:
            key = "" if isinstance(like, bytes) else str(like)
            stored = store.embeddings.read(store.photos.with_key(key, Which.EMBEDDED)["id"])
            recipe = store.state.recipe
        if len(stored):
            return np.asarray(stored[0])
        if recipe is None or not (isinstance(like, bytes) or Path(like).is_file()):
            raise InputError(f"{like!s} is neither a picture file nor the key of a labelled photo.")
        try:
            picture = decode(io.BytesIO(like) if isinstance(like, bytes) else Path(like))
        except UnreadablePhotoError as error:
            raise InputError(f"The picture to search by cannot be used: {error}.") from None
        if self._image_encoder is None:
            self._image_encoder = ImageEncoder(self._workspace.models, recipe.precision)
        return self._image_encoder(picture.pixels)

    def _current(self, wearer: str | None) -> list[_Index]:
        with self._workspace.lock:
            places, fields = self._workspace.current(wearer)
            self._indexes = {place: one for place, one in self._indexes.items() if place.exists()}
            with self._workspace.reading() as store:
                if store.state.is_erased:
                    self.clear()
                for place in places:
                    if place not in self._indexes:
                        self._indexes[place] = _load(store, read_table([place], "photos", fields))
            return [self._indexes[place] for place in places]


def photo_filter(
    day: dt.date | None,
    hours: tuple[dt.time, dt.time] | None,
    pattern: int | None,
    keys: pl.Series | None,
) -> pl.Expr:
    keep, clock = pl.col("usable"), pl.col("time").dt.time()
    if day:
        keep &= pl.col("day") == day
    if hours:
        after, before = clock >= hours[0], clock <= hours[1]
        keep &= (after & before) if hours[0] <= hours[1] else (after | before)
    if pattern is not None:
        keep &= pl.col("pattern") == pattern
    return keep if keys is None else keep & pl.col("key").is_in(keys.implode())


def _load(store: Store, photos: pl.DataFrame) -> _Index:
    wearer = store.wearers.one(photos["wearer"][0]) if photos.height else Wearer("")
    ids = store.photos.read(wearer, Which.EMBEDDED, "id", "key").sort("id")
    matrix, scales = np.empty((ids.height, 768), np.int8), np.empty(ids.height, np.float32)
    for start in range(0, ids.height, 16 * _CHUNK):
        part = slice(start, start + 16 * _CHUNK)
        vectors = store.embeddings.read(ids["id"][part])
        scales[part] = np.abs(vectors).max(axis=1) / 127
        matrix[part] = np.rint(vectors / scales[part, None])
    rows = ids.select("key").with_row_index("row").with_columns(scale=pl.Series(scales))
    return photos.join(rows, "key", maintain_order="left"), matrix
