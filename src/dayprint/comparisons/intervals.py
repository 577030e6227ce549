"""A difference of two means over wearers, with a 95% interval that holds for a few of them.

Percentiles of resampled differences are far too close together for five wearers. So the interval
is the difference ± a multiple of its standard error. Towards zero that multiple is Student's t.
Away from zero it comes from resampling wearers (the symmetric bootstrap-t), if that is larger: a
change tends to grow with a wearer's usual minutes, and a small sample often lacks the few who have
very many. docs/benchmarks/comparisons.md measures how often the intervals cover the truth.
"""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

FEWEST_WEARERS = 5
"""On each side, for an interval."""
LEVEL = 0.95
_RESAMPLES = 2000
_MOST_WIDENING = 2
"""Times Student's t. A resample of wearers who all have 0 has no spread, and an endless t."""
_NO_SPREAD = 1e-30


def interval(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """The low and high ends for the mean of `second` less that of `first`.

    Both have a row a wearer and a column a measure. A wearer who is not on a side has NaN there.
    """
    in_first, in_second = ~np.isnan(first[:, 0]), ~np.isnan(second[:, 0])
    first_mean, second_mean = np.nanmean(first, axis=0), np.nanmean(second, axis=0)
    # Centred, so that each resample's difference is its error.
    x, y = np.nan_to_num(first - first_mean), np.nan_to_num(second - second_mean)

    _, (standard_error,) = _estimate(np.ones((1, len(x))), x, y, in_first, in_second)
    errors, their_standard_errors = _estimate(
        _draws(in_first, in_second), x, y, in_first, in_second
    )
    resampled = np.quantile(np.abs(errors) / (their_standard_errors + _NO_SPREAD), LEVEL, axis=0)
    student = _student(x, y, in_first, in_second)

    towards_zero = student * standard_error
    away = np.clip(resampled, student, _MOST_WIDENING * student) * standard_error
    difference = second_mean - first_mean
    below = np.where(difference < 0, away, towards_zero)
    above = np.where(difference > 0, away, towards_zero)
    return difference - below, difference + above


def _draws(in_first: NDArray[np.bool_], in_second: NDArray[np.bool_]) -> Floats:
    """How often each resample has each wearer. Those on one side, or both, keep their number."""
    random = np.random.default_rng(0)
    counts = np.zeros((_RESAMPLES, len(in_first)))
    for among in (in_first & in_second, in_first & ~in_second, ~in_first & in_second):
        if size := int(among.sum()):
            counts[:, among] = random.multinomial(size, np.full(size, 1 / size), _RESAMPLES)
    return counts


def _estimate(
    counts: Floats, x: Floats, y: Floats, in_x: NDArray[np.bool_], in_y: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """The difference and its standard error, for each row of `counts`.

    Each wearer adds the square of their pull on the difference. With nobody on both sides that is
    Welch's variance, and with everybody it is that of the paired differences.
    """
    n_x, n_y, both = in_x.sum(), in_y.sum(), in_x & in_y
    mean_x, mean_y = counts @ x / n_x, counts @ y / n_y
    squares_x = counts @ x**2 - n_x * mean_x**2
    squares_y = counts @ y**2 - n_y * mean_y**2
    twice = counts * both
    products = counts @ (x * y) - mean_y * (twice @ x) - mean_x * (twice @ y)
    products += both.sum() * mean_x * mean_y
    scale_x, scale_y = n_x * (n_x - 1), n_y * (n_y - 1)
    variance = squares_x / scale_x + squares_y / scale_y - 2 * products / np.sqrt(scale_x * scale_y)
    return mean_y - mean_x, np.sqrt(variance.clip(min=0))


def _student(x: Floats, y: Floats, in_x: NDArray[np.bool_], in_y: NDArray[np.bool_]) -> Floats:
    """With Satterthwaite's degrees of freedom, but never more than the wearers give."""
    from scipy.special import stdtrit

    free_x, free_y = in_x.sum() - 1, in_y.sum() - 1
    of_x = (x**2).sum(axis=0) / (free_x * in_x.sum()) + _NO_SPREAD
    of_y = (y**2).sum(axis=0) / (free_y * in_y.sum()) + _NO_SPREAD
    freedom = (of_x + of_y) ** 2 / (of_x**2 / free_x + of_y**2 / free_y)
    return np.asarray(stdtrit(np.minimum(freedom, len(x) - 1), (1 + LEVEL) / 2))
