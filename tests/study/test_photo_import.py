"""Whose photos are, and when. `review=True` imports them without the wait for a model."""

import shutil
from datetime import date, datetime, timedelta

import polars as pl
import pytest
from photo_days import MORNING, view, write_photos

from dayprint import DayprintError, InputError, Study
from dayprint.errors import ZoneNeededError


@pytest.fixture
def new(tmp_path):
    return Study(tmp_path / "new")


def named(folder, *names):
    for seed, name in enumerate(names):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        view("coffee", seed).save(folder / name)
    return folder


def times(study, wearer=None):
    return study.table("photos", wearer=wearer)["time"].to_list()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (None, "is not there"),
        ([], "no photos"),
        (["holiday.jpg"], "--use-mtime"),
        (["081500.jpg"], "--date"),
    ],
)
def test_a_source_that_gives_nothing_leaves_no_study(new, tmp_path, files, message):
    if files is not None:
        (tmp_path / "photos").mkdir()
        named(tmp_path / "photos", *files)
    with pytest.raises(InputError, match=message):
        new.run(tmp_path / "photos")
    assert not new.folder.exists()


def test_a_broken_photo_is_listed_and_taken_once_it_is_mended(new, tmp_path):
    _, broken = write_photos(tmp_path / "photos", ["coffee", "rocket"])
    whole = broken.read_bytes()
    broken.write_bytes(whole[: len(whole) // 2])
    summary = new.run(tmp_path / "photos", review=True)
    assert summary.skipped.select("file", "reason").rows() == [
        (broken.name, "cannot be read: the file is cut short or damaged")
    ]
    broken.write_bytes(whole)
    assert new.run(tmp_path / "photos", review=True).skipped.is_empty()
    assert len(times(new)) == 2


def test_a_moved_copied_or_renamed_folder_doubles_nothing(study, cohort, tmp_path):
    before = study.table("photos")
    copy = shutil.copytree(cohort / "first", tmp_path / "elsewhere", copy_function=shutil.copy)
    summary = study.run(copy, wearer="FIRST")
    assert (summary.added, summary.labelled) == (0, 0)
    assert study.table("photos").equals(before)
    for path in list(copy.iterdir()):
        path.rename(path.with_name(path.name.lower()))
    assert study.run(copy, wearer="first").added == 0
    assert study.table("photos").drop("photo").equals(before.drop("photo"))


def test_a_second_copy_inside_the_folder_and_an_edited_photo_double_nothing(new, tmp_path):
    (photo,) = write_photos(tmp_path / "photos", ["dark"])
    new.run(tmp_path / "photos", faces="off")
    shutil.copytree(tmp_path / "photos", tmp_path / "photos" / "backup")
    assert new.run(tmp_path / "photos").skipped["reason"].to_list() == ["a copy of another photo"]
    shutil.rmtree(tmp_path / "photos" / "backup")
    photo.write_bytes(photo.read_bytes() + b"a tag")
    assert new.run(tmp_path / "photos").added == 0
    assert times(new) == [MORNING]


def test_an_unrelated_folder_is_never_silently_added(new, tmp_path):
    write_photos(tmp_path / "cards" / "a", ["coffee"])
    write_photos(tmp_path / "cards" / "b", ["rocket"], MORNING + timedelta(days=1))
    new.run(tmp_path / "cards" / "a", review=True)
    for other in (tmp_path / "cards" / "b", tmp_path / "cards"):
        with pytest.raises(InputError, match="Say whose it is"):
            new.run(other, review=True)
    new.run(tmp_path / "cards" / "b", wearer="wearer", review=True)
    assert len(times(new)) == 2


def test_the_next_card_in_the_same_reader_is_not_taken_for_the_last(new, tmp_path):
    write_photos(tmp_path / "reader", ["coffee"])
    new.run(tmp_path / "reader", review=True)
    shutil.rmtree(tmp_path / "reader")
    write_photos(tmp_path / "reader", ["rocket"], MORNING + timedelta(days=7))
    with pytest.raises(InputError, match="Say whose it is"):
        new.run(tmp_path / "reader", review=True)


def test_with_several_wearers_one_must_be_named(study, cohort):
    with pytest.raises(InputError, match="--wearer"):
        study.run(cohort / "first")


def test_the_same_photo_under_two_wearers_is_refused(study, cohort):
    with pytest.raises(InputError, match="both first and third"):
        study.run(cohort / "first", wearer="third")
    assert study.wearers()["wearer"].to_list() == ["first", "second"]


def test_a_roster_shares_a_card_out_and_keeps_the_rest_undecoded(new, tmp_path):
    paths = write_photos(tmp_path / "card", ["coffee"] * 6, seconds=600)
    (roster := tmp_path / "roster.csv").write_text(
        "wearer,start,end,zone,not_worn\n"
        "a,2026-03-02T09:00,2026-03-02T09:25,Europe/Paris,2026-03-02T09:05..2026-03-02T09:15\n"
        "b,2026-03-02T09:25,2026-03-02T09:45,Asia/Tokyo,\n"
    )
    for wearer in "ab":
        new.run(tmp_path / "card", wearer=wearer, roster=roster, review=True)
    photos = new.table("photos")
    assert photos.select("wearer", "photo", "utc_offset").rows() == [
        ("a", paths[0].name, "+01:00"),
        ("a", paths[2].name, "+01:00"),
        ("b", paths[3].name, "+09:00"),
        ("b", paths[4].name, "+09:00"),
    ]
    assert {path.stem for path in new.folder.glob("thumbnails/*/*")} == set(photos["key"])
    with pytest.raises(InputError, match="c is not in the roster"):
        new.run(tmp_path / "card", wearer="c", roster=roster)
    with pytest.raises(InputError, match="Give --roster for c"):
        new.run(tmp_path / "card", wearer="c")
    new.forget(everything=True, wearer="a")
    new.forget(everything=True, wearer="b")
    assert new.run(tmp_path / "card", wearer="a").added == 0
    with pytest.raises(InputError, match="holds a real study"):
        new.demo()


def test_a_corrected_roster_hands_labelled_photos_over(study, cohort, tmp_path):
    (roster := tmp_path / "roster.csv").write_text(
        "wearer,start,end\nfirst,2026-03-02,2026-03-02\nsecond,,\nthird,2026-03-03,2026-03-03\n"
    )
    study.run(roster=roster)
    assert study.run(cohort / "first", wearer="third", roster=roster).labelled == 7
    assert study.wearers()["photos"].to_list() == [11, 4, 7]


def test_utc_names_need_a_zone_which_can_be_changed_later(new, tmp_path):
    photos = named(tmp_path / "photos", "20260702_060000_000.jpg")
    with pytest.raises(ZoneNeededError, match="--tz"):
        new.run(photos, review=True)
    new.run(photos, tz="Europe/Paris", review=True)
    assert times(new) == [datetime(2026, 7, 2, 8)]
    new.run(tz="America/New_York")
    row = new.table("photos").row(0, named=True)
    assert (row["time"], row["day"], row["time_utc"].hour) == (
        datetime(2026, 7, 2, 2),
        date(2026, 7, 1),
        6,
    )


def test_a_shift_moves_some_days_with_no_model_run_and_only_once(study):
    before = times(study, "first")
    for _ in range(2):
        assert study.run(wearer="first", shifts=["2026-03-03=+1h"]).labelled == 0
    assert times(study, "first") == [t + timedelta(hours=t.day == 3) for t in before]


def test_a_reset_clock_is_set_aside_until_it_is_shifted(new, tmp_path):
    write_photos(tmp_path / "photos", ["coffee"])
    write_photos(tmp_path / "photos", ["rocket"], datetime(2000, 1, 1, 0, 1))
    assert "reset" in new.run(tmp_path / "photos", review=True).skipped["reason"].item()
    assert times(new) == [MORNING]
    new.run(shifts=[f"2000-01-01=+{(date(2026, 3, 3) - date(2000, 1, 1)).days}d"])
    assert times(new) == [MORNING, datetime(2026, 3, 3, 0, 1)]


def test_another_date_for_the_same_photos_is_questioned(new, tmp_path):
    photos = named(tmp_path / "photos", "081500.jpg")
    new.run(photos, date="2026-03-02", review=True)
    with pytest.raises(InputError, match=r"--shift 2026-03-02=\+2d"):
        new.run(photos, date="2026-03-04")
    named(photos, "091500.jpg")
    new.run(photos, date="2026-03-04", review=True)
    assert times(new) == [datetime(2026, 3, 2, 8, 15), datetime(2026, 3, 4, 9, 15)]


def test_an_unplugged_drive_keeps_the_study_and_its_report(study, tmp_path):
    write_photos(tmp_path / "drive", ["coffee"], seed=900)
    study.run(tmp_path / "drive", wearer="third", review=True)
    study.sign_off(wearer="third")
    (tmp_path / "drive").rename(tmp_path / "away")
    (study.folder / "report.html").unlink()
    summary = study.run()
    assert summary.labelled == 0
    assert summary.report.exists()
    (tmp_path / "away").rename(tmp_path / "drive")
    assert study.run().labelled == 1


def test_held_photos_meet_no_model_until_they_are_signed_off(new, face_model, tmp_path):
    write_photos(tmp_path / "photos", ["astronaut"])
    new.run(tmp_path / "photos", review=True, faces="count")
    assert new.run().labelled == 0
    assert new.provenance()["models"] == {}
    assert new.thumbnail(new.table("photos")["key"].item())
    new.sign_off()
    assert new.run().labelled == 1
    people = new.table("faces")["person"].to_list()
    assert set(people) == {None}
    assert len(people) == 1 or face_model == "basic"  # Viola–Jones may see a second face.


def test_a_late_review_holds_what_is_unlabelled_and_a_deleted_file_goes(new, tmp_path):
    paths = write_photos(tmp_path / "10.15\u202fAM", ["coffee", "rocket"])
    with pytest.raises(DayprintError):
        new.run(paths[0].parent, wearer="Zoe\u0308", faces="off", cluster="nonsense://127.0.0.1:1")
    assert new.run(paths[0].parent, wearer="Zo\u00eb", review=True).wearers["held"].to_list() == [2]
    paths[1].unlink()
    new.run(paths[0].parent, review=True)
    assert len(list(new.folder.glob("thumbnails/*/*"))) == 1


def test_a_preview_stores_nothing(new, study, cohort, tmp_path):
    preview = new.preview(cohort, cohort=True)
    assert preview.cameras.select("wearer", "camera", "photos", "days", "first").rows() == [
        ("first", "Autographer", 18, 2, MORNING),
        ("second", "Autographer", 4, 1, MORNING),
    ]
    assert not new.folder.exists()
    write_photos(tmp_path / "more", ["coffee"], seed=900)
    assert study.preview(tmp_path / "more", wearer="third").added == 1
    assert study.wearers().height == 2


def test_the_real_card_gives_five_photos(new, data):
    new.run(data / "autographer-card", review=True)
    assert new.table("photos").select(pl.len(), pl.max("utc_offset")).row(0) == (5, "+00:00")
