"""The default grouping: link each day's faces into tracks, then link the tracks into people.

Every pair of faces gives evidence for or against being one person. Clear faces speak through their
descriptors. Between poor faces a few minutes apart, clothes and the place in the frame speak too.
Evidence is measured in cosines beyond the descriptor's cut.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.social.identity.linkage import link, neighbourhoods, reconsider
from dayprint.social.identity.paper import cluster_plainly, pearson_check
from dayprint.social.identity.vectors import Labels, Looks, Scale, Vectors
from dayprint.social.settings import SocialSettings

DOUBT = 0.03
"""The evidence that any join must overcome, which keeps poor faces from founding a person."""
POOR_LOOK_ALIKE = 0.4
"""A model gives any two blurs a likeness that they have not earned."""
CLEAR_AGREE = 0.25
"""The clearer two faces of one person are, the more alike they should be."""
NEARBY_SECONDS, NEARBY_WEIGHT = 300, 3.0
SAME_OUTFIT = 0.72
FOUNDER = 0.3
"""The quality that a face needs to be a person on its own."""
_TRACK_FACES = 3  # Two poor faces in the same spot are as likely two passers-by.
_BATCH, _ALL_AT_ONCE, _ROUNDS = 600, 2500, 6


def group_faces(
    faces: pl.DataFrame, looks: Looks, scale: Scale, settings: SocialSettings
) -> Labels:
    scale = scale if settings.cut is None else replace(scale, cut=settings.cut)
    if settings.grouping != "tracks":
        plain = cluster_plainly(looks.face, settings.grouping, scale.cut)
        return pearson_check(looks.face, plain, scale.pearson)
    longest = pl.max_horizontal("width", "height")
    faces = faces.select(
        "photo_id",
        "day",
        row=pl.int_range(pl.len()),
        second=pl.col("instant").dt.epoch("s"),
        across=(pl.col("x") + pl.col("w") / 2) / longest,
        size=pl.col("h") / longest,
        quality=_quality(pl.lit(pl.Series(looks.strength))).cast(pl.Float32),
    )
    labels = np.arange(faces.height)
    for day in faces.partition_by("day"):
        for rows in _batches(day["row"].to_numpy()):
            labels[rows] = rows[_tracks(faces[rows], looks.face[rows], looks.outfit[rows], scale)]
    labels = _people(labels, faces, looks.face, scale)
    unfounded = (np.bincount(labels)[labels] == 1) & (faces["quality"].to_numpy() < FOUNDER)
    return np.where(unfounded, -1, labels)


def _quality(strength: pl.Expr) -> pl.Expr:
    """How far a descriptor can be believed, from nearly 0 to 1."""

    def ramp(value: pl.Expr, low: float, high: float) -> pl.Expr:
        return ((value - low) / (high - low)).clip(0, 1)

    return 0.05 + 0.95 * (
        ramp(pl.col("score"), 0.6, 0.9)
        * ramp(pl.col("sharpness"), 0, 0.3)
        * ramp(pl.col("h"), 0, 50)
        * ramp(strength, 0.5, 0.8)
        * (1 - 0.3 * ramp(pl.col("yaw").abs(), 0, 1.5))
    )


def _likeness(vectors: Vectors, quality: Vectors, scale: Scale) -> Vectors:
    """Above 0 where two faces, or two groups' weighted means, look like one person."""
    margin = vectors @ vectors.T - (1 - scale.cut)
    margin -= CLEAR_AGREE * (np.outer(quality, quality).clip(0.6) - 0.72)
    return np.asarray(margin - POOR_LOOK_ALIKE * np.outer(1 - quality, 1 - quality))


def _tracks(faces: pl.DataFrame, vectors: Vectors, outfits: Vectors, scale: Scale) -> Labels:
    quality, size = faces["quality"].to_numpy(), faces["size"].to_numpy()
    likeness, clear = _likeness(vectors, quality, scale), scale.trust * np.outer(quality, quality)
    seat = np.exp(
        -((_apart(faces["across"].to_numpy()) / 0.25) ** 2 + (_apart(np.log(size)) / 0.4) ** 2) / 2
    )
    dressed = outfits.any(axis=1)
    outfit = (outfits @ outfits.T - SAME_OUTFIT) * np.outer(dressed, dressed)
    # Whoever is close to the wearer tends to stay. In the distance, people come and go.
    distant = np.interp(size, [0.05, 0.15], [1, 0]).astype(np.float32)
    heeded = 0.3 + 4 * (clear - 0.25).clip(0)  # Two passable faces that differ overrule the rest.
    context = heeded * likeness + outfit + 0.3 * seat - 0.25 * np.maximum.outer(distant, distant)
    nearby = (
        NEARBY_WEIGHT * np.exp(-_apart(faces["second"].to_numpy()) / NEARBY_SECONDS) * (1 - clear)
    )
    evidence = clear * likeness + nearby * context
    photo = faces["photo_id"].to_numpy()
    evidence[photo[:, None] == photo] = -np.inf
    labels = link(evidence.copy(), clear + nearby, DOUBT)
    labels = reconsider(evidence, clear + nearby, labels, DOUBT)
    return np.where(np.bincount(labels)[labels] < _TRACK_FACES, np.arange(len(labels)), labels)


def _people(labels: Labels, faces: pl.DataFrame, vectors: Vectors, scale: Scale) -> Labels:
    """Link tracks by their faces alone, each as the mean of its faces weighted by quality."""
    from scipy.sparse import csr_array

    quality, rows = faces["quality"].to_numpy(), np.arange(len(labels))
    photos = csr_array((np.ones(len(rows)), (rows, faces["photo_id"].rank("dense").to_numpy())))
    open_ = np.unique(labels)
    # The more people there are, the more of them look alike by chance.
    crowd = 0.03 * np.log(max(len(open_) / 500, 1))
    scale = replace(scale, cut=float(scale.cut - crowd))
    for _ in range(_ROUNDS):
        members = csr_array((quality, (labels, rows)))[open_]
        weight = members.sum(axis=1)
        centres, clarity = members @ vectors / weight[:, None], members @ quality / weight
        seen_in, last = members @ photos, len(open_) <= _ALL_AT_ONCE
        order = np.arange(len(open_)) if last else neighbourhoods(centres, 1 - scale.cut)
        joined = rows.copy()
        for batch in [order] if last else _batches(order):
            both = np.outer(weight[batch], weight[batch])
            evidence = both * _likeness(centres[batch], clarity[batch], scale)
            evidence[(seen_in[batch] @ seen_in[batch].T).nonzero()] = -np.inf
            joined[open_[batch]] = open_[batch][link(evidence, both, DOUBT)]
        labels, open_ = joined[labels], np.unique(joined[open_[order]])
        if last or len(open_) == len(order):
            break
    return labels


def _apart(values: NDArray[Any]) -> Vectors:
    offsets = (values - values[0]).astype(np.float32)
    return np.asarray(np.abs(offsets[:, None] - offsets))


def _batches(rows: Labels) -> list[Labels]:
    return np.array_split(rows, -(-len(rows) // _BATCH)) if len(rows) else []
