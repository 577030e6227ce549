"""The paper's grouping and its baselines: a plain clustering, then the Pearson check."""

import numpy as np

from dayprint.errors import InputError
from dayprint.social.identity.calibration import PearsonLimits
from dayprint.social.identity.vectors import UNGROUPED, Clusters, Floats
from dayprint.vectors import unit

MOST_FACES = 12_000
"""These methods hold every pair's distance in memory."""

_AFFINITY_FALL = 4
"""Spectral clustering's affinity falls by this power of e over the cut."""
_NARROWEST_AFFINITY = 0.01

_LINKAGES = {
    "paper": ("average", "cosine"),
    "single": ("single", "cosine"),
    "complete": ("complete", "cosine"),
    "ward": ("ward", "euclidean"),
    "euclidean": ("average", "euclidean"),
    "manhattan": ("average", "cityblock"),
}


def cluster_plainly(vectors: Floats, method: str, cut: float) -> Clusters:
    """Cluster by descriptor alone. Each method's radius is what `cut` comes to in its metric."""
    if len(vectors) > MOST_FACES:
        raise InputError(
            f"The grouping {method!r} takes at most {MOST_FACES:,} faces, and this wearer has "
            f"{len(vectors):,}. The grouping 'tracks' has no such limit."
        )
    if len(vectors) < 2:
        return np.zeros(len(vectors), np.int64)
    # The straight distance between unit vectors whose cosine distance is `cut`.
    chord = max(np.sqrt(2 * cut), 1e-6)
    if method in _LINKAGES:
        from scipy.cluster.hierarchy import fcluster, linkage

        how, metric = _LINKAGES[method]
        # A difference that is spread normally over d axes has this much city-block length.
        blocks = chord * np.sqrt(2 * vectors.shape[1] / np.pi)
        radius = {"cosine": cut, "euclidean": chord, "cityblock": blocks}[metric]
        found = fcluster(linkage(vectors, how, metric), radius, "distance")
    elif method == "mean-shift":
        from sklearn.cluster import MeanShift

        # Faces lie nearer to their group's centre than to each other, by about √2.
        found = MeanShift(bandwidth=chord / np.sqrt(2)).fit_predict(vectors)
    else:
        found = _spectral(vectors, cut)
    return np.asarray(found, np.int64)


def pearson_check(vectors: Floats, clusters: Clusters, limits: PearsonLimits) -> Clusters:
    """Drop groups whose mean correlation is low, and the weak members of middling groups."""
    # The dot product of two of these is the correlation of the two vectors.
    centred = unit(vectors - vectors.mean(axis=1, keepdims=True))
    checked = clusters.copy()
    for cluster in np.flatnonzero(np.bincount(clusters) > 1):
        rows = np.flatnonzero(clusters == cluster)
        summed = centred[rows] @ centred[rows].sum(axis=0)
        with_others = (summed - 1) / (len(rows) - 1)  # Less each one's 1 with itself.
        if with_others.mean() < limits.drop_group_below:
            checked[rows] = UNGROUPED
        elif with_others.mean() <= limits.keep_all_above:
            checked[rows[with_others < limits.drop_member_below]] = UNGROUPED
    return checked


def _spectral(vectors: Floats, cut: float) -> Clusters:
    from sklearn.cluster import SpectralClustering

    # The method must be told how many people there are, and the paper does not say how it was.
    linked = cluster_plainly(vectors, "paper", cut)
    count = len(np.unique(linked))
    if count in (1, len(vectors)):
        return linked
    distances = 1 - (vectors @ vectors.T).astype(float)
    affinity = np.exp(-_AFFINITY_FALL * distances / max(cut, _NARROWEST_AFFINITY))
    del distances  # Over a gigabyte at `MOST_FACES`.
    spectral = SpectralClustering(
        count, affinity="precomputed", assign_labels="cluster_qr", random_state=0
    )
    return np.asarray(spectral.fit_predict(affinity), np.int64)
