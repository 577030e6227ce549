"""Each label's share of worn time, by the model-assisted estimator, with a 95% interval.

1. From the sample, learn what photos with each of the model's labels turn out to show.
2. Add that up over all photos, and correct it by the sample's weighted mean residual (Särndal,
   Swensson and Wretman, Model Assisted Survey Sampling, 1992). A useless model then costs little,
   the shares add up to one, and the model need not even use the coders' labels.
3. Take an interval from the residuals, allowing for errors that the sample may have missed.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dayprint.survey.drawing import Numbers

_PRIOR_PHOTOS = 4
"""A model label with few coded photos is trusted as far as the others are: that counts as this
many photos. Anything from 2 to 8 gives the same widths, to within 2%."""
_UNSEEN_ERRORS = 1.0
"""In each direction, as in Bonett and Price's interval for paired proportions. Without them, a
sample in which the model happens to be right throughout would give an interval of no width."""


@dataclass(frozen=True)
class Weighted:
    """Labels are numbers from 0."""

    seconds: Numbers
    chance: Numbers
    """Of being drawn and coded."""
    model: NDArray[np.intp]

    @property
    def weights(self) -> Numbers:
        """The worn time that each stands for, if it is drawn."""
        return self.seconds / self.chance


@dataclass(frozen=True)
class Coded(Weighted):
    """In the order of wearer and time."""

    codes: Numbers
    """A row a photo and a column a label: the share of coders who gave it."""
    round: NDArray[np.int64]
    coded_share: Numbers
    """Of the photos of its round."""


@dataclass(frozen=True)
class Shares:
    """Each has an entry for each label."""

    share: Numbers
    low: Numbers
    high: Numbers
    more_to_halve: Numbers
    """Photos that must be coded, beyond the sample, to halve the interval."""


def estimate_shares(everything: Weighted, sample: Coded, skipped: Weighted) -> Shares:
    """`skipped` photos were passed over by coders, and so may be unlike those that they coded."""
    from scipy.special import stdtrit

    weights, worn = sample.weights / sample.weights.sum(), everything.seconds.sum()
    meanings, pull = _meanings(sample)
    residuals = sample.codes - meanings[sample.model]
    by_model = np.bincount(everything.model, everything.seconds, len(meanings)) / worn
    correction = weights @ residuals
    share = (by_model @ meanings + correction).clip(0)
    share /= share.sum()

    # Each photo pulled the meaning of its own label towards itself, which hid part of its error.
    errors = weights[:, None] * (residuals - correction) / (1 - pull[:, None])
    seen = sampling_variance(errors, sample)
    one_error = (everything.weights / worn) ** 2 * (1 - everything.chance)
    unseen = 2 * _UNSEEN_ERRORS * float(everything.seconds @ one_error / worn)
    third_moment = ((1 - sample.chance) * (1 - 2 * sample.chance).clip(0)) @ errors**3
    quantile = stdtrit(len(weights) - 1, 0.975)
    # Errors that are mostly of one sign are skewed. This is the first term of Edgeworth's series.
    skew = third_moment / (seen + unseen + np.finfo(float).tiny)
    shift = (2 * quantile**2 + 1) / 6 * skew
    reach = np.sqrt(quantile**2 * (seen + unseen) + shift**2)

    # A skipped photo could show anything, so the interval reaches as far as that would take it.
    skipped_weights = skipped.weights / (skipped.weights.sum() + sample.weights.sum())
    taken_to_be = skipped_weights @ meanings[skipped.model]
    return Shares(
        share,
        low=(share + shift - reach - taken_to_be).clip(0),
        high=(share + shift + reach + skipped_weights.sum() - taken_to_be).clip(max=1),
        more_to_halve=_more_to_halve(seen, unseen + (shift / quantile) ** 2, sample),
    )


def sampling_variance(errors: Numbers, sample: Coded) -> Numbers:
    """Of the sum of each column, from one draw to another.

    A whole round is spread evenly in time, so only differences between neighbours count. The less
    of a round is coded, the more it is like photos drawn anywhere.
    """
    scaled = errors * np.sqrt(1 - sample.chance)[:, None]
    variance = np.zeros(errors.shape[1])
    for number in np.unique(sample.round):
        in_round = sample.round == number
        ours, evenness = scaled[in_round], sample.coded_share[in_round][0]
        anywhere = spread = (ours**2).sum(axis=0)
        if len(ours) > 1:
            spread = len(ours) * (np.diff(ours, axis=0) ** 2).mean(axis=0) / 2
        variance += evenness * spread + (1 - evenness) * anywhere
    return variance


def _meanings(sample: Coded) -> tuple[Numbers, Numbers]:
    """The mix of codes to expect of each model label, and each photo's part in its label's mix."""
    weights, labels = sample.weights / sample.weights.mean(), sample.codes.shape[1]
    mix = weights @ sample.codes / weights.sum()
    photos = np.bincount(sample.model, weights, labels)
    codes = np.zeros((labels, labels))
    np.add.at(codes, sample.model, weights[:, None] * sample.codes)

    agree, by_chance = np.trace(codes) / weights.sum(), photos @ mix / weights.sum()
    trust = 1.0 if np.isclose(agree, 1) else max((agree - by_chance) / (1 - by_chance), 0)
    prior = trust * np.eye(labels) + (1 - trust) * mix
    evidence = photos + _PRIOR_PHOTOS
    return (codes + _PRIOR_PHOTOS * prior) / evidence[:, None], weights / evidence[sample.model]


def _more_to_halve(seen: Numbers, allowance: Numbers, sample: Coded) -> Numbers:
    """The variance that was `seen` falls with the sample's size, and the rest with its square."""
    # The factor f on the variance for which f * seen + f^2 * allowance is a quarter of their sum.
    quarter = (seen + allowance) / 4
    with np.errstate(invalid="ignore"):  # Once every photo is coded, there is no interval to halve.
        factor = 2 * quarter / (seen + np.sqrt(seen**2 + 4 * allowance * quarter))
    drawn = len(sample.chance) / (1 / sample.chance).sum()
    times = 1 / (factor * (1 - drawn) + drawn)
    return np.asarray(np.nan_to_num(np.ceil((times - 1) * len(sample.chance))))
