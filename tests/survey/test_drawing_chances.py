import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayprint.survey import chances, draw_round

SECONDS = st.lists(st.floats(0.001, 900), min_size=1, max_size=60).map(np.array)


@given(SECONDS, st.lists(st.integers(1, 30), min_size=1, max_size=4), st.integers(0, 99))
def test_each_round_draws_just_as_many_new_photos_as_asked(seconds, sizes, seed):
    left, rates, random = np.arange(len(seconds)), [], np.random.default_rng(seed)
    for size in sizes:
        if len(left):
            so_far = chances(seconds[left], np.zeros(len(left), int), rates)
            places, rate = draw_round(seconds[left], so_far, size, random)
            assert len(set(places)) == len(places) == min(size, len(left))
            left, rates = np.delete(left, places), [*rates, rate]


def test_photos_are_drawn_as_often_as_their_stored_chances_say():
    """Also in a top-up, for which the last ten photos are new, and where some chances are 1."""
    seconds = np.tile([10.0, 30, 30, 60, 400], 8)
    first_round = np.repeat([0, 1], [30, 10])
    drawn, stored, random = np.zeros((40, 2)), np.zeros((40, 2)), np.random.default_rng(0)
    for _ in range(2000):
        first, rate = draw_round(seconds[:30], np.zeros(30), 9, random)
        left = np.delete(np.arange(40), first)
        so_far = chances(seconds[left], first_round[left], [rate])
        second, next_rate = draw_round(seconds[left], so_far, 10, random)
        drawn[first, 0] += 1
        drawn[left[second], 1] += 1
        for number, shares in enumerate([[1, 0], [0, 1]]):
            stored[:, number] += chances(seconds, first_round, [rate, next_rate], shares)
    # The six long photos are certain, and the other three go by 10, 30, 30 and 60 of 780 seconds.
    assert stored[:5, 0] / 2000 == pytest.approx([3 / 78, 9 / 78, 9 / 78, 18 / 78, 1])
    assert drawn / 2000 == pytest.approx(stored / 2000, abs=0.035)
    assert stored[30:].sum(axis=1) == pytest.approx(stored[:10].sum(axis=1))


def test_a_sample_is_spread_evenly_but_keeps_no_rhythm():
    days_of_100 = np.full(3000, 30.0)
    places, _ = draw_round(days_of_100, np.zeros(3000), 30, np.random.default_rng(0))
    assert list(places // 100) == list(range(30))
    assert len(set(places % 100)) > 20
