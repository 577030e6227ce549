"""The YuNet face detector, its outputs read as `cv2.FaceDetectorYN` reads them."""

from pathlib import Path

import numpy as np

from dayprint.pictures import Picture, Pixels
from dayprint.vision.faces.detection import Detection, reduce_by, suppress
from dayprint.vision.runtime import compile_model

LONGEST, SCORE = 640, 0.6
_GLANCE_LONGEST, _DOUBTFUL, _SURE = 320, 0.3, 0.8
_SMALL_IN_GLANCE, _LARGE_IN_GLANCE = 24, 48
_SIDES = (256, 320, 384, 448, 512, 640, 960, 1280)
"""Pictures are padded to these, as the runtime keeps megabytes for every shape that it meets."""
_STRIDES, _OVERLAP = (8, 16, 32), 0.3


class YuNet:
    def __init__(self, file: Path) -> None:
        self._model = compile_model(file, shape=[1, 3, -1, -1])

    def detect(self, picture: Picture) -> list[Detection]:
        """Faces in `picture.pixels`. Most photos have none or plain ones: a glance will do."""
        pixels, longest = picture.pixels, max(picture.pixels.shape[:2])
        hints = self.detect_at(pixels, _GLANCE_LONGEST, _DOUBTFUL)
        heights = [one.xywh[3] / longest * _GLANCE_LONGEST for one in hints]
        if all(one.score >= _SURE for one in hints) and all(h >= _LARGE_IN_GLANCE for h in heights):
            return hints
        if min(heights) < _SMALL_IN_GLANCE:
            pixels = picture.detail(LONGEST)
        back = longest / max(pixels.shape[:2])
        return [one.scaled(back) for one in self.detect_at(pixels, LONGEST, SCORE)]

    def detect_generously(self, rgb: Pixels) -> list[Detection]:
        # The network knows faces of 10 to 300 pixels, so no one size shows it all of them.
        sizes = (_SIDES[-1], LONGEST, _GLANCE_LONGEST)
        distinct = {min(size, max(rgb.shape[:2])) for size in sizes}
        return [one for size in distinct for one in self.detect_at(rgb, size, _DOUBTFUL)]

    def detect_at(self, rgb: Pixels, longest: int, least: float) -> list[Detection]:
        """Faces that score at least `least` once `rgb` is reduced to `longest` a side."""
        factor = max(1, max(rgb.shape[:2]) / longest)
        small = reduce_by(rgb, factor)
        height, width = (next(n for n in _SIDES if n >= side) for side in small.shape[:2])
        bgr = np.zeros((1, 3, height, width), np.float32)
        bgr[0, :, : small.shape[0], : small.shape[1]] = small.transpose(2, 0, 1)[::-1]
        outputs = [output[0] for output in self._model(bgr).values()]
        found = []
        for level, stride in enumerate(_STRIDES):
            face, thing, boxes, points = outputs[level :: len(_STRIDES)]
            scores = np.sqrt(face.clip(0, 1) * thing.clip(0, 1)).ravel()
            for cell in np.flatnonzero(scores >= least):
                corner = np.array(divmod(cell, width // stride)[::-1])
                size = np.exp(boxes[cell, 2:])
                xywh = np.concatenate([corner + boxes[cell, :2] - size / 2, size])
                one = Detection(xywh, float(scores[cell]), corner + points[cell].reshape(5, 2))
                found.append(one.scaled(stride * factor))
        return suppress(found, _OVERLAP)
