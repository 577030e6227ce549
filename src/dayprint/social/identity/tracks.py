"""Link the faces of one day into tracks.

Every pair of faces gives evidence for or against being one person. Clear faces speak through their
descriptors. Where people keep their seats, the context speaks too, and most for poor faces: clothes
and the place in the frame. Places and sizes are shares of the photo's longer side.

Every number here is fitted, as `calibration` explains.
"""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.social.identity.calibration import Calibration
from dayprint.social.identity.likeness import JOINING_COST, pairwise_likeness
from dayprint.social.identity.linkage import cluster_sizes, link, reconsider
from dayprint.social.identity.vectors import Clusters, Floats

SITTING_GAP_SECONDS = 1200
"""A sitting ends when no face is seen for this long. Labels play no part, since users edit them."""

LENIENT_CLARITIES = (0.2, 0.7)
"""A sitting's leniency is whole up to the first. From the second it would join look-alikes."""

STEADY_SHARES = (0.1, 0.3)
"""Of the faces that follow each other in one seat, the share that look like one person: up to the
first in a stream of strangers, and from the second at a table."""

CONTEXT_WEIGHT = 2.0
"""Between two poor faces at one moment, where the descriptors of two clear ones weigh 1."""
CONTEXT_LOSS_IF_CLEAR = 0.75
CONTEXT_HALVING_SECONDS = 300
"""Beyond this the context fades ever more slowly, since a friend can be out of view for long."""

SAME_OUTFIT = 0.72
"""The cosine between outfits that speaks neither for nor against."""

SAME_SEAT_BONUS = 0.4
SEAT_SPREAD_ACROSS = 0.25
SEAT_SPREAD_LOG_SIZE = 0.4

# Whoever is close to the wearer tends to stay. In the distance people come and go, so the context
# counts against a face there until it is in a track of `STAYING_FACES`.
DISTANT_PENALTY = 0.4
DISTANT_SIZE = 0.05
CLOSE_SIZE = 0.15
STAYING_FACES = 3

# The faces count within the context too, so that two passable ones that differ overrule the rest.
LEAST_FACE_WEIGHT = 0.5
PASSABLE_CLARITY = 0.25
FACE_WEIGHT_PER_CLARITY = 4


def link_tracks(
    faces: pl.DataFrame, vectors: Floats, outfits: Floats, calibration: Calibration
) -> Clusters:
    """Give each face the row of one face of its track.

    `faces` has `photo_id`, `second`, `across`, `size` and `quality`, in order of time.
    """
    evidence, weight, context_weight = _weigh_pairs(faces, vectors, outfits, calibration)

    def doubting(distant: Floats) -> Floats:
        either = np.maximum.outer(distant, distant)
        return np.asarray(evidence - DISTANT_PENALTY * context_weight * either)

    sizes = faces["size"].to_numpy()
    distant = np.asarray(np.interp(sizes, [DISTANT_SIZE, CLOSE_SIZE], [1, 0]), np.float32)
    first_tracks = link(doubting(distant), weight.copy(), JOINING_COST)
    distant[cluster_sizes(first_tracks) >= STAYING_FACES] = 0
    tracks = link(doubting(distant), weight.copy(), JOINING_COST)
    return reconsider(doubting(distant), weight, tracks, JOINING_COST)


def _weigh_pairs(
    faces: pl.DataFrame, vectors: Floats, outfits: Floats, calibration: Calibration
) -> tuple[Floats, Floats, Floats]:
    """For every pair: the evidence, its weight, and how much of that weight is the context's."""
    photo, seconds, quality = (faces[name].to_numpy() for name in ("photo_id", "second", "quality"))
    same_photo = photo[:, None] == photo
    same_seat = _same_seat(faces) * ~same_photo
    recency: Floats = np.reciprocal(1 + _differences(seconds) / CONTEXT_HALVING_SECONDS)
    clarity = calibration.trust * np.outer(quality, quality)

    likeness = pairwise_likeness(vectors, quality, calibration.cut)
    steadiness = _steadiness(likeness > 0, clarity * same_seat * recency, recency)
    leniency = np.interp(clarity, LENIENT_CLARITIES, [calibration.sitting_leniency, 0])
    likeness += leniency * steadiness * _same_sitting(seconds)

    face_weight = LEAST_FACE_WEIGHT + FACE_WEIGHT_PER_CLARITY * (clarity - PASSABLE_CLARITY).clip(0)
    context = face_weight * likeness + _same_outfit(outfits) + SAME_SEAT_BONUS * same_seat
    context_weight = CONTEXT_WEIGHT * steadiness * recency * (1 - CONTEXT_LOSS_IF_CLEAR * clarity)

    evidence = clarity * likeness + context_weight * context
    evidence[same_photo] = -np.inf
    return evidence, clarity + context_weight, context_weight


def _steadiness(looks_alike: NDArray[np.bool_], telling: Floats, recency: Floats) -> Floats:
    """From 0 where strangers follow each other through the view to 1 where people keep their seats.

    Each pair has a vote, as far as it is `telling`, and is heard by the faces near it in time. One
    more vote for steadiness decides where no face is clear.
    """
    votes_for = 1 + recency @ (telling * looks_alike).sum(axis=1)
    votes = 1 + recency @ telling.sum(axis=1)
    steady = np.interp(votes_for / votes, STEADY_SHARES, [0, 1]).astype(np.float32)
    return np.asarray(np.minimum.outer(steady, steady))


def _same_sitting(seconds: NDArray[Any]) -> NDArray[np.bool_]:
    sitting = np.cumsum(np.diff(seconds, prepend=seconds[0]) > SITTING_GAP_SECONDS)
    return np.asarray(sitting[:, None] == sitting)


def _same_outfit(outfits: Floats) -> Floats:
    """Above 0 for like clothes, and 0 where either's were out of view."""
    in_view = outfits.any(axis=1)
    return np.asarray((outfits @ outfits.T - SAME_OUTFIT) * np.outer(in_view, in_view))


def _same_seat(faces: pl.DataFrame) -> Floats:
    """1 for faces of one size in one place across the frame, falling off as a Gaussian."""
    across = _differences(faces["across"].to_numpy()) / SEAT_SPREAD_ACROSS
    size = _differences(np.log(faces["size"].to_numpy())) / SEAT_SPREAD_LOG_SIZE
    return np.asarray(np.exp(-(across**2 + size**2) / 2))


def _differences(values: NDArray[Any]) -> Floats:
    # From the first value, since 32 bits cannot hold a date to the second.
    offsets = (values - values[0]).astype(np.float32)
    return np.asarray(np.abs(offsets[:, None] - offsets))
