"""Face descriptors as unit vectors, and what their distances mean for each model."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Labels = NDArray[np.int64]
"""A cluster number for each face, or -1 for a face that is left ungrouped."""


@dataclass(frozen=True)
class Scale:
    cut: float
    """The mean cosine distance up to which two groups are one person."""
    pearson: tuple[float, float, float]
    """The paper's 0.4, 0.7 and 0.8: drop the group, drop the member, keep the whole group."""
    still: float
    """Sightings nearer to each other than this show a picture, not a living face."""


SCALES = {
    "intel": Scale(0.7, (0.2, 0.35, 0.5), 0.1),
    "sface": Scale(0.593, (0.25, 0.4, 0.55), 0.1),
    "basic": Scale(0.15, (0.7, 0.85, 0.9), 0.02),
}


def unit(descriptors: NDArray[Any]) -> Vectors:
    vectors = np.array(descriptors, np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return vectors
