"""One photo in, its faces out: the detector, the measures and the descriptor together."""

import math
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from dayprint.errors import InputError
from dayprint.pictures import Picture, Pixels
from dayprint.vision.encoder import ImageEncoder
from dayprint.vision.faces.cascades import ViolaJones
from dayprint.vision.faces.descriptors import (
    ALIGNMENTS,
    Describe,
    DescriptorName,
    aligned_descriptor,
    basic_descriptor,
    cut_out,
)
from dayprint.vision.faces.detection import Detection, Floats
from dayprint.vision.faces.outfit import describe_outfit
from dayprint.vision.faces.yunet import YuNet
from dayprint.vision.labels import object_probabilities
from dayprint.vocabulary import OBJECTS

MEASURES = ("sharpness", "yaw", "pitch")
"""The fields of `Face`, besides its box and score, that a study stores for grouping."""

Box = tuple[int, int, int, int]

# These are rules of thumb.
CROP_SIZE = 96
_CROP_REACH = 1.3  # Times the face's longer side.
_ENOUGH_PIXELS = 64  # Across a face. More does not help a descriptor.
_DETAIL_LIMIT = 2048  # The longer side at which a photo is decoded anew, at most.
_MOST_TURN = 2  # Of yaw and pitch, which are unbounded where the landmarks lie in a line.

# The grouping's numbers were fitted to sharpness as it is measured on this middle of the face.
_SHARPNESS_SIZE = 48
_SHARPNESS_REACH = 0.7


@dataclass(frozen=True)
class Face:
    x: int
    y: int
    w: int
    h: int
    """The box, in pixels of the upright original."""
    score: float
    sharpness: float
    """Fine detail against contrast, whatever the light and the size: near 0 in a blur."""
    yaw: float
    pitch: float
    """The nose's place between eyes and mouth, about 0 from the front and without landmarks."""
    descriptor: NDArray[np.float16] | None
    """The face model's vector, followed by the colours of the clothes."""
    crop: Pixels | None


class FaceFinder:
    """Safe to share between threads. Without a `descriptor`, faces are only counted.

    `detector` is YuNet's file, or None for Viola–Jones. The image model, `encoder`, shows
    Viola–Jones where to look, and describes faces in `basic`.
    """

    def __init__(
        self,
        detector: Path | None,
        descriptor: DescriptorName | None,
        descriptor_file: Path | None = None,
        encoder: ImageEncoder | None = None,
    ) -> None:
        cv2.setNumThreads(1)  # The cores are busy with other photos.
        self._detector = YuNet(detector) if detector else ViolaJones()
        self._encoder = encoder
        self._describe: Describe | None = None
        if descriptor == "basic" and encoder:
            self._describe = basic_descriptor(encoder)
        elif descriptor in ALIGNMENTS and detector and descriptor_file:
            self._describe = aligned_descriptor(ALIGNMENTS[descriptor], descriptor_file)
        elif descriptor:
            raise InputError(f"A model that --faces {descriptor} needs is missing.")

    def find(self, picture: Picture, with_windows: Floats | None = None) -> list[Face]:
        """The faces of `picture`, from left to right.

        Pass `encoder.with_windows(picture.pixels)` if it is at hand: Viola–Jones needs it, and
        would otherwise run the image model a second time.
        """
        found = self._detect(picture, with_windows)
        pixels = self._detailed_enough(picture, found)
        longest = max(picture.pixels.shape[:2])
        to_original = max(picture.width, picture.height) / longest
        to_pixels = max(pixels.shape[:2]) / longest
        faces = []
        for one in found:
            box = _inside(one.xywh * to_original, picture.width, picture.height)
            if _has_area(box) and (face := self._face(box, pixels, one.scaled(to_pixels))):
                faces.append(face)
        return sorted(faces, key=lambda face: (face.x, face.y))

    def find_boxes(self, rgb: Pixels) -> list[Box]:
        """Boxes (x, y, w, h) to blur in `rgb`: doubtful faces too, and some of them twice."""
        assert isinstance(self._detector, YuNet), "Viola–Jones misses too many faces to blur by"
        found = self._detector.detect_generously(rgb)
        boxes = [_inside(one.xywh, rgb.shape[1], rgb.shape[0]) for one in found]
        return sorted(box for box in boxes if _has_area(box))

    def _detect(self, picture: Picture, with_windows: Floats | None) -> list[Detection]:
        if isinstance(self._detector, YuNet):
            return self._detector.detect(picture)
        if with_windows is None:
            assert self._encoder, "Viola–Jones needs the image model"
            with_windows = self._encoder.with_windows(picture.pixels)
        return self._detector.detect(picture.pixels, _person_map(with_windows))

    def _detailed_enough(self, picture: Picture, found: list[Detection]) -> Pixels:
        """The picture, decoded anew if its narrowest face is too small to describe."""
        narrowest = min((one.xywh[2] for one in found), default=np.inf)
        if not self._describe or narrowest >= _ENOUGH_PIXELS:
            return picture.pixels
        wanted = int(max(picture.pixels.shape[:2]) * _ENOUGH_PIXELS / narrowest)
        return picture.detail(min(wanted, _DETAIL_LIMIT))

    def _face(self, box: Box, pixels: Pixels, found: Detection) -> Face | None:
        descriptor = crop = None
        if self._describe:
            if (vector := self._describe(pixels, found)) is None:
                return None
            descriptor = np.concatenate([vector, describe_outfit(pixels, found)], dtype=np.float16)
            crop = cut_out(pixels, found, CROP_SIZE, _CROP_REACH)
        sharpness = _sharpness(cut_out(pixels, found, _SHARPNESS_SIZE, _SHARPNESS_REACH))
        return Face(*box, found.score, sharpness, *_pose(found.landmarks), descriptor, crop)


def _person_map(with_windows: Floats) -> Floats:
    """The grid of the windows' probabilities of a person."""
    scores = object_probabilities(with_windows[1:])[:, OBJECTS.index("person")]
    return scores.reshape(math.isqrt(len(scores)), -1)


def _inside(xywh: Floats, width: int, height: int) -> Box:
    x, y, w, h = xywh
    corners = np.array([[x, y], [x + w, y + h]]).clip(0, [width, height])
    left, top, right, bottom = (int(edge) for edge in corners.round().ravel())
    return left, top, right - left, bottom - top


def _has_area(box: Box) -> bool:
    _, _, w, h = box
    return w > 0 and h > 0


def _sharpness(rgb: Pixels) -> float:
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = np.std(cv2.Laplacian(grey, cv2.CV_32F))
    contrast = np.std(grey) + 1  # Never 0.
    return float(detail / contrast)


def _pose(landmarks: Floats | None) -> tuple[float, float]:
    if landmarks is None:
        return 0.0, 0.0
    left_eye, right_eye, nose, mouth_left, mouth_right = landmarks
    eyes = (left_eye + right_eye) / 2
    mouth = (mouth_left + mouth_right) / 2
    across = (right_eye - left_eye + mouth_right - mouth_left) / 2
    # In the face's own axes, a flat picture keeps its pose from whichever side it is seen.
    axes = np.column_stack([across, mouth - eyes])
    turn, *_ = np.linalg.lstsq(axes, nose - (eyes + mouth) / 2)
    yaw, pitch = turn.clip(-_MOST_TURN, _MOST_TURN)
    return float(yaw), float(pitch)
