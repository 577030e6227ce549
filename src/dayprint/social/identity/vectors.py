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
    size: int
    """The length of the face's part of a descriptor. Whatever follows is the outfit."""
    cut: float
    """The mean cosine distance up to which two groups are one person."""
    trust: float
    """How far two clear faces settle the matter, with no regard to time and clothes."""
    pearson: tuple[float, float, float]
    """The paper's 0.4, 0.7 and 0.8: drop the group, drop the member, keep the whole group."""
    still: float
    """Sightings nearer to each other than this show a picture, not a living face."""


SCALES = {
    "intel": Scale(256, 0.7, 1.0, (0.2, 0.35, 0.5), 0.16),
    "sface": Scale(128, 0.593, 1.0, (0.3, 0.45, 0.6), 0.1),
    "basic": Scale(768, 0.46, 0.6, (0.4, 0.5, 0.6), 0.1),
}


@dataclass(frozen=True)
class Looks:
    face: Vectors
    outfit: Vectors
    """Zeros where the clothes were out of view."""
    strength: Vectors
    """The length of the face's vector, against that of the wearer's clearest faces."""


def read_descriptors(descriptors: NDArray[Any], scale: Scale) -> Looks:
    face = np.array(descriptors[:, : scale.size], np.float32)
    lengths = _lengths(face)
    face /= lengths[:, None]
    outfit = np.asarray(descriptors[:, scale.size :], np.float32)
    return Looks(face, outfit, lengths / np.float32(np.quantile(lengths, 0.9)))


def unit(vectors: NDArray[Any]) -> Vectors:
    floats = np.asarray(vectors, np.float32)
    return floats / _lengths(floats)[:, None]


def _lengths(vectors: Vectors) -> Vectors:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)).clip(1e-9))
