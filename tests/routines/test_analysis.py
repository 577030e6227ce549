from datetime import timedelta

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal
from routines.diaries import MONDAY, aimless_days, analyse, diary

from dayprint.errors import InputError
from dayprint.routines import TABLES, RoutineSettings, find_routines
from dayprint.routines.settings import METHODS
from dayprint.simulation import Camera, demo_cohort, random_life, simulate
from dayprint.timeline import build_timeline

ROWS = st.lists(
    st.tuples(
        st.sampled_from([0, 1, 2, 3, 4000]),
        st.integers(0, 1439) | st.integers(480, 540),
        st.sampled_from([None, "office", "kitchen", "my shed"]),
        st.sampled_from([None, "working", "x"]),
        st.none() | st.lists(st.sampled_from(["cup", "laptop"]), max_size=3),
        st.sampled_from([True, True, False]),
    ),
    min_size=1,
    max_size=40,
)
SCHEMA = {"days": int, "minutes": int, "scene": str, "activity": str}
SCHEMA |= {"objects": pl.List(pl.String), "usable": bool}


@settings(max_examples=40)
@given(ROWS, st.sampled_from(METHODS))
def test_any_timeline_gives_every_table_with_sound_numbers(rows, method):
    rows = pl.DataFrame(rows, SCHEMA, orient="row")
    photos = build_timeline(
        rows.with_columns(time=MONDAY + pl.duration(days="days", minutes="minutes"))
    )
    tables = find_routines(photos, RoutineSettings(method, dbscan_min_slots=2))
    for name, table in TABLES.items():
        assert tables[name].select(*table.columns).schema == table.conform().schema
        for column in tables[name].select(pl.selectors.float()):
            assert column.drop_nulls().is_finite().all(), (name, column.name)
    for name in ("slots", "events"):
        assert tables[name]["photos"].sum() == photos["usable"].sum()
        assert tables[name]["minutes"].sum() == pytest.approx(photos["seconds"].sum() / 60)
    assert set(tables["slots"]["pattern"].drop_nulls()) == set(tables["patterns"]["pattern"])


@pytest.mark.parametrize("method", METHODS)
def test_tables_agree_and_ignore_ids_and_row_order(method):
    rows = simulate(random_life(2), 10, 2, Camera(interval=120))
    tables = analyse(rows, method=method)
    shuffled = analyse(rows.sample(fraction=1, shuffle=True, seed=0), method=method)
    for name, table in tables.items():
        assert_frame_equal(*(t.drop("photo_id", strict=False) for t in (table, shuffled[name])))
    patterns = tables["patterns"]
    assert patterns["pattern"].to_list() == list(range(1, patterns.height + 1)) != []
    photos = build_timeline(rows).with_columns(tables["photo_slots"]["pattern"])
    for pattern, days, slots in patterns.select("pattern", "days", "slots").rows():
        assert days == photos.filter(pattern=pattern)["day"].n_unique()
        assert slots == tables["slots"].filter(pattern=pattern).height


def test_a_slot_has_its_main_labels_and_objects_seen_in_over_a_sixth_of_it():
    photos = pl.DataFrame(
        {
            "time": [MONDAY + timedelta(hours=8.5, seconds=30 * i) for i in range(60)],
            "span": 30.0,
            "scene": ["kitchen"] * 25 + ["office"] * 35,
            "objects": [["cup"]] * 10 + [["laptop"]] * 11 + [[]] * 39,
        }
    )
    slot = analyse(photos)["slots"].select("start", "photos", "scene", "activity", "objects")
    assert slot.rows() == [("08:30", 60, "office", None, ["laptop"])]


def test_a_burst_of_photos_does_not_outvote_time():
    seconds = [*range(100), *range(120, 1800, 60)]
    times = [MONDAY + timedelta(hours=9, seconds=second) for second in seconds]
    rows = pl.DataFrame({"time": times, "activity": ["run"] * 100 + ["sit"] * 28})
    assert analyse(rows)["slots"]["activity"].to_list() == ["sit"]


def test_each_photo_has_its_slot_and_that_slots_pattern_even_if_unusable():
    rows = diary([[(9, 17, "work")]] * 10 + [[(20, 20.1, "dark")]])
    usable = (pl.col("time").dt.minute() != 10) & (pl.col("activity") == "work")
    placed = analyse(rows.with_columns(usable=usable))["photo_slots"]
    assert placed["photo_id"].to_list() == list(range(rows.height))
    assert placed.select("slot_start", "slot_end", "pattern")[[5, 15, -1]].rows() == [
        ("09:00", "09:30", 1),
        ("09:30", "10:00", 1),
        ("20:00", "20:30", None),
    ]


def test_events_in_the_repeated_hour_have_their_own_utc():
    minutes, offsets = [10, 12, 10, 12], [7200, 7200, 3600, 3600]
    times = [MONDAY + timedelta(hours=2, minutes=minute) for minute in minutes]
    events = analyse(pl.DataFrame({"time": times, "utc_offset": offsets}))["events"]
    assert events["start_utc"].dt.to_string("%H:%M").to_list() == ["00:10", "01:10"]


def test_without_labels_coverage_is_unknown():
    summary = analyse(diary(aimless_days(3)).drop("activity"))["routine_summary"]
    assert summary["coverage"].item() is None


def test_the_papers_figures_are_kept_as_data():
    tables = analyse(simulate(random_life(2), 7, 2, Camera(interval=120)), method="paper")
    assert tables["slot_map"]["pattern"].equals(tables["slots"]["pattern"])
    cuts = tables["variance_curves"].filter("cut").sort("pattern")
    assert (cuts["slots"] - 1).equals(tables["patterns"]["slots"])
    scores = tables["threshold_scores"]
    assert (scores["threshold"].min(), scores["threshold"].max()) == (0, 0.05)
    assert scores.filter("chosen")["score"].item() == scores["score"].max()
    assert tables["routine_summary"]["score"].item() == pytest.approx(scores["score"].max())


def test_the_papers_method_refuses_a_long_study():
    with pytest.raises(InputError, match="at most 2,000"):
        analyse(diary([[(8, 22, "a")]] * 13), method="paper", slot_minutes=5)


def test_dbscan_prefers_scene_probabilities_to_labels():
    photos = build_timeline(diary([[(9, 10, "a")]] * 10))

    def by_day(ids):
        return pl.select(ids // 30 % 2).to_numpy() == [0, 1]

    chosen = RoutineSettings("dbscan", dbscan_min_slots=3)
    assert find_routines(photos, chosen)["patterns"].height == 1
    assert find_routines(photos, chosen, scene_probabilities=by_day)["patterns"].height == 2


@pytest.mark.parametrize(
    "bad",
    [
        {"method": "best"},
        {"slot_minutes": 7},
        {"slot_minutes": 30.0},
        {"sigma": 0},
        {"sigma": "3"},
        {"threshold": float("nan")},
        {"min_days": 2.5},
    ],
)
def test_bad_settings_are_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        RoutineSettings(**bad)


def test_each_demo_wearer_has_routines_and_an_unusual_day():
    wearers = demo_cohort().partition_by("wearer")
    assert len(wearers) == 3
    for wearer in wearers:
        summary = analyse(wearer)["routine_summary"].row(0, named=True)
        assert summary["patterns"] >= 4
        assert summary["unusual_days"] == 1
