"""An unbroken run of photos in steps of half a minute, and what only their order can tell."""

import numpy as np
import scipy
from numpy.typing import NDArray

from dayprint.reading.chain import Floats, Ints
from dayprint.reading.tuning import Tuning

STEP_SECONDS = 30
"""Photos within one step count as one, so that a burst or a video is not more evidence."""
_MOST_WEIGHT = 2
_REACH = 15 * 60

_CUT_STEPS = 3
_USUAL_CONTRAST = 0.11
"""The cosine distance between the mean views of three steps and of the next three."""
_CONTRAST_RANGE = (0.1, 3)

_STILL_LAGS = (1, 3)
_DETAIL_PIXELS = 1.5
_FAINT_DETAIL = 6
"""In grey levels. Detail much fainter than this, as in a clear sky, matches nothing."""
_CHANCE_MATCH = 0.22
"""What nine in ten views of a walk stay below, where they are full of detail."""
_MATCH_UNIT = 0.1
_STILLNESS_RANGE = (-0.5, 2)
"""A turning head also changes the view, so change proves less than stillness does."""


class Steps:
    def __init__(self, seconds: Floats) -> None:
        begins = np.diff((seconds - seconds[0]) // STEP_SECONDS, prepend=-1) > 0
        self.firsts: Ints = np.flatnonzero(begins)
        self.of_photo: Ints = begins.cumsum() - 1
        shares = 1 / np.bincount(self.of_photo).astype(np.float32)[self.of_photo]
        self._pool = scipy.sparse.csr_array((shares, (self.of_photo, np.arange(len(seconds)))))
        self.gaps = np.diff(seconds[self.firsts], prepend=seconds[0]).clip(min=STEP_SECONDS)
        # Photos that are further apart repeat each other less, so each is worth more.
        self.weight = min(np.sqrt(np.median(self.gaps) / STEP_SECONDS), _MOST_WEIGHT)

    def mean(self, of_photos: Floats) -> Floats:
        """From a row for each photo to a row for each step."""
        return np.asarray(self._pool @ of_photos)

    def within_reach(self, marked: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Whether each step is within a quarter of an hour of a marked photo's."""
        times = self.gaps.cumsum()
        marks = times[self.of_photo[marked]]
        return np.asarray(marks.searchsorted(times - _REACH) < marks.searchsorted(times + _REACH))

    def change_odds(self, embeddings: Floats, tuning: Tuning) -> Floats:
        """The log odds that a new event begins at each step: higher after a gap and at a cut."""
        contrast = (_contrast(self.mean(embeddings)) / _USUAL_CONTRAST).clip(*_CONTRAST_RANGE)
        expected_changes = self.gaps / 60 / tuning.event_minutes * contrast**tuning.cuts
        return np.asarray(np.log(expected_changes.clip(max=1)))

    def stillness(self, sketches: NDArray[np.uint8]) -> Floats:
        """Above 0 where a view lasts, below 0 where it does not, and 0 where it is featureless.

        A seated wearer sways, so sketches are matched at whichever shift suits them best.
        """
        grey = sketches[self.firsts].astype(np.float32)
        side = np.eye(grey.shape[1], dtype=np.float32)
        blur = scipy.ndimage.gaussian_filter1d(side, _DETAIL_PIXELS, mode="nearest")
        detail = grey - blur.T @ grey @ blur
        detail /= np.sqrt((detail**2 + _FAINT_DETAIL**2).sum(axis=(1, 2), keepdims=True))
        spectra, strength = scipy.fft.rfft2(detail), np.linalg.norm(detail, axis=(1, 2))
        excess, compared = np.zeros(len(grey)), np.zeros(len(grey))
        for lag in _STILL_LAGS:
            match = scipy.fft.irfft2(spectra[lag:] * spectra[:-lag].conj()).max(axis=(1, 2))
            by_chance = _CHANCE_MATCH * np.sqrt(strength[lag:] * strength[:-lag])
            for photos in (slice(lag, None), slice(None, -lag)):
                excess[photos] += (match - by_chance) / _MATCH_UNIT
                compared[photos] += 1
        return np.asarray(excess / compared.clip(min=1)).clip(*_STILLNESS_RANGE)


def _contrast(views: Floats) -> Floats:
    """How much the steps from each one on differ from those before it."""
    padded = np.pad(views, ((_CUT_STEPS - 1, _CUT_STEPS - 1), (0, 0)))
    windows = len(views) + _CUT_STEPS - 1
    sums = np.sum([padded[shift : shift + windows] for shift in range(_CUT_STEPS)], axis=0)
    before, after = sums[:-_CUT_STEPS], sums[_CUT_STEPS:]
    lengths = np.sqrt(np.vecdot(before, before) * np.vecdot(after, after))
    distance = 1 - np.vecdot(before, after) / lengths
    # Near either end the means are of fewer steps, and differ more by chance.
    counts = np.arange(1, len(views)).clip(max=_CUT_STEPS)
    by_chance = (1 / counts + 1 / counts[::-1]) * _CUT_STEPS / 2
    return np.append(0, distance / by_chance)
