"""Find photos by words, or by a photo like them."""

import datetime as dt
import io
import secrets
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.errors import InputError, UnreadablePhotoError
from dayprint.fields import Fields
from dayprint.pictures import decode
from dayprint.stages.analyse import read_analysed_timeline, read_table
from dayprint.store import Store, Which
from dayprint.store import folder as files
from dayprint.text import counted
from dayprint.vision.encoder import ImageEncoder, TextEncoder
from dayprint.workspace import Workspace

LONGEST_QUERY = 1000
_PICTURES_KEPT = 200


class Search:
    """Keeps the models in memory. The embeddings are read each time, as fast as they are scored."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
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
        with self._workspace.reading() as store:
            wearers = store.wearers.chosen(wearer)
            if not any(store.photos.any(one, Which.EMBEDDED) for one in wearers):
                raise InputError(
                    "Search needs labelled photos, with embeddings that are not erased."
                )
            skimmed = store.photos.count_skimmed()
        query = self._like(like) if like else self._text_encoder(f"a photo of {text}.")
        if skimmed:
            left_out = f"{counted(skimmed, 'photo')} that a quick run did not read"
            self._workspace.progress.note(f"Search leaves out the study's {left_out}.")

        def best_of(places: list[Path], fields: Fields) -> pl.DataFrame:
            score = partial(_best_of_a_wearer, query=query, keep=keep, limit=limit)
            with self._workspace.reading() as store, store.side_by_side(score, places) as each:
                scores = pl.concat(one.with_columns(place=n) for n, one in enumerate(each))
            best = scores.sort("score", "key", descending=True).head(limit)
            theirs = [places[number] for number in best["place"].unique()]
            is_found = pl.col("key").is_in(best["key"].implode())
            photos = read_table(theirs, "photos", fields, rows=is_found)
            return photos.join(best.drop("place"), "key", maintain_order="right")

        return self._workspace.from_results(best_of, wearer, wait=wait)

    def remember(self, picture: str | Path | bytes) -> str:
        key, latest = f"picture-{secrets.token_hex(6)}", list(self._pictures.items())
        self._pictures = dict(latest[-_PICTURES_KEPT:]) | {key: self._like(picture)}
        return key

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


def _best_of_a_wearer(
    store: Store, place: Path, query: NDArray[np.float32], keep: pl.Expr, limit: int
) -> pl.DataFrame:
    """Their `key` and `score`."""
    needed = {"id", "key", *keep.meta.root_names()}
    photos = read_analysed_timeline(place, list(needed)).filter(keep)
    scores = store.embeddings.likeness(photos["id"].to_list(), query)
    return scores.join(photos, "id").select("key", "score").top_k(limit, by=["score", "key"])
