from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks import comparisons as simulated
from dayprint import InputError
from dayprint.comparisons import CompareSettings, compare

BEFORE, AFTER = [10, 30, 20, 80, 45, 5], [25, 31, 50, 140, 60, 0]


def days_of(**sides):
    """Each side's days as {wearer: minutes, or a list of them}. The sides follow each other."""
    rows = [
        (str(wearer), date(2026, 3, 2) + timedelta(10 * turn + day), side, minutes)
        for turn, (side, wearers) in enumerate(sides.items())
        for wearer, theirs in wearers.items()
        for day, minutes in enumerate(theirs if isinstance(theirs, list) else [theirs])
    ]
    schema = {"wearer": pl.String, "day": pl.Date, "side": pl.String, "tv": pl.Float64}
    return pl.DataFrame(rows, schema, orient="row")


def only_row(**sides):
    (row,) = compare(days_of(**sides), "side", ["tv"]).to_dicts()
    return row


def test_nothing_to_compare():
    assert compare(days_of(), "side", ["tv"]).is_empty()
    assert compare(days_of(a={1: 5}, b={2: None}), "side", ["tv"]).is_empty()
    assert compare(days_of(**{f"age{n}": {n: 1} for n in range(21)}), "side", ["tv"]).is_empty()


def test_a_wearer_counts_once_and_an_empty_day_not_at_all():
    row = only_row(a={1: [0, 0, 0, 40], 2: [30, None]}, b={3: 50})
    assert (row["mean_first"], row["difference"], row["paired"]) == (20, 30, False)


def test_towards_zero_a_paired_interval_is_student_s():
    row = only_row(pre=dict(enumerate(BEFORE)), post=dict(enumerate(AFTER)))
    low, high = stats.ttest_rel(AFTER, BEFORE).confidence_interval()
    assert (row["first"], row["second"], row["paired"]) == ("pre", "post", True)
    assert row["low"] == pytest.approx(low)
    assert high < row["high"] <= high + (high - row["difference"]) + 1e-6


def test_towards_zero_an_unpaired_interval_is_welch_s():
    row = only_row(a=dict(enumerate(AFTER)), b=dict(enumerate(BEFORE[:5], 10)))
    low, high = stats.ttest_ind(BEFORE[:5], AFTER, equal_var=False).confidence_interval()
    assert row["high"] == pytest.approx(high)
    assert row["low"] <= low + 1e-6


@pytest.mark.parametrize(
    ("both", "first", "second", "expected"),
    [
        (0, 4, 9, (4, 9, False, False)),
        (0, 5, 5, (5, 5, False, True)),
        (4, 3, 0, (4, 4, True, False)),
        (5, 3, 1, (5, 5, True, True)),
        (4, 1, 1, (5, 5, False, True)),
        (5, 20, 20, (25, 25, False, True)),
    ],
)
def test_who_is_paired_and_when_there_is_an_interval(both, first, second, expected):
    a, b = [*range(both), *range(100, 100 + first)], [*range(both), *range(200, 200 + second)]
    row = only_row(a={n: n for n in a}, b={n: n * n for n in b})
    has_interval = row["low"] is not None
    assert (row["wearers_first"], row["wearers_second"], row["paired"], has_interval) == expected


def test_a_heavy_viewer_who_drops_out_is_no_change():
    row = only_row(pre=dict(enumerate([*BEFORE, 500])), post=dict(enumerate(BEFORE)))
    assert (row["difference"], row["low"], row["high"]) == (0, 0, 0)


def test_each_two_groups_come_in_the_order_of_their_names():
    rows = compare(days_of(d10={1: 1}, d2={2: 4}, Control={3: 9}), "side", ["tv"])
    assert rows.select("first", "second", "difference").rows() == [
        ("Control", "d2", -5),
        ("Control", "d10", -8),
        ("d2", "d10", -3),
    ]


@given(
    st.lists(st.sampled_from([0, 0, 0, 1.5, 20, 700]), min_size=12, max_size=12), st.integers(0, 6)
)
def test_an_interval_is_finite_holds_its_difference_and_ignores_the_order_of_rows(minutes, shift):
    days = days_of(a=dict(enumerate(minutes[:6])), b=dict(enumerate(minutes[6:], shift)))
    rows = compare(days, "side", ["tv"])
    assert -np.inf < rows["low"][0] <= rows["difference"][0] <= rows["high"][0] < np.inf
    assert compare(days.reverse(), "side", ["tv"]).equals(rows)


@pytest.mark.parametrize("design", ["5 and 5 others", "5 paired", "6 and 6, 3 in both"])
@pytest.mark.parametrize("effect", ["no difference", "half as much again"])
def test_intervals_cover_the_truth_in_small_skewed_cohorts(design, effect):
    days = simulated.simulate(np.random.default_rng(3), design, "skewed", effect, cohorts=600)
    assert 0.92 <= simulated.coverage(days, simulated.EFFECTS[effect][1]) <= 0.99


def test_columns_as_people_name_them():
    for typed in (" Study arm, PHASE,", ["study_arm", "phase"]):
        assert CompareSettings(typed).columns == ("study_arm", "phase")
    with pytest.raises(InputError, match="different columns"):
        CompareSettings("arm,Arm")
