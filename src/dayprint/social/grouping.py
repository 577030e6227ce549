"""Group one wearer's faces."""

import polars as pl

from dayprint.social.paper import cluster_plainly, pearson_check
from dayprint.social.settings import SocialSettings
from dayprint.social.vectors import SCALES, Labels, Vectors


def group_faces(
    faces: pl.DataFrame, vectors: Vectors, descriptor_name: str, settings: SocialSettings
) -> Labels:
    scale = SCALES[descriptor_name]
    cut = scale.cut if settings.cut is None else settings.cut
    if settings.grouping == "tracks":
        return cluster_plainly(vectors, "paper", cut)
    return pearson_check(vectors, cluster_plainly(vectors, settings.grouping, cut), scale.pearson)
