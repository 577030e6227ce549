"""Find photos by words, or by a photo like them."""

import datetime as dt
import io
import secrets
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.errors import InputError, UnreadablePhotoError
from dayprint.pictures import decode
from dayprint.stages.analyse import is_same_but_for_corrections, read_table
from dayprint.store import Store, Wearer, Which
from dayprint.store import folder as files
from dayprint.text import counted
from dayprint.vision.encoder import ImageEncoder, TextEncoder
from dayprint.workspace import Workspace

LONGEST_QUERY = 1000
_PICTURES_KEPT = 200
_CHUNK = 256  # Rows turned to floats at a time: few enough to stay in the processor's cache.


class _Index(NamedTuple):
    photos: pl.DataFrame
    """A wearer's, each with its `row` and `scale` in the matrix."""
    matrix: NDArray[np.int8]
    """One-byte embeddings."""


class Search:
    """Keeps the text model and the embeddings in memory between searches."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._indexes: dict[Path, _Index] = {}
        self._pictures: dict[str, NDArray[np.float32]] = {}
        self._image_encoder: ImageEncoder | None = None

    def find(
        self,
        text: str | None,
        like: str | Path | bytes | None,
        wearer: str | None,
        keep: pl.Expr,
        limit: int,
        *,
        wait: bool,
    ) -> pl.DataFrame:
        if bool(text and text.strip()) == bool(like):
            raise InputError("Search by words or by a photo: give one of the two.")
        if len(text or "") > LONGEST_QUERY or limit < 1:
            raise InputError(
                f"A search takes up to {LONGEST_QUERY} characters, and a limit above 0."
            )
        indexes = self._current(wearer, wait)
        if not any(len(matrix) for _, matrix in indexes):
            raise InputError("Search needs labelled photos, with embeddings that are not erased.")
        query = self._like(like) if like else self._text_encoder(f"a photo of {text}.")
        with self._workspace.reading() as store:
            if skimmed := store.photos.count_skimmed():
                left_out = f"{counted(skimmed, 'photo')} that a quick run did not read"
                self._workspace.progress.note(f"Search leaves out the study's {left_out}.")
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

    def remember(self, picture: str | Path | bytes) -> str:
        key, latest = f"picture-{secrets.token_hex(6)}", list(self._pictures.items())
        self._pictures = dict(latest[-_PICTURES_KEPT:]) | {key: self._like(picture)}
        return key

    def clear(self) -> None:
        self._indexes.clear()

    @cached_property
    def _text_encoder(self) -> TextEncoder:
        return TextEncoder(self._workspace.models)

    def _like(self, like: str | Path | bytes) -> NDArray[np.float32]:
        key = "" if isinstance(like, bytes) else str(like)
        if key in self._pictures:
            return self._pictures[key]
        with self._workspace.reading() as store:
            stored = store.embeddings.read(store.photos.with_key(key, Which.EMBEDDED)["id"])
            recipe = store.state.recipe
            if store.photos.with_key(key, Which.SKIMMED).height:
                like = store.folder / files.thumbnail(key)
        if len(stored):
            return np.asarray(stored[0])
        if recipe is None or not (isinstance(like, bytes) or Path(like).is_file()):
            raise InputError(
                f"{key or 'That'} is neither a picture file nor the key of a labelled photo.",
                plain="The picture that you searched by is not there to search by any more.",
            )
        try:
            picture = decode(io.BytesIO(like) if isinstance(like, bytes) else Path(like))
        except UnreadablePhotoError as error:
            raise InputError(f"The picture to search by cannot be used: {error}.") from None
        if self._image_encoder is None:
            self._image_encoder = ImageEncoder(self._workspace.models, recipe.precision)
        return self._image_encoder(picture.pixels)

    def _current(self, wearer: str | None, wait: bool) -> list[_Index]:
        with self._workspace.reading() as store:
            if store.state.is_erased:
                self.clear()
        places, _ = self._workspace.current(wearer, wait=wait)
        if all(loaded := [self._indexes.get(place) for place in places]):
            return list(filter(None, loaded))
        with self._workspace.lock:
            places, fields = self._workspace.current(wearer, wait=wait)
            for place in places:
                if place not in self._indexes:
                    self._indexes[place] = self._index(place, read_table([place], "photos", fields))
            self._indexes = {place: one for place, one in self._indexes.items() if place.exists()}
            return [self._indexes[place] for place in places]

    def _index(self, place: Path, photos: pl.DataFrame) -> _Index:
        """Corrections leave the embeddings as they are."""
        for earlier, index in self._indexes.items():
            if is_same_but_for_corrections(place, earlier):
                rows = index.photos.select("key", "row", "scale")
                return _Index(photos.join(rows, "key", maintain_order="left"), index.matrix)
        with self._workspace.reading() as store:
            return _load(store, photos)


def in_order(photos: pl.DataFrame, limit: int) -> pl.DataFrame:
    """What a search gives that has only filters."""
    if limit < 1:
        raise InputError("A search takes a limit above 0.")
    first = photos.sort("time", maintain_order=True).head(limit)
    return first.with_columns(score=pl.lit(None, pl.Float32))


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
    return _Index(photos.join(rows, "key", maintain_order="left"), matrix)
