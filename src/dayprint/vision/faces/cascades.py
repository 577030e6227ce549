"""The Viola–Jones detector, which ships with OpenCV and so needs no download.

One upright frontal pass finds few of the tilted, turned and backlit faces that a chest camera sees.
Here five passes over the picture vote together. That is slow and credulous, so they look only where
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
_SCALE_STEP = 1.2
"""From one size of window to the next. It is the paper's."""

# The numbers from here on were chosen with the whole of one real day in view, so its score in
# docs/benchmarks/people.md flatters them.
_TILT_DEGREES = 20
_PASSES = (  # The cascade, a turn in degrees, and whether the picture is mirrored.
    (FRONTAL, 0, False),
    (FRONTAL, -_TILT_DEGREES, False),
    (FRONTAL, _TILT_DEGREES, False),
    (PROFILE, 0, False),
    (PROFILE, 0, True),
)
_LEAST_PERSON_PROBABILITY = 0.18
_REGION_SIDE = 200
"""A region is searched at the area of a square with this side."""
_COARSEST_SIDE, _FINEST_SIDE = 288, 512
"""But only at a scale at which the whole photo's longer side would lie between these."""
_CONTRAST_LIMIT, _CONTRAST_TILES = 3.0, (3, 3)
"""For evening out the light, by CLAHE."""
_BORDER = 8
_AGREEING_OVERLAP = 0.4
"""Boxes that overlap by more than this vote for each other."""
_SAME_FACE_OVERLAP = 0.05
_MOST_FACES = 12  # In `basic`, each costs as much as a whole photo.
_FEWEST_VOTES, _SURE_VOTES = 2, 4


class ViolaJones:
    def __init__(self) -> None:
        self._per_thread = threading.local()  # A cascade keeps the picture that it works on.

    def detect(self, rgb: Pixels, person: Floats) -> list[Detection]:
        """`person` is the probability of one in each of a grid of windows that overlap by half."""
        cells = np.argwhere(person > _LEAST_PERSON_PROBABILITY)
        if not len(cells):
            return []
        step = np.array(rgb.shape[:2]) / (len(person) + 1)
        top, left = (cells.min(axis=0) * step).astype(int)
        bottom, right = ((cells.max(axis=0) + 2) * step).astype(int)  # A window is two steps wide.
        region = rgb[top : bottom + 1, left : right + 1]
        # A small region is someone far off, and can be searched more finely at the same cost.
        height, width = region.shape[:2]
        longest = max(rgb.shape[:2])
        factor = np.sqrt(height * width) / _REGION_SIDE
        factor = np.clip(factor, longest / _FINEST_SIDE, longest / _COARSEST_SIDE)
        found = _vote(self._candidates(region, factor) + np.array([left, top, 0, 0]))
        # Beside a better face, a doubtful one is mostly a fold in that person's clothes.
        return found[:1] + [one for one in found[1:_MOST_FACES] if one.score >= _score(_SURE_VOTES)]

    def _candidates(self, rgb: Pixels, factor: float) -> Floats:
        grey = cv2.cvtColor(reduce_by(rgb, factor), cv2.COLOR_RGB2GRAY)
        even = cv2.createCLAHE(_CONTRAST_LIMIT, _CONTRAST_TILES).apply(grey)
        even = np.pad(even, _BORDER, "edge")
        height, width = even.shape
        found = []
        for name, degrees, is_mirrored in _PASSES:
            turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
            warp = np.array([[-1.0, 0, width], [0, 1, 0]]) if is_mirrored else turn
            seen = self._cascade(name).detectMultiScale(
                cv2.warpAffine(even, warp, (width, height)), scaleFactor=_SCALE_STEP, minNeighbors=0
            )
            corner, size = np.hsplit(np.reshape(seen, (-1, 4)), 2)
            back = cv2.invertAffineTransform(warp)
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
    voted = []
    for box in boxes:
        agreeing = boxes[overlaps(box, boxes)[0] > _AGREEING_OVERLAP]
        if len(agreeing) >= _FEWEST_VOTES:
            voted.append(Detection(agreeing.mean(axis=0), _score(len(agreeing))))
    return suppress(voted, _SAME_FACE_OVERLAP)


def _score(votes: int) -> float:
    """On YuNet's scale: the fewest votes give 0.6, the sure 0.75, and more come ever nearer 1."""
    return 3 * votes / (3 * votes + 4)
