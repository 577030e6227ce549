import json
import math
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from command import csv_tables, dayprint
from hypothesis import given
from hypothesis import strategies as st

from dayprint import InputError, Study
from dayprint.settings import DaySettings, Settings

NAMES = list(Settings().flat())


@pytest.mark.parametrize(
    ("name", "value", "rest"),
    [
        ("day_start_hour", 24, "a whole number from 0 to 23, not 24."),
        ("day_start_hour", 4.0, "a whole number from 0 to 23, not 4.0."),
        ("valid_hours", "4", "a number from 0 to 24, not '4'."),
        ("valid_hours", None, "a number from 0 to 24, not None."),
        ("method", "best", "one of robust, paper, dbscan, not 'best'."),
        ("slot_minutes", 7, "one of 5, 10, 15, 20, 30, 40, 45, 60, 90, 120, not 7."),
        ("min_days", np.int64(1), "a whole number from 2 to 1000, not 1."),
        ("gap_minutes", -1, "a number from 0 to 1440, not -1."),
        ("cut", 1.5, "a number from 0 to 1, not 1.5."),
    ],
)
def test_a_refusal_names_the_setting_what_it_may_be_and_what_was_given(name, value, rest):
    with pytest.raises(InputError) as refusal:
        Settings().changed({name: value})
    assert str(refusal.value) == f"{name} must be {rest}"


@pytest.mark.parametrize("value", [True, False, np.True_, math.nan, math.inf, [1]])
def test_what_is_no_setting_s_value(value):
    for name in NAMES:
        with pytest.raises(InputError, match=f"^{name} must be"):
            Settings().changed({name: value})


def test_a_part_checks_itself():
    assert DaySettings(23, 0.5).valid_hours == 0.5
    with pytest.raises(InputError, match="day_start_hour must be"):
        DaySettings(True)


def test_numbers_are_stored_as_given_also_from_numpy():
    changes = {
        "valid_hours": 2,
        "slot_minutes": np.int64(15),
        "sigma": 3.0,
        "min_minutes": np.uint8(5),
        "cut": np.float32(0.5),
    }
    flat = Settings().changed(changes).flat()
    assert json.dumps([flat[name] for name in changes]) == "[2, 15, 3.0, 5, 0.5]"


@given(
    st.sampled_from(NAMES),
    st.integers(0, 30) | st.floats(0, 1) | st.integers() | st.floats() | st.text() | st.none(),
)
def test_a_value_is_refused_or_else_changes_one_setting_and_can_be_stored(name, value):
    try:
        settings = Settings().changed({name: value})
    except InputError as refusal:
        assert str(refusal).startswith(f"{name} must be")
    else:
        assert settings.flat() == Settings().flat() | {name: value}
        stored = json.loads(json.dumps(settings.flat(), allow_nan=False))
        assert Settings.from_stored(stored) == settings


def test_a_study_that_holds_true_for_a_number_opens_with_1(tmp_path):
    (tmp_path / "diary.csv").write_text(
        "start,end,activity\n2026-03-02 00:00,2026-03-02 03:00,TV\n"
    )
    study = Study(tmp_path / "study")
    study.run(tmp_path / "diary.csv", settings={"day_start_hour": 1, "valid_hours": 1})
    before = csv_tables(study.folder)
    flags = json.dumps({"day_start_hour": True, "valid_hours": True})
    with closing(sqlite3.connect(study.folder / "study.sqlite")) as database, database:
        changed = database.execute(
            "UPDATE settings SET value = ? WHERE name = 'analysis'", (flags,)
        )
        assert changed.rowcount == 1
    shutil.rmtree(study.folder / "cache")
    study.run()
    assert csv_tables(study.folder) == before
    assert "A day began at 01:00" in (study.folder / "report.html").read_text("utf-8")


def test_help_does_not_wait_for_pydantic():
    watch = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    loaded = dayprint("--help", before=watch).split()
    assert "dayprint.cli" in loaded
    assert "pydantic" not in loaded
