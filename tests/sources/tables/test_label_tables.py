import os
import zipfile
from datetime import date, datetime, time

import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

from dayprint.errors import InputError
from dayprint.sources import is_label_table, read_label_table, unify_labels
from dayprint.sources.tables.limits import MAX_ROWS, MAX_TABLE_BYTES
from dayprint.timeline import build_timeline

CLEAN = """time,scene,activity,objects,people
2026-03-02T08:15:30,living_room,TV,bowl|cup,Ben|Zoë
2026-03-14T00:00:00,Shed,mending,,Ben
"""
TIMES = [datetime(2026, 3, 2, 8, 15, 30), datetime(2026, 3, 14)]


def test_a_clean_table(table):
    rows = table(CLEAN).rows
    assert rows["stamp"].to_list() == TIMES
    assert rows.drop("stamp").row(0, named=True) == {
        "stated_offset": None,
        "stamp_is_utc": False,
        "span": 0,
        "photo": None,
        "scene": "living_room",
        "activity": "TV",
        "objects": ["bowl", "cup"],
        "people": ["Ben", "Zoë"],
        "repeat": 0,
    }
    assert rows["objects"].to_list()[1] == []


@pytest.mark.parametrize(
    "messy",
    [
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", " , ").replace("|", " | "),
        CLEAN.replace("time,scene", " Timestamp ,SCENE"),
        CLEAN.replace("\n", "\n\n,,,,\n  \n"),
        CLEAN.replace("\n", ",,\n"),
        'sep=,\n"My study; wave 1\nTime,12:00\n\n' + CLEAN,
        "\n".join(CLEAN.splitlines()[n] for n in (0, 2, 0, 1)),
        CLEAN.replace("living_room,TV", '"Living  Room",tv').replace("bowl|cup", "Cup|bowl|cup|"),
        CLEAN.replace("Ben|Zoë", "Zoe\u0308|BEN\u200b").replace("mending,", "mending,none"),
        CLEAN.replace("time", "date,time").replace("T0", ",0"),
        CLEAN.replace("2026-03-02T", "02/03/2026 ").replace("2026-03-14T", "14/03/2026 "),
        CLEAN.replace("2026-03-02T", "3/2/26 ").replace("2026-03-14T00:00:00", "3/14/26 12:00 AM"),
    ],
)
def test_a_table_as_people_save_it_reads_like_the_clean_one(table, messy):
    assert_frame_equal(table(messy).rows, table(CLEAN).rows)
    assert table(messy).skipped.is_empty()


def test_a_workbook_reads_like_the_clean_table(table, workbook):
    header, *rows = (line.split(",") for line in CLEAN.splitlines())
    cells = {f"B{n}": [at, *row[1:]] for n, at, row in zip((5, 7), TIMES, rows, strict=True)}
    cells |= {"B2": ["My study"], "B4": header, "B8": ["soon"]}
    read = read_label_table(workbook(notes={"A1": ["Time"]}, labels=cells))
    assert_frame_equal(read.rows, table(CLEAN).rows)
    assert read.skipped["file"].to_list() == ["table.xlsx row 8"]


def test_a_workbook_may_hold_dates_and_times_of_day_apart(workbook):
    header = ["wearer", "date", "start", "end", "activity"]
    cells = {"A1": header, "A2": [7, date(2026, 3, 2), time(23, 59), time(0), "TV"]}
    rows = read_label_table(workbook(diary=cells)).rows
    assert rows["wearer", "stamp", "span"].rows() == [("7", datetime(2026, 3, 2, 23, 59), 60)]


@pytest.mark.parametrize(
    ("zone", "is_utc", "offset"), [(None, False, None), ("UTC", True, 0), ("CET", False, 3600)]
)
def test_parquet_keeps_its_types(tmp_path, zone, is_utc, offset):
    times = pl.Series(TIMES).dt.cast_time_unit("ns").dt.replace_time_zone(zone)
    frame = pl.DataFrame({"Time": times, "objects": [["cup", "bowl"], []], "wearer": [1.0, 2.0]})
    frame.write_parquet(tmp_path / "t[1].parquet")
    rows = read_label_table(tmp_path / "t[1].parquet").rows
    assert rows["wearer", "stamp", "stamp_is_utc", "stated_offset", "objects"].rows() == [
        ("1", TIMES[0], is_utc, offset, ["bowl", "cup"]),
        ("2", TIMES[1], is_utc, offset, []),
    ]


def test_our_own_photo_table_reads_back(table):
    rows = table(
        "wearer,photo,time,day,utc_offset,time_source,usable,scene,activity,objects,faces\n"
        "007,a.jpg,2026-03-02T01:15:30,2026-03-01,+00:00,exif,false,,'=sum,,\n"
        "007,b.jpg,2026-03-02T08:15:30,2026-03-02,'-03:30,exif,true,kitchen,cooking,cup,1\n"
    ).rows
    assert rows[
        "wearer", "photo", "stamp_is_utc", "stated_offset", "usable", "activity"
    ].rows() == [
        ("007", "a.jpg", False, 0, False, "=sum"),
        ("007", "b.jpg", False, -12600, True, "cooking"),
    ]
    assert rows["stamp"][0] == datetime(2026, 3, 2, 1, 15, 30)


@pytest.mark.parametrize(
    ("endings", "expected"),
    [
        (["Z", "+01:00"], [(True, None), (False, 3600)]),
        (["+00:00", "+00:00"], [(True, 0), (True, 0)]),
        (["+00:00", "+01:00"], [(False, 0), (False, 3600)]),
    ],
)
def test_utc_is_told_from_a_stated_offset(table, endings, expected):
    lines = [f"2026-03-0{n}T08:00:00{ending}" for n, ending in enumerate(endings, 1)]
    rows = table("\n".join(["time", *lines])).rows
    assert rows["stamp_is_utc", "stated_offset"].rows() == expected


def test_rows_of_one_second_are_all_kept_in_an_order_of_their_own(table):
    lines = [f"{who},2026-03-02 08:00,{what}" for who, what in ("ax", "ay", "bx", "ax")]
    rows = table("\n".join(["wearer,time,activity", *lines])).rows
    assert_frame_equal(rows, table("\n".join(["wearer,time,activity", *lines[::-1]])).rows)
    assert rows["repeat"].to_list() == [0, 1, 2, 0]


@pytest.mark.parametrize(
    ("entry", "spans"),
    [
        ("2026-03-02 08:00:00,2026-03-02 08:02:30", [60, 60, 30]),
        ("2026-03-02 23:59,00:01", [60, 60]),
        ("2026-03-02 23:59,24:00", [60]),
        ("2026-03-29T01:59+01:00,2026-03-29T03:01+02:00", [60, 60]),
        ("08:00,08:01", [60]),
        ("08:00,08:00", [0]),
    ],
)
def test_a_diary_entry_lasts_as_long_as_it_says(table, entry, spans):
    rows = table(f"Start time,End time,activity\n{entry},TV", date=date(2026, 3, 2)).rows
    assert rows["span"].to_list() == spans
    assert build_timeline(rows.rename({"stamp": "time"}))["seconds"].sum() == sum(spans)


def test_overlapping_entries_share_their_time(table):
    entries = [
        "a,08:00,08:03,working,office,Ben",
        "a,08:00:30,08:01,meeting,,Zoë",
        "a,08:00:30,08:01,meeting,,Al",
        "b,08:00:10,08:01,TV,,",
    ]
    for lines in (entries, entries[::-1]):
        content = "\n".join(["wearer,start,end,activity,scene,people", *lines])
        rows = table(content, date=date(2026, 3, 2)).rows
        assert rows["wearer", "span", "activity", "scene", "people"].rows() == [
            ("a", 30, "working", "office", ["Ben"]),
            ("a", 30, "meeting", "office", ["Al", "Ben", "Zoë"]),
            ("a", 60, "working", "office", ["Ben"]),
            ("a", 60, "working", "office", ["Ben"]),
            ("b", 50, "TV", None, []),
        ]


def test_a_wearers_number_is_one_however_it_is_written(table):
    lines = [f"{wearer},2026-03-02 08:00,a,b" for wearer in ("7", "7.0", "\uff17", "NaN")]
    read = table("\n".join(["participant,time,scene,mood", *lines]))
    assert (read.rows["wearer"].to_list(), read.ignored) == (["7"] * 3, ["mood"])


def test_a_workbook_of_dates_alone_is_not_put_at_midnight(workbook):
    cells = {"A1": ["time"], "A2": [date(2026, 3, 2)], "A3": [date(2026, 3, 3)]}
    with pytest.raises(InputError, match="no times of day"):
        read_label_table(workbook(labels=cells))


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("a,,2026-03-02 09:00", "no time"),
        ("a,2026-03-02,2026-03-02", "not a date and time"),
        ("a,2026-02-30 08:00,09:00", "not a date and time"),
        ("a,2026-03-02 08:00 CET,09:00", "not a date and time"),
        ("a,2026-03-02 08:00-09:00,09:00", "not a date and time"),
        ("a,08:00,09:00", "no date"),
        ("a,2026-03-02 08:00,", "the end ''"),
        ("a,2026-03-02 10:00,09:00", "ends before"),
        ("a,2026-03-02 08:00,2062-03-02 09:00", "over 7 days"),
        (",2026-03-02 08:00,09:00", "no wearer"),
    ],
)
def test_a_faulty_row_is_named_and_the_rest_is_read(table, row, reason):
    read = table(f"wearer,start,end\na,2026-03-01 08:00,08:01\n\n{row}")
    assert (len(read.rows), read.skipped["file"].item()) == (1, "table.csv row 4")
    assert reason in read.skipped["reason"].item()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("time,scene\n", "no rows"),
        ("when,scene\n2026-03-02 08:00,a", "needs a time column.*when"),
        ("time,doing\n2026-03-02 08:00,a", "no scene, activity.*doing"),
        ("time,scene,Scene\n2026-03-02 08:00,a,b", "two columns called scene"),
        ("time,objects\n2026-03-02 08:00,cup,bowl", "Row 2.*more cells"),
        ('time,objects\n2026-03-02 08:00,"cup, bowl"', r"Join it with \|"),
        ("time,people\n2026-03-02 08:00,['Jo']", r"Join it with \|"),
        ('time,scene\n2026-03-02 08:00,"a\n2026-03-02 08:01,b', "quotation mark"),
        ("time,scene\n08:00,a", "--date"),
        ("month,day,time\n3,31,08:00\n4,1,08:00", "days and months"),
        ("date,time,end\n2026-03-02,8:00,\n2026-03-02,9:00,\n2026-03-02,10:00,11:00", "the end ''"),
        ("time,scene\n02/03/2026 08:00,a", "--date-order"),
        ("time,scene\n14/03/2026 08:00,a\n03/15/2026 08:00,a", "mix day first"),
        ("time,scene\n26/03/01 08:00,a\n26/03/02 08:00,a", "year first or last"),
        (CLEAN.encode("cp1252"), "CSV UTF-8"),
        (CLEAN.encode("utf-16"), "CSV UTF-8"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"PAR1 cut short", "cannot be read"),
    ],
)
def test_what_is_unclear_gets_a_message_naming_the_cause(table, content, message):
    with pytest.raises(InputError, match=message):
        table(content)


def test_the_date_order_can_be_given(table):
    content = "time,scene\n02/03/2026 08:00,a"
    months = [table(content, date_order=order).rows["stamp"][0].month for order in ("dmy", "mdy")]
    assert months == [3, 2]
    with pytest.raises(InputError, match="does not fit"):
        table(content + "\n14/03/2026 08:00,a", date_order="mdy")


def test_no_sheet_of_a_workbook_is_left_out_silently(workbook):
    cells = {"A1": ["time", "scene"], "A2": [TIMES[0], "a"]}
    with pytest.raises(InputError, match="monday, tuesday"):
        read_label_table(workbook(monday=cells, tuesday=cells))


def test_a_label_merged_down_several_rows_is_not_lost(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "table.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["time", *map(str, TIMES)])
        sheet.write("B1", "scene")
        sheet.merge_range("B2:B3", "office")
    with pytest.raises(InputError, match="merged cells at B2:B3"):
        read_label_table(tmp_path / "table.xlsx")


def test_a_file_past_the_limit_is_refused(text):
    os.truncate(path := text("table.csv", CLEAN), MAX_TABLE_BYTES + 1)
    with pytest.raises(InputError, match="over 1 GB"):
        read_label_table(path)


def test_too_many_rows_are_refused_also_once_a_diary_is_expanded(table):
    entries = [f"{wearer},2026-03-02 08:00,2026-03-08 08:00" for wearer in range(600)]
    with pytest.raises(InputError, match=f"{MAX_ROWS:,} rows"):
        table("\n".join(["wearer,start,end", *entries]))
    with pytest.raises(InputError, match=f"{MAX_ROWS:,} rows"):
        table("time\n" + "0\n" * (MAX_ROWS + 1))


def test_a_workbook_that_would_unpack_past_the_limits_is_refused(workbook):
    path = workbook(labels={"A1": ["time"], "XFD1048576": ["stray"]})
    with pytest.raises(InputError, match="stray cells"):
        read_label_table(path)
    with zipfile.ZipFile(path, "a") as book:
        book.writestr("padding", "")
        book.getinfo("padding").file_size = MAX_TABLE_BYTES
    with pytest.raises(InputError, match="over 1 GB"):
        read_label_table(path)


@pytest.mark.parametrize(
    ("names", "column", "spellings"),
    [
        (["Library / Indoor", "library/indoor"], None, {"library/indoor"}),
        (["tv", "Tv"], "activity", {"TV"}),
        (["Kitchen.", "kitchen"], "scene", {"kitchen"}),
        (["TV"], "objects", {"tv"}),
        (["APPLE", "apple ", "Apple"], "people", {"Apple"}),
        (["Ann A", "Anna"], "people", {"Ann A", "Anna"}),
    ],
)
def test_labels_get_one_spelling(names, column, spellings):
    assert set(unify_labels(names, column).values()) == spellings


def test_tables_are_told_from_folders(tmp_path):
    (tmp_path / "photos.csv").mkdir()
    kinds = [is_label_table(tmp_path / name) for name in ("a.CSV", "a.xlsx", "photos.csv", "a.jpg")]
    assert kinds == [True, True, False, False]
