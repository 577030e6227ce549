"""The YuNet face detector, its outputs read as `cv2.FaceDetectorYN` reads them."""

from pathlib import Path

import cv2
import numpy as np

from dayprint.pictures import Picture, Pixels
from dayprint.vision.faces.detection import Detection, Floats, reduce_by, suppress
from dayprint.vision.runtime import compile_model

# `python -m benchmarks.faces` measures what these sides and scores find, and what they cost.
GLANCE_SIDE = 320
CLOSE_LOOK_SIDE = 640
DOUBTFUL_SCORE = 0.3
"""Enough to earn a close look, or to be blurred."""
FACE_SCORE = 0.6
"""Enough, at a close look, to be a face."""
PLAIN_SCORE = 0.8
PLAIN_HEIGHT = 48
"""A face with this score and height at a glance needs no close look."""
SMALL_HEIGHT = 24
"""For a face lower than this at a glance, the photo is decoded anew in more detail."""

_PADDED_SIDES = (256, 320, 384, 448, 512, 640, 960, 1280)
"""Pictures are padded to these, as the runtime keeps megabytes for every shape that it meets."""
_STRIDES = (8, 16, 32)
"""The pixels to a cell in each of the network's three grids."""
_SAME_FACE_OVERLAP = 0.3

# The network misses faces in an underexposed photo, so its highlights are raised to this level.
_HIGHLIGHT_LEVEL = 150
_HIGHLIGHT_PERCENTILE = 99
_MOST_GAIN = 4


class YuNet:
    def __init__(self, file: Path) -> None:
        self._model = compile_model(file, shape=[1, 3, -1, -1])

    def detect(self, picture: Picture) -> list[Detection]:
        """Faces in `picture.pixels`. Most photos have none or plain ones: a glance will do."""
        pixels = picture.pixels
        longest = max(pixels.shape[:2])
        glimpsed = self.detect_at(pixels, GLANCE_SIDE, DOUBTFUL_SCORE)
        if not glimpsed:
            return []
        least_score = min(one.score for one in glimpsed)
        least_height = min(one.xywh[3] for one in glimpsed) / longest * GLANCE_SIDE
        if least_score >= PLAIN_SCORE and least_height >= PLAIN_HEIGHT:
            return glimpsed
        if least_height < SMALL_HEIGHT:
            pixels = picture.detail(CLOSE_LOOK_SIDE)
        found = self.detect_at(pixels, CLOSE_LOOK_SIDE, FACE_SCORE)
        return [one.scaled(longest / max(pixels.shape[:2])) for one in found]

    def detect_generously(self, rgb: Pixels) -> list[Detection]:
        # The network knows faces of 10 to 300 pixels, so no one size shows it all of them.
        sides = (_PADDED_SIDES[-1], CLOSE_LOOK_SIDE, GLANCE_SIDE)
        distinct = {min(side, max(rgb.shape[:2])) for side in sides}
        return [one for side in distinct for one in self.detect_at(rgb, side, DOUBTFUL_SCORE)]

    def detect_at(self, rgb: Pixels, longest: int, least: float) -> list[Detection]:
        """Faces that score at least `least` once `rgb` is reduced to `longest` a side."""
        factor = max(1, max(rgb.shape[:2]) / longest)
        given = _as_input(_brightened(reduce_by(rgb, factor)))
        outputs = [output[0] for output in self._model(given).values()]
        found = []
        for level, stride in enumerate(_STRIDES):
            is_face, is_object, boxes, landmarks = outputs[level :: len(_STRIDES)]
            scores = np.sqrt(is_face.clip(0, 1) * is_object.clip(0, 1)).ravel()
            cells_across = given.shape[-1] // stride
            for cell in np.flatnonzero(scores >= least):
                # The network measures in cells, from the corner of the one that sees the face.
                row, column = divmod(cell, cells_across)
                corner = np.array([column, row])
                centre = corner + boxes[cell, :2]
                size = np.exp(boxes[cell, 2:])
                xywh = np.concatenate([centre - size / 2, size])
                one = Detection(xywh, float(scores[cell]), corner + landmarks[cell].reshape(5, 2))
                found.append(one.scaled(stride * factor))
        return suppress(found, _SAME_FACE_OVERLAP)


def _brightened(rgb: Pixels) -> Pixels:
    highlights = np.percentile(rgb[::8, ::8].max(axis=2), _HIGHLIGHT_PERCENTILE)
    gain = _HIGHLIGHT_LEVEL / max(float(highlights), _HIGHLIGHT_LEVEL / _MOST_GAIN)
    return np.asarray(cv2.convertScaleAbs(rgb, alpha=gain), np.uint8) if gain > 1 else rgb


def _as_input(rgb: Pixels) -> Floats:
    """A batch of one, with channels first and blue first, padded with black."""
    height, width = rgb.shape[:2]
    batch = np.zeros((1, 3, _padded(height), _padded(width)), np.float32)
    batch[0, :, :height, :width] = rgb.transpose(2, 0, 1)[::-1]
    return batch


def _padded(side: int) -> int:
    return min(padded for padded in _PADDED_SIDES if padded >= side)
