"""What is a label, what is none, and what is unknown."""

from datetime import date, datetime

import polars as pl
import pytest
import xlsxwriter

from dayprint.fields import FIELDS, own_field
from dayprint.sources import read_label_table

AT = "2026-03-02 08:00"


@pytest.mark.parametrize("field", ["people", "objects"])
@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        *((cell, None) for cell in ("NA", "<NA>", "N/A", "n/a", "#N/A", "NaN", "NULL", "\\N", ".")),
        *((cell, []) for cell in ("", " ", "\xa0", "\u200b", "none", "None", "-", "[]")),
        ("Nan|NA", ["Nan"]),
    ],
)
def test_a_list_is_unknown_or_none(table, field, cell, labels):
    assert table(f"time,{field}\n{AT},{cell}").rows[field].to_list() == [labels]


def test_alone_is_no_person(table):
    rows = table(f"time,people,activity\n{AT},Alone,alone\n{AT},no one,alone").rows
    assert rows["people", "activity"].rows() == [([], "alone")] * 2


@pytest.mark.parametrize("people", [["Ben", "", None], [["Ben"], [], None]])
def test_a_null_in_parquet_is_unknown(tmp_path, people):
    times = [datetime(2026, 3, 2, 8, minute) for minute in range(3)]
    pl.DataFrame({"time": times, "people": people}).write_parquet(tmp_path / "t.parquet")
    assert read_label_table(tmp_path / "t.parquet").rows["people"].to_list() == [["Ben"], [], None]


def test_an_error_in_a_workbook_is_unknown(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["time", *(f"{AT}:0{second}" for second in range(4))])
        sheet.write_column("B1", ["people", "Ben", None, "NA"])
        sheet.write_formula("B5", "=NA()", value="#N/A")
    people = read_label_table(tmp_path / "t.xlsx").rows["people"]
    assert people.to_list() == [["Ben"], [], None, None]


@pytest.mark.parametrize(
    ("day", "meeting", "during"),
    [
        ("NA", "Ben", ["Ben"]),
        ("Al", "NA", ["Al"]),
        ("", "NA", None),
        ("NA", "", []),
        ("NA", "NA", None),
    ],
)
def test_unknown_people_in_overlapping_entries(table, day, meeting, during):
    content = f"start,end,people\n08:00,08:03,{day}\n08:01,08:02,{meeting}"
    around = {"NA": None, "": [], "Al": ["Al"]}[day]
    people = table(content, date=date(2026, 3, 2)).rows["people"]
    assert people.to_list() == [around, during, around]


@pytest.mark.parametrize("cell", ["None", "none", "<NA>", "NA", "-"])
def test_a_label_like_none_is_empty_unless_its_field_declares_it(table, cell):
    content = f"time,scene,activity\n{AT},{cell},{cell}"
    assert table(content).rows["scene", "activity"].row(0) == (None, None)
    declared = {"activity": [cell.upper(), "walking"]}
    assert table(content, declared=declared).rows["scene", "activity"].row(0) == (None, cell)


def test_what_r_writes_for_empty_cells_is_empty_in_every_column(table):
    read = table(f"wearer,photo,time,utc_offset,usable,activity\nNA,NA,{AT},NA,NA,TV")
    assert read.rows["wearer", "photo", "stated_offset", "usable"].rows() == [
        ("NA", None, None, True)
    ]


@pytest.mark.parametrize("name", ["posture", "body_position", "subject", "length", "zone", "step"])
def test_a_studys_own_field_is_read_like_any_label(table, name):
    content = (
        f"start,end,{name.title()}\n{AT},08:03,Sitting\n{AT[:-1]}1,08:02,lying\n{AT},08:01,sitting"
    )
    read = table(content, fields=(*FIELDS, own_field(name)))
    assert (read.rows[name].to_list(), read.ignored) == (["Sitting", "lying", "Sitting"], [])
    assert "wearer" not in read.rows


def test_an_own_field_leaves_the_rows_of_one_second_their_numbers(table):
    content = f"time,posture,people\n{AT},a,Zoë\n{AT},b,Al"
    for fields in (FIELDS, (*FIELDS, own_field("posture"))):
        assert table(content, fields=fields).rows["people", "repeat"].rows() == [
            (["Al"], 0),
            (["Zoë"], 1),
        ]


def test_a_skipped_row_keeps_its_wearer_and_what_is_known_of_its_time(table):
    good = [f"a,{AT},08:01"] * 3
    faulty = ["B\xa0,soon,09:00", f"b,{AT}+01:00,never", f",{AT}Z,08:01"]
    skipped = table("\n".join(["wearer,start,end", *good, *faulty])).skipped
    assert skipped.drop("reason").rows() == [
        ("table.csv row 5", "b", None, None, None),
        ("table.csv row 6", "b", datetime(2026, 3, 2, 8), False, 3600),
        ("table.csv row 7", None, datetime(2026, 3, 2, 8), True, None),
    ]
    assert table(f"time\n{AT}\nsoon").skipped["wearer"].to_list() == [None]
