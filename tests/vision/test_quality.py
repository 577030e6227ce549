import numpy as np
import pytest
from photo_days import view

from dayprint.vision.quality import lying_still, sketch, why_unusable

RAMP = np.linspace(0.6, 1, 400)[:, None, None] * np.ones((400, 500, 1))


def noisy(rgb, seed=0):
    return (
        (rgb + np.random.default_rng(seed).normal(0, 6, np.shape(rgb)))
        .clip(0, 255)
        .astype(np.uint8)
    )


@pytest.mark.parametrize(
    ("rgb", "reason"),
    [
        (RAMP * [8, 8, 8], "dark"),
        (RAMP * 0 + [250, 250, 250], "blank"),
        (RAMP * [220, 60, 40], "covered"),
        (RAMP * [50, 50, 60], "covered"),
        (RAMP * [120, 150, 240], None),
        (np.asarray(view("coffee", 0)), None),
        (np.asarray(view("coffee", 0)) * 0.3, None),
    ],
)
def test_what_is_unusable(rgb, reason):
    assert why_unusable(noisy(rgb), sketch(noisy(rgb))) == reason


@pytest.mark.parametrize(("minutes", "still"), [(12, False), (25, True)])
def test_only_a_long_run_of_one_view_is_a_resting_camera(minutes, still):
    worn = [np.asarray(view("coffee", seed)) for seed in range(1, 25)]
    resting = [noisy(np.asarray(view("rocket", 0)), seed) for seed in range(minutes)]
    sketches = np.stack([sketch(rgb).ravel() for rgb in worn + resting])
    marks = lying_still(sketches, np.arange(len(sketches)) * 60.0)
    assert marks.tolist() == [False] * len(worn) + [still] * minutes
