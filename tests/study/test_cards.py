"""Cards that come and go at one path, and photos that are deleted from them."""

import shutil
from datetime import timedelta

import pytest
from command import dayprint
from photo_days import MORNING, write_photos

from dayprint import InputError, Study

NEXT_WEEK = MORNING + timedelta(days=7)


@pytest.fixture
def new(tmp_path):
    return Study(tmp_path / "new")


@pytest.fixture
def reader(tmp_path):
    return tmp_path / "reader"


def counts(study):
    return study.wearers().select("wearer", "photos", "held").rows()


@pytest.mark.parametrize("start", [NEXT_WEEK, MORNING], ids=["later", "same names and times"])
def test_a_photo_left_on_the_next_participants_card_makes_it_nobodys(new, reader, start):
    paths = write_photos(reader, ["coffee"] * 4)
    new.run(reader, wearer="p01", review=True)
    for path in paths[:3]:
        path.unlink()
    write_photos(reader, ["rocket"] * 3, start)
    with pytest.raises(InputError, match="Say whose it is"):
        new.run(reader, review=True)
    assert counts(new) == [("p01", 4, 4)]


def test_a_card_that_has_grown_needs_no_name(new, reader):
    write_photos(reader, ["coffee"] * 2)
    new.run(reader, wearer="p01", review=True)
    write_photos(reader, ["rocket"] * 9, NEXT_WEEK)
    assert new.run(reader, review=True).added == 9


@pytest.mark.parametrize("second", ["p01", "p02"])
@pytest.mark.parametrize("signed_off", [False, True])
def test_the_first_cards_photos_wait_for_its_return(new, reader, tmp_path, second, signed_off):
    write_photos(reader, ["coffee"] * 2)
    (reader / "B00000009_21I88H_20260302_100000E.jpg").touch()
    new.run(reader, wearer="p01", review=True, faces="off")
    keys = set(new.table("photos")["key"])
    if signed_off:
        new.sign_off()
    reader.rename(tmp_path / "first card")
    write_photos(reader, ["rocket"] * 3, NEXT_WEEK)
    summary = new.run(reader, wearer=second, review=True)
    assert keys < set(new.table("photos")["key"])
    assert all(new.thumbnail(key) for key in keys)
    assert summary.skipped["reason"].to_list() == ["the file is empty"]

    shutil.rmtree(reader)
    (tmp_path / "first card").rename(reader)
    assert new.run().labelled == (2 if signed_off else 0)
    assert new.table("photos").height == 5


def test_resized_copies_in_another_folder_double_nothing(new, reader, tmp_path):
    write_photos(reader, ["coffee"] * 2)
    new.run(reader, wearer="p01", review=True)
    write_photos(tmp_path / "small", ["coffee"] * 3, seed=50)
    summary = new.run(tmp_path / "small", wearer="p01", review=True)
    assert (summary.added, summary.skipped.height) == (1, 2)


def test_deleted_photos_are_counted_and_one_command_forgets_them(study, cohort, reader):
    shutil.copytree(cohort / "second", reader)
    study.run(reader, wearer="second")
    first, renamed, *_ = sorted(reader.iterdir())
    key = study.table("photos", wearer="second")["key"][0]
    first.unlink()
    renamed.rename(reader / f"renamed {renamed.name}")
    for summary in (study.run(), study.preview(reader, wearer="second")):
        assert summary.missing == 1
        assert "1 photo no longer in their folder" in summary.notes[-1]
        assert "dayprint forget --missing --wearer second" in summary.notes[-1]
    assert study.thumbnail(key)
    command = ["forget", "--missing", "--wearer", "second", "--study", study.folder]
    assert "To be forgotten of second: 1 photo, from" in dayprint(*command, answer="y\n")
    assert not study.thumbnail(key)
    assert study.table("photos", wearer="second").height == 3


def test_a_wiped_card_is_counted_and_an_unplugged_one_is_not(new, reader):
    paths = write_photos(reader, ["dark"] * 2)
    new.run(reader, faces="off")
    for path in paths:
        path.unlink()
    with pytest.raises(InputError, match=r"no photos in .* 2 photos no longer in their folder"):
        new.run(reader)
    reader.rmdir()
    assert new.run().missing == 0
    with pytest.raises(InputError, match="is missing from a folder that is there"):
        new.forget(missing=True)


def test_one_photo_alone_shows_no_wearer(new, reader):
    write_photos(reader, ["coffee"])
    new.run(reader, wearer="p01", review=True)
    write_photos(reader, ["rocket"] * 2, NEXT_WEEK)
    with pytest.raises(InputError, match="Say whose it is"):
        new.run(reader, review=True)


def test_forgetting_what_was_deleted_from_a_card_keeps_the_card_before_it(new, reader):
    write_photos(reader, ["coffee"] * 2)
    new.run(reader, wearer="p01", review=True)
    shutil.rmtree(reader)
    deleted, _ = write_photos(reader, ["rocket"] * 2, NEXT_WEEK)
    new.run(reader, wearer="p01", review=True)
    deleted.unlink()
    assert new.forget(missing=True).photos == 1
