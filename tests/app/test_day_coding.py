"""Coding a day by key and correcting a range of it, in Chromium."""

import polars as pl
import pytest
from playwright.sync_api import expect

from dayprint import Study
from dayprint.app import publisher

DAY = "day?wearer=first&day=2026-03-02"
CURSOR = ".tile:has([tabindex='0'])"


def photos_of(study):
    return study.table("photos", wearer="first")


def key_of(page, label):
    return page.locator(f".label-keys button[value='{label}']").get_attribute("data-key")


def sizes(page):
    page.wait_for_load_state()
    return page.locator(".group").evaluate_all(
        "all => all.map((one) => one.querySelectorAll('.tile').length)"
    )


def answered(page, key, words):
    page.wait_for_load_state()
    with page.expect_response("**/code-day*"):
        page.keyboard.press(key)
    expect(page.locator("#status")).to_contain_text(words)


@pytest.fixture(autouse=True)
def no_writing_in_the_background(monkeypatch):
    """A server that a test has left behind would lock out the one that stands for a restart."""
    monkeypatch.setattr(publisher, "QUIET_SECONDS", 3600)
    monkeypatch.setattr(publisher, "LONG_PAUSE_SECONDS", 3600)


@pytest.fixture
def two_events(tmp_path):
    (tmp_path / "diary.csv").write_text(
        "start,end,activity\n2026-03-02 09:00,2026-03-02 09:20,work\n"
        "2026-03-02 09:20,2026-03-02 09:40,lunch\n2026-03-03 09:00,2026-03-03 09:20,work\n"
    )
    (study := Study(tmp_path / "study")).run(tmp_path / "diary.csv")
    return study


def test_events_are_coded_split_moved_and_joined_and_undone_after_a_restart(enter, two_events):
    page = enter(two_events, "day?day=2026-03-02")
    page.get_by_role("link", name="Code by key").click()
    answered(page, ".", "Confirmed 20 photos")
    expect(page.locator(CURSOR)).to_contain_text("09:20")
    expect(page.locator("#progress")).to_have_text("1 of 2 events coded")
    page.locator(".tile b").nth(30).click()
    answered(page, "-", "A new event begins at 09:30")
    for key in "<<<":  # Faster than the answers come.
        page.keyboard.press(key)
    expect(page.locator("#status")).to_contain_text("09:27:00 is now in this event")
    assert sizes(page) == [20, 7, 13]
    answered(page, key_of(page, "work"), "Coded 13 photos")
    page.keyboard.press("+")
    expect(page.locator("#status")).to_contain_text("Joined")
    assert sizes(page) == [20, 20]
    assert set(two_events.table("photos")["activity"]) == {"work"}

    page = enter(two_events, "day?day=2026-03-03&code=activity")
    page.keyboard.press("Control+z")
    expect(page.locator("#question")).to_contain_text("Joining two events: Mon 2 Mar 2026")
    page.locator("#question").get_by_role("button", name="Undo").click()
    expect(page.locator("#status")).to_contain_text("Undone")
    page.keyboard.press("[")
    expect(page.locator("h1")).to_have_text("Mon 2 Mar 2026")
    assert sizes(page) == [20, 7, 13]
    answered(page, "Control+z", "Undone. Setting the activity of 13 photos")
    expect(page.locator(CURSOR)).to_contain_text("09:27 lunch")


def test_a_key_asks_before_it_replaces_coding(enter, two_events):
    two_events.correct("2026-03-02 09:00", "2026-03-02 09:19", activity="email")
    page = enter(two_events, "day?day=2026-03-02&code=activity")
    page.keyboard.press(key_of(page, "lunch"))
    expect(page.locator("#question")).to_contain_text("20 photos as “email”")
    page.keyboard.press("Escape")
    assert (
        two_events.corrections.day(two_events.table("days")["day"][0]).events["activity"][0]
        == "email"
    )
    page.keyboard.press(key_of(page, "lunch"))
    page.get_by_role("button", name="Replace").click()
    expect(page.locator("#status")).to_contain_text("Coded 20 photos")


def test_the_least_sure_events_come_first(enter, study):
    events = study.table("events", wearer="first").filter(pl.col("day").dt.day() == 2)
    starts = [f"{one:%H:%M}" for one in events.sort("confidence", "event")["start"]]
    assert len(starts) > 1
    page = enter(study, DAY + "&code=activity")
    page.keyboard.press("?")
    for start in starts:
        expect(page.locator(CURSOR)).to_contain_text(start)
        answered(page, ".", "Confirmed")
    page.keyboard.press("?")
    expect(page.locator("#status")).to_have_text("Every event of this day is coded.")
    assert set(photos_of(study).filter("usable").head(10)["activity_by"]) == {"person"}


def test_an_own_field_is_coded_by_key_and_a_classifier_learns_it(enter, study, tmp_path):
    (tmp_path / "scheme.csv").write_text("label,description\none,a rocket\nmany,a crowd\n")
    study.codes.use(tmp_path / "scheme.csv", field="group")
    page = enter(study, DAY + "&code=activity")
    page.keyboard.press(";")
    expect(page.get_by_label("Labels for group")).to_be_visible()
    for day in ("Mon 2", "Tue 3"):
        expect(page.locator("h1")).to_contain_text(day)
        page.wait_for_load_state()
        for label, first, last in (("many", 0, 1), ("one", 2, 6)):
            page.locator(".tile input").nth(first).click()
            page.locator(".tile img").nth(last).click(modifiers=["Shift"])
            answered(page, key_of(page, label), f"Coded {last - first + 1} photos")
        page.keyboard.press("]")
    fit = study.codes.fit(field="group")
    assert (fit.classifier.photos, fit.held_out_by) == (14, "day")
    theirs = study.table("photos", wearer="second")["photo_group"]
    assert theirs[2:].to_list() == ["many", "one"]  # The cup of coffee, and the astronaut.


def test_objects_are_toggled_and_a_setting_is_coded(enter, two_events):
    page = enter(two_events, "day?day=2026-03-02&code=objects")
    for word in ("cup", "book", "cup"):
        page.keyboard.type(f"/{word}")
        answered(page, "Enter", "Coded 20 photos")
    expect(page.locator(CURSOR)).to_have_text("09:00 book ✎", use_inner_text=True)
    page.get_by_role("link", name="setting").click()
    answered(page, key_of(page, "outdoor"), "Coded 20 photos")
    row = two_events.table("photos").select("objects", "setting", "setting_by").row(0)
    assert row == (["book"], "outdoor", "person")


def test_a_range_follows_the_selection_asks_and_is_undone(enter, press, study):
    study.correct("2026-03-02 09:07", "2026-03-02 09:07", wearer="first", activity="petting")
    before = photos_of(study)
    page = enter(study, DAY)
    dialog, opener = (
        page.locator("#correct-range"),
        page.get_by_role("button", name="Correct a time"),
    )
    opener.click()
    for name in ("From", "To the end of"):
        expect(dialog.get_by_label(name)).to_have_value("2026-03-02T09:00")
    dialog.get_by_role("button", name="Cancel").click()
    page.locator(".tile input").nth(6).click()
    page.locator(".tile img").nth(9).click(modifiers=["Shift"])
    opener.click()
    expect(dialog.get_by_label("From")).to_have_value("2026-03-02T09:06")
    expect(dialog.get_by_label("To the end of")).to_have_value("2026-03-02T09:09")
    dialog.get_by_label("Activity").fill("knitting")
    dialog.get_by_label("Place").fill("nature")
    dialog.get_by_role("button", name="Correct", exact=True).click()
    expect(page.locator("#question")).to_contain_text("activity of 1 photo as “petting”")
    press("Replace", "Corrected 3 photos. Left out: 1 dark.")
    assert (
        photos_of(study).filter(place="nature", setting="outdoor", activity="knitting").height == 3
    )

    page = enter(study, DAY)
    page.keyboard.press("Control+z")
    expect(page.locator("#question")).to_contain_text("activity and place of 3 photos")
    press("Undo", "Undone")
    assert photos_of(study).equals(before)


def test_the_app_does_not_claim_to_have_corrected_a_dark_photo(connect, study):
    dark = photos_of(study).filter(unusable="dark")["key"].to_list()
    client = connect(study)
    for address in ("correct", "take-back"):
        reply = client.post(f"{address}?wearer=first", json={"picked": dark, "activity": "TV"})
        assert reply.status_code == 400
    assert study.corrections.last(wearer="first") is None


def test_a_selection_within_a_minute_is_a_range_to_the_second(connect, habits):
    photos = habits.table("photos")
    time = photos.filter(pl.len().over(pl.col("time").dt.truncate("1m")) > 1)["time"][0].isoformat()
    body = {"start": time, "end": time, "to_the_second": True, "activity": "knitting"}
    assert connect(habits).post("correct", json=body).json()["done"] == "Corrected 1 photo."
