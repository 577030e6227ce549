"""The paper's grouping and its baselines: a plain clustering, then the Pearson check."""

import numpy as np

from dayprint.errors import InputError
from dayprint.social.identity.vectors import Labels, Vectors, unit

MOST_FACES = 12_000
"""These methods hold every pair's distance in memory."""

_LINKAGES = {
    "paper": ("average", "cosine"),
    "single": ("single", "cosine"),
    "complete": ("complete", "cosine"),
    "ward": ("ward", "euclidean"),
    "euclidean": ("average", "euclidean"),
    "manhattan": ("average", "cityblock"),
}


def cluster_plainly(vectors: Vectors, method: str, cut: float) -> Labels:
    """Cluster by descriptor alone. Each method's radius is what `cut` comes to in its metric."""
    if len(vectors) > MOST_FACES:
        raise InputError(
            f"The grouping {method!r} takes at most {MOST_FACES:,} faces, and this wearer has "
            f"{len(vectors):,}. The grouping 'tracks' has no such limit."
        )
    if len(vectors) < 2:
        return np.zeros(len(vectors), np.int64)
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


def pearson_check(vectors: Vectors, labels: Labels, limits: tuple[float, float, float]) -> Labels:
    """Drop groups whose mean correlation is low, and the weak members of middling groups."""
    least, member, robust = limits
    standard = unit(vectors - vectors.mean(axis=1, keepdims=True))
    checked = labels.copy()
    for label in np.flatnonzero(np.bincount(labels) > 1):
        rows = np.flatnonzero(labels == label)
        with_others = (standard[rows] @ standard[rows].sum(axis=0) - 1) / (len(rows) - 1)
        if with_others.mean() < least:
            checked[rows] = -1
        elif with_others.mean() <= robust:
            checked[rows[with_others < member]] = -1
    return checked


def _spectral(vectors: Vectors, cut: float) -> Labels:
    from sklearn.cluster import SpectralClustering

    # The method must be told how many people there are, and the paper does not say how it was.
    linked = cluster_plainly(vectors, "paper", cut)
    count = len(np.unique(linked))
    if count in (1, len(vectors)):
        return linked
    affinity = np.exp(-4 * (1 - (vectors @ vectors.T).astype(float)) / max(cut, 0.01))
    spectral = SpectralClustering(
        count, affinity="precomputed", assign_labels="cluster_qr", random_state=0
    )
    return np.asarray(spectral.fit_predict(affinity), np.int64)
