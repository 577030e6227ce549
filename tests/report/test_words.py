import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayprint.report import words
from dayprint.report.plots import round_up


@pytest.mark.parametrize(
    ("say", "value", "expected"),
    [
        (words.duration, None, "unknown"),
        (words.duration, 0, "0 min"),
        (words.duration, 0.2, "under 1 min"),
        (words.duration, 59.6, "1 h"),
        (words.duration, 125, "2 h 5 min"),
        (words.percent, None, "unknown"),
        (words.percent, 0.001, "under 1%"),
        (words.percent, 0.999, "over 99%"),
        (words.percent, 1, "100%"),
        (words.tenths, 0.01, "under 0.1"),
        (words.tenths, 1200.0, "1,200"),
        (words.listed, [], ""),
        (words.listed, ["a"], "a"),
        (words.listed, list("abcdefgh"), "a, b, c, d, e, f and 2 more"),
    ],
)
def test_wording(say, value, expected):
    assert say(value).replace("\N{NO-BREAK SPACE}", " ") == expected


@given(st.floats(1e-12, 1e9))
def test_an_axis_ends_a_little_past_its_largest_value(value):
    assert value * (1 - 1e-9) <= round_up(value) <= value * 1.51
