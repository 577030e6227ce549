"""Stored face descriptors, taken apart into unit vectors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dayprint.social.identity.calibration import Calibration

Floats = NDArray[np.float32]
Rows = NDArray[np.int64]
Clusters = NDArray[np.int64]
"""A cluster number for each face, or `UNGROUPED`."""
UNGROUPED = -1

_CLEAREST_QUANTILE = 0.9  # Fitted.


@dataclass(frozen=True)
class Descriptors:
    """Each array has a row for each face."""

    face: Floats
    outfit: Floats
    """Zeros where the clothes were out of view."""
    relative_length: Floats
    """The stored length of the face's vector ÷ that of the wearer's clearest faces."""


def read_descriptors(stored: NDArray[Any], calibration: Calibration) -> Descriptors:
    face = np.array(stored[:, : calibration.face_length], np.float32)
    outfit = np.asarray(stored[:, calibration.face_length :], np.float32)
    lengths = _lengths(face)
    face /= lengths[:, None]
    clearest = np.float32(np.quantile(lengths, _CLEAREST_QUANTILE))
    return Descriptors(face, outfit, lengths / clearest)


def row_dots(these: Floats, those: Floats) -> Floats:
    """The dot product of each row with its counterpart: between unit vectors, their cosine."""
    return np.asarray(np.einsum("ij,ij->i", these, those))


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(row_dots(vectors, vectors)).clip(1e-9))
