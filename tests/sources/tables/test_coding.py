from datetime import datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayprint.errors import InputError
from dayprint.fields import ACTIVITY, own_field
from dayprint.sources import Dictionary, comparable_names, read_codes, read_scheme

POSTURE = own_field("posture")


@pytest.fixture
def sample(text):
    def read(content, field=ACTIVITY, **options):
        return read_codes(text("coded.csv", content), (field,), **options)

    return read


@pytest.mark.parametrize("space", ["\xa0", "\u202f", " \u200b", "\u2060 ", "\u3000"])
def test_odd_spaces_are_harmless_in_every_cell(sample, space):
    for header, where in (("photo", "my day/a 1.jpg"), ("time", "2 Mar 2026 8:15 pm")):
        line = f" p 1 , {where} , eating together "
        odd = sample(f"wearer,{header},activity\n{line.replace(' ', space)}").rows
        assert odd.equals(sample(f"wearer,{header},activity\n{line}").rows)
        assert odd["wearer", "activity"].rows() == [("p 1", "eating together")]


def test_a_sample_by_photo(sample):
    read = sample(
        "Participant,File,time,Code\n7.0,a.jpg,soon,Sitting\n7,b.jpg,,NA\n7,c.jpg,,sitting\n7,,,x",
        POSTURE,
    )
    assert read.rows["row", "wearer", "photo", "posture"].rows() == [
        (2, "7", "a.jpg", "Sitting"),
        (3, "7", "b.jpg", None),
        (4, "7", "c.jpg", "Sitting"),
    ]
    assert read.skipped["file", "reason", "wearer"].rows() == [
        ("coded.csv row 5", "it names no photo", "7")
    ]


def test_a_sample_by_time_knows_its_rows(sample):
    rows = sample("photo,start,end,posture\n,2026-03-02 08:00,08:02,lying", POSTURE).rows
    assert rows["row", "stamp", "span", "posture"].rows() == [
        (2, datetime(2026, 3, 2, 8, minute), 60, "lying") for minute in (0, 1)
    ]


@pytest.mark.parametrize(
    "content", ["photo,activity\na,none", "time,activity\n2026-03-02 08:00,none"]
)
def test_none_is_a_code_if_the_scheme_has_it(sample, content):
    assert sample(content).rows["activity"].item() is None
    assert sample(content, declared={"activity": ["none"]}).rows["activity"].item() == "none"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("photo,scene\na,b", "no activity column"),
        ("name,activity\na,b", "needs a photo column, or times"),
        ("photo,activity\n", "no rows"),
    ],
)
def test_a_sample_that_cannot_be_used_says_why(sample, content, message):
    with pytest.raises(InputError, match=message):
        sample(content)


def test_a_path_is_known_however_it_was_pasted():
    paths = pl.Series(["-Zoë/a\u202f1.JPG", "'-zoe\u0308\\a 1.jpg\u200b"])
    assert pl.select(comparable_names(pl.lit(paths))).to_series().to_list() == ["-zoë/a 1.jpg"] * 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.csv", "posture,description\nNone,a wall\nsitting,a\xa0desk\nsitting,\nNA,"),
        ("v.txt", "\ufeffNone: a wall\nsitting:a\xa0desk\n\nsitting\nNA"),
    ],
)
def test_every_label_of_a_vocabulary_counts(text, name, content):
    expected = {"None": ["a wall"], "sitting": ["a desk", "sitting"], "NA": ["NA"]}
    assert read_scheme(text(name, content), POSTURE) == expected


def test_a_vocabulary_that_cannot_be_read_says_why(text, tmp_path):
    with pytest.raises(InputError, match="not UTF-8"):
        read_scheme(text("v.txt", "café\nbar".encode("cp1252")), ACTIVITY)
    with pytest.raises(InputError, match="cannot be read"):
        read_scheme(tmp_path / "missing.txt", ACTIVITY)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("sitting\nlying\n", {"sitting": ["sitting"], "lying": ["lying"]}),
        ("Our codes\n\nPosture\nsitting\nlying", {"sitting": ["sitting"], "lying": ["lying"]}),
        (
            "Posture;Description\nsitting;a desk\nlying;",
            {"sitting": ["a desk"], "lying": ["lying"]},
        ),
        ("label;notes\nsitting;often\nlying;", {"sitting": ["sitting"], "lying": ["lying"]}),
        (
            'activity;out;12 (generic) run,spare\r\n"activity;in;walk, slowly"\r\n',
            {
                "activity;out;12 (generic) run": ["run"],
                "activity;in;walk, slowly": ["walk, slowly"],
            },
        ),
        (
            "uncodable;off\nposture;lying\nposture;sitting",
            {"uncodable;off": ["off"], "posture;lying": ["lying"], "posture;sitting": ["sitting"]},
        ),
        ("annotation,label\na;b,x\nnone,none", Dictionary(None, {"a;b": "x", "none": "none"})),
        ("annotation,label:Effort,label:Posture\na,low,x", Dictionary(None, {"a": "x"})),
        ("code,label\n1,x\n2,x", Dictionary(None, {"1": "x", "2": "x"})),
        ("code,label\n1,x\n2,y", {"x": ["x"], "y": ["y"]}),
        ("annotation,label\na b,x\nA  b,y", Dictionary(None, {"a b": "x"}, ("a b",))),
        ("Activity;Posture\nTV;sitting", Dictionary("activity", {"TV": "sitting"})),
    ],
)
def test_a_scheme_as_people_write_it(text, content, expected):
    assert read_scheme(text("scheme.csv", content), POSTURE, (ACTIVITY,)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "at least two"),
        ("sitting\nuncodeable", "at least two"),
        ("Haltung,Beschreibung\nsitzen,Tisch\nliegen,Bett", "no header row"),
        ("annotation,label:One,label:Two\na,x,y", "has the schemes One, Two"),
        ("".join(f"c{n}\n" for n in range(2001)), "up to 2,000"),
    ],
    ids=range(5),
)
def test_a_scheme_that_cannot_be_used_says_why(text, content, message):
    with pytest.raises(InputError, match=message):
        read_scheme(text("scheme.csv", content), POSTURE)


LEVELS = st.sampled_from(["activity", "posture", "scene", "home", "12 tv", "name"])


@given(st.lists(st.lists(LEVELS, min_size=1, max_size=3), min_size=2, max_size=6, unique_by=tuple))
def test_no_line_of_an_oxford_scheme_is_taken_for_a_header(tmp_path_factory, folders):
    lines = [";".join([*levels, f"{number} leaf"]) for number, levels in enumerate(folders)]
    (path := tmp_path_factory.mktemp("scheme") / "scheme.csv").write_text("\n".join(lines))
    assert list(read_scheme(path, POSTURE)) == lines
