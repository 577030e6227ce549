"""Correcting people from face sheets, in Chromium."""

import polars as pl
from playwright.sync_api import expect

SHEET = "person?wearer=first&person=P001"


def faces_by_person(study):
    return dict(study.table("faces", wearer="first")["person"].value_counts().rows())


def test_a_person_is_named_dismissed_and_brought_back(enter, press, study):
    study.people.mark("P001", "wearer", wearer="first")  # Face models judge her differently.
    days = study.table("faces", wearer="first").filter(person="P001")["day"].n_unique()
    page = enter(study, "people?wearer=first")
    page.get_by_role("link", name="P001").click()
    page.get_by_label("Name", exact=True).fill("Neighbour")
    press("Save name", "Named P001")
    expect(page.locator("h1")).to_have_text("Neighbour P001")
    press("Count as company", "Marked P001")
    assert study.table("interactions", wearer="first").filter(person="P001").height == days

    press("Dismiss as not a person", "Marked P001")
    assert "P001" not in study.table("interactions", wearer="first")["person"]

    page.get_by_role("link", name="History").click()
    decisions = page.locator(".decisions li")
    expect(decisions).to_contain_text(["not a person", "company", "Neighbour"])
    press("Undo", "Undone", decisions.first)
    assert study.table("interactions", wearer="first").filter(person="P001").height == days

    page.get_by_role("link", name="Everyone").click()
    page.get_by_label("Name or id").fill("eig")
    page.keyboard.press("Enter")
    expect(page.locator(".person h2")).to_have_text(["Neighbour P001"])


def test_faces_are_split_off_moved_and_merged_back(enter, press, study):
    before = faces_by_person(study)
    page = enter(study, SHEET)
    expect(page.locator(".tile img")).to_have_count(before["P001"])
    page.locator(".tile input").nth(0).click()
    page.locator(".tile input").nth(1).click()
    press("Split off as someone new", "of 2 faces")
    (new,) = faces_by_person(study).keys() - before.keys()

    page.locator(".tile input").first.click()
    page.get_by_label("Move to").fill("nobody at all")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("Nobody has the id or the name")
    page.get_by_label("Move to").fill(new.lower())
    press("Move", f"Moved 1 face to {new}")
    assert faces_by_person(study)[new] == 3

    page.get_by_label("Same person as").fill(new)
    press("Merge", f"Merged P001 into {new}")
    expect(page.locator("h1")).to_have_text(new)
    assert faces_by_person(study)[new] == before["P001"]


def test_people_are_merged_and_dismissed_from_the_list(enter, press, study):
    faces = study.table("faces", wearer="first").filter(person="P001")["face"]
    new = study.people.split("P001", faces[:2], wearer="first")
    page = enter(study, "people?wearer=first")
    page.get_by_label(f"Select {new}").check()
    page.get_by_label("Select P001").check()
    press("Merge into one", f"Merged {new} into P001")

    for box in page.locator("[data-choice]").all():
        box.check()
    press("Dismiss as not a person", "Marked")
    assert set(study.table("people", wearer="first")["status"]) == {"not a person"}


def test_a_likely_merge_is_suggested_and_made(enter, press, study):
    # The same face twice in one photo makes two people. Without that photo's other face, which
    # is moved away, nothing says any longer that they are two.
    faces = study.table("faces", wearer="first")
    twice = faces.filter(pl.len().over("key") == 2)
    study.people.move(twice.filter(person="P001")["face"], None, wearer="first")
    other = twice.filter(pl.col("person") != "P001")["person"].item()
    page = enter(study, "people?wearer=first")
    page.get_by_role("link", name="Likely merges").click()
    pair = page.locator(".pair", has_text="P001").filter(has_text=other)
    expect(pair.locator("img")).to_have_count(4 + min(4, faces_by_person(study)[other]))
    lesser, greater = sorted(["P001", other], key=faces_by_person(study).get)
    press("Same person: merge", f"Merged {lesser} into {greater}", pair)
    assert lesser not in faces_by_person(study)


def test_a_person_is_forgotten(enter, press, study):
    theirs = study.table("faces", wearer="first").filter(person="P001")["key"]
    page = enter(study, SHEET)
    page.get_by_role("button", name="Forget this person").click()
    expect(page.locator("#question")).to_contain_text(f"{len(theirs)} photos")
    press("Forget for good", f"Forgot {len(theirs)} photos")
    expect(page.locator("h1")).to_have_text("People")
    assert study.table("photos", wearer="first").height == 18 - len(theirs)
    assert study.table("faces", wearer="second").height == 1
