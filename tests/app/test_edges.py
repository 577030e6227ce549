"""Ways back, what is typed, the larger view and messages, in Chromium."""

import polars as pl
import pytest
from photo_days import view
from playwright.sync_api import expect

from dayprint import InputError
from dayprint.app import grouping
from dayprint.names import people_matching, person_meant

DAY = "day?wearer=first&day=2026-03-02"
PEOPLE = pl.DataFrame(
    {
        "person": ["P001", "P002", "P003", "P004", "P005"],
        "name": ["José García", "Jose", "Søren Łukasz-Berg", "Ana García", None],
    }
)


def test_the_report_leads_back_to_the_app(enter, labelled):
    page = enter(labelled, "days?wearer=second")
    page.get_by_role("link", name="Report").click()
    page.get_by_role("link", name="Back to the app").click()
    expect(page.locator(".top .wearer")).to_have_text("second")
    assert "Back to the app" not in (labelled.folder / "report.html").read_text("utf-8")


def test_renaming_a_pattern_keeps_what_is_typed_in_the_others(enter, press, habits):
    page = enter(habits, "patterns")
    first, second = (page.get_by_label(f"Name of pattern {n}", exact=True) for n in (1, 2))
    first.fill("The ride in")
    second.fill("Desk")
    press("Rename", "Renamed", page.locator(".cards .card").first)
    expect(second).to_have_value("Desk")
    assert page.evaluate("sessionStorage.length") == 0
    press("Rename", "Renamed", page.locator(".cards .card").nth(1))
    assert habits.table("patterns")["name"][:2].to_list() == ["The ride in", "Desk"]


def test_a_search_by_picture_outlasts_back_and_forgetting(enter, press, study, tmp_path):
    page = enter(study, "search?wearer=first")
    tiles = page.locator(".tile")
    view("chelsea", 999).save(tmp_path / "cat.png")
    page.locator("[type=file]").set_input_files(tmp_path / "cat.png")
    expect(tiles.first).to_contain_text("09:07")
    page.get_by_role("link", name="Days").click()
    page.go_back()
    expect(tiles.first).to_contain_text("09:07")

    tiles.first.locator("img").click()
    page.get_by_role("link", name="Find similar photos").click()
    expect(page.locator("img.like")).to_be_visible()
    tiles.first.locator("input").click()
    page.get_by_role("button", name="Forget…").click()
    press("Forget for good", "Forgot 1 photo")
    expect(page.locator("#found")).to_contain_text("searched by is no longer in the study")
    page.go_back()
    expect(tiles).to_have_count(16)


def test_filters_alone_find_photos_and_show_their_corrections(enter, press, basic_study):
    basic_study.people.name("P001", "Zoë Lindqvist")
    page = enter(basic_study, "search")
    page.get_by_label("Person", exact=True).fill("zoe")
    page.get_by_label("To", exact=True).fill("09:04")
    page.get_by_role("button", name="Search", exact=True).click()
    expect(page.locator(".tile b")).to_have_text(["09:02", "09:03", "09:04"])
    page.locator(".tile input").first.click()
    page.get_by_role("button", name="Correct labels").click()
    page.locator("#correct").get_by_label("Activity").fill("waving")
    press("Correct", "Corrected 1 photo")
    expect(page.locator(".tile").first).to_contain_text("waving")
    assert basic_study.search(person="Zoe", limit=2)["time"].dt.minute().to_list() == [2, 3]


def test_the_larger_view_shows_what_it_acts_on_turns_pages_and_forgets(
    enter, press, study, monkeypatch
):
    monkeypatch.setattr(grouping, "PHOTOS_A_PAGE", 4)
    keys = study.table("photos", wearer="first")["key"]
    page = enter(study, DAY + "&by=slot")
    title = page.locator("#viewer h2")
    page.locator(".tile img").nth(2).click()
    expect(title).to_contain_text("2026, 09:02")
    held = []
    page.route("**/details*", lambda route: held.append(route))
    page.keyboard.press("ArrowRight")
    assert keys[3] in page.locator("#viewer img").get_attribute("src")
    page.keyboard.press("Space")
    page.unroute("**/details*")

    page.keyboard.press("ArrowRight")
    expect(title).to_contain_text("2026, 09:04")
    expect(page.locator(".tile input:checked")).to_have_value(keys[3])
    page.keyboard.press("Delete")
    expect(page.locator("#question")).to_contain_text("09:04:00")
    press("Forget for good", "Forgot 1 photo")
    expect(title).to_contain_text("2026, 09:05")
    assert set(keys) - set(study.table("photos")["key"]) == {keys[4]}
    for minute in (3, 2, 1, 0):
        page.keyboard.press("ArrowLeft")
        expect(title).to_contain_text(f"2026, 09:0{minute}")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#viewer")).to_contain_text("This is the first photo.")


def test_messages_have_no_key_and_no_command(connect, company):
    client, gone = connect(company), "0123456789abcdef"
    for address, body in (
        ("forget", {"picked": [gone]}),
        ("correct", {"picked": [gone], "activity": "TV"}),
        ("split", {"person": "P001", "picked": [f"{gone}-1"]}),
        (
            "split",
            {"person": "P001", "picked": [company.table("faces").filter(person="P002")["face"][0]]},
        ),
        ("name-person", {"person": "P999", "value": "Ann"}),
        ("merge", {"person": "P001", "value": "Nobody"}),
        ("forget-person", {"person": "P999"}),
        ("forget", {"start": "soon", "end": "later"}),
    ):
        reply = client.post(address, json=body)
        assert reply.status_code == 400
        assert not any(sign in reply.text for sign in (*body.get("picked", ()), "`", "--", "Input"))


@pytest.mark.parametrize(
    ("typed", "listed", "meant"),
    [
        ("jose", ["P001", "P002"], "P002"),
        ("garcia, jose", ["P001"], "P001"),
        ("SOREN", ["P003"], "P003"),
        ("lukasz berg", ["P003"], "P003"),
        ("Ana", ["P004"], "P004"),
        ("p005", ["P005"], "P005"),
        ("sor", ["P003"], None),
        ("-", ["P003"], None),
    ],
)
def test_people_are_found_by_parts_of_their_names(typed, listed, meant):
    assert people_matching(PEOPLE, typed)["person"].to_list() == listed
    assert person_meant(PEOPLE, typed) == meant


def test_a_name_that_two_share_is_not_guessed():
    with pytest.raises(InputError, match=r"José García \(P001\), Ana García \(P004\)"):
        person_meant(PEOPLE, "García")


def test_forgetting_a_persons_last_photo_leads_to_the_others(enter, press, basic_study):
    page = enter(basic_study, "person?person=P002")
    page.locator(".tile img").click()
    page.locator("#viewer").get_by_role("button", name="Forget…").click()
    press("Forget for good", "Forgot 1 photo")
    expect(page.locator(".person h2")).to_have_text(["P001"])
