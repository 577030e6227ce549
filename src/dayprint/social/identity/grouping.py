"""Group one wearer's faces: by default into each day's tracks, and then those into people."""

import math
from dataclasses import replace

import numpy as np
import polars as pl

from dayprint.social.identity.calibration import Calibration
from dayprint.social.identity.likeness import JOINING_COST, face_quality, pairwise_likeness
from dayprint.social.identity.linkage import link, neighbourhoods
from dayprint.social.identity.paper import cluster_plainly, pearson_check
from dayprint.social.identity.tracks import link_tracks
from dayprint.social.identity.vectors import UNGROUPED, Clusters, Descriptors, Floats, Rows
from dayprint.social.settings import SocialSettings

FOUNDING_QUALITY = 0.35
"""A person needs one face this good. Poorer ones join a person, or nobody. Fitted."""

# The more people there are, the more of them look alike by chance. So beyond this many tracks, the
# cut tightens with the logarithm of their number. Both are fitted.
CROWD_TRACKS = 500
CROWD_TIGHTENING = 0.03

# Linking holds every pair in memory, so these bound its cost.
_BATCH = 600
_ALL_AT_ONCE = 2500
_MOST_ROUNDS = 6


def group_faces(
    faces: pl.DataFrame,
    descriptors: Descriptors,
    calibration: Calibration,
    settings: SocialSettings,
) -> Clusters:
    if settings.cut is not None:
        calibration = replace(calibration, cut=settings.cut)
    if settings.grouping != "tracks":
        plain = cluster_plainly(descriptors.face, settings.grouping, calibration.cut)
        return pearson_check(descriptors.face, plain, calibration.pearson)
    faces = _measure(faces, descriptors)
    tracks = _track_each_day(faces, descriptors, calibration)
    people = _link_people(tracks, faces, descriptors.face, calibration.cut)
    founded = people[faces["quality"].to_numpy() >= FOUNDING_QUALITY]
    return np.where(np.isin(people, founded), people, UNGROUPED)


def _measure(faces: pl.DataFrame, descriptors: Descriptors) -> pl.DataFrame:
    longer_side = pl.max_horizontal("width", "height")
    relative_length = pl.lit(pl.Series(descriptors.relative_length))
    return faces.select(
        "photo_id",
        "day",
        row=pl.int_range(pl.len()),
        second=pl.col("instant").dt.epoch("s"),
        across=(pl.col("x") + pl.col("w") / 2) / longer_side,
        size=pl.col("h") / longer_side,
        quality=face_quality(relative_length).cast(pl.Float32),
    )


def _track_each_day(
    faces: pl.DataFrame, descriptors: Descriptors, calibration: Calibration
) -> Clusters:
    tracks = np.arange(faces.height)
    for day in faces.partition_by("day"):
        for rows in _batches(day["row"].to_numpy()):
            vectors, outfits = descriptors.face[rows], descriptors.outfit[rows]
            tracks[rows] = rows[link_tracks(faces[rows], vectors, outfits, calibration)]
    return tracks


def _link_people(clusters: Clusters, faces: pl.DataFrame, vectors: Floats, cut: float) -> Clusters:
    """Link tracks by their faces alone, each as the mean of its faces weighted by quality.

    While there are too many to link at once, each round links those that resemble another, in
    batches. Those that resemble none take no further part.
    """
    from scipy.sparse import csr_array

    rows = np.arange(len(clusters))
    quality = faces["quality"].to_numpy()
    photo = faces["photo_id"].rank("dense").to_numpy()
    face_in_photo = csr_array((np.ones(len(rows)), (rows, photo)))
    candidates = np.unique(clusters)
    crowding = max(len(candidates) / CROWD_TRACKS, 1)
    cut -= CROWD_TIGHTENING * math.log(crowding)

    for _ in range(_MOST_ROUNDS):
        # A row for each candidate, which holds the quality of each of its faces.
        members = csr_array((quality, (clusters, rows)))[candidates]
        weights = members.sum(axis=1)
        centres = members @ vectors / weights[:, None]
        mean_quality = members @ quality / weights
        photos = members @ face_in_photo

        all_at_once = len(candidates) <= _ALL_AT_ONCE
        order = np.arange(len(candidates)) if all_at_once else neighbourhoods(centres, 1 - cut)
        joined_to = rows.copy()
        for batch in [order] if all_at_once else _batches(order):
            weight = np.outer(weights[batch], weights[batch])
            evidence = weight * pairwise_likeness(centres[batch], mean_quality[batch], cut)
            shared_photos = photos[batch] @ photos[batch].T
            evidence[shared_photos.nonzero()] = -np.inf
            ids = candidates[batch]
            joined_to[ids] = ids[link(evidence, weight, JOINING_COST)]

        clusters = joined_to[clusters]
        candidates = np.unique(joined_to[candidates[order]])
        none_joined = len(candidates) == len(order)
        if all_at_once or none_joined:
            break
    return clusters


def _batches(rows: Rows) -> list[Rows]:
    if not len(rows):
        return []
    return np.array_split(rows, math.ceil(len(rows) / _BATCH))
