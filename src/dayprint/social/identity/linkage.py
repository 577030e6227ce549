"""Average linkage in which pairs count unequally, and a way to apply it to very many items."""

import numpy as np

from dayprint.social.identity.vectors import Labels, Vectors, unit

_SEARCH_AXES, _SEARCH_ROWS = 96, 256


def link(evidence: Vectors, weight: Vectors, doubt: float) -> Labels:
    """Join groups, best mean first, while the evidence summed over their pairs outweighs `doubt`.

    Both matrices are symmetric, and are overwritten. An evidence of −inf keeps two items apart.
    Each item gets the number of one member of its group.
    """
    np.fill_diagonal(evidence, -np.inf)
    labels, gone = np.arange(len(evidence)), np.zeros(len(evidence), np.float32)
    # Every pair's score is at most the ceiling of one of its rows, so rows are redone only on top.
    ceiling = ((evidence - doubt) / weight).max(axis=1)
    while ceiling[i := ceiling.argmax()] > 0:
        scores = (evidence[i] - doubt) / weight[i] + gone
        if scores[j := scores.argmax()] < ceiling[i]:
            ceiling[i] = scores[j]
            continue
        for sums in (evidence, weight):
            sums[:, i] = sums[i] = sums[i] + sums[j]
        labels[labels == j] = i
        gone[j] = ceiling[j] = -np.inf
        ceiling[i] = ((evidence[i] - doubt) / weight[i] + gone).max()
    return labels


def reconsider(evidence: Vectors, weight: Vectors, labels: Labels, doubt: float) -> Labels:
    """Move each item to the group that suits it best, which undoes early, hasty joins."""
    labels = labels.copy()
    np.fill_diagonal(evidence, 0)
    np.fill_diagonal(weight, 0)
    for item in np.tile(np.arange(len(labels)), 2):
        support = (np.bincount(labels, evidence[item]) - doubt) / (
            np.bincount(labels, weight[item]) + 1
        )
        if support[best := support.argmax()] > max(support[labels[item]], 0):
            labels[item] = best
    return labels


def neighbourhoods(centres: Vectors, least: float) -> Labels:
    """The rows that resemble another by more than `least`, ordered so that such rows lie together.

    Each row is tied to the nearest before it, found on the main axes only, and the trees that
    this makes are listed one after another.
    """
    sample = centres[:: max(1, len(centres) // 2000)]
    middle = sample.mean(axis=0)
    axes = np.linalg.eigh((sample - middle).T @ (sample - middle))[1][:, -_SEARCH_AXES:]
    short = unit(centres @ axes - middle @ axes)
    root = np.arange(len(centres))
    for start in range(0, len(centres), _SEARCH_ROWS):
        rows = np.arange(start, min(start + _SEARCH_ROWS, len(centres)))
        similarity = short[rows] @ short[: rows[-1] + 1].T
        similarity[:, start:][np.triu_indices(len(rows))] = -np.inf
        nearest = similarity.argmax(axis=1)
        tied = np.einsum("ij,ij->i", centres[rows], centres[nearest]) > least
        for row, parent in zip(rows[tied], nearest[tied], strict=True):
            root[row] = root[parent]
    order = np.argsort(root, kind="stable")
    return order[np.bincount(root)[root[order]] > 1]
