"""Photos that show nothing of the wearer's day: dark, covered, blank, or from a resting camera."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dayprint.pictures import Pixels

SKETCH_SIZE = 24
STILL_SECONDS = 20 * 60
_SAME_VIEW = 0.003


def sketch(rgb: Pixels) -> Pixels:
    """A tiny grey copy, in which sensor noise has averaged out."""
    grey = Image.fromarray(rgb).convert("L")
    return np.asarray(grey.resize((SKETCH_SIZE, SKETCH_SIZE), Image.Resampling.BOX))


def why_unusable(rgb: Pixels, grey: Pixels) -> str | None:
    """Judge a picture and its sketch. A clear sky is usable: it says worn, and outdoors."""
    levels = grey.astype(np.float32)
    if np.quantile(levels, 0.99) < 25:
        return "dark"
    if levels.std() < 3:
        return "blank"
    # Nothing is in focus against the lens, and light through skin or cloth is dim or red.
    bends = np.abs(np.diff(levels, 2, axis=0)[:, 1:-1]) + np.abs(np.diff(levels, 2, axis=1)[1:-1])
    red, green, blue = rgb[::8, ::8].mean(axis=(0, 1))
    if np.quantile(bends, 0.98) < 6 and (levels.mean() < 55 or red > 1.5 * max(green, blue)):
        return "covered"
    return None


def lying_still(sketches: Pixels, seconds: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Mark long runs of one view, given a flat sketch and a time for each photo, in order.

    Even a wearer who sits quietly shifts the picture far more than a desk does.
    """
    views = sketches.astype(np.float32)
    views = (views - views.mean(axis=1, keepdims=True)) / (views.std(axis=1, keepdims=True) + 10)
    moved = np.mean(np.diff(views, axis=0) ** 2, axis=1) / 2 > _SAME_VIEW
    run = np.concatenate([[0], np.cumsum(moved | (np.diff(seconds) > STILL_SECONDS / 2))])
    first, last = np.searchsorted(run, run), np.searchsorted(run, run, "right") - 1
    return np.asarray(seconds[last] - seconds[first] >= STILL_SECONDS)
