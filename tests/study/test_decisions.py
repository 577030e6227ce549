"""Decisions about people do what they say, from Python and from the command."""

import shutil
import tempfile
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from command import dayprint, files_of
from hypothesis import given, settings
from hypothesis import strategies as st
from stored_company import SEEN, add_day, everyone, faces_of

from dayprint import InputError, Study
from dayprint.name_finder import NameFinder
from dayprint.store import Which, open_store


def within_interactions(study, person):
    spells = study.table("interactions").filter(person=person)["start", "end"].rows()
    return study.table("photos").filter(
        pl.any_horizontal(pl.col("time").is_between(*spell) for spell in spells)
    )


def test_a_split_is_undone_after_another_day_with_what_rests_on_it(company):
    people, where = company.people, ("--study", company.folder)
    people.split("P003", faces_of(company, "ida"))
    add_day(company.folder, 1)
    people.name("P004", "Ida")
    people.name("P001", "Ann")
    people.mark("ida", "not a person")
    assert everyone(company)[3] == ("P004", "Ida", "not a person", 12)

    asked = dayprint("people", "undo", 1, *where, answer="n\n", status=1)
    assert "Marked Ida (P004) as “not a person”" in asked
    assert "Ann" not in asked
    assert people.history().height == 4
    assert people.undo(1)["kind"].to_list() == ["split", "name", "mark"]
    assert everyone(company) == [
        ("P001", "Ann", "company", 16),
        ("P002", None, "company", 12),
        ("P003", None, "company", 24),
    ]


def test_a_merge_loses_nothing_unasked(company):
    people = company.people
    people.mark("P002", "not a person")
    people.name("P002", "Poster")
    people.name("P001", "Ann")
    before = everyone(company)
    for attempt, message in (
        (lambda: people.merge("P001", "P002", name="Ann"), "“company” or “not a person”"),
        (lambda: people.merge("P002", "P001", mark="company"), "“Poster” or “Ann”"),
        (lambda: people.merge("P003", "P001", "P002", mark="company"), "which name stays"),
        (lambda: people.move(faces_of(company, "ann"), "P003"), "name would be lost"),
        (lambda: people.move(faces_of(company, "bob"), None), "name would be lost"),
    ):
        with pytest.raises(InputError, match=message):
            attempt()
    assert everyone(company) == before
    choices = ("--name", "Ann", "--mark", "company")
    dayprint("people", "merge", "poster", "ann", *choices, "--study", company.folder)
    assert everyone(company)[0] == ("P002", "Ann", "company", 14)
    people.undo()
    assert everyone(company) == before
    people.merge("P003", "P001")
    assert everyone(company)[1] == ("P003", "Ann", "company", 20)


def test_history_gives_name_face_and_time(company):
    company.people.name("P002", "Bob")
    company.people.not_same("bob", "P001")
    row = company.people.history().row(1, named=True)
    assert (row["name"], row["what"]) == ("Bob", "Said that Bob (P002) and P001 are not the same")
    assert row["face"] in faces_of(company, "bob")
    assert row["other_face"] in faces_of(company, "ann")
    assert abs(row["made"] - datetime.now(UTC)) < timedelta(minutes=10)


def test_forgetting_a_person_needs_a_choice_where_the_counts_differ(company):
    whole = within_interactions(company, "P001").height
    assert whole >= 10
    counts = company.forget(person="P001", dry_run=True)
    assert (counts.photos, counts.person.seen, counts.person.with_interactions) == (whole, 8, whole)
    with pytest.raises(InputError, match=f"8 photos.*{whole} photos.*interactions=True"):
        company.forget(person="P001")
    forget = ("forget", "--person", "P001", "--study", company.folder)
    assert "--faces-only" in dayprint(*forget, "--yes", status=2)
    assert company.table("photos").height == 90

    said = dayprint(*forget, answer="y\n")
    assert "recognised in 8 photos" in said
    assert f"To be forgotten of p01: {whole} photos" in said
    assert company.table("photos").height == 90 - whole
    assert everyone(company)[0] == ("P002", None, "company", 6)


def test_a_forgotten_name_goes_from_all_that_was_typed(company):
    people, keys = company.people, company.table("photos")["key"]
    people.name("P002", "Annika Lee")  # A slip.
    people.name("P002", "Annika Smith")
    people.name("P001", "Annika Lee")
    company.correct(keys=keys[4:5], activity="call to annika  lee", objects=["cup", "Lee's pen"])
    company.correct(keys=keys[40:41], activity="call to Annika Smith")
    with open_store(company.folder, write=True) as store:
        ids = store.photos.read(store.wearers.one(None), Which.ALL, "id")["id"]
        store.labels.name_pattern(ids, "Coffee with ANNIKA LEE")

    gone = company.forget(person="annika lee", interactions=False)
    assert gone.photos == 8
    assert gone.person.reworded == {
        "Coffee with ANNIKA LEE": "Coffee with someone",
        "call to annika lee": "call to someone",
        "Lee's pen": "someone's pen",
    }
    typed = company.table("photos").filter(activity_by="person")
    assert typed["activity"].to_list() == ["call to someone", "call to Annika Smith"]
    assert everyone(company)[0] == ("P002", "Annika Smith", "company", 6)
    company.publish()
    left = b"".join(files_of(company.folder).values()).lower()
    assert b"annika lee" not in left
    assert b"lee's pen" not in left


def test_a_forgotten_name_goes_from_answers_and_from_a_field_that_was_taken_out(tmp_path):
    rows = [f"2026-03-02 08:0{minute},TV,{'Annika' * (minute < 4)}\n" for minute in range(8)]
    files = {
        "t.csv": "".join(["time,activity,people\n", *rows]),
        "sheet.csv": "time,activity\n2026-03-02 08:05,call to Annika\n2026-03-02 08:06,TV\n",
        "mood.txt": "glad\nsad\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    study = Study(tmp_path / "study", publish_changes=False)
    study.run(tmp_path / "t.csv")
    study.codes.import_file(tmp_path / "sheet.csv", coder="kim")
    study.codes.use(tmp_path / "mood.txt", field="mood")
    for mood in ("cross with Annika", "missing Annika"):
        study.correct("2026-03-02 08:07", "2026-03-02 08:07", mood=mood)
    study.codes.use(None, field="mood")

    assert len(study.forget(person="Annika").person.reworded) == 3
    assert study.codes.answers()["label"].to_list() == ["call to someone", "TV"]
    assert b"Annika" not in b"".join(files_of(study.folder).values())


def test_a_reworded_code_keeps_its_coarse_label_and_what_stays_is_named(tmp_path):
    cells = ["TV,Annika", "TV,", "call to Annika,", "TV,"]
    rows = [f"2026-03-02 08:0{minute},{text}\n" for minute, text in enumerate(cells)]
    files = {
        "t.csv": "".join(["time,activity,people\n", *rows]),
        "map.csv": "activity,label\ncall to Annika,talk\nTV,screen\n",
        "roster.csv": "wearer,group\np01,Annika's class\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    study = Study(tmp_path / "study", publish_changes=False)
    roster = {"roster": tmp_path / "roster.csv", "settings": {"compare_by": "group"}}
    study.run(tmp_path / "t.csv", wearer="p01", **roster)
    study.codes.use(tmp_path / "map.csv", field="coarse")

    gone = study.forget(person="Annika")
    assert gone.person.still_named_in == ["Annika's class", "call to Annika"]
    assert study.table("photos")["activity", "coarse"].row(1) == ("call to someone", "talk")


@pytest.mark.parametrize(
    ("name", "text", "reworded"),
    [
        ("Ann", "Annual planning", "Annual planning"),
        ("Ann", "tea_with_ann", "tea_with_someone"),
        ("Ann", "Ann and Ann Smith", "someone and Ann Smith"),
        ("Ánn Smith", "Ánn Smith and Ann Smith", "someone and Ann Smith"),
        ("Zoë", "tea with Zoe", "tea with someone"),
        ("A", "a walk with A", "a walk with someone"),
        ("Coffee Lady", "Coffee break", "Coffee break"),
        ("the neighbour", "The neighbour on the bus", "someone on the bus"),
        ("Zoë (work)", "lunch, Zoe\u0308 (work)", "lunch, someone"),
        ("小明", "和小明喝茶", "和someone喝茶"),
    ],
)
def test_a_name_is_found_as_a_word(name, text, reworded):
    assert NameFinder([name], ["Ann Smith"]).without_them(text) == reworded


def test_a_table_loses_only_her_rows(tmp_path):
    cells = ["TV,Annika", "TV,Annika", "TV,Bob", "TV,", "TV,Annika", "gift for Annika,"]
    rows = [f"2026-03-02 08:0{minute},{text}\n" for minute, text in enumerate(cells)]
    (table := tmp_path / "t.csv").write_text("".join(["time,activity,people\n", *rows]))
    study = Study(tmp_path / "study")
    study.run(table)
    assert study.table("interactions")["minutes"].to_list() == [4]
    assert study.forget(person="annika").photos == 3
    assert study.table("photos")["activity"].to_list() == ["TV", "TV", "gift for someone"]
    assert b"Annika" not in b"".join(files_of(study.folder).values())


STEPS = ("name", "mark", "merge", "day", "forget", "undo")


@settings(max_examples=3)
@given(st.permutations(STEPS))
def test_bystanders_are_untouched_by_any_order_of_steps(company_to_copy, steps):
    with tempfile.TemporaryDirectory() as folder:
        study = Study(shutil.copytree(company_to_copy, f"{folder}/s"), publish_changes=False)
        people, days = study.people, 1
        people.split("P003", faces_of(study, "ida"))
        people.name("P002", "Bob")
        for step in steps:
            last = everyone(study)[-1][0]
            if step == "name":
                people.name(last, "Ida")
            elif step == "mark":
                people.mark(last, "passer-by")
            elif step == "merge" and last == "P004":
                people.merge("P004", "P003", mark="company")
            elif step == "day":
                add_day(study.folder, 1)
                days = 2
            elif step == "forget":
                study.forget(keys=[faces_of(study, "ida")[0].partition("-")[0]])
            elif step == "undo":
                people.undo(1)
            assert everyone(study)[:2] == [
                ("P001", None, "company", len(SEEN["ann"]) * days),
                ("P002", "Bob", "company", len(SEEN["bob"]) * days),
            ]
        assert [(one[0], one[3]) for one in everyone(study)[2:]] == [("P003", 23)]


def test_part_of_a_name_is_refused_with_the_names_that_fit(company):
    company.people.name("P001", "Zoë Müller")
    company.people.name("P002", "Zoe Adams")
    offer = r"Did you mean Zoë Müller \(P001\) or Zoe Adams \(P002\)\?"
    with pytest.raises(InputError, match=offer):
        company.forget(person="Zoë", interactions=True)
    with pytest.raises(InputError, match=offer):
        company.people.mark("Zoë", "passer-by")
    said = dayprint("people", "faces", "muller", "--study", company.folder, status=2)
    assert "Did you mean Zoë Müller (P001)?" in said


@pytest.mark.parametrize(
    ("interactions", "said", "left"),
    [
        (False, "“Coffee with Zoë” becomes “Coffee with someone”.", ["Coffee with someone"]),
        (True, "The pattern name “Coffee with Zoë” is deleted, with all that it was given to.", []),
    ],
)
def test_what_is_said_of_a_pattern_s_name_is_what_becomes_of_it(company, interactions, said, left):
    company.people.name("P001", "Zoë")
    with open_store(company.folder, write=True) as store:
        ids = store.photos.read(store.wearers.one(None), Which.ALL, "id")["id"]
        store.labels.name_pattern(ids[:8], "Coffee with Zoë")  # Two of these lack her face.
    asked = {"person": "Zoë", "interactions": interactions}
    assert company.forget(**asked, dry_run=True).about_names() == [said]
    company.forget(**asked)
    assert company.table("pattern_names")["name"].to_list() == left
