"""The Viola–Jones detector, which ships with OpenCV and so needs no download.

One upright frontal pass finds few of the tilted, turned and backlit faces that a chest camera sees.
Here five views of the picture vote together. That is slow and credulous, so they look only where
the image model sees a person.
"""

import threading
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from dayprint.pictures import Pixels
from dayprint.vision.faces.detection import Detection, Floats, overlaps, reduce_by, suppress

FRONTAL, PROFILE = "haarcascade_frontalface_alt2.xml", "haarcascade_profileface.xml"
_VIEWS = ((FRONTAL, 0, 1), (FRONTAL, -20, 1), (FRONTAL, 20, 1), (PROFILE, 0, 1), (PROFILE, 0, -1))
"""The cascade, a turn in degrees, and −1 for the mirror image."""

_PERSON = 0.18
_COARSEST, _FINEST, _REGION_SIDE = 288, 512, 200
_BORDER = 8
_MOST_FACES = 12  # In `basic`, each costs as much as a whole photo.
_FEWEST_VOTES, _SURE_VOTES = 2, 4


class ViolaJones:
    def __init__(self) -> None:
        self._per_thread = threading.local()  # A cascade keeps the picture that it works on.

    def detect(self, rgb: Pixels, person: Floats) -> list[Detection]:
        """`person` is the probability of one in each of a grid of windows that overlap by half."""
        cells = np.argwhere(person > _PERSON)
        if not len(cells):
            return []
        step, longest = np.array(rgb.shape[:2]) / (len(person) + 1), max(rgb.shape[:2])
        (top, left), (bottom, right) = (np.array([cells.min(0), cells.max(0) + 2]) * step).astype(
            int
        )
        region = rgb[top : bottom + 1, left : right + 1]
        # A small region is someone far off, and can be searched more finely at the same cost.
        factor = np.sqrt(region.size / 3) / _REGION_SIDE
        boxes = self._candidates(region, np.clip(factor, longest / _FINEST, longest / _COARSEST))
        found = _vote(boxes + np.array([left, top, 0, 0]))
        # Beside a better face, a doubtful one is mostly a fold in that person's clothes.
        return found[:1] + [one for one in found[1:_MOST_FACES] if one.score >= _score(_SURE_VOTES)]

    def _candidates(self, rgb: Pixels, factor: float) -> Floats:
        grey = cv2.cvtColor(reduce_by(rgb, factor), cv2.COLOR_RGB2GRAY)
        even = np.pad(cv2.createCLAHE(3.0, (3, 3)).apply(grey), _BORDER, "edge")
        height, width = even.shape
        found = []
        for name, degrees, mirror in _VIEWS:
            turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
            view = turn if mirror > 0 else np.array([[-1.0, 0, width], [0, 1, 0]])
            seen = self._cascade(name).detectMultiScale(
                cv2.warpAffine(even, view, (width, height)), scaleFactor=1.2, minNeighbors=0
            )
            corner, size = np.hsplit(np.reshape(seen, (-1, 4)), 2)
            back = cv2.invertAffineTransform(view)
            centre = (corner + size / 2) @ back[:, :2].T + back[:, 2]
            found.append(np.hstack([centre - size / 2 - _BORDER, size]))
        return np.asarray(np.vstack(found) * factor)

    def _cascade(self, name: str) -> Any:
        if not hasattr(self._per_thread, name):
            # Read by Python, since OpenCV on Windows cannot open a path with accents in it.
            text = (Path(cv2.__file__).parent / "data" / name).read_text(encoding="utf-8")
            storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
            cascade = cv2.CascadeClassifier()
            cascade.read(storage.getFirstTopLevelNode())
            setattr(self._per_thread, name, cascade)
        return getattr(self._per_thread, name)


def _vote(boxes: Floats) -> list[Detection]:
    agreeing = (boxes[overlaps(box, boxes)[0] > 0.4] for box in boxes)
    voted = [Detection(a.mean(axis=0), _score(len(a))) for a in agreeing if len(a) >= _FEWEST_VOTES]
    return suppress(voted, 0.05)


def _score(votes: int) -> float:
    return 3 * votes / (3 * votes + 4)
