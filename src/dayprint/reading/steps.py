"""An unbroken run of photos in steps of half a minute, and what only their order can tell."""

import numpy as np
from numpy.typing import NDArray
from scipy import fft, ndimage

from dayprint.reading.chain import Floats, Ints
from dayprint.reading.tuning import Tuning

STEP_SECONDS = 30
"""Photos within one step count as one, so that a burst or a video is not more evidence."""
_MOST_WEIGHT = 2

_CUT_STEPS = 3
_USUAL_CONTRAST = 0.11
"""The cosine distance between the mean views of three steps and of the next three."""
_CONTRAST_RANGE = (0.1, 3)

_STILL_LAGS = (1, 2, 3)
_DETAIL_PIXELS = 1.5
_FAINT_DETAIL = 6
"""In grey levels. Detail much fainter than this, as in a clear sky, matches nothing."""
_CHANCE_MATCH = 0.2
"""What nine in ten views of a walk stay below."""


class Steps:
    def __init__(self, seconds: Floats) -> None:
        begins = np.diff((seconds - seconds[0]) // STEP_SECONDS, prepend=-1) > 0
        self.firsts: Ints = np.flatnonzero(begins)
        self.of_photo: Ints = begins.cumsum() - 1
        self.gaps = np.diff(seconds[self.firsts], prepend=seconds[0]).clip(min=STEP_SECONDS)
        # Photos that are further apart repeat each other less, so each is worth more.
        self.weight = min(np.sqrt(np.median(self.gaps) / STEP_SECONDS), _MOST_WEIGHT)

    def mean(self, of_photos: Floats) -> Floats:
        """From a row for each photo to a row for each step."""
        sizes = np.bincount(self.of_photo).astype(np.float32)
        return np.add.reduceat(of_photos, self.firsts) / sizes[:, None]

    def change_odds(self, embeddings: Floats, tuning: Tuning) -> Floats:
        """The log odds that a new event begins at each step: higher after a gap and at a cut."""
        contrast = (_contrast(self.mean(embeddings)) / _USUAL_CONTRAST).clip(*_CONTRAST_RANGE)
        expected_changes = self.gaps / 60 / tuning.event_minutes * contrast**tuning.cuts
        return np.asarray(np.log(expected_changes.clip(max=1)))

    def stillness(self, sketches: NDArray[np.uint8]) -> Floats:
        """Up to 2 where a view lasts, and below 0 where it does not.

        A seated wearer sways, so sketches are matched at whichever shift suits them best.
        """
        grey = sketches[self.firsts].astype(np.float32)
        detail = grey - ndimage.gaussian_filter(grey, _DETAIL_PIXELS, mode="nearest", axes=(1, 2))
        energy = (detail**2 + _FAINT_DETAIL**2).sum(axis=(1, 2), keepdims=True)
        spectra = fft.rfft2(detail / np.sqrt(energy))
        excess, compared = np.zeros(len(grey)), np.zeros(len(grey))
        for lag in _STILL_LAGS[: len(grey) - 1]:
            match = fft.irfft2(spectra[lag:] * spectra[:-lag].conj()).max(axis=(1, 2))
            for side in (slice(lag, None), slice(None, -lag)):
                excess[side] += match / _CHANCE_MATCH - 1
                compared[side] += 1
        # A turning head also changes the view, so change proves less than stillness does.
        return (2 * excess / compared.clip(min=1)).clip(-0.7, 2)


def _contrast(views: Floats) -> Floats:
    """How much the steps from each one on differ from those before it."""
    sums = np.vstack([np.zeros_like(views[:1]), views.cumsum(axis=0)])
    at = np.arange(1, len(views))
    start, end = np.maximum(at - _CUT_STEPS, 0), np.minimum(at + _CUT_STEPS, len(views))
    before, after = sums[at] - sums[start], sums[end] - sums[at]
    lengths = np.linalg.norm(before, axis=1) * np.linalg.norm(after, axis=1)
    distance = 1 - np.vecdot(before, after) / lengths
    # Near either end the means are of fewer steps, and differ more by chance.
    by_chance = (1 / (at - start) + 1 / (end - at)) * _CUT_STEPS / 2
    return np.append(0, distance / by_chance)
