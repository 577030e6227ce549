"""Read each day of photos as events, and only again when something that it rests on changes."""

import hashlib

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.fields import Field, Fields, names
from dayprint.reading import PLAIN, Logits, read_day
from dayprint.reading.skimming import with_stand_ins
from dayprint.store import Scheme, Store, Wearer, Which
from dayprint.version import __version__
from dayprint.vision.evidence import likeness, weigh

_CLASSIFIER_SHARPNESS = 4
"""A penalised fit is too timid, and would lose short events. Of 1, 2 and 4, this read held-out
parts of one real day best, by 0 to 2 points."""


def event_fields(fields: Fields) -> Fields:
    """Those of which an event has one label. Objects stay each photo's own."""
    return tuple(one for one in fields if not one.is_list)


def stored_readings(store: Store, wearer: Wearer) -> pl.DataFrame:
    plain = [Field(name, name, "") for name in PLAIN]
    return store.readings.of(wearer, (*event_fields(store.state.fields), *plain))


def sketched(store: Store, wearer: Wearer, timeline: pl.DataFrame) -> pl.DataFrame:
    """The usable photos that have a sketch, in order, each with the id of its `stand_in`."""
    stored = store.photos.read(wearer, Which.SKETCHED, "id")
    photos = timeline.filter("usable").select("id", "instant", "day", "seconds", "skimmed")
    return with_stand_ins(photos.join(stored, "id", "semi", maintain_order="left"))


def readable(store: Store, wearer: Wearer, timeline: pl.DataFrame) -> pl.DataFrame:
    """Those of `sketched` that have an embedding, their own or a neighbour's."""
    return sketched(store, wearer, timeline).drop_nulls("stand_in")


def views_of(store: Store, photos: pl.DataFrame) -> tuple[NDArray[np.float32], NDArray[np.uint8]]:
    """The embeddings and sketches of `readable` photos."""
    return store.embeddings.read(photos["stand_in"]), store.embeddings.sketches(photos["id"])


def current_readings(
    store: Store, wearer: Wearer, timeline: pl.DataFrame, stored: pl.DataFrame
) -> pl.DataFrame:
    """The `stored` readings that still hold, and new ones for each day that has changed.

    A photo that has lost its stand-in has none. Once pictures are erased, all stay as they are.
    """
    if store.state.is_erased:
        return stored
    photos = readable(store, wearer, timeline)
    photos = photos.join(stored.select("id", "basis"), "id", "left", maintain_order="left")
    schemes, readings = store.schemes.all(), [stored.join(photos, "id", "semi")]
    method = _method(schemes)
    for day in photos.partition_by("day"):
        basis = _basis(day, method)
        if day["basis"].ne_missing(basis).any():
            read = _read(store, day, schemes).with_columns(basis=pl.lit(basis))
            readings.append(read.select(stored.columns).cast(stored.schema))
    return pl.concat(readings).unique("id", keep="last", maintain_order=True)


def with_readings(timeline: pl.DataFrame, readings: pl.DataFrame, fields: Fields) -> pl.DataFrame:
    """Give each photo that was read its event's labels. Its own stay as `photo_<field>`."""
    labels = names(event_fields(fields))
    is_photo = pl.col("file").is_not_null()
    read = timeline.select("id").join(
        readings.join(timeline.filter("usable"), "id", "semi"), "id", "left", maintain_order="left"
    )
    was_read = read["confidence"].is_not_null()
    return timeline.with_columns(
        *(pl.when(is_photo).then(name).alias(f"photo_{name}") for name in labels),
        *(pl.when(was_read).then(read[name]).otherwise(name).alias(name) for name in labels),
        # A study that was erased before these were stored has only the labels themselves.
        *(pl.coalesce(read[plain], read[name], name) for plain, name in PLAIN.items()),
        read["confidence"],
        read["person_near"],
    )


def read_with(store: Store, photos: pl.DataFrame, field: str, scheme: Scheme) -> pl.DataFrame:
    """The `id` and `field` of whole days of one wearer's `photos`, were the scheme in use."""
    if store.state.settings.days.reading == "photo":
        labels = scheme.label(store.embeddings.read(photos["stand_in"]))
        return photos.select("id", pl.Series(field, labels))
    days = [_read(store, day, {field: scheme}) for day in photos.partition_by("day")]
    return pl.concat(days).select("id", field)


def _read(store: Store, day: pl.DataFrame, schemes: dict[str, Scheme]) -> pl.DataFrame:
    embeddings, sketches = views_of(store, day)
    own: dict[str, Logits] = {}
    for field, scheme in schemes.items():
        if scheme.origin == "vocabulary":
            own[field] = scheme.labels, likeness(embeddings, scheme.weights[:, :-1])
        else:
            own[field] = scheme.labels, _CLASSIFIER_SHARPNESS * scheme.scores(embeddings)
    return read_day(day, embeddings, sketches, weigh(embeddings), own)


def _method(schemes: dict[str, Scheme]) -> bytes:
    method = hashlib.sha256(__version__.encode())
    for field, scheme in sorted(schemes.items()):
        method.update(repr((field, scheme.labels)).encode() + scheme.weights.tobytes())
    return method.digest()


def _basis(day: pl.DataFrame, method: bytes) -> str:
    """Changes with a day's photos, their stand-ins and the times between them."""
    elapsed = (pl.col("instant") - pl.col("instant").first()).dt.total_milliseconds()
    numbers = day.select("id", "stand_in", elapsed).to_numpy().astype(np.int64)
    return hashlib.sha256(method + numbers.tobytes()).hexdigest()[:8]
