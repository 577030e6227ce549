"""Grouping episodes by their labels alone.

Time of day plays no part here. That is what makes it fair to ask afterwards whether a context
keeps to a time.
"""

import numpy as np
import scipy

from dayprint.routines.arrays import Floats, Ints, Mask
from dayprint.vectors import unit

SAMPLE = 1500
# Cosine similarities: of episodes to start a context, of two contexts to be one, and of an
# episode to belong to a context.
TO_START = 0.55
TO_MERGE = 0.75
TO_BELONG = 0.5
NEARLY_AS_ALIKE = 0.8
LEAST_EPISODES = 3
MOST_CONTEXTS = 50
REFINING_ROUNDS = 3


def find_contexts(vectors: Floats, minutes: Floats) -> Floats:
    """The unit vector of each context that these episodes show."""
    known = np.flatnonzero(vectors.any(axis=1))
    # Linkage is quadratic. A sample is enough, since a habit is common by its nature.
    sample = np.random.default_rng(0).permutation(known)[:SAMPLE]
    if len(sample) < 2:
        return vectors[:0]
    vectors, weight = vectors[sample], np.sqrt(minutes[sample])
    distances = (1 - vectors @ vectors.T)[np.triu_indices(len(sample), 1)].clip(0)
    tree = scipy.cluster.hierarchy.linkage(distances, "average")
    group = scipy.cluster.hierarchy.fcluster(tree, 1 - TO_START, "distance")
    for _ in range(REFINING_ROUNDS):
        centres = unit(_merge_alike(_sums(vectors * weight[:, None], group)))
        likeness = vectors @ centres.T
        belongs = likeness.max(axis=1, initial=0) > TO_BELONG
        group = np.full(len(vectors), -1)
        if belongs.any():
            group[belongs] = likeness[belongs].argmax(axis=1)
    # Every context costs a test, and a long study collects rare ones by chance.
    sizes = np.bincount(group[belongs], minutes[sample][belongs], minlength=len(centres))
    largest_first = np.argsort(-sizes, kind="stable")
    return centres[largest_first[:MOST_CONTEXTS]]


def memberships(likeness: Floats) -> Mask:
    """Episodes × contexts. An episode whose labels are torn between two belongs to both."""
    best = likeness.max(axis=1, keepdims=True, initial=0)
    return np.asarray(likeness >= np.maximum(TO_BELONG, NEARLY_AS_ALIKE * best))


def _sums(vectors: Floats, group: Ints) -> Floats:
    """The sum of each group that is large enough. Group -1 is none."""
    groups, sizes = np.unique(group[group >= 0], return_counts=True)
    is_member = groups[sizes >= LEAST_EPISODES, None] == group
    sums: Floats = is_member @ vectors
    return sums


def _merge_alike(sums: Floats) -> Floats:
    # Mistakes average out in a context's centre, so centres can be held to a higher bar.
    while len(sums) > 1:
        likeness = np.triu(unit(sums) @ unit(sums).T, 1)
        kept, merged = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[kept, merged] < TO_MERGE:
            break
        sums[kept] += sums[merged]
        sums = np.delete(sums, merged, axis=0)
    return sums
