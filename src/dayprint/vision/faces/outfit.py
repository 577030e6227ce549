"""The colours of what someone wears, which link sightings in which the face says little."""

import numpy as np

from dayprint.pictures import Pixels
from dayprint.vision.faces.detection import Detection, Floats

_TINTS, _SHADES = np.linspace(-0.8, 0.8, 7), np.linspace(-0.8, 0.8, 3)
_SIZE = len(_TINTS) ** 2 * len(_SHADES)
_FEWEST_SAMPLES = 60


def describe_outfit(rgb: Pixels, face: Detection) -> Floats:
    """The root of a colour histogram of the chest, a unit vector; zeros if no chest is in view."""
    chest, skin = _sample(rgb, face, 0.7, 1.05, 1.9), _sample(rgb, face, 0.2, 0.3, 0.8)
    if len(chest) < _FEWEST_SAMPLES or not len(skin) or np.ptp(chest, axis=0).max() == 0:
        return np.zeros(_SIZE)
    # Ratios between channels, and to the face's own brightness, hold as the exposure changes.
    red, green, blue = chest.T
    counts: Floats = np.einsum(
        "ni,nj,nk->ijk",
        _soft_bins(red - green, _TINTS),
        _soft_bins(blue - green, _TINTS),
        _soft_bins(chest.mean(axis=1) - skin.mean(), _SHADES),
    )
    return np.sqrt(counts.ravel() / len(chest))


def _sample(rgb: Pixels, face: Detection, side: float, top: float, bottom: float) -> Floats:
    """Logarithms of a grid of pixels, placed in face heights from the middle of the box's top."""
    x, y, w, h = face.xywh
    columns = np.round(x + w / 2 + np.linspace(-side, side, 24) * h).astype(int)
    rows = np.round(y + np.linspace(top, bottom, 24) * h).astype(int)
    rows, columns = (
        at[(at >= 0) & (at < n)] for at, n in zip((rows, columns), rgb.shape, strict=False)
    )
    return np.asarray(np.log(rgb[np.ix_(rows, columns)].reshape(-1, 3) + 8.0))


def _soft_bins(values: Floats, centres: Floats) -> Floats:
    steps = (values.clip(-1, 1)[:, None] - centres) / (centres[1] - centres[0])
    weights = np.exp(-2 * steps**2)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
