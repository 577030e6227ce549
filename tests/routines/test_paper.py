"""The paper's equations, against cases worked out by hand."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import silhouette_samples

from dayprint.routines.methods.paper import grow, smooth
from dayprint.routines.patterns.scores import (
    SlotDistance,
    representativeness,
    score_patterns,
    silhouettes,
)

SCHEMA = {"scene": pl.String, "activity": pl.String, "objects": pl.List(pl.String)}
DESK = ("office", "working", ["laptop", "cup"])
MEETING = ("office", "meeting", ["laptop", "person"])
WALK = ("park", "walking outdoor", [])


def distance_of(*slots):
    return SlotDistance(pl.DataFrame(slots, SCHEMA, orient="row"))


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (DESK, DESK, 0),
        (WALK, WALK, 0),
        (DESK, MEETING, 0 + 1 + 2 / 3),
        (DESK, WALK, 3),
        ((None, "working", None), (None, "meeting", None), 1),
    ],
)
def test_equation_1(one, other, expected):
    assert distance_of(one, other)(np.array([0]), np.array([1])).item() == pytest.approx(expected)


def test_equation_2():
    distance = distance_of(DESK, MEETING, WALK, WALK, DESK)
    # The desk is 5/3 from the meeting and 3 from each walk: (3 - 5/3) / 3. The walks coincide.
    found = silhouettes(distance, np.array([0, 0, 1, 1, -1]))
    assert found == pytest.approx([4 / 9, 4 / 9, 1, 1, np.nan], nan_ok=True)
    assert silhouettes(distance, np.zeros(5, dtype=int)).tolist() == [0] * 5


def test_equation_2_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    distance = distance_of(*([DESK, MEETING, WALK][i] for i in rng.integers(3, size=40)))
    pattern, everything = np.append(rng.integers(4, size=39), 7), np.arange(40)
    expected = silhouette_samples(distance(everything, everything), pattern, metric="precomputed")
    assert silhouettes(distance, pattern) == pytest.approx(expected)


def test_equations_3_and_4():
    # Four days at two photos a minute. Pattern 0 is half an hour on day 1 (60 of an hour's 120
    # photos) and two half hours spanning 90 minutes on day 2 (120 of 180). Pattern 1 is an hour.
    slots = pl.DataFrame(
        {
            "day": [1, 2, 2, 3, 3, 4],
            "first_minute": [0, 0, 60, 0, 30, 0],
            "photos": 60,
            "minutes": 30.0,
        }
    ).with_columns(last_minute=pl.col("first_minute") + 30)
    pattern = np.array([0, 0, 0, 1, 1, -1])
    expected = ((2 / 4 + (1 / 2 + 2 / 3) / 2) + (1 / 4 + 1)) / 2
    assert representativeness(slots, pattern) == pytest.approx(expected)
    scores = score_patterns(slots, pattern, np.array([0.5, 0.5, 0.5, 0, 0, np.nan]))
    assert scores["score"] == pytest.approx(0.3 + expected)
    assert scores["coverage"] == pytest.approx(5 / 6)


def grow_on_a_line(xs, times, *, taken=(), stop=100):
    free = ~np.isin(np.arange(len(xs)), taken)
    positions = np.column_stack([xs, np.zeros(len(xs))])
    members, variance = grow(positions, np.array(times), (0, 1), free, stop)
    return members.tolist(), variance.tolist()


def test_growth_adds_the_neighbour_that_adds_least_variance():
    # Slot 3 is the best fit, but is two slots away until slot 2 has joined. Slot 5 never touches.
    members, variance = grow_on_a_line([0, 2, 4, 1, 9, 1], [5, 5, 6, 7, 4, 9])
    assert members == [0, 1, 2, 3, 4]
    assert variance == pytest.approx([1, 8 / 3, 35 / 16, 10.16])


def test_growth_skips_taken_slots_and_stops_past_k():
    assert grow_on_a_line([0, 2, 1, 4, 9], [5] * 5, taken=[2], stop=2)[0] == [0, 1, 3]


@pytest.mark.parametrize(("threshold", "cut"), [(0, 10), (0.04, 20), (0.5, None)])
def test_the_cut_is_at_the_first_steep_enough_rise(threshold, cut):
    # At sigma 1, a step of height h has a greatest slope of (0.399 + 0.242) / 2 × h.
    curve = smooth(np.arange(31), np.repeat([0, 0.1, 1.1], 10), sigma=1)
    assert curve.slope[[10, 20]] == pytest.approx([0.032, 0.32], abs=1e-3)
    assert curve.cut(threshold) == cut


@pytest.mark.parametrize("length", [1, 2, 30])
def test_a_flat_curve_has_no_cut(length):
    assert smooth(np.arange(length + 1), np.full(length, 0.3), sigma=3).cut(0) is None
