import os
import shutil
import struct
import subprocess
import sys
import zlib
from datetime import datetime

import numpy as np
import pillow_heif
import pytest
from PIL import Image
from PIL.ExifTags import Base as Tag

from dayprint.pictures import decode
from dayprint.sources import Hints, localise, read_captures

TAKEN = "2023:12:30 23:04:21"
MORNING = datetime(2026, 3, 2, 8, 15, 30)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "avif", "tif"])
def test_an_exif_time_without_offset_stays_as_written(photo, read, suffix):
    photo(f"a.{suffix}", DateTimeOriginal=TAKEN)
    time, offset = localise(read().photos, "Asia/Shanghai").select("time", "utc_offset").row(0)
    assert (str(time), offset) == ("2023-12-30 23:04:21", 8 * 3600)


@pytest.mark.parametrize(
    ("tags", "offset"),
    [
        ({"OffsetTime": "+01:00", "OffsetTimeOriginal": "+02:00"}, 7200),
        ({"OffsetTime": "+01:00", "DateTime": "2024:02:01 10:00:00"}, None),
        ({"OffsetTime": "-03:30", "DateTime": TAKEN}, -12600),
        ({"OffsetTimeOriginal": "   :  "}, None),
    ],
)
def test_the_offset_is_the_captures_and_not_an_edits(photo, read, tags, offset):
    photo("a.jpg", DateTimeOriginal=TAKEN, **tags)
    assert read().photos["stated_offset"].item() == offset


@pytest.mark.parametrize(
    ("tags", "times"),
    [
        ({"xmp": '<x exif:DateTimeOriginal="2026-03-02T08:15:30.5+05:00"/>'}, ["08:15:30"]),
        ({"xmp": "<photoshop:DateCreated>2026-03-02T08:15Z</photoshop:DateCreated>"}, ["09:15:00"]),
        ({"xmp": '<x photoshop:DateCreated="2026-03-02"/>'}, []),
        ({"xmp": '<x xmp:CreateDate="2026-03-02T08:15:30"/>'}, []),
        ({"DateTimeOriginal": "0000:00:00 00:00:00", "DateTime": TAKEN}, []),
        ({"DateTimeDigitized": TAKEN, "Make": "Acme"}, ["23:04:21"]),
        ({"DateTimeDigitized": TAKEN}, []),
    ],
)
def test_only_capture_times_count(photo, clock, tags, times):
    photo("a.jpg", **tags)
    assert [time[11:] for time in clock("Europe/Paris")] == times


def test_a_modification_time_is_used_only_when_asked_for(photo, read, clock):
    os.utime(photo("a.jpg"), (0, 1_772_439_330))
    photo("b.jpg", DateTimeOriginal=TAKEN)
    assert "--use-mtime" in read().skipped["reason"].item()
    assert clock("Europe/Paris", use_mtime=True) == ["2026-03-02 09:15:30", "2023-12-30 23:04:21"]


def chunk(kind, body):
    return struct.pack(">I4s", len(body), kind) + body + struct.pack(">I", zlib.crc32(kind + body))


def png(width, height, *chunks):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
    pixels = chunk(b"IDAT", b"these pixels cannot be decoded")
    return b"".join([b"\x89PNG\r\n\x1a\n", header, pixels, *chunks, chunk(b"IEND", b"")])


def test_exif_behind_the_pixels_is_read_without_decoding_them(text, clock):
    exif = Image.Exif()
    exif[Tag.DateTimeOriginal] = TAKEN
    text("a.png", png(64, 48, chunk(b"eXIf", exif.tobytes()[6:])))
    assert clock() == ["2023-12-30 23:04:21"]


@pytest.mark.filterwarnings("error")
def test_broken_photos_are_named_and_the_rest_is_read(photo, text, read):
    whole = photo("IMG_20260302_081530.jpg", DateTimeOriginal=TAKEN).read_bytes()
    text("IMG_20260302_081531.jpg", b"")
    text("IMG_20260302_081532.jpg", whole[:40])
    text("IMG_20260302_081533.png", png(10_000, 10_000))
    text("IMG_20260302_081534.jpg", whole.replace(b"MM\0*\0\0\0\x08", b"MM\0*\xff\xff\xff\xff"))
    captures = read()
    assert captures.photos["time_source"].to_list() == ["exif", "name"]
    empty, cut, huge = captures.skipped["reason"]
    assert ("empty" in empty, "cut short" in cut, "megapixels" in huge) == (True, True, True)


def test_a_photo_is_known_by_its_content_wherever_it_moves(tmp_path, photo, read):
    photo("card/A.JPG", DateTimeOriginal=TAKEN)
    photo("card/B.JPG", DateTimeOriginal=TAKEN)
    before = read(tmp_path / "card").photos.select("digest", "stamp")
    moved = shutil.move(tmp_path / "card", tmp_path / "moved")
    (moved / "A.JPG").rename(moved / "a.jpg")
    assert sorted(read(moved).photos.select("digest", "stamp").rows()) == sorted(before.rows())
    assert before["digest"].n_unique() == 2


def test_progress_counts_every_file(tmp_path, photo):
    photo("a.jpg")
    steps = []
    read_captures(tmp_path, ["a.jpg", "gone.jpg"], Hints(), steps.append)
    assert steps == [1, 1]


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "avif", "tif"])
@pytest.mark.parametrize(
    ("orientation", "corner"),
    list(
        enumerate([(0, 0), (0, 0), (0, -1), (-1, -1), (-1, 0), (0, 0), (0, -1), (-1, -1), (-1, 0)])
    ),
)
def test_every_orientation_is_made_upright_once(photo, suffix, orientation, corner):
    picture = decode(photo(f"a.{suffix}", Orientation=orientation))
    assert (picture.width, picture.height) == ((48, 64) if orientation > 4 else (64, 48))
    assert picture.pixels.shape[:2] == (picture.height, picture.width)
    assert np.argmax(picture.pixels[corner]) == 0


def heic(photo, orientation, *, turned_by_box, tall=False):
    """The encoder writes a box that says what EXIF does. Renamed, that box is not heeded."""
    pillow_heif.register_heif_opener()
    path = photo("a.heic", Orientation=orientation)
    if tall:
        with Image.open(photo("a.png")) as image:
            exif = Image.Exif()
            exif[Tag.Orientation] = orientation
            image.resize((48, 64)).save(path, exif=exif.tobytes())
    if not turned_by_box:
        content = path.read_bytes()
        assert b"irot" in content
        # An unknown box may not be marked essential, which is the top bit of its index.
        end = content.index(b"ipma") - 4
        end += int.from_bytes(content[end : end + 4], "big")
        content = content[: end - 1] + bytes([content[end - 1] & 0x7F]) + content[end:]
        path.write_bytes(content.replace(b"irot", b"free"))
    return path


@pytest.mark.parametrize(
    ("orientation", "shape", "size", "corner"),
    [
        (6, {"turned_by_box": True}, (48, 64), (0, -1)),
        (6, {"turned_by_box": True, "tall": True}, (64, 48), (0, -1)),
        (3, {"turned_by_box": True}, (64, 48), (-1, -1)),
        (6, {"turned_by_box": False}, (48, 64), (0, -1)),
        (8, {"turned_by_box": False}, (48, 64), (-1, 0)),
        # A converter has turned the pixels, and copied the tag.
        (6, {"turned_by_box": False, "tall": True}, (48, 64), (0, 0)),
    ],
)
def test_a_heic_is_made_upright_once(photo, orientation, shape, size, corner):
    picture = decode(heic(photo, orientation, **shape))
    assert (picture.width, picture.height) == size
    assert np.argmax(picture.pixels[corner]) == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "content", "when"),
    [
        ("IMG_20260302_081530.jpg", b"", (MORNING, False, None)),
        ("20260302_081530_000.jpg", b"garbage", (MORNING, True, None)),
        ("IMG_20260302_081530.dng", b"raw", (MORNING, False, None)),
        ("20260302T081530+0100.png", png(10_000, 10_000), (MORNING, False, 3600)),
        ("2026-03-02/081530.jpg", b"", (MORNING, False, None)),
        ("VID_20260302_081530.mp4", b"garbage", (MORNING, False, None)),
        ("00000399.JPG", b"", (MORNING, False, None)),
        ("081530.jpg", b"", (None, None, None)),
        ("a.jpg", b"", (None, None, None)),
    ],
)
def test_a_file_that_cannot_be_used_keeps_the_time_known_of_it(text, read, name, content, when):
    text("SENSOR.CSV", "CAM,2026/03/02 08:15:30,00000399.JPG,P")
    text(name, content)
    assert read().skipped.drop("reason").rows() == [(name, *when)]


def test_label_tables_need_no_picture_library():
    code = "import sys, dayprint.sources; sys.exit(bool({'PIL', 'av'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
