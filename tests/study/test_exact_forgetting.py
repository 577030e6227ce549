"""Forgetting removes what was meant and no more, and closed ranges can be put right."""

import os
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from command import dayprint, files_of
from photo_days import MORNING, view, write_photos

from dayprint import DayprintError, InputError, Study

TWO = "time,activity,people\n2026-03-02 08:00,{},friend 1\n2026-03-02 08:00,{},friend 2\n"


@pytest.fixture
def new(tmp_path):
    return Study(tmp_path / "new")


@pytest.fixture
def run(new, tmp_path):
    def run(text, **options):
        (tmp_path / "t.csv").write_text(text)
        return new.run(tmp_path / "t.csv", **options)

    return run


def clock_times(study):
    return [f"{time:%d %H:%M}" for time in study.table("photos")["time"]]


@pytest.mark.parametrize(("forgotten", "other"), [(1, 2), (2, 1)])
@pytest.mark.parametrize(
    "edits", [("working", "reading"), ("reading", "working"), ("TV", "biking")]
)
def test_no_edit_swaps_two_rows_of_one_time(new, run, forgotten, other, edits):
    run(TWO.format("working", "working"), wearer="p01")
    new.forget(person=f"friend {forgotten}")
    assert run(TWO.format(*edits)).forgotten == 1
    assert new.table("people")["person"].to_list() == [f"friend {other}"]
    assert new.table("photos")["activity"].to_list() == [edits[other - 1]]


def test_a_row_that_can_no_longer_be_told_from_a_forgotten_one_stays_as_it_was(new, run):
    rows = "time,activity\n2026-03-02 08:00,secret\n2026-03-02 08:00,{}\n2026-03-02 08:01,TV\n"
    run(rows.format("reading"), wearer="p01")
    new.forget(keys=new.table("photos").filter(activity="secret")["key"])
    run(rows.format("working"), wearer="p01")
    assert new.table("photos")["activity"].to_list() == ["reading", "TV"]


def test_of_two_photos_of_one_second_the_other_stays(new, tmp_path):
    (card := tmp_path / "card").mkdir()
    for number in (1, 2):
        view("coffee", number).save(card / f"B0000000{number}_21I88H_20260302_090000E.jpg")
    new.run(card, review=True)
    going, staying = new.table("photos")["key"]
    new.forget(keys=[going])
    for path in card.iterdir():
        os.utime(path, (1, 1))  # So that each is read again.
    summary = new.run(card, review=True)
    assert (summary.forgotten, summary.missing) == (1, 0)
    assert new.table("photos")["key"].to_list() == [staying]


def test_the_right_zone_after_a_forgotten_hour_drops_no_other(new, run):
    times = (datetime(2026, 3, 2, 8) + timedelta(minutes=n) for n in range(240))
    text = "time,activity\n" + "".join(f"{time:%FT%T}Z,working\n" for time in times)
    run(text, tz="UTC")
    assert new.forget("2026-03-02 10:00", "2026-03-02 11:00").photos == 61
    summary = run(text, tz="Europe/Paris")
    assert (summary.forgotten, new.table("photos").height) == (61, 179)
    assert new.table("days")["minutes_worn"].item() == 119 + 58


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (("02/03/2026", {"date_order": "mdy"}), ("02/03/2026", {"date_order": "dmy"})),
        (("2026-02-03", {}), ("2026-03-02", {"replace": True})),
    ],
)
def test_a_mended_date_brings_nothing_back(new, run, before, after):
    rows = "time,people\n{0} 08:00,\n{0} 08:01,the neighbour\n{0} 08:02,\n"
    run(rows.format(before[0]), wearer="p01", **before[1])
    new.forget(person="the neighbour")
    for _ in range(2):
        run(rows.format(after[0]), wearer="p01", **after[1])
        assert clock_times(new) == ["02 08:00", "02 08:02"]
    assert new.table("days")["minutes_worn"].item() == 0


def test_a_mistyped_range_is_stated_and_its_unseen_part_can_be_reopened(new, tmp_path):
    write_photos(tmp_path / "card", ["coffee"] * 4)
    new.run(tmp_path / "card", wearer="p01", review=True)
    where = ["--study", new.folder]
    said = dayprint(
        "forget", "--from", "2026-03-02T09:02", "--to", "2026-04-02T09:03", "--yes", *where
    )
    assert "2 photos" in said
    assert "2026-03-02 09:02:00 to 2026-04-02 09:03:00 (31 days 1 minute)" in said
    assert "has not seen 31 days" in said

    write_photos(tmp_path / "card", ["rocket"] * 2, MORNING + timedelta(hours=5), seed=10)
    write_photos(tmp_path / "card", ["rocket"], MORNING + timedelta(seconds=150), seed=20)
    assert new.run(tmp_path / "card", wearer="p01", review=True).forgotten == 5
    assert new.closed_ranges().select("number", "hours_unseen").row(0) == pytest.approx(
        (1, 744), abs=0.01
    )
    assert "2026-04-02 09:03:00" in dayprint("closed", *where)
    assert "Nothing was reopened" in dayprint("reopen", 1, *where, answer="n\n", status=1)
    dayprint("reopen", 1, "--yes", *where)
    assert new.run(tmp_path / "card", wearer="p01", review=True).forgotten == 3
    assert clock_times(new) == ["02 09:00", "02 09:01", "02 14:00", "02 14:01"]
    with pytest.raises(InputError, match="both unseen and closed"):
        new.reopen(1)


def test_a_day_withdrawn_before_its_card_stays_closed_in_the_right_zone(new, run):
    run("time,activity\n2026-03-01T12:00:00Z,TV\n", tz="UTC", wearer="p01")
    assert new.forget("2026-03-02", "2026-03-02").unseen == timedelta(days=1)
    later = "time,activity\n2026-03-01T23:30:00Z,TV\n2026-03-02T23:30:00Z,TV\n"
    run(later, tz="Europe/Paris", wearer="p01", add=True)
    assert clock_times(new) == ["01 13:00", "03 00:30"]


@pytest.mark.parametrize("content", [b"", b"no picture"])
def test_the_names_of_damaged_files_go_with_their_time(new, tmp_path, content):
    paths = write_photos(tmp_path / "card", ["coffee"] * 6)
    for path in (paths[2], paths[5]):
        path.write_bytes(content)
    assert new.run(tmp_path / "card", review=True).skipped.height == 2
    new.forget("2026-03-02 09:01", "2026-03-02 09:03")
    for _ in range(2):
        assert new.table("skipped")["file"].to_list() == [paths[5].name]
        assert paths[2].name.encode() not in b"".join(files_of(new.folder).values())
        new.run(tmp_path / "card", review=True)


def test_the_users_own_files_in_a_study_stay(study):
    mine = [study.folder / name for name in ("tables/plots.R", "tables/my.csv", "cache/notes.txt")]
    mine.append(study.thumbnail(study.table("photos")["key"][0]).with_name("cover.jpg"))
    for path in mine:
        path.write_text("mine")
    study.forget(everything=True, wearer="second")
    study.erase_pictures()
    assert [path.read_text() for path in mine] == ["mine"] * 4


def test_a_table_that_will_not_go_keeps_no_picture(study):
    keys = study.table("photos", wearer="second")["key"]
    with pytest.MonkeyPatch.context() as patch, pytest.raises(DayprintError, match=r"days\.csv"):
        unlink = os.unlink

        def held(path, **how):
            if Path(path).name == "days.csv":
                raise PermissionError(13, "It is open in another program", str(path))
            unlink(path, **how)

        patch.setattr(os, "unlink", held)
        study.forget(everything=True, wearer="second")
    assert not any(study.thumbnail(key) for key in keys)
    assert [path.name for path in (study.folder / "tables").iterdir()] == ["days.csv"]


def test_forgetting_writes_nothing_outside_the_study(demo, tmp_path):
    # SQLite unlinks a temporary file at once, but its folder's time of change tells of it.
    folder, temporary = shutil.copytree(demo.folder, tmp_path / "study"), tmp_path / "temporary"
    temporary.mkdir()
    os.utime(temporary, (1, 1))
    places = dict.fromkeys(("SQLITE_TMPDIR", "TMP", "POLARS_OOC_SPILL_DIR"), str(temporary))
    small_cache = "import dayprint.store.database as d; d._PRAGMAS += ('cache_size = 10',)"
    wearer = demo.wearers()["wearer"][0]
    forget = ["forget", "--study", folder, "--wearer", wearer, "--everything", "--yes"]
    dayprint(*forget, env=places, before=small_cache)
    assert temporary.stat().st_mtime == 1


def test_an_edited_time_brings_no_person_back(new, run):
    rows = "time,people\n2026-03-02 08:00,\n2026-03-02 {},{}\n"
    run(rows.format("08:01", "the neighbour"), wearer="p01")
    new.forget(person="the neighbour")
    assert run(rows.format("08:05", "x|The Neighbour"), wearer="p01").forgotten == 1
    assert clock_times(new) == ["02 08:00"]


def test_the_right_date_order_brings_no_whole_day_back(new, run):
    rows = "time,activity\n02/03/2026 08:00,secret\n03/03/2026 08:00,TV\n"
    run(rows, date_order="mdy")
    new.forget("2026-02-03", "2026-02-03")
    run(rows, date_order="dmy")
    assert clock_times(new) == ["03 08:00"]


def test_a_wearer_with_nothing_left_takes_no_strangers_table(new, run):
    run("time,activity\n2026-03-02 08:00,TV\n2026-03-03 08:00,TV\n", wearer="p01")
    new.forget(keys=new.table("photos")["key"])
    with pytest.raises(InputError, match="Say whose it is"):
        run("time,activity\n2026-03-09 10:00,reading\n")


def test_a_run_without_the_date_lists_no_forgotten_name(new, tmp_path):
    (card := tmp_path / "card").mkdir()
    for minute in range(3):
        view("coffee", minute).save(card / f"090{minute}17.jpg")
    new.run(card, date="2026-03-02", review=True)
    new.forget("2026-03-02 09:00", "2026-03-02 09:01")
    assert new.run(card, review=True).skipped.is_empty()


def test_rows_are_called_rows_and_those_outside_the_window_are_counted(new, run, tmp_path):
    (tmp_path / "roster.csv").write_text("wearer,start,end\np01,2026-03-03,2026-03-04\n")
    rows = "time,activity\n2026-03-02 08:00,TV\n2026-03-03 08:00,TV\n2026-03-03 08:01,TV\n"
    assert run(rows, wearer="p01", roster=tmp_path / "roster.csv").wearers["photos"].item() == 2
    said = dayprint("forget", "--everything", "--yes", "--study", new.folder)
    assert "To be forgotten of p01: 3 rows, from" in said
    assert "That includes 1 that no result counts: outside the wearer's window" in said
