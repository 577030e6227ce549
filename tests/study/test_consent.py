"""A sign-off releases what the wearer was shown, and nothing else."""

from datetime import datetime, timedelta

import pytest
from photo_days import MORNING, write_photos

from dayprint import DayprintError, Study

NO_CLUSTER = {"cluster": "nonsense://127.0.0.1:1"}  # It stops a run before any photo is opened.


@pytest.fixture
def held(tmp_path):
    write_photos(tmp_path / "card", ["dark"] * 2)
    study = Study(tmp_path / "study")
    study.run(tmp_path / "card", wearer="p01", review=True, faces="off")
    return study


def test_photos_of_a_reset_clock_were_not_shown(held, tmp_path):
    write_photos(tmp_path / "card", ["coffee"], datetime(2000, 1, 1, 0, 1))
    held.run(tmp_path / "card", review=True)
    assert held.sign_off() == 2
    summary = held.run(shifts=["2000-01-01=+9558d"])
    assert (summary.labelled, summary.wearers["held"].item()) == (2, 1)
    assert held.sign_off() == 1


def test_photos_without_a_thumbnail_were_not_shown(held, tmp_path):
    write_photos(tmp_path / "card", ["coffee"], MORNING + timedelta(hours=1))
    with pytest.raises(DayprintError):
        held.run(tmp_path / "card", review=True, **NO_CLUSTER)
    assert held.sign_off() == 2
    summary = held.run()
    assert (summary.labelled, summary.wearers["held"].item()) == (2, 1)


def test_a_photo_that_changed_after_the_sign_off_was_not_shown(held, tmp_path):
    held.sign_off()
    write_photos(tmp_path / "card", ["coffee"])
    summary = held.run(tmp_path / "card", wearer="p01")
    assert (summary.labelled, summary.wearers["held"].item()) == (1, 1)


def test_repeating_the_review_run_cancels_no_sign_off(held, tmp_path):
    held.sign_off()
    summary = held.run(tmp_path / "card", review=True)
    assert (summary.labelled, summary.wearers["held"].item()) == (2, 0)


def test_review_without_a_source_holds_what_waits(tmp_path):
    write_photos(tmp_path / "card", ["dark"])
    study = Study(tmp_path / "study")
    with pytest.raises(DayprintError):
        study.run(tmp_path / "card", faces="off", **NO_CLUSTER)
    assert study.run(review=True).wearers["held"].item() == 1


def test_a_photo_that_joins_held_ones_is_held_too(held, tmp_path):
    write_photos(tmp_path / "card", ["coffee"], MORNING + timedelta(hours=1))
    summary = held.run(tmp_path / "card")
    assert (summary.labelled, summary.wearers["held"].item()) == (0, 3)
