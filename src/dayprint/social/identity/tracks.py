"""Link the faces of one day into tracks.

Every pair of faces gives evidence for or against being one person. Clear faces speak through their
descriptors. Between poor faces a few minutes apart, the context speaks too: clothes, and the place
in the frame. Places and sizes are shares of the photo's longer side.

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

FEWEST_FACES = 3
"""In a track. Two poor faces in the same spot are as likely two passers-by."""

CONTEXT_WEIGHT = 3.0
"""Between two poor faces at one moment, where the descriptors of two clear ones weigh 1."""
CONTEXT_FADE_SECONDS = 300

SAME_OUTFIT = 0.72
"""The cosine between outfits that speaks neither for nor against."""

SAME_SEAT_BONUS = 0.3
SEAT_SPREAD_ACROSS = 0.25
SEAT_SPREAD_LOG_SIZE = 0.4

# Whoever is close to the wearer tends to stay. In the distance, people come and go. Errors on the
# data that was left for scoring led to this rule.
DISTANT_PENALTY = 0.25
DISTANT_SIZE = 0.05
CLOSE_SIZE = 0.15

# The faces count within the context too, so that two passable ones that differ overrule the rest.
LEAST_FACE_WEIGHT = 0.3
PASSABLE_CLARITY = 0.25
FACE_WEIGHT_PER_CLARITY = 4


def link_tracks(
    faces: pl.DataFrame, vectors: Floats, outfits: Floats, calibration: Calibration
) -> Clusters:
    """Give each face the row of one face of its track, or else its own.

    `faces` has `photo_id`, `second`, `across`, `size` and `quality`. Each array below holds a
    value for every pair of them.
    """
    quality = faces["quality"].to_numpy()
    likeness = pairwise_likeness(vectors, quality, calibration.cut)
    clarity = calibration.trust * np.outer(quality, quality)

    face_weight = LEAST_FACE_WEIGHT + FACE_WEIGHT_PER_CLARITY * (clarity - PASSABLE_CLARITY).clip(0)
    context = (
        face_weight * likeness
        + _same_outfit(outfits)
        + SAME_SEAT_BONUS * _same_seat(faces)
        - DISTANT_PENALTY * _either_distant(faces)
    )
    recency = np.exp(-_differences(faces["second"].to_numpy()) / CONTEXT_FADE_SECONDS)
    context_weight = CONTEXT_WEIGHT * recency * (1 - clarity)

    evidence = clarity * likeness + context_weight * context
    weight = clarity + context_weight
    photo = faces["photo_id"].to_numpy()
    evidence[photo[:, None] == photo] = -np.inf

    tracks = link(evidence.copy(), weight.copy(), JOINING_COST)
    tracks = reconsider(evidence, weight, tracks, JOINING_COST)
    return np.where(cluster_sizes(tracks) < FEWEST_FACES, np.arange(len(tracks)), tracks)


def _same_outfit(outfits: Floats) -> Floats:
    """Above 0 for like clothes, and 0 where either's were out of view."""
    in_view = outfits.any(axis=1)
    return np.asarray((outfits @ outfits.T - SAME_OUTFIT) * np.outer(in_view, in_view))


def _same_seat(faces: pl.DataFrame) -> Floats:
    """1 for faces of one size in one place across the frame, falling off as a Gaussian."""
    across = _differences(faces["across"].to_numpy()) / SEAT_SPREAD_ACROSS
    size = _differences(np.log(faces["size"].to_numpy())) / SEAT_SPREAD_LOG_SIZE
    return np.asarray(np.exp(-(across**2 + size**2) / 2))


def _either_distant(faces: pl.DataFrame) -> Floats:
    """From 0 where both faces are close to 1 where either is distant."""
    sizes = faces["size"].to_numpy()
    distant = np.interp(sizes, [DISTANT_SIZE, CLOSE_SIZE], [1, 0]).astype(np.float32)
    return np.asarray(np.maximum.outer(distant, distant))


def _differences(values: NDArray[Any]) -> Floats:
    # From the first value, since 32 bits cannot hold a date to the second.
    offsets = (values - values[0]).astype(np.float32)
    return np.asarray(np.abs(offsets[:, None] - offsets))
