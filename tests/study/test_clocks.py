"""Summer time, and clocks that cannot be right. In Paris it began on 29 March 2026, at 02:00."""

from datetime import datetime

import polars as pl
import pytest
from command import dayprint
from photo_days import view, write_photos

from dayprint import InputError, Study

PARIS = {"tz": "Europe/Paris", "review": True, "wearer": "p01"}


@pytest.fixture
def new(tmp_path):
    return Study(tmp_path / "new")


def card(folder, *times):
    for time in times:
        start = datetime.fromisoformat(f"2026-{time}")
        write_photos(folder, ["coffee"], start, seed=start.day * 24 + start.hour)
    return folder


def shown(study, column="time"):
    return [f"{time:%m-%d %H:%M}" for time in study.table("photos")[column]]


@pytest.mark.parametrize(("clock", "second"), [("fixed", "08:00"), ("adjusted", "07:00")])
@pytest.mark.parametrize("together", [True, False])
def test_a_change_of_the_clocks_stops_until_the_kind_is_known(
    new, tmp_path, clock, second, together
):
    folder = card(tmp_path / "card", "03-28 08:00")
    if not together:
        new.run(folder, **PARIS)
    card(folder, "03-29 07:00")
    for attempt in (new.preview, new.run):
        with pytest.raises(InputError, match=r"2026-03-29.*--clock fixed .*--clock adjusted"):
            attempt(folder, **PARIS)
    new.run(folder, clock=clock, **PARIS)
    new.run(card(folder, "03-30 07:00"), **PARIS)
    assert shown(new) == ["03-28 08:00", f"03-29 {second}", f"03-30 {second}"]
    for path in folder.iterdir():
        path.touch()
    assert new.run(folder, **PARIS).added == 0


def test_a_fixed_clock_keeps_the_repeated_hour_in_order(new, tmp_path):
    new.run(
        card(tmp_path / "card", "10-25 02:55", "10-25 03:05", "10-25 09:00"), clock="fixed", **PARIS
    )
    assert shown(new) == ["10-25 02:55", "10-25 02:05", "10-25 08:00"]
    assert new.table("photos")["utc_offset"].to_list()[1:] == ["+01:00", "+01:00"]


def test_a_fixed_clock_is_still_known_once_its_first_days_are_forgotten(new, tmp_path):
    new.run(card(tmp_path / "card", "03-28 08:00", "03-29 07:00"), clock="fixed", **PARIS)
    new.forget("2026-03-28", "2026-03-28")
    new.run(card(tmp_path / "card", "03-30 07:00"), **PARIS)
    assert shown(new) == ["03-29 08:00", "03-30 08:00"]


def test_a_shift_tells_and_is_not_added_to(new, tmp_path):
    folder = card(tmp_path / "card", "03-28 08:00", "03-29 07:00")
    new.run(folder, shifts=["2026-03-29..2026-03-30=+1h"], **PARIS)
    new.run(card(folder, "03-30 07:00", "03-31 07:00"), clock="fixed", **PARIS)
    assert {time[-5:] for time in shown(new)} == {"08:00"}


def test_stored_times_are_never_altered(new, tmp_path):
    folder = card(tmp_path / "card", "03-28 08:00", "03-29 07:00")
    new.run(folder, review=True, wearer="p01")
    new.run(folder, **PARIS)
    summary = new.run(card(folder, "03-30 07:00"), clock="fixed", **PARIS)
    assert shown(new) == ["03-28 08:00", "03-29 07:00", "03-30 08:00"]
    assert "--shift 2026-03-29..2026-03-29=+60m" in summary.notes[0]


def test_waves_that_are_months_apart_and_times_in_utc_need_no_flag(new, tmp_path):
    folder = card(tmp_path / "card", "01-10 08:00", "07-10 08:00")
    for day in (28, 29):
        view("coffee", day).save(folder / f"202603{day}_060000_000.jpg")
    new.run(folder, **PARIS)
    assert shown(new) == ["01-10 08:00", "03-28 07:00", "03-29 08:00", "07-10 08:00"]


def test_a_withdrawn_hour_is_meant_by_the_true_clock(new, tmp_path):
    new.run(card(tmp_path / "card", "03-28 08:00"), clock="fixed", **PARIS)
    new.forget("2026-03-29 12:00", "2026-03-29 13:00")
    new.run(card(tmp_path / "card", "03-29 11:30", "03-29 12:30"), **PARIS)
    assert shown(new) == ["03-28 08:00", "03-29 13:30"]


def test_twenty_photos_in_one_second_are_named(new, tmp_path):
    write_photos(tmp_path / "card", ["dark"] * 20, seconds=0)
    for path in (tmp_path / "card").iterdir():
        path.write_bytes(path.read_bytes() + path.name.encode())
    for flag in ("--dry-run", "--review"):
        said = dayprint("run", tmp_path / "card", flag, "--study", new.folder)
        assert "clock cannot be right" in said
        assert "--shift" in said


@pytest.mark.parametrize("start", ["2016-01-01 00:00:40", "2015-01-01 12:00", "2000-01-05 09:00"])
def test_a_card_that_begins_at_a_factory_date_is_named(new, tmp_path, start):
    write_photos(tmp_path / "card", ["coffee"] * 2, datetime.fromisoformat(start))
    shift = f"--shift {start[:10]}..{start[:10]}="
    assert shift in new.preview(tmp_path / "card").notes[0]
    assert shift in new.run(tmp_path / "card", review=True).notes[0]
    assert new.run(tmp_path / "card", shifts=[f"{start[:10]}=+3800d"]).notes == []


def test_a_fixed_clock_that_is_named_too_late_gives_the_shift(tmp_path):
    for day in (28, 30):
        write_photos(tmp_path / "card", ["dark"], datetime(2026, 3, day, 8))
    study = Study(tmp_path / "late")
    study.run(tmp_path / "card", review=True)
    notes = study.run(tz="Europe/Paris", clock="fixed").notes
    assert "--shift 2026-03-30..2026-03-30=+60m" in notes[0]


def test_company_in_the_repeated_hour_has_its_true_times_in_utc(tmp_path):
    rows = [
        f"2026-10-25T{hour}:{minute}:00Z,{who}"
        for hour, who in (("00", "Ann"), ("01", "Bo"))
        for minute in (10, 20)
    ]
    (tmp_path / "night.csv").write_text("\n".join(["time,people", *rows]))
    study = Study(tmp_path / "study")
    study.run(tmp_path / "night.csv", tz="Europe/Paris")
    for table, columns in {
        "interactions": ("start_utc", "end_utc"),
        "company": ("start_utc", "end_utc"),
        "people": ("first_seen_utc", "last_seen_utc"),
    }.items():
        times = study.table(table).select(pl.col(columns).dt.to_string("%H:%M"))
        assert times.rows() == [("00:10", "00:20"), ("01:10", "01:20")]
