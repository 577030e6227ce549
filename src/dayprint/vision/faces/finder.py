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

CROP_SIZE = 96
_ENOUGH_PIXELS = 64  # Across a face. More does not help a descriptor.
_DETAIL_LIMIT = 2048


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
        pixels, longest = picture.pixels, max(picture.pixels.shape[:2])
        narrowest = min((one.xywh[2] for one in found), default=np.inf)
        if self._describe and narrowest < _ENOUGH_PIXELS:
            pixels = picture.detail(min(int(longest * _ENOUGH_PIXELS / narrowest), _DETAIL_LIMIT))
        faces = []
        for one in found:
            original = one.scaled(max(picture.width, picture.height) / longest)
            box = _inside(original.xywh, picture.width, picture.height)
            if min(box[2:]) > 0:
                faces.append(self._face(box, pixels, one.scaled(max(pixels.shape[:2]) / longest)))
        return sorted(filter(None, faces), key=lambda face: (face.x, face.y))

    def find_boxes(self, rgb: Pixels) -> list[Box]:
        """Boxes (x, y, w, h) to blur in `rgb`: doubtful faces too, and some of them twice."""
        assert isinstance(self._detector, YuNet), "Viola–Jones misses too many faces to blur by"
        found = self._detector.detect_generously(rgb)
        boxes = [_inside(one.xywh, rgb.shape[1], rgb.shape[0]) for one in found]
        return sorted(box for box in boxes if min(box[2:]) > 0)

    def _detect(self, picture: Picture, with_windows: Floats | None) -> list[Detection]:
        if isinstance(self._detector, YuNet):
            return self._detector.detect(picture)
        if with_windows is None:
            assert self._encoder, "Viola–Jones needs the image model"
            with_windows = self._encoder.with_windows(picture.pixels)
        return self._detector.detect(picture.pixels, _person_map(with_windows))

    def _face(self, box: Box, pixels: Pixels, found: Detection) -> Face | None:
        descriptor = crop = None
        if self._describe:
            if (vector := self._describe(pixels, found)) is None:
                return None
            descriptor = np.concatenate([vector, describe_outfit(pixels, found)], dtype=np.float16)
            crop = cut_out(pixels, found, CROP_SIZE, 1.3)
        sharpness = _sharpness(cut_out(pixels, found, 48, 0.7))
        return Face(*box, found.score, sharpness, *_pose(found.landmarks), descriptor, crop)


def _person_map(with_windows: Floats) -> Floats:
    """The grid of the windows' probabilities of a person."""
    scores = object_probabilities(with_windows[1:])[:, OBJECTS.index("person")]
    return scores.reshape(math.isqrt(len(scores)), -1)


def _inside(xywh: Floats, width: int, height: int) -> Box:
    corners = np.array([xywh[:2], xywh[:2] + xywh[2:]]).round().clip(0, [width, height])
    left, top, right, bottom = (int(edge) for edge in corners.ravel())
    return left, top, right - left, bottom - top


def _sharpness(rgb: Pixels) -> float:
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY).astype(np.float32)
    return float(np.std(cv2.Laplacian(grey, cv2.CV_32F)) / (np.std(grey) + 1))


def _pose(landmarks: Floats | None) -> tuple[float, float]:
    if landmarks is None:
        return 0.0, 0.0
    eyes, mouth = landmarks[:2].mean(axis=0), landmarks[3:].mean(axis=0)
    across = (landmarks[1] - landmarks[0] + landmarks[4] - landmarks[3]) / 2
    # In the face's own axes, a flat picture keeps its pose from whichever side it is seen.
    axes = np.column_stack([across, mouth - eyes])
    yaw, pitch = np.linalg.lstsq(axes, landmarks[2] - (eyes + mouth) / 2)[0].clip(-2, 2)
    return float(yaw), float(pitch)
