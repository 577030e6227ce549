"""The literal values are from R's survey 4.5 and ppi-python 0.2.3, on the same numbers."""

from dataclasses import replace
from datetime import date, datetime

import numpy as np
import polars as pl
import pytest

from dayprint.survey import estimator, kappa, verdicts
from dayprint.survey.estimator import Coded, Weighted, estimate_shares, sampling_variance

NOBODY = Weighted(np.zeros(0), np.zeros(0), np.zeros(0, int))
IS_FIRST = np.array([1, 1, 1, 0, 1, 1, 1, 0, 0, 0, 1, 0.0])
TWELVE = Coded(
    seconds=np.ones(12),
    chance=np.tile([0.1, 0.2, 0.4], 4),
    model=np.repeat([0, 1], [7, 5]),
    codes=np.column_stack([IS_FIRST, 1 - IS_FIRST]),
    round=np.zeros(12, int),
    coded_share=np.ones(12),
)
SIXTY = Weighted(np.ones(60), np.full(60, 0.2), np.repeat([0, 1], [45, 15]))


@pytest.mark.parametrize(
    ("prior_photos", "expected"),
    [
        (1e-12, 0.633333333333),  # R: svymean of a design after postStratify by the model's label
        (1e12, 0.630699088146),  # ppi_mean_pointestimate, with the weighted kappa as `lam`
        (4, 0.631596370989),  # ppi_mean_pointestimate, with lam=1 and the shrunken means
    ],
)
def test_the_share_is_that_of_reference_tools(monkeypatch, prior_photos, expected):
    monkeypatch.setattr(estimator, "_PRIOR_PHOTOS", prior_photos)
    assert estimate_shares(SIXTY, TWELVE, NOBODY).share == pytest.approx([expected, 1 - expected])


def test_the_variance_of_photos_drawn_anywhere_is_that_of_r():
    """SE(svymean(~y, svydesign(~1, probs=~chance, pps=poisson_sampling(chance))))"""
    weights = TWELVE.weights / TWELVE.weights.sum()
    errors = (weights * (IS_FIRST - weights @ IS_FIRST))[:, None]
    variance = sampling_variance(errors, replace(TWELVE, coded_share=np.zeros(12)))
    assert np.sqrt(variance) == pytest.approx([0.152003145587])


def test_kappa_and_its_interval_are_those_of_r():
    """svykappa; and prop.test at the effective size that a JK1 design by wearer gives."""
    pairs = pl.DataFrame(
        {
            "wearer": np.repeat(list("abcd"), 6),
            "coded": list("111223" + "112222" + "123333" + "111123"),
            "model": list("111223" + "122212" + "123312" + "111122"),
        }
    ).with_columns(share=1.0, day=date(2026, 3, 2), time=datetime(2026, 3, 2, 9))
    found = kappa(pairs)
    expected = (0.6739130435, 0.166591541896, 0.910275756241)
    assert (found.value, found.low, found.high) == pytest.approx(expected)
    assert found.clustered_by == "wearer"
    copied = kappa(pl.concat([pairs] * 50))  # Copies of each photo are hardly new evidence.
    assert (copied.low, copied.high) == pytest.approx((0.236829485982, 0.893812096654))
    assert kappa(pairs.with_columns(model="coded")).low < 0.7
    assert kappa(pairs.with_columns(wearer=pl.lit("a"))).low is None


def test_the_settled_answer_counts_or_else_the_coders_mean():
    answers = pl.DataFrame(
        {"id": [1, 1, 1, 2, 2, 2], "label": list("aabaab"), "is_settled": [False] * 5 + [True]}
    )
    assert verdicts(answers).rows() == [(1, "a", 2 / 3), (1, "b", 1 / 3), (2, "b", 1)]


def simulated(right, size, random, photos=4000):
    """Four labels, in no order, so that spreading the sample gains nothing."""
    truth = random.choice(4, photos, p=[0.6, 0.25, 0.1, 0.05])
    model = np.where(random.random(photos) < right, truth, random.integers(4, size=photos))
    everything = Weighted(np.ones(photos), np.full(photos, size / photos), model)

    def estimate():
        drawn = random.choice(photos, size, replace=False)
        parts = (part[drawn] for part in vars(everything).values())
        sample = Coded(*parts, np.eye(4)[truth[drawn]], np.zeros(size, int), np.ones(size))
        return estimate_shares(everything, sample, NOBODY)

    return np.bincount(truth) / photos, estimate


@pytest.mark.parametrize("right", [0, 0.5, 0.93, 0.98])
def test_intervals_hold_the_truth_however_good_the_model(right):
    truth, estimate = simulated(right, 200, np.random.default_rng(0))
    found = [estimate() for _ in range(600)]
    held = np.mean([(one.low <= truth) & (truth <= one.high) for one in found], axis=0)
    assert held.min() > 0.925
    shares = np.array([one.share for one in found])
    assert shares.mean(axis=0) == pytest.approx(truth, abs=0.004)
    # No wider than the spread of the estimates needs, but for about three photos.
    width = np.mean([one.high - one.low for one in found], axis=0)
    assert (width < 2 * 1.96 * shares.std(axis=0) + 3.5 / 200).all()


@pytest.mark.parametrize("right", [0, 0.9, 1])
def test_as_many_more_photos_as_it_says_halve_the_interval(right):
    def typical(size):
        _, estimate = simulated(right, size, np.random.default_rng(0), photos=3000)
        found = [estimate() for _ in range(40)]
        return np.mean([(one.high[0] - one.low[0], one.more_to_halve[0]) for one in found], axis=0)

    width, more = typical(200)
    assert typical(200 + round(more))[0] == pytest.approx(width / 2, rel=0.08)
