import csv
from datetime import date, datetime

import numpy as np
import pytest
from PIL import Image

from dayprint.pictures import decode
from dayprint.sources import read_label_table, reset_clock
from dayprint.sources.stamps import offset_seconds

# ExifTool finds these three in maker notes or formats older than EXIF.
NOT_STANDARD = {"Reconyx_HC500_Hyperfire.jpg", "olympus-d320l.jpg", "sony-powershota5.jpg"}


@pytest.fixture
def exiftool(data):
    with (data / "metadata/expected.csv").open(encoding="utf-8") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def test_capture_times_are_exiftools(data, read, exiftool):
    captures = read(data / "metadata")
    timed = {
        file: (datetime.strptime(time[:19], "%Y:%m:%d %H:%M:%S"), offset_seconds(row["utc_offset"]))
        for file, row in exiftool.items()
        if (time := row["capture_time"]) and file.rpartition("/")[2] not in NOT_STANDARD
    }
    rows = captures.photos.select("file", "stamp", "stated_offset").rows()
    assert {file: (stamp, offset) for file, stamp, offset in rows} == timed
    assert set(captures.skipped["file"]) == set(exiftool) - set(timed)
    assert not reset_clock(captures.photos["stamp"]).any()


def test_pictures_have_their_upright_size(data, exiftool):
    for file, row in exiftool.items():
        size = tuple(map(int, row["stored_size"].split()))
        picture = decode(data / "metadata" / file, longest=64)
        turned = int(row["orientation"] or 1) > 4
        assert (picture.width, picture.height) == (size[::-1] if turned else size), file


def test_all_eight_orientations_show_the_same_view(data):
    pictures = [decode(data / f"metadata/recurser/Landscape_{n}.jpg") for n in range(1, 9)]
    views = [np.asarray(Image.fromarray(p.pixels).resize((30, 20)), float) for p in pictures]
    assert max(np.abs(view - views[0]).mean() for view in views) < 3


def test_a_heic_turned_in_its_container_and_in_exif_is_turned_once(data, text):
    original = data / "metadata/immich/IMG_2682.heic"
    content, tag = original.read_bytes(), b"\x01\x12\0\x03\0\0\0\x01\0"
    assert b"irot\0" in content and tag + b"\x01" in content
    content = content.replace(b"irot\0", b"irot\x03").replace(tag + b"\x01", tag + b"\x06")
    turned, upright = decode(text("turned.heic", content)), decode(original)
    assert (turned.width, turned.height) == (upright.height, upright.width)
    assert np.abs(turned.pixels.astype(int) - np.rot90(upright.pixels, -1)).mean() < 3


def test_the_autographer_card_has_five_photos(data, read):
    captures = read(data / "autographer-card")
    times = [f"{stamp:%H:%M:%S}" for stamp in captures.photos["stamp"]]
    assert times == ["12:09:59", "12:10:15", "12:11:22", "12:12:39", "12:13:47"]
    assert set(captures.photos.select("camera", "stated_offset").rows()) == {("Autographer", 0)}
    assert captures.skipped.is_empty()


def test_the_narrative_day_is_taken_as_named(data, read):
    photos = read(data / "narrative-day/photos", date=date(2015, 6, 1)).photos
    assert (len(photos), photos["stamp"][0]) == (586, datetime(2015, 6, 1, 7, 23, 34))
    assert not photos["stamp_is_utc"].any()


@pytest.mark.parametrize("name", ["ntcir-human", "lsc-objects", "office-diary"])
def test_real_label_tables_keep_every_row(data, name):
    path = data / f"labels/{name}.csv"
    rows = read_label_table(path).rows
    assert rows.n_unique(["stamp", "repeat"]) == len(path.read_bytes().splitlines()) - 1
