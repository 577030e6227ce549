"""Average linkage in which pairs count unequally, and a way to apply it to very many items."""

import numpy as np
from numpy.typing import NDArray

from dayprint.social.identity.vectors import Clusters, Floats, Rows, row_dots
from dayprint.vectors import unit

_RECONSIDERINGS = 2

# These bound the cost of the search for neighbours.
_SEARCH_AXES = 96
_SEARCH_ROWS = 256
_SAMPLE_FOR_AXES = 2000


def cluster_sizes(clusters: Clusters) -> NDArray[np.int64]:
    """For each item, how many its cluster has."""
    return np.bincount(clusters)[clusters]


def link(evidence: Floats, weight: Floats, cost: float) -> Clusters:
    """Join groups, best mean first, while the evidence summed over their pairs outweighs `cost`.

    Both matrices are symmetric, and are overwritten. An evidence of −inf keeps two items apart.
    Each item gets the number of one member of its group.
    """
    np.fill_diagonal(evidence, -np.inf)
    clusters = np.arange(len(evidence))
    absorbed = np.zeros(len(evidence), np.float32)  # −inf for a group that has joined another.

    def scores_of(group: np.intp) -> Floats:
        return np.asarray((evidence[group] - cost) / weight[group] + absorbed)

    # Every pair's score is at most the ceiling of one of its rows, so rows are redone only on top.
    ceiling = ((evidence - cost) / weight).max(axis=1)
    while ceiling.max() > 0:
        group = ceiling.argmax()
        scores = scores_of(group)
        partner = scores.argmax()
        if scores[partner] < ceiling[group]:
            ceiling[group] = scores[partner]
            continue
        for sums in (evidence, weight):
            sums[group] += sums[partner]
            sums[:, group] = sums[group]
        clusters[clusters == partner] = group
        absorbed[partner] = ceiling[partner] = -np.inf
        ceiling[group] = scores_of(group).max()
    return clusters


def reconsider(evidence: Floats, weight: Floats, clusters: Clusters, cost: float) -> Clusters:
    """Move each item to the group that suits it best, which undoes early, hasty joins."""
    clusters = clusters.copy()
    np.fill_diagonal(evidence, 0)
    np.fill_diagonal(weight, 0)
    for _ in range(_RECONSIDERINGS):
        for item in range(len(clusters)):
            evidence_by_group = np.bincount(clusters, evidence[item])
            weight_by_group = np.bincount(clusters, weight[item])
            support = (evidence_by_group - cost) / (weight_by_group + 1)
            best = support.argmax()
            if support[best] > max(support[clusters[item]], 0):
                clusters[item] = best
    return clusters


def neighbourhoods(centres: Floats, least: float) -> Rows:
    """The rows that resemble another by more than `least`, ordered so that such rows lie together.

    Each row is tied to the nearest before it, found on the main axes only, and the trees that
    this makes are listed one after another.
    """
    short = _on_main_axes(centres)
    root = np.arange(len(centres))
    for start in range(0, len(centres), _SEARCH_ROWS):
        stop = min(start + _SEARCH_ROWS, len(centres))
        rows = np.arange(start, stop)
        similarity = short[rows] @ short[:stop].T
        itself_or_later = np.triu_indices(len(rows))
        similarity[:, start:][itself_or_later] = -np.inf
        nearest = similarity.argmax(axis=1)
        tied = row_dots(centres[rows], centres[nearest]) > least
        for row, parent in zip(rows[tied], nearest[tied], strict=True):
            root[row] = root[parent]
    order = np.argsort(root, kind="stable")
    return order[cluster_sizes(root)[order] > 1]


def _on_main_axes(centres: Floats) -> Floats:
    """Unit vectors of the centres' leading principal components."""
    step = max(1, len(centres) // _SAMPLE_FOR_AXES)
    middle = centres[::step].mean(axis=0)
    sample = centres[::step] - middle
    axes = np.linalg.eigh(sample.T @ sample).eigenvectors[:, -_SEARCH_AXES:]
    return unit(centres @ axes - middle @ axes)
