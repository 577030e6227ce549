"""Correcting people from face sheets, in Chromium."""

import polars as pl
from playwright.sync_api import expect
from stored_company import add_day, everyone, faces_of

from dayprint.store import Which, open_store

SHEET = "person?wearer=first&person=P001"


def faces_by_person(study):
    return dict(study.table("faces", wearer="first")["person"].value_counts().rows())


def interactions(study):
    return study.table("interactions").select("wearer", "person", "minutes").rows()


def test_a_person_is_named_dismissed_and_brought_back(enter, press, intel_study):
    on_both_days = [("first", "P001", 10), ("first", "P001", 6)]
    page = enter(intel_study, "people?wearer=first")
    page.get_by_role("link", name="P001").click()
    page.get_by_label("Name", exact=True).fill("Neighbour")
    press("Save name", "Named P001")
    expect(page.locator("h1")).to_have_text("Neighbour P001")
    press("Count as company", "Marked P001")
    assert interactions(intel_study) == on_both_days

    press("Dismiss as not a person", "Marked P001")
    assert interactions(intel_study) == []

    page.get_by_role("link", name="History").click()
    decisions = page.locator(".decisions li")
    expect(decisions).to_contain_text(["not a person", "company", "Neighbour"])
    press("Undo", "Undone", decisions.first)
    assert interactions(intel_study) == on_both_days

    page.get_by_role("link", name="Everyone").click()
    page.get_by_label("Name or id").fill("eig")
    page.keyboard.press("Enter")
    expect(page.locator(".person h2")).to_have_text(["Neighbour P001"])


def test_faces_are_split_off_moved_and_merged_back(enter, press, basic_study):
    page = enter(basic_study, SHEET)
    expect(page.locator(".tile img")).to_have_count(6)
    page.locator(".tile input").nth(0).click()
    page.locator(".tile input").nth(1).click()
    press("Split off as someone new", "of 2 faces")
    assert faces_by_person(basic_study) == {"P001": 4, "P002": 1, "P003": 2}

    page.locator(".tile input").first.click()
    page.get_by_label("Move to").fill("nobody at all")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("Nobody has the id or the name")
    page.get_by_label("Move to").fill("p003")
    press("Move", "Moved 1 face to P003")
    assert faces_by_person(basic_study) == {"P001": 3, "P002": 1, "P003": 3}

    page.get_by_label("Same person as").fill("P003")
    press("Merge", "Merged P001 into P003")
    expect(page.locator("h1")).to_have_text("P003")
    assert faces_by_person(basic_study) == {"P002": 1, "P003": 6}


def test_people_are_merged_and_dismissed_from_the_list(enter, press, basic_study):
    basic_study.people.split("P001", basic_study.table("faces")["face"][:2])
    page = enter(basic_study, "people?wearer=first")
    page.get_by_label("Select P003").check()
    page.get_by_label("Select P001").check()
    press("Merge into one", "Merged P003 into P001")
    assert faces_by_person(basic_study) == {"P001": 6, "P002": 1}

    for box in page.locator("[data-choice]").all():
        box.check()
    press("Dismiss as not a person", "Marked")
    statuses = dict(basic_study.table("people").select("person", "status").rows())
    assert statuses == {"P001": "not a person", "P002": "not a person"}


def test_a_likely_merge_is_suggested_and_made(enter, press, intel_study):
    # The same face twice in one photo makes two people. Without that photo's other face, which
    # is moved away, nothing says any longer that they are two.
    twice = intel_study.table("faces", wearer="first").filter(pl.col("time").dt.minute() == 9)
    intel_study.people.move(twice.filter(person="P001")["face"], None, wearer="first")
    assert faces_by_person(intel_study) == {"P001": 10, "P002": 1, "P003": 1}
    page = enter(intel_study, "people?wearer=first")
    page.get_by_role("link", name="Likely merges").click()
    pair = page.locator(".pair")
    expect(pair).to_have_count(1)
    expect(pair.locator("img")).to_have_count(5)  # Four of P001's faces, and P002's only one.
    press("Same person: merge", "Merged P002 into P001", pair)
    assert faces_by_person(intel_study) == {"P001": 11, "P003": 1}


def test_a_person_is_forgotten(enter, press, intel_study):
    intel_study.people.mark("P001", "company", wearer="first")  # She is taken for a picture.
    page = enter(intel_study, SHEET)
    page.get_by_role("button", name="Forget this person").click()
    page.get_by_label("Only where they are recognised: 11 photos").check()
    press("Forget for good", "Forgot 11 photos")
    expect(page.locator("h1")).to_have_text("People")
    assert intel_study.table("photos", wearer="first").height == 7
    assert intel_study.table("faces").select("wearer", "person").rows() == [("second", "P001")]


def test_a_split_is_undone_after_a_restart_with_what_rests_on_it(enter, press, company):
    company.people.split("P003", faces_of(company, "ida"))
    page = enter(company, "person?person=P004")
    page.get_by_label("Name", exact=True).fill("<b>Ida")
    press("Save name", "Named P004")
    press("Only a passer-by", "Marked P004")
    assert everyone(company)[3] == ("P004", "<b>Ida", "passer-by", 6)

    page = enter(add_day(company.folder, 1), "history")
    split = page.locator(".decisions li").last
    expect(split).to_contain_text("Split off 6 faces as <b>Ida (P004)")
    expect(split.locator("img, time")).to_have_count(2)
    split.get_by_role("button").click()
    expect(page.locator("#question")).to_contain_text("Marked <b>Ida (P004) as “passer-by”")
    page.get_by_role("button", name="Cancel").click()
    assert company.people.history().height == 3
    split.get_by_role("button").click()
    press("Undo them", "Undone: 3 decisions")
    assert everyone(company)[2:] == [("P003", None, "company", 24)]


def test_a_merge_asks_which_name_and_mark_stay(enter, press, company):
    company.people.name("P001", "Ann")
    company.people.name("P002", "Bob")
    company.people.mark("P002", "not a person")
    for name in ("Bob", "Ann"):
        page = enter(company, "person?person=P002")
        page.get_by_label("Same person as").fill("ann")
        page.keyboard.press("Enter")
        expect(page.get_by_role("radio", name="company")).to_be_checked()
        page.get_by_role("radio", name=name).check()
        press("Merge them", "Merged P002 into P001")
        assert everyone(company)[0] == ("P001", name, "company", 14)
        page.get_by_role("link", name="History").click()
        press("Undo", "Undone", page.locator(".decisions li").first)
        assert everyone(company)[1] == ("P002", "Bob", "not a person", 6)


def test_a_pair_that_is_not_the_same_stays_off_the_list_until_undone(enter, press, company):
    company.run(settings={"grouping": "paper", "cut": 0.42})  # This parts Ida and Eve.
    page = enter(company, "merges")
    expect(page.locator(".pair")).to_have_count(1)
    press("Not the same", "are not the same")
    page = enter(company, "merges")
    expect(page.locator(".empty")).to_be_visible()
    page.get_by_role("link", name="History").click()
    press("Undo", "Undone")
    page.get_by_role("link", name="Likely merges").click()
    expect(page.locator(".pair")).to_have_count(1)


def test_forgetting_a_person_proposes_their_interactions_whole(enter, press, company):
    company.people.name("P001", "Ann")
    company.correct(keys=company.table("photos")["key"][50:51], activity="call to Ann")
    whole = company.forget(person="Ann", dry_run=True).photos
    page = enter(company, "person?person=P001")
    page.get_by_role("button", name="Forget this person").click()
    expect(page.get_by_label(f"Their interactions whole: {whole} photos")).to_be_checked()
    expect(page.locator("#question")).to_contain_text("recognised in 8 photos")
    expect(page.locator("#question")).to_contain_text("becomes “call to someone”")
    press("Forget for good", f"Forgot {whole} photos")
    assert company.table("photos").height == 90 - whole <= 80


def test_forgetting_a_person_says_what_each_choice_does_to_a_pattern_s_name(connect, company):
    company.people.name("P001", "Zoë")
    with open_store(company.folder, write=True) as store:
        ids = store.photos.read(store.wearers.one(None), Which.ALL, "id")["id"]
        store.labels.name_pattern(ids[:8], "Tea with Zoë")
    asked = connect(company).post("forget-person?wearer=p01", json={"person": "P001"}).text
    assert "If their interactions go whole: The pattern name “Tea with Zoë” is deleted" in asked
    assert "If only the recognised photos go: “Tea with Zoë” becomes “Tea with someone”" in asked
