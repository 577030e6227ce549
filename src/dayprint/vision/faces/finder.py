"""One photo in, its faces out: the detector, the measures and the descriptor together."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from dayprint.errors import InputError
from dayprint.pictures import Picture, Pixels
from dayprint.vision.faces.descriptors import (
    RECIPES,
    Describe,
    DescriptorName,
    aligned_descriptor,
    basic_descriptor,
    cut_out,
)
from dayprint.vision.faces.detectors import Detection, Floats, ViolaJones, YuNet
from dayprint.vision.faces.outfit import describe_outfit

MEASURES = ("sharpness", "yaw", "pitch")
"""The fields of `Face`, besides its box and score, that a study stores for grouping."""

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

    `detector` is YuNet's file, or None for Viola–Jones. `embed` is the image model, which
    describes faces in `basic`.
    """

    def __init__(
        self,
        detector: Path | None,
        descriptor: DescriptorName | None,
        descriptor_file: Path | None = None,
        embed: Callable[[Pixels], Floats] | None = None,
    ) -> None:
        cv2.setNumThreads(1)  # The cores are busy with other photos.
        self._detector = YuNet(detector) if detector else ViolaJones()
        self._describe: Describe | None = None
        if descriptor == "basic" and embed:
            self._describe = basic_descriptor(embed)
        elif descriptor in RECIPES and detector and descriptor_file:
            self._describe = aligned_descriptor(RECIPES[descriptor], descriptor_file)
        elif descriptor:
            raise InputError(f"A model that --faces {descriptor} needs is missing.")

    def find(self, picture: Picture) -> list[Face]:
        """The faces of `picture`, from left to right."""
        found = self._detector.detect(picture.pixels)
        if not found:
            return []
        longest = max(picture.pixels.shape[:2])
        pixels = picture.pixels
        narrowest = min(one.xywh[2] for one in found)
        if self._describe and narrowest < _ENOUGH_PIXELS:
            pixels = picture.detail(min(int(longest * _ENOUGH_PIXELS / narrowest), _DETAIL_LIMIT))
        faces = []
        for one in found:
            original = one.scaled(max(picture.width, picture.height) / longest)
            box = _inside(original.xywh, picture.width, picture.height)
            if min(box[2:]) > 0:
                faces.append(self._face(box, pixels, one.scaled(max(pixels.shape[:2]) / longest)))
        return sorted(faces, key=lambda face: (face.x, face.y))

    def find_boxes(self, rgb: Pixels, generous: bool = True) -> list[tuple[int, int, int, int]]:
        """Boxes (x, y, w, h) in `rgb`. A generous search, for blurring, takes doubtful ones too."""
        found = self._detector.detect(rgb, generous)
        boxes = [_inside(one.xywh, rgb.shape[1], rgb.shape[0]) for one in found]
        return sorted(box for box in boxes if min(box[2:]) > 0)

    def _face(self, box: tuple[int, int, int, int], pixels: Pixels, found: Detection) -> Face:
        descriptor = crop = None
        if self._describe:
            descriptor = np.concatenate(
                [self._describe(pixels, found), describe_outfit(pixels, found)], dtype=np.float16
            )
            crop = cut_out(pixels, found, CROP_SIZE, 1.3)
        sharpness = _sharpness(cut_out(pixels, found, 48, 0.7))
        return Face(*box, found.score, sharpness, *_pose(found.landmarks), descriptor, crop)


def _inside(xywh: Floats, width: int, height: int) -> tuple[int, int, int, int]:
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
