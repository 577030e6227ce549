"""Photos that show nothing of the wearer's day: dark, covered, blank, or from a resting camera."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dayprint.pictures import Pixels

SKETCH_SIZE = 24

# These are rules of thumb: no benchmark scores them. Levels run from 0 to 255.
_DARK_LEVEL, _DARK_SHARE = 25, 0.99
"""A photo is dark if this share of its sketch is below this level."""
_BLANK_DEVIATION = 3
_SMOOTH_BEND, _SMOOTH_SHARE = 6, 0.98
"""It has no edges if, in this share of its sketch, the second differences add up to less."""
_DIM_LEVEL = 55
_RED_RATIO = 1.5
"""Of red to the greater of green and blue."""

STILL_SECONDS = 20 * 60
_LONGEST_STILL_GAP = STILL_SECONDS / 2
_MOST_STILL_CHANGE = 0.003
"""Half the mean squared difference of two standardised sketches: about 1 − their correlation."""
_CONTRAST_FLOOR = 10
"""Added to a sketch's deviation, so that noise in a flat picture is not taken for movement."""


def sketch(rgb: Pixels) -> Pixels:
    """A tiny grey copy, in which sensor noise has averaged out."""
    grey = Image.fromarray(rgb).convert("L")
    return np.asarray(grey.resize((SKETCH_SIZE, SKETCH_SIZE), Image.Resampling.BOX))


def why_unusable(rgb: Pixels, grey: Pixels) -> str | None:
    """Judge a picture and its sketch. A clear sky is usable: it says worn, and outdoors."""
    levels = grey.astype(np.float32)
    if np.quantile(levels, _DARK_SHARE) < _DARK_LEVEL:
        return "dark"
    if levels.std() < _BLANK_DEVIATION:
        return "blank"
    # Nothing is in focus against the lens, and light through skin or cloth is dim or red.
    bends = np.abs(np.diff(levels, 2, axis=0)[:, 1:-1]) + np.abs(np.diff(levels, 2, axis=1)[1:-1])
    red, green, blue = rgb[::8, ::8].mean(axis=(0, 1))
    is_smooth = np.quantile(bends, _SMOOTH_SHARE) < _SMOOTH_BEND
    if is_smooth and (levels.mean() < _DIM_LEVEL or red > _RED_RATIO * max(green, blue)):
        return "covered"
    return None


def lying_still(sketches: Pixels, seconds: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Mark long runs of one view, given a sketch and a time for each photo, in order.

    Even a wearer who sits quietly shifts the picture far more than a desk does.
    """
    levels = sketches.reshape(len(sketches), -1).astype(np.float32)
    contrast = levels.std(axis=1, keepdims=True) + _CONTRAST_FLOOR
    standardised = (levels - levels.mean(axis=1, keepdims=True)) / contrast
    change = np.mean(np.diff(standardised, axis=0) ** 2, axis=1) / 2
    begins_a_run = (change > _MOST_STILL_CHANGE) | (np.diff(seconds) > _LONGEST_STILL_GAP)
    run = np.concatenate([[0], np.cumsum(begins_a_run)])
    first, last = np.searchsorted(run, run), np.searchsorted(run, run, "right") - 1
    return np.asarray(seconds[last] - seconds[first] >= STILL_SECONDS)
