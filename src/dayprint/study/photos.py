"""Stored photos and their embeddings, as frames and arrays."""

import json
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.schema import TIME
from dayprint.study.store import Store

_NUMBERS = "id source size modified width height"
_TEXTS = """key mark photo file time_source camera state set_aside problem unusable scene activity
    objects people corrected_scene corrected_activity corrected_objects face_models"""
COLUMNS = {
    **dict.fromkeys(_NUMBERS.split(), pl.Int64),
    **dict.fromkeys(_TEXTS.split(), pl.String),
    **dict.fromkeys(("frame", "span", "change"), pl.Float64),
    **dict.fromkeys(("stated_offset", "orientation", "faces"), pl.Int32),
    **dict.fromkeys(("stamp_is_utc", "still"), pl.Boolean),
    "stamp": TIME,
}
CLOCK = ("stamp", "stamp_is_utc", "stated_offset")
"""The columns from which a wall-clock time is derived."""
EMBEDDED = "set_aside IS NULL AND EXISTS (SELECT 1 FROM views WHERE views.photo = id)"


def read_photos(store: Store, wearer_id: int, *names: str, where: str = "1") -> pl.DataFrame:
    columns = {name: COLUMNS[name] for name in names}
    return store.frame(columns, f"photos WHERE wearer = ? AND {where}", wearer_id)


def read_views(store: Store, column: str, ids: Iterable[int]) -> list[bytes]:
    """The `embedding` or the `sketch` of each photo, in the order asked."""
    rows = store.execute(
        f"SELECT {column} FROM json_each(?) AS asked "
        "CROSS JOIN views ON photo = asked.value ORDER BY asked.key",
        (json.dumps(list(ids)),),
    )
    return [blob for (blob,) in rows]


def read_embeddings(store: Store, ids: Iterable[int]) -> NDArray[np.float32]:
    return as_matrix(read_views(store, "embedding", ids)).astype(np.float32)


def embedded(store: Store, wearer_id: int) -> pl.Series:
    """The ids of the wearer's photos that have an embedding."""
    return read_photos(store, wearer_id, "id", where=EMBEDDED)["id"]


def as_matrix(blobs: Sequence[bytes]) -> NDArray[np.float16]:
    return np.frombuffer(b"".join(blobs), np.float16).reshape(len(blobs), -1 if blobs else 0)


def split_list(name: str) -> pl.Expr:
    """A stored list. An empty text is an empty list, and null stays unknown."""
    text = pl.col(name)
    return (
        pl.when(text == "")
        .then(pl.lit([], pl.List(pl.String)))
        .otherwise(text.str.split("|"))
        .alias(name)
    )
