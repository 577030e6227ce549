"""What every detector returns, and the geometry that they share."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from dayprint.pictures import Pixels

Floats = NDArray[np.floating[Any]]

_AVERAGE_BEYOND = 3
"""Averaging areas costs several times more, and is needed only where pixels would be skipped."""


@dataclass(frozen=True)
class Detection:
    xywh: Floats
    score: float
    """From 0.6, barely a face, to 0.9 and more, a clear one."""
    landmarks: Floats | None = None
    """5 × 2: eyes, nose and corners of the mouth, each pair from the picture's left."""

    def scaled(self, factor: float) -> "Detection":
        landmarks = None if self.landmarks is None else self.landmarks * factor
        return Detection(self.xywh * factor, self.score, landmarks)


def reduce_by(pixels: Pixels, factor: float) -> Pixels:
    height, width = pixels.shape[:2]
    size = [max(1, round(side / factor)) for side in (width, height)]
    method = cv2.INTER_AREA if factor > _AVERAGE_BEYOND else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8)


def suppress(found: list[Detection], overlap: float) -> list[Detection]:
    """Keep the best of each set of overlapping boxes, best first."""
    boxes = [one.xywh.tolist() for one in found]
    scores = [one.score for one in found]
    return [found[index] for index in cv2.dnn.NMSBoxes(boxes, scores, 0.0, overlap)]


def overlaps(these: Floats, those: Floats) -> Floats:
    """Intersection over union, for every pair of two arrays of (x, y, w, h)."""
    these, those = these.reshape(-1, 1, 4), those.reshape(1, -1, 4)
    corner, size = these[..., :2], these[..., 2:]
    other_corner, other_size = those[..., :2], those[..., 2:]
    top_left = np.maximum(corner, other_corner)
    bottom_right = np.minimum(corner + size, other_corner + other_size)
    intersection = (bottom_right - top_left).clip(0).prod(axis=-1)
    union = size.prod(axis=-1) + other_size.prod(axis=-1) - intersection
    return np.asarray(intersection / union)
