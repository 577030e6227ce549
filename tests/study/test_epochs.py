from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from command import dayprint
from hypothesis import given, settings
from hypothesis import strategies as st

from dayprint import InputError, Study
from dayprint.fields import ACTIVITY
from dayprint.routines.days.time_use import count_minutes
from dayprint.routines.observed.observations import build_observations
from dayprint.sharing.epochs.clock import epochs_of
from dayprint.sharing.epochs.states import find_states
from dayprint.timeline import SlotGrid, build_timeline


@pytest.fixture
def diary(tmp_path):
    def study_of(text, **options):
        (tmp_path / "diary.csv").write_text(text)
        study = Study(tmp_path / "study", publish_changes=False)
        study.run(tmp_path / "diary.csv", **options)
        return study

    return study_of


def largest_gap(epochs, time_use, kind, minutes):
    """Between the minutes of a label on a day, and those of its epochs."""
    ours = epochs.filter("worn").group_by("day", label=kind).agg(ours=minutes)
    both = time_use.filter(kind=kind).join(ours, ["day", "label"], "full", nulls_equal=True)
    return (both["minutes"].fill_null(0) - both["ours"].fill_null(0)).abs().max()


def test_a_diary_worked_out_by_hand(diary, tmp_path):
    study = diary(
        "start,end,activity,people\n2026-03-02 09:00,2026-03-02 09:02,=cooking,Ann|Bo\n"
        "2026-03-02 09:02,2026-03-02 09:03,TV,\n2026-03-02 09:04,2026-03-02 09:05,TV,NA\n",
        tz="Asia/Kolkata",
        settings={"min_minutes": 1},
    )
    assert "private" in dayprint(
        "epochs", tmp_path / "e.csv", "--seconds", 60, "--study", study.folder
    )
    lines = (tmp_path / "e.csv").read_text().splitlines()
    assert len(lines) == 1 + 24 * 60
    assert (
        lines[0] == "wearer,day,time,time_utc,worn,seconds,activity,place,setting,in_company,people"
    )
    assert [line.split(",", 2)[2] for line in lines[300:306]] == [
        "2026-03-02T08:59:00,2026-03-02T03:29:00Z,false,0.0,,,,,",
        "2026-03-02T09:00:00,2026-03-02T03:30:00Z,true,60.0,'=cooking,,,true,2",
        "2026-03-02T09:01:00,2026-03-02T03:31:00Z,true,60.0,'=cooking,,,true,2",
        "2026-03-02T09:02:00,2026-03-02T03:32:00Z,true,60.0,TV,,,false,0",
        "2026-03-02T09:03:00,2026-03-02T03:33:00Z,false,0.0,,,,,",
        "2026-03-02T09:04:00,2026-03-02T03:34:00Z,true,60.0,TV,,,,",
    ]
    hours = pl.read_parquet(study.epochs(tmp_path / "e.parquet", seconds=3600))
    assert hours["time"].dt.minute().unique().to_list() == [0]


@pytest.mark.parametrize(
    ("night", "hours", "at_two"),
    [(datetime(2026, 3, 28, 22), 23, 0), (datetime(2026, 10, 24, 22), 25, 2)],
)
@pytest.mark.parametrize("worn_hours", [1, 5])
def test_the_night_on_which_the_clocks_change(diary, tmp_path, night, hours, at_two, worn_hours):
    times = [night.replace(tzinfo=UTC) + timedelta(minutes=n) for n in range(worn_hours * 60 + 1)]
    rows = "".join(f"{time:%FT%TZ},reading\n" for time in times)
    study = diary("time,activity\n" + rows, tz="Europe/Paris")
    epochs = pl.read_parquet(study.epochs(tmp_path / "e.parquet"))
    assert epochs["time_utc"].diff().drop_nulls().unique().to_list() == [timedelta(seconds=30)]
    there = epochs["time_utc"].dt.convert_time_zone("Europe/Paris").dt.replace_time_zone(None)
    assert there.to_list() == epochs["time"].to_list()
    first_day = epochs.filter(day=night.date())
    assert abs(first_day.height - hours * 120) <= 1  # A photo at 04:00 has some time before it.
    assert (first_day["time"].dt.hour() == 2).sum() == at_two * 120
    assert epochs["worn"].sum() == worn_hours * 120


def test_forgotten_time_is_not_worn_and_no_zone_gives_no_utc(diary, tmp_path):
    study = diary("start,end,activity\n2026-03-02 09:00,2026-03-02 10:00,TV\n")
    study.forget("2026-03-02 09:20", "2026-03-02 09:24:59")
    epochs = pl.read_csv(study.epochs(tmp_path / "folder"), try_parse_dates=True)
    gone = pl.col("time").is_between(datetime(2026, 3, 2, 9, 20), datetime(2026, 3, 2, 9, 24, 59))
    assert epochs.filter(gone).select("worn", "activity").rows() == [(False, None)] * 10
    assert epochs["activity"].count() == 55 * 2
    assert epochs["time_utc"].count() == 0


@pytest.mark.parametrize("study_name", ["demo", "company"])
def test_labels_and_company_add_up_to_the_tables(request, study_name, tmp_path):
    study = request.getfixturevalue(study_name)
    if study_name == "company":
        study.run(settings={"min_minutes": 1})
    wearer = study.wearers()["wearer"][0]
    days, time_use = study.table("days", wearer=wearer), study.table("time_use", wearer=wearer)
    how = {"seconds": 45, "wearer": wearer}
    parts = pl.read_parquet(study.epochs(tmp_path / "parts.parquet", split=True, **how))
    whole = pl.read_parquet(study.epochs(tmp_path / "whole.parquet", **how))
    assert whole["time"].is_unique().all()
    assert whole["seconds"].sum() / 60 == pytest.approx(days["minutes_worn"].sum())
    together = days["minutes_company"].sum()
    assert together > 0
    assert parts.filter("in_company")["seconds"].sum() / 60 == pytest.approx(together)
    for kind in time_use["kind"].unique():
        assert largest_gap(parts, time_use, kind, pl.sum("seconds") / 60) < 1e-3
        assert largest_gap(whole, time_use, kind, pl.len() * 0.75) <= 2 * 0.75


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([5, 30, 60, 300]))
def test_minutes_equal_time_use_even_for_a_label_that_is_always_brief(seed, seconds):
    random = np.random.default_rng(seed)
    gaps = random.choice([7.3, 21, 34, 1000], 600, p=[0.3, 0.3, 0.39, 0.01])
    photos = pl.DataFrame(
        {
            "time": [datetime(2026, 3, 2, 2) + timedelta(seconds=at) for at in gaps.cumsum()],
            "activity": random.choice(["TV", "phone"], 600, p=[0.9, 0.1]),
            "usable": random.random(600) > 0.02,
        }
    )
    timeline = build_timeline(photos)
    time_use = count_minutes(build_observations(SlotGrid(30).place(timeline)), (ACTIVITY,))
    nobody = timeline.clear().select("since", "until", in_company="usable")
    states = find_states(timeline, nobody, (ACTIVITY,))
    how = {"seconds": seconds, "zone": None, "day_start_hour": 4}
    whole, parts = (pl.concat(epochs_of(timeline, states, split=s, **how)) for s in (False, True))
    assert whole["time"].diff().drop_nulls().unique().to_list() == [timedelta(seconds=seconds)]
    assert largest_gap(whole, time_use, "activity", pl.len() * seconds / 60) <= 1.5 * seconds / 60
    assert largest_gap(parts, time_use, "activity", pl.sum("seconds") / 60) < 1e-3


def test_one_wearer_or_all(demo, tmp_path):
    name = demo.wearers()["wearer"][1]
    everyone = pl.read_parquet(demo.epochs(tmp_path / "all.parquet", seconds=600))
    one = pl.read_parquet(demo.epochs(tmp_path / "one.parquet", seconds=600, wearer=name))
    assert everyone["wearer"].n_unique() == 3
    assert one.equals(everyone.filter(wearer=name))


def test_what_is_refused_leaves_nothing(demo, tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    for out, options, message in [
        (tmp_path / "mine.csv", {}, "exists already"),
        (demo.folder / "e.csv", {}, "inside the study"),
        (tmp_path / "e.xlsx", {}, ".csv or a .parquet"),
        (tmp_path / "e.csv", {"wearer": "nobody"}, "No wearer"),
        *((tmp_path / "e.csv", {"seconds": n}, "divide an hour") for n in (0, -30, 7, 0.5, True)),
    ]:
        with pytest.raises(InputError, match=message):
            demo.epochs(out, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
