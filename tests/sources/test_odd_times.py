"""A time that is present but odd is read or quoted, and no photo's key changes for it."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayprint.sources.stamps import plain_time_in_tag, time_in_name, time_in_tag

MORNING, EVENING = datetime(2026, 3, 2, 8, 15, 30), datetime(2026, 3, 2, 20, 15, 30)
MIDNIGHT = datetime(2026, 3, 3)


@pytest.mark.parametrize(
    ("written", "time"),
    [
        ("2026:3:2 8:15:30", MORNING),
        ("2026: 3: 2  8:15:30", MORNING),
        ("2026.03.02 08.15.30", MORNING),
        ("2026:03:02:08:15:30", MORNING),
        ("2026-03-02_08-15-30", MORNING),
        ("20260302 081530", MORNING),
        ("20260302081530", MORNING),
        ("2026:03:02 08:15:30 DST", MORNING),
        ("2026:03:02 08:15:30junk", MORNING),
        ("2026:03:02 08:15:30 Amsterdam", MORNING),
        ("Mon Mar  2 08:15:30 2026", MORNING),
        ("2026:03:02 8:15:30 PM", EVENING),
        ("2026:03:02 20:15:30 pm", EVENING),
        ("2026:03:03 12:00:00 a.m.", MIDNIGHT),
        ("2026:03:02 24:00:00", MIDNIGHT),
        ("2026:03:02 08:15:3", datetime(2026, 3, 2, 8, 15, 3)),
    ],
)
def test_an_odd_tag_is_read(photo, read, written, time):
    photo("a.jpg", DateTimeOriginal=written)
    photo("b.jpg", xmp=f'<x exif:DateTimeOriginal="{written}"/>')
    assert read().photos.select("stamp", "time_source").rows() == [(time, "exif"), (time, "xmp")]


@pytest.mark.parametrize(
    ("ending", "is_utc", "offset"),
    [
        (" UTC", True, None),
        ("+0200", False, 7200),
        (" GMT-3", False, -10800),
        (" Zone", False, None),
    ],
)
def test_a_zone_after_the_time_is_heeded(ending, is_utc, offset):
    stamp = time_in_tag(f"2026:03:02 08:15:30{ending}", "exif")
    assert (stamp.time, stamp.is_utc, stamp.offset) == (MORNING, is_utc, offset)


@pytest.mark.parametrize(
    "written",
    [
        "0000:00:00 00:00:00",
        "2026:02:30 08:15:30",
        "2026:03:02 24:15:30",
        "2165:03:02 08:15:30",
        "0001:01:01 00:00:00",
        "02/03/2026 08:15:30",
        "2026:03:02",
        "yesterday",
    ],
)
def test_a_tag_that_is_no_time_is_quoted(photo, read, written):
    photo("a.jpg", DateTimeOriginal=written)
    photo("b.jpg", xmp=f'<x exif:DateTimeOriginal="{written}"/>')
    photo("IMG_20260302_081530.jpg", DateTimeOriginal=written)
    captures = read()
    assert [written in reason for reason in captures.skipped["reason"]] == [True, True]
    assert captures.photos["stamp"].to_list() == [MORNING]


@pytest.mark.parametrize(
    ("name", "time", "is_utc"),
    [
        ("2026-3-2_8-15-30", MORNING, False),
        ("Image 2026-03-02 at 8.15.30\N{NARROW NO-BREAK SPACE}PM", EVENING, False),
        ("2026-03-02 08.15.30 PM", EVENING, False),
        ("20260302_081530_pmarket", MORNING, False),
        ("IMG_20260302_240000", MIDNIGHT, False),
        ("20260302_240000_000", MIDNIGHT, True),
    ],
)
def test_an_odd_name_is_read(photo, read, name, time, is_utc):
    photo(f"{name}.jpg")
    assert read().photos.select("stamp", "stamp_is_utc").rows() == [(time, is_utc)]


@pytest.mark.parametrize(
    "written", ["20261302_081530", "00000000_000000", "21650302_081530", "2026-03-02_1_2_3"]
)
def test_a_name_that_is_no_time_is_quoted(photo, text, read, written):
    photo(f"IMG_{written}.jpg")
    text(f"VID_{written}.mp4", "never opened")
    assert [f"'{written}'" in reason for reason in read().skipped["reason"]] == [True, True]


@pytest.mark.parametrize(
    ("name", "written", "now", "earlier", "untimed"),
    [
        ("IMG_20260302_081530_00_012", "2026:03:02 20:15:30", EVENING, MORNING, False),
        ("IMG_20260302_081530_00_012", "2026:03:02 08:15:30", MORNING, None, False),
        ("IMG_20260302_081530", "2026:3:2 20:15:30", EVENING, MORNING, False),
        ("a", "2026:03:02 08:15:30 PM", EVENING, MORNING, False),
        ("2026-03-02 08.15.30 PM", "", EVENING, MORNING, False),
        ("a", "2026:3:2 8:15:30", MORNING, None, True),
        ("2026-3-2_8-15-30", "", MORNING, None, True),
        ("a", "2026:03:02 08:15:30", MORNING, None, False),
    ],
)
def test_the_stamp_that_a_key_rests_on_is_kept(photo, read, name, written, now, earlier, untimed):
    photo(f"{name}.jpg", DateTimeOriginal=written)
    photos = read().photos.select("stamp", "earlier_stamp", "earlier_untimed")
    assert photos.rows() == [(now, earlier, untimed)]


@given(
    st.datetimes(datetime(1900, 1, 1), datetime(2099, 12, 31)),
    st.sampled_from(":-/."),
    st.sampled_from(":.-"),
    st.sampled_from(["", "02", "2"]),
)
def test_a_time_comes_back_however_it_is_parted_and_padded(time, in_date, in_clock, padding):
    parts = [format(part, padding) for part in time.timetuple()[:6]]
    written = f"{in_date.join(parts[:3])} {in_clock.join(parts[3:])}"
    assert time_in_tag(written, "exif").time == time.replace(microsecond=0)


@given(st.text(max_size=8))
def test_no_junk_costs_a_time_that_reads_plainly(junk):
    written = f"2026:03:02 20:15:30{junk}"
    assert time_in_tag(written, "exif").time == plain_time_in_tag(written, "exif").time == EVENING
    assert time_in_name(f"20260302_201530_{junk}").time == EVENING
