import json
import os
from datetime import date, datetime

import pytest

from dayprint.errors import ZoneNeededError
from dayprint.sources import Hints, read_captures
from dayprint.sources.shots import MAX_LOG_BYTES, MAX_SIDECAR_BYTES

TAKEN = {"DateTimeOriginal": "2026:03:02 08:15:30"}
LOCAL, FROM_UTC = "2026-03-02 08:15:30", "2026-03-02 09:15:30"
DAY = date(2015, 6, 1)


@pytest.mark.parametrize(
    ("name", "tags", "camera", "source", "in_paris"),
    [
        ("20260302_081530_000.jpg", {}, "Narrative Clip", "name", FROM_UTC),
        ("P01_20260302_081530_000 (1).jpg", {}, "Narrative Clip", "name", FROM_UTC),
        ("20260302_081530_001.jpg", TAKEN | {"Make": "samsung"}, "samsung", "exif", LOCAL),
        ("event_a1b2_17_20260302T081530Z.jpg", TAKEN, "Narrative Clip 2", "name", FROM_UTC),
        ("B00000003_21I88H_20260302_081530E.jpg", {}, "Autographer", "name", LOCAL),
        ("b00000003_21i88h_20260302_081530e.JPG", {}, "Autographer", "name", LOCAL),
        ("B00000003_21I88H_20260302_081530E.RES", {}, "Autographer", "name", LOCAL),
        ("2026-03-02/081530.jpg", {}, "EDUB", "folder and name", LOCAL),
        ("2026/03/02/081530.jpg", {}, "EDUB", "folder and name", LOCAL),
        ("ana_20260302/photos/081530.jpg", {}, "EDUB", "folder and name", LOCAL),
        ("2015-06-01/000123.jpg", TAKEN, "unknown", "exif", LOCAL),
        ("100GOPRO/G0010001.JPG", TAKEN, "GoPro", "exif", LOCAL),
        ("IMG_20260302_081530_00_012.jpg", {}, "Insta360", "name", LOCAL),
        ("photo-477_singular_display_fullPicture.jpeg", TAKEN, "Ray-Ban Meta", "exif", LOCAL),
        ("IMG_20260302_081530.jpg", {}, "Phone", "name", LOCAL),
        ("IMG_20260302_081530_123.jpg", {}, "Phone", "name", LOCAL),
        ("PXL_20260302_081530948.MP.jpg", {}, "Phone", "name", FROM_UTC),
        ("PXL_20260302_031530948.jpg", TAKEN | {"Model": "Pixel 8"}, "Pixel 8", "exif", LOCAL),
        ("20260302_081530.jpg", {}, "unknown", "name", LOCAL),
        ("2026-03-02 08.15.30.jpg", {}, "unknown", "name", LOCAL),
        ("cam_20260302T081530Z.jpg", {}, "unknown", "name", FROM_UTC),
    ],
)
def test_cameras_are_recognised_without_a_flag(
    photo, read, clock, name, tags, camera, source, in_paris
):
    photo(name, format="JPEG", **tags)
    assert read().photos.select("camera", "time_source").rows() == [(camera, source)]
    assert clock("Europe/Paris") == [in_paris]


def test_a_pixel_name_is_utc_beside_a_local_one(photo, clock):
    photo("IMG_20230526_211114.jpg")
    photo("PXL_20230526_200122948.jpg")
    assert clock("Europe/Paris") == ["2023-05-26 21:11:14", "2023-05-26 22:01:22"]


def test_narrative_folders_are_utc(tmp_path, photo, text, clock):
    day = photo("2014/07/20/005655.jpg").parent
    text("2014/07/20/meta/005655.json", "{}")
    for folder in (tmp_path, day.parent, day):
        assert clock("America/New_York", folder=folder) == ["2014-07-19 20:56:55"]
    with pytest.raises(ZoneNeededError, match="--tz"):
        clock()


def tilted(x, y):
    return json.dumps({"acc_data": {"samples": [[x, y, 0.1]]}})


@pytest.mark.parametrize(
    ("sidecar", "tags", "orientation"),
    [
        (tilted(-1, 0.2), {}, 1),
        (tilted(0.2, 1), {}, 6),
        (tilted(0.2, -1), {}, 8),
        (tilted(1, 0.2), {}, 3),
        (tilted(1, -0.2), {}, 3),
        (tilted(0.2, 1), {"Orientation": 1}, None),
        (tilted(0, 0), {}, None),
        (tilted("a", None), {}, None),
        ('{"acc_data": {"sam', {}, None),
        pytest.param("[" * 100_000, {}, None, id="nested"),
        pytest.param(" " * MAX_SIDECAR_BYTES + tilted(0.2, 1), {}, None, id="too large"),
    ],
)
def test_narrative_sidecars_give_the_rotation(photo, text, read, sidecar, tags, orientation):
    photo("005655.jpg", **tags)
    text("meta/005655.json", sidecar)
    photos = read(date=DAY).photos
    assert photos.select("stamp_is_utc", "orientation").rows() == [(True, orientation)]


def test_an_edub_photo_needs_a_date_and_ignores_its_edit_time(photo, read, clock):
    photo("072334.jpg", DateTime="2016:01:01 10:00:00")
    assert "--date" in read().skipped["reason"].item()
    assert clock("Asia/Tokyo", date=DAY) == ["2015-06-01 07:23:34"]


def test_a_given_date_yields_to_dated_subfolders_only(photo, clock):
    source = photo("export 2020-01-01/080000.jpg").parent
    photo("export 2020-01-01/2015-06-02/090000.jpg")
    assert clock(folder=source, date=DAY) == ["2015-06-01 08:00:00", "2015-06-02 09:00:00"]


def test_one_date_never_lays_two_days_over_each_other(tmp_path, photo, clock):
    for name in ("am/080000.jpg", "am/110000.jpg", "pm/140000.jpg", "copy/140000.jpg"):
        photo(name)
    assert len(clock(date=DAY)) == 4
    photo("next day/090000.jpg")
    alone = read_captures(tmp_path, ["am/080000.jpg"], Hints(date=DAY))
    assert "same hours" in alone.skipped["reason"].item()


@pytest.mark.parametrize("numbers", [range(1, 20), range(1050, 1110)])
def test_frame_counters_are_not_times_of_day(photo, read, numbers):
    for number in numbers:
        photo(f"{number:06}.jpg")
    assert read(date=DAY).photos.is_empty()


def test_autographer_offsets_come_from_the_cards_table(photo, text, read):
    names = [f"B0000000{n}_21I88H_20180702_121239" for n in range(3)]
    for name in names:
        hour = photo(f"DATA/2018_07_02/12/{name.lower()}e.jpg").parent
    rows = f"2018-07-02T12:12:40+0100,{names[0]},1\n\0\xff\n2018-07-02T12:12:40-0330,{names[1]},1"
    text("DATA/IMAGE_TABLE.TXT", "#dt   ,id\n" + rows)
    assert read(hour).photos["stated_offset"].to_list() == [3600, -12600, None]


def test_sensecam_logs_roll_over_midnight_and_survive_garbled_lines(photo, text, read, clock):
    for number in range(1, 8):
        photo(f"DATA/H00/M0{number % 2}/0000000{number}.JPG")
    log = [
        b"RTC,2006,11,20,23,50,00",
        b"CAM,23,58,07,00000001.JPG,P",
        b"CAM,03,58,37,00000002.JPG,P",
        b"CAM,23,59,07,00000003.JPG,P",
        b"CAM,23,5\xff\x00,00000004.JPG,P",
        b"RTC,2006,13,4",
        b"ACC,00,00,01,00003,00864,00039",
        b"CAM,00,00,07,00000005.JPG,P",
        b"RTC,2006,11,25,09,00,00",
        b"CAM,08,59,59,00000007.JPG,P",
    ]
    text("DATA/SENSOR.CSV", b"\r\n".join(log))
    assert clock() == [
        "2006-11-20 23:58:07",
        "2006-11-20 23:59:07",
        "2006-11-21 00:00:07",
        "2006-11-25 08:59:59",
    ]
    captures = read()
    assert set(captures.photos["camera"]) == {"SenseCam"}
    assert captures.skipped["reason"].str.contains("SENSOR.CSV").to_list() == [True] * 3


def test_vicon_revue_lines_carry_their_date(photo, text, read):
    photo("H00/M03/00000399.JPG")
    text("DATA/sensor.csv", "VER,2\nCAM,2010/05/10 15:28:35,00000399.JPG,P\n")
    photos = read().photos.select("camera", "stamp")
    assert photos.rows() == [("Vicon Revue", datetime(2010, 5, 10, 15, 28, 35))]


def test_a_log_past_the_limit_is_refused(photo, text, read):
    photo("00000399.JPG")
    os.truncate(text("SENSOR.CSV", ""), MAX_LOG_BYTES + 1)
    assert "over the limit" in read().skipped["reason"].item()
