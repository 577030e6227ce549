import os
import sys

import pytest

from dayprint.errors import InputError
from dayprint.sources import find_files, wearer_folders

SHOT = "B00000003_21I88H_20180102_121239"
OTHER = "B00000004_21I88H_20180102_131347"
needs_links = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")


@pytest.mark.parametrize(
    ("kept", "ignored"),
    [
        (["a.JPG", "b/c.heic", "d.mp4"], ["notes.txt", "Thumbs.db", "._a.JPG", "font.res"]),
        (["a.jpg"], ["__MACOSX/a.jpg", ".thumbnails/a.jpg", "@eaDir/a.jpg/x.jpg"]),
        (["a.jpg"], ["$RECYCLE.BIN/b.jpg", ".Trashes/501/b.jpg"]),
        (["a.jpg"], ["study/study.sqlite", "study/pictures/b.jpg"]),
        ([f"12/{SHOT}E.jpg"], [f"12/640_480/{SHOT}4.jpg", f"12/256_192/{SHOT}2.RES"]),
        ([f"12/{SHOT}E.jpg"], [f"13/640_480/{OTHER}4.jpg"]),  # Its wearer deleted the photo.
        ([f"12/640_480/{SHOT}4.RES"], [f"12/256_192/{SHOT}2.RES"]),
        ([f"{SHOT}E.JPG"], [f"medium/{SHOT}E.JPG", f"thumbnail/{SHOT}E.JPG"]),
        ([f"full/{SHOT}E.JPG"], [f"medium/{SHOT}E.JPG", f"medium/{OTHER}E.JPG"]),
        ([f"medium/{SHOT}E.JPG"], [f"thumbnail/{SHOT}E.JPG"]),
        (["1/a.jpg", "2/medium/a.jpg"], ["1/medium/a.jpg"]),
        ([f"{SHOT}E.jpg", f"{OTHER}E.RES"], [f"{SHOT}E.RES"]),
        (["a.jpg", "b.dng", "c.heic", "d.mov"], ["a.CR2", "c.MOV"]),
    ],
)
def test_each_photo_is_listed_once(tmp_path, text, kept, ignored):
    for name in kept + ignored:
        text(name, "12345")
    files = find_files(tmp_path)
    assert files["file"].to_list() == sorted(kept)
    assert files.row(0)[1:] == (5, (tmp_path / min(kept)).stat().st_mtime_ns)


@pytest.mark.parametrize(
    ("name", "message"),
    [("gone", "drive plugged in"), (".", "no photos"), ("notes.doc", "neither a folder")],
)
def test_a_source_without_photos_is_refused(tmp_path, text, name, message):
    text("notes.doc", "")
    with pytest.raises(InputError, match=message):
        find_files(tmp_path / name)


@needs_links
def test_links_neither_loop_nor_double_nor_lead_to_other_wearers(tmp_path, text):
    for name in ("ana/day/a.jpg", "ben/b.jpg", "drive/c.jpg"):
        text(name, "x")
    links = {"again": "day", "day/loop": "..", "up": "..", "self": "self", "more": "../drive"}
    for link, target in links.items():
        (tmp_path / "ana" / link).symlink_to(target)
    assert find_files(tmp_path / "ana")["file"].to_list() == ["day/a.jpg", "more/c.jpg"]


@needs_links
def test_what_cannot_be_read_is_named(tmp_path, text, read):
    text("raw.dng", "x")
    (tmp_path / "card").symlink_to("unplugged")
    (tmp_path / "lost.jpg").symlink_to("nowhere.jpg")
    reasons = dict(read().skipped.select("file", "reason").rows())
    assert "folder cannot be opened" in reasons["card/"]
    assert "export them as JPEG" in reasons["raw.dng"]
    assert "cannot be read" in reasons["lost.jpg"]


@pytest.mark.skipif(sys.platform == "win32" or os.getuid() == 0, reason="permissions do not bind")
def test_a_closed_subfolder_is_named(tmp_path, text, read):
    text("closed/a.jpg", "x").parent.chmod(0)
    skipped = read().skipped
    (tmp_path / "closed").chmod(0o700)
    assert skipped["file"].to_list() == ["closed/"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such names")
def test_a_name_that_is_not_utf8_is_skipped(tmp_path, photo, read):
    photo("IMG_20260302_081530.jpg")
    photo("a.jpg").rename(tmp_path / os.fsdecode(b"caf\xe9.jpg"))
    captures = read()
    assert len(captures.photos) == 1
    assert captures.skipped.row(0)[0] == "caf\\xe9.jpg"
    assert "rename it" in captures.skipped.row(0)[1]


def test_a_cohort_has_a_wearer_per_subfolder_of_photos(tmp_path, text):
    for name in ("ana/1/a.jpg", "ben/b.jpg", "forms/x.pdf", "out/study.sqlite", "out/a.jpg"):
        text(name, "x")
    assert wearer_folders(tmp_path) == {"ana": tmp_path / "ana", "ben": tmp_path / "ben"}
    for folder, message in (("forms", "has none"), ("ben", "b.jpg is in none")):
        with pytest.raises(InputError, match=message):
            wearer_folders(tmp_path / folder)
