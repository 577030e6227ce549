"""The colours of what someone wears, which link sightings in which the face says little.

Studies store these histograms, and old ones are compared with new, so a change to a number here
needs every face described again. `python -m benchmarks.faces` scores the grouping that uses them.
"""

from typing import NamedTuple

import numpy as np

from dayprint.pictures import Pixels
from dayprint.vision.faces.detection import Detection, Floats


class _Patch(NamedTuple):
    """In face heights, from the middle of the top of the face's box."""

    half_width: float
    top: float
    bottom: float


_CHEST = _Patch(half_width=0.7, top=1.05, bottom=1.9)
_SKIN = _Patch(half_width=0.2, top=0.3, bottom=0.8)
_SAMPLES_A_SIDE = 24
_FEWEST_SAMPLES = 60
_BLACK_OFFSET = 8.0
"""Added to each pixel's value, since the logarithm magnifies the noise near black."""

# The centres of the bins, as logarithms of ratios.
_TINTS = np.linspace(-0.8, 0.8, 7)
_SHADES = np.linspace(-0.8, 0.8, 3)
_BIN_SPREAD = 0.5
"""The standard deviation, in bins, with which a sample is shared among them."""
_LENGTH = len(_TINTS) ** 2 * len(_SHADES)


def describe_outfit(rgb: Pixels, face: Detection) -> Floats:
    """The root of a colour histogram of the chest, a unit vector; zeros if no chest is in view."""
    chest, skin = _log_samples(rgb, face, _CHEST), _log_samples(rgb, face, _SKIN)
    if len(chest) < _FEWEST_SAMPLES or not len(skin):
        return np.zeros(_LENGTH)
    if (chest == chest[0]).all():  # One flat colour is a border, not cloth.
        return np.zeros(_LENGTH)
    # Ratios between channels, and to the face's own brightness, hold as the exposure changes.
    red, green, blue = chest.T
    counts: Floats = np.einsum(
        "ni,nj,nk->ijk",
        _soft_bins(red - green, _TINTS),
        _soft_bins(blue - green, _TINTS),
        _soft_bins(chest.mean(axis=1) - skin.mean(), _SHADES),
    )
    return np.sqrt(counts.ravel() / len(chest))


def _log_samples(rgb: Pixels, face: Detection, patch: _Patch) -> Floats:
    """The logarithms of red, green and blue on a grid over as much of `patch` as is in view."""
    x, y, w, h = face.xywh
    across = np.linspace(-patch.half_width, patch.half_width, _SAMPLES_A_SIDE)
    down = np.linspace(patch.top, patch.bottom, _SAMPLES_A_SIDE)
    columns = np.round(x + w / 2 + across * h).astype(int)
    rows = np.round(y + down * h).astype(int)
    height, width = rgb.shape[:2]
    columns = columns[(columns >= 0) & (columns < width)]
    rows = rows[(rows >= 0) & (rows < height)]
    samples = rgb[np.ix_(rows, columns)].reshape(-1, 3)
    return np.asarray(np.log(samples + _BLACK_OFFSET))


def _soft_bins(values: Floats, centres: Floats) -> Floats:
    """A row for each value, which shares a weight of 1 among the bins near it."""
    bins_away = (values.clip(-1, 1)[:, None] - centres) / (centres[1] - centres[0])
    weights = np.exp(-((bins_away / _BIN_SPREAD) ** 2) / 2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
