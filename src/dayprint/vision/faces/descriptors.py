"""From a detected face to a vector that points the same way as others of the same person."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from dayprint.errors import InputError
from dayprint.pictures import Pixels
from dayprint.vision.cache import built_once, cache_folder, checksum
from dayprint.vision.faces.dequantise import dequantised
from dayprint.vision.faces.detection import Detection, Floats
from dayprint.vision.runtime import compile_model

DescriptorName = Literal["sface", "intel", "basic"]
Embed = Callable[[Pixels], Floats]
Describe = Callable[[Pixels, Detection], Floats | None]
"""Gives None for what, on a closer look, is no face."""

MEAN_FACE = Path(__file__).parent.parent / "measured" / "mean_face.npy"
"""Measured by `python -m tools.measure_mean_face`."""

# `basic` drops a detection whose cosine with the mean face is too low, and asks more of a doubtful
# one. Like its detector's, these numbers were chosen with the whole of one real day in view.
_SURE_SCORE = 0.75
_LEAST_COSINE_IF_SURE = 0.78
_LEAST_COSINE_IF_DOUBTFUL = 0.85

# The mean face was measured on crops of this size and reach. Measure it again if they change.
_EMBEDDED_SIZE = 224
_EMBEDDED_REACH = 1.3
_MOST_OVERSAMPLING = 4


@dataclass(frozen=True)
class Alignment:
    """How a network wants its faces."""

    size: int
    bgr: bool
    template: tuple[tuple[float, float], ...]
    """Where the five landmarks belong, in pixels, as the network's publishers give it."""


ALIGNMENTS = {
    "sface": Alignment(
        112, False, ((38.29, 51.70), (73.53, 51.50), (56.03, 71.74), (41.55, 92.37), (70.73, 92.20))
    ),
    "intel": Alignment(
        128,
        True,
        ((40.40, 59.08), (87.37, 59.08), (64.04, 81.98), (44.74, 105.56), (83.64, 105.56)),
    ),
}


def aligned_descriptor(alignment: Alignment, file: Path) -> Describe:
    graph = file.with_suffix(".xml") if file.suffix == ".bin" else file
    try:
        if graph.suffix == ".onnx":
            expanded = cache_folder() / "faces" / f"{checksum(file)[:16]}.onnx"
            model = compile_model(built_once(expanded, lambda: dequantised(file)), keep=True)
        else:
            model = compile_model(graph)
    except RuntimeError as error:
        raise InputError(f"The face model {graph} is missing or damaged.") from error

    def describe(rgb: Pixels, face: Detection) -> Floats:
        assert face.landmarks is not None
        aligned = align(rgb, face.landmarks, alignment).transpose(2, 0, 1)
        given = np.ascontiguousarray(aligned[::-1] if alignment.bgr else aligned, np.float32)
        # Left at its own length, which is greater the better the network could see the face.
        return next(iter(model(given[None]).values())).ravel()

    return describe


def basic_descriptor(embed: Embed) -> Describe:
    """The image model finds all faces much alike, so what counts is the departure from the mean."""
    mean = np.load(MEAN_FACE)

    def describe(rgb: Pixels, face: Detection) -> Floats | None:
        vector = embed_face(embed, rgb, face)
        least = _LEAST_COSINE_IF_SURE if face.score >= _SURE_SCORE else _LEAST_COSINE_IF_DOUBTFUL
        if vector @ mean / np.linalg.norm(mean) < least:
            return None
        return np.asarray((vector - mean) / np.linalg.norm(vector - mean))

    return describe


def embed_face(embed: Embed, rgb: Pixels, face: Detection) -> Floats:
    return embed(cut_out(rgb, face, _EMBEDDED_SIZE, _EMBEDDED_REACH))


def align(rgb: Pixels, landmarks: Floats, alignment: Alignment) -> Pixels:
    """Turn, scale and shift the face so that its landmarks come nearest to the template."""
    # With points as complex numbers, the best such map is a straight line fitted through them.
    source, target = landmarks @ [1, 1j], np.array(alignment.template) @ [1, 1j]
    (turn, shift), *_ = np.linalg.lstsq(np.column_stack([source, np.ones(5)]), target)
    return _warp(rgb, turn, shift, alignment.size)


def cut_out(rgb: Pixels, face: Detection, size: int, reach: float) -> Pixels:
    """A square around the face, `reach` times as wide as its longer side."""
    x, y, w, h = face.xywh
    scale = size / (reach * max(w, h))
    return _warp(rgb, scale, (size / 2) * (1 + 1j) - scale * complex(x + w / 2, y + h / 2), size)


def _warp(rgb: Pixels, turn: complex, shift: complex, size: int) -> Pixels:
    # Warping samples and does not average, so a large face is drawn large and then reduced.
    over = int(np.clip(round(1 / max(abs(turn), 1e-6)), 1, _MOST_OVERSAMPLING))
    turn, shift = turn * over, shift * over + (over - 1) / 2 * (1 + 1j)
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    large = cv2.warpAffine(rgb, matrix, (size * over, size * over))
    return np.asarray(cv2.resize(large, (size, size), interpolation=cv2.INTER_AREA), np.uint8)
