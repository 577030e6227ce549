"""Which key each label gets."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayprint.app.label_keys import KEYS, label_keys


@pytest.mark.parametrize(
    ("labels", "keys"),
    [
        ([], ""),
        (["sitting", "standing", "lying"], "stl"),
        (["walking outdoor", "walking indoor", "idle"], "wai"),
        (["home;Étude", "home;cooking", "座る"], "ec1"),
    ],
)
def test_a_label_gets_a_letter_of_its_own_if_it_can(labels, keys):
    assert label_keys(labels).keys == dict(zip(labels, keys, strict=True))


def test_among_hundreds_the_keys_go_to_the_labels_in_use():
    labels = [f"code {number}" for number in range(300)]
    found = label_keys(labels, ["code 250", "gone", "code 7", "code 250"], reserved="2")
    assert list(found.keys.items())[:3] == [("code 250", "1"), ("code 7", "3"), ("code 0", None)]
    assert (len(found.keys), found.spare) == (300, KEYS[3:])


@given(st.lists(st.text(max_size=8), max_size=50, unique=True), st.text(KEYS, max_size=5))
def test_no_key_is_given_twice_or_left_unused_while_a_label_lacks_one(labels, reserved):
    found, free = label_keys(labels, labels, reserved), set(KEYS) - set(reserved)
    keys = [key for key in found.keys.values() if key]
    assert set(found.keys) == set(labels)
    assert len(keys) == len(set(keys) & free) == min(len(labels), len(free))
