"""Two face detectors with one result type: YuNet, and Viola–Jones, which needs no download."""

import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from dayprint.pictures import Pixels
from dayprint.vision.runtime import compile_model

Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Detection:
    xywh: Floats
    score: float
    landmarks: Floats | None = None
    """5 × 2: eyes, nose and corners of the mouth, each pair from the picture's left."""

    def scaled(self, factor: float) -> "Detection":
        landmarks = None if self.landmarks is None else self.landmarks * factor
        return Detection(self.xywh * factor, self.score, landmarks)


def shrink(pixels: Pixels, longest: float) -> tuple[Pixels, float]:
    """Reduce `pixels` to at most `longest` a side. Also gives the factor that leads back."""
    factor = max(pixels.shape[:2]) / longest
    if factor <= 1:
        return pixels, 1.0
    size = [max(1, round(side / factor)) for side in pixels.shape[1::-1]]
    # Averaging areas costs several times more, and is needed only where pixels would be skipped.
    method = cv2.INTER_AREA if factor > 2 else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(pixels, size, interpolation=method), np.uint8), factor


class YuNet:
    """The network of Wu, Peng and Yu, read as `cv2.FaceDetectorYN` reads it."""

    LONGEST, SCORE = 640, 0.6
    GENEROUS_LONGEST, GENEROUS_SCORE = (1024, 320), 0.3
    _STRIDES, _OVERLAP = (8, 16, 32), 0.3

    def __init__(self, file: Path) -> None:
        self._model = compile_model(file, shape=[1, 3, -1, -1])

    def detect(self, rgb: Pixels, generous: bool = False) -> list[Detection]:
        if not generous:
            return _suppress(self._candidates(rgb, self.LONGEST, self.SCORE), self._OVERLAP)
        # The network knows faces of 10 to 300 pixels, so no one size shows it all of them.
        sizes = [self._candidates(rgb, n, self.GENEROUS_SCORE) for n in self.GENEROUS_LONGEST]
        return [found for size in sizes for found in _suppress(size, self._OVERLAP)]

    def _candidates(self, rgb: Pixels, longest: int, least: float) -> list[Detection]:
        small, factor = shrink(rgb, longest)
        height, width = (side + -side % self._STRIDES[-1] for side in small.shape[:2])
        bgr = np.zeros((1, 3, height, width), np.float32)
        bgr[0, :, : small.shape[0], : small.shape[1]] = small.transpose(2, 0, 1)[::-1]
        outputs = [output[0] for output in self._model(bgr).values()]
        found = []
        for level, stride in enumerate(self._STRIDES):
            face, thing, boxes, points = outputs[level :: len(self._STRIDES)]
            scores = np.sqrt(face.clip(0, 1) * thing.clip(0, 1)).ravel()
            for cell in np.flatnonzero(scores >= least):
                corner = np.array(divmod(cell, width // stride)[::-1])
                size = np.exp(boxes[cell, 2:])
                xywh = np.concatenate([corner + boxes[cell, :2] - size / 2, size])
                landmarks = corner + points[cell].reshape(5, 2)
                found.append(
                    Detection(xywh, float(scores[cell]), landmarks).scaled(stride * factor)
                )
        return found


class ViolaJones:
    """OpenCV's frontal cascade, with the paper's scale of 1.2 and five neighbours."""

    LONGEST, NEIGHBOURS = 448, 5
    GENEROUS_LONGEST, GENEROUS_NEIGHBOURS = 1024, 2
    CASCADE = "haarcascade_frontalface_default.xml"

    def __init__(self) -> None:
        self._per_thread = threading.local()  # A cascade keeps the picture that it works on.

    def detect(self, rgb: Pixels, generous: bool = False) -> list[Detection]:
        small, factor = shrink(rgb, self.GENEROUS_LONGEST if generous else self.LONGEST)
        boxes, votes = self._cascade().detectMultiScale2(
            cv2.cvtColor(small, cv2.COLOR_RGB2GRAY),
            scaleFactor=1.2,
            minNeighbors=self.GENEROUS_NEIGHBOURS if generous else self.NEIGHBOURS,
        )
        return [
            Detection(np.asarray(box, float) * factor, float(n / (n + 2)))
            for box, n in zip(boxes, votes, strict=True)
        ]

    def _cascade(self) -> Any:
        if not hasattr(self._per_thread, "cascade"):
            # Read by Python, since OpenCV on Windows cannot open a path with accents in it.
            text = (Path(cv2.__file__).parent / "data" / self.CASCADE).read_text(encoding="utf-8")
            storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
            self._per_thread.cascade = cv2.CascadeClassifier()
            self._per_thread.cascade.read(storage.getFirstTopLevelNode())
        return self._per_thread.cascade


def _suppress(found: list[Detection], overlap: float) -> list[Detection]:
    boxes, scores = [one.xywh.tolist() for one in found], [one.score for one in found]
    return [found[index] for index in cv2.dnn.NMSBoxes(boxes, scores, 0.0, overlap)]
