"""No name reaches an export through what users typed, and rewording changes no number."""

import json
import re
from datetime import date, timedelta

import polars as pl
import pytest
from command import files_of
from hypothesis import given
from hypothesis import strategies as st

from dayprint import Progress, Study
from dayprint.name_finder import NameFinder
from dayprint.text import unaccented

USUAL = [
    ("08:00", "10:00", "gossip with Zoë", "zoe's flat", "Zoë's mug|cup", "Zoë Müller"),
    ("10:00", "11:00", "gossip with Bruno", "park", "apple", "Apple|Park"),
    ("11:00", "11:30", "gossip with someone", "office", "", ""),
    ("11:30", "14:00", "working", "office", "laptop", ""),
]
UNUSUAL = [("08:00", "14:00", "MÜLLER wedding", "church", "", "")]


class Notes(Progress):
    def __init__(self):
        self.said = []

    def note(self, message):
        self.said.append(message)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """A simulated diary of ten days, with names wherever a user can type one."""
    folder, notes = tmp_path_factory.mktemp("named"), Notes()
    rows = ["wearer,start,end,activity,scene,objects,people"]
    for wearer in ("bruno", "alba"):
        for number in range(10):
            day = date(2026, 3, 2) + timedelta(days=number)
            for start, end, *labels in UNUSUAL if number == 3 else USUAL:
                rows.append(",".join([wearer, f"{day} {start}", f"{day} {end}", *labels]))
    files = {
        "diary.csv": "\n".join(rows),
        "roster.csv": "wearer,knows Zoë\nalba,yes\nbruno,via Alba\n",
        "map.csv": "activity,label\ngossip with Zoë,Zoë time\nworking,work\nZoës party,Zoë time\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    study = Study(folder / "study", progress=notes, publish_changes=False)
    design = {"roster": folder / "roster.csv", "settings": {"compare_by": "knows Zoë"}}
    study.run(folder / "diary.csv", **design)
    study.codes.use(folder / "map.csv", field="about_zoe")
    sheet = study.codes.sample(12, seed=1).with_columns(activity=pl.lit("tea with alba"))
    sheet.write_csv(folder / "sheet.csv")
    study.codes.import_file(folder / "sheet.csv", coder="kim", new_labels=True)
    study.export(folder / "out")
    return study, folder / "out", notes.said


def shared(out, name):
    return pl.read_parquet(out / "tables" / f"{name}.parquet")


def test_no_file_has_a_name(exported):
    study, out, _ = exported
    assert "MÜLLER" in "".join(study.table("days")["unusual_because"].drop_nulls())
    assert "Zoë" in "".join(study.table("patterns")["what"])
    for name, content in files_of(out).items():
        is_parquet = name.endswith(".parquet")
        text = pl.read_parquet(content).write_json() if is_parquet else content.decode()
        assert not re.search("zoe|muller|bruno|alba", unaccented(name + text)), name


def test_labels_stay_apart_with_their_minutes_and_the_key_is_told(exported):
    _, out, said = exported
    key = dict(re.findall("“(.*)” is “(.*)”", "\n".join(said)))
    hers, his = key["gossip with Zoë"], key["gossip with Bruno"]
    assert {hers, his} == {"gossip with someone (2)", "gossip with someone (3)"}
    minutes = {hers: 120, his: 60, "gossip with someone": 30, "working": 150}
    first = shared(out, "time_use").filter(kind="activity", study_day=1)
    assert set(first["label", "minutes"].rows()) == set(minutes.items())
    measures = shared(out, "measures").filter(kind="activity", unit="minutes")
    columns, days = dict(measures["label", "measure"].rows()), shared(out, "person_days")
    assert {label: days[columns[label]][0] for label in minutes} == minutes
    compared = shared(out, "comparisons").filter(by="knows_someone", measure=columns[hers])
    assert compared["mean_first", "mean_second"].rows() == [(108, 108)]
    assert shared(out, "sequences")["08:00"][0] == hers
    assert hers.capitalize() + ", someone's flat" in shared(out, "patterns")["what"]
    assert shared(out, "days")["unusual_because"][3].startswith("More someone wedding (6.0 h")
    scheme = json.loads((out / "tables" / "provenance.json").read_text("utf-8"))["schemes"]
    assert scheme["about_someone"]["codes"][hers] == "someone time"
    assert days["about_someone_someone_time"][0] == 120


def test_our_own_labels_stay_though_people_are_called_so(exported):
    photos = shared(exported[1], "photos")
    assert "park" in photos["scene"]
    assert "apple" in photos["objects"].explode()


def test_a_face_s_name_goes_from_corrections_also_once_it_is_replaced(company, tmp_path):
    for name in ("Zoë Müller", "Z"):
        company.people.name("P001", name)
    company.correct(keys=company.table("photos")["key"][:4], activity="gossip with Zoë")
    company.export(tmp_path / "out")
    assert shared(tmp_path / "out", "photos")["activity"][0] == "gossip with someone"


@pytest.mark.parametrize(
    ("name", "text", "reworded"),
    [
        ("Zoë Müller", "Zoe visits", "someone visits"),
        ("Zoë Müller", "with zoe_muller", "with someone"),
        ("Zoë Müller", "callZoe2", "callsomeone2"),
        ("Zoë Müller", "at the Müllers", "at the someone"),
        ("Zoë Müller", "Zoeと話す", "someoneと話す"),
        ("zoë müller", "with Zoë", "with someone"),
        ("Anne-Marie", "with marie", "with someone"),
        ("Jo", "job with jo", "job with someone"),
        ("Ann", "planning", "planning"),
        ("P017", "P0171 and p017", "P0171 and someone"),
        ("the man at the bus stop", "on the bus", "on the bus"),
    ],
)
def test_in_doubt_any_part_of_a_name_is_found(name, text, reworded):
    assert NameFinder([name], when_in_doubt=True).without_them(text) == reworded


@given(st.text(min_size=2).filter(lambda name: any(map(str.isalpha, name))), st.booleans())
def test_any_name_is_found_between_other_words(name, when_in_doubt):
    assert NameFinder([name], when_in_doubt=when_in_doubt).finds(f"1 {name} 2")
