"""Browsing, forgetting and correcting photos, in Chromium."""

import polars as pl
from photo_days import write_photos
from playwright.sync_api import expect

from dayprint import Study

DAY = "day?wearer=first&day=2026-03-02"


def photos_of(study, wearer="first"):
    return study.table("photos", wearer=wearer)


def test_a_day_is_browsed_by_mouse(enter, labelled):
    page = enter(labelled)
    page.get_by_role("link", name="first").click()
    page.get_by_role("link", name="Mon 2 Mar 2026").click()
    expect(page.locator(".tile img")).to_have_count(11)
    expect(page.locator(".tile").nth(8)).to_contain_text("dark")
    first = photos_of(labelled).row(0, named=True)
    expect(page.locator(".tile").first).to_contain_text(first["activity"])

    page.get_by_role("link", name="By slot").click()
    expect(page.locator(".group h2")).to_have_text(["09:00–09:30"])

    page.locator(".tile img").first.click()
    expect(page.locator("#viewer")).to_contain_text(first["photo"])
    large = page.locator("#viewer img[src^='picture']")
    assert large.evaluate("image => image.naturalWidth") > 400
    page.get_by_role("button", name="Close").click()
    page.get_by_role("link", name="Later").click()
    expect(page.locator("h1")).to_have_text("Tue 3 Mar 2026")


def test_a_day_is_browsed_by_keyboard(enter, labelled):
    page = enter(labelled, DAY + "&by=slot")
    boxes = page.locator(".tile input")
    for key in ("ArrowRight", "ArrowRight", "Space", "Shift+ArrowRight", "Shift+ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#selection")).to_contain_text("3 selected")
    page.keyboard.press("Escape")
    expect(page.locator("#selection")).to_be_hidden()

    page.keyboard.press("ArrowDown")
    expect(boxes.nth(10)).to_be_focused()  # Seven to a row.
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator("#viewer h2")).to_contain_text("09:03:00")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#viewer h2")).to_contain_text("09:04:00")
    page.keyboard.press("Space")
    page.keyboard.press("Escape")
    expect(boxes.nth(4)).to_be_focused()
    expect(boxes.nth(4)).to_be_checked()

    page.keyboard.press("]")
    expect(page.locator("h1")).to_have_text("Tue 3 Mar 2026")


def test_the_thumbnail_stands_in_for_a_missing_original(enter, tmp_path):
    study = Study(tmp_path / "study")
    (original,) = write_photos(tmp_path / "card", ["coffee"])
    study.run(tmp_path / "card", review=True)
    original.unlink()
    page = enter(study, "day?day=2026-03-02")
    page.locator(".tile img").click()
    expect(page.locator("#viewer")).to_contain_text("this is its thumbnail")
    expect(page.locator("#viewer img")).to_be_visible()


def test_selected_photos_are_forgotten_only_after_asking(enter, press, study):
    keys = photos_of(study)["key"]
    page = enter(study, DAY)
    page.locator(".tile input").nth(1).click()
    page.locator(".tile img").nth(3).click(modifiers=["Shift"])
    page.keyboard.press("Delete")
    expect(page.locator("#question")).to_contain_text("3 photos, with 2 faces,")
    expect(page.locator("#question")).to_contain_text("original files are untouched")
    page.keyboard.press("Enter")  # Cancel has the focus.
    expect(page.locator("#question")).to_be_hidden()
    assert photos_of(study).height == 18

    page.get_by_role("button", name="Forget…").click()
    press("Forget for good", "Forgot 3 photos")
    expect(page.locator(".tile")).to_have_count(8)
    expect(page.locator(".tile input:checked")).to_have_count(0)
    assert set(keys) - set(photos_of(study)["key"]) == set(keys[1:4])
    assert study.thumbnail(keys[1]) is None


def test_a_time_range_is_forgotten(enter, press, study):
    page = enter(study, DAY)
    page.get_by_role("button", name="Forget a time range").click()
    dialog = page.locator("#forget-range")
    dialog.get_by_label("From").fill("2026-03-03T09:09")
    dialog.get_by_label("To the end of").fill("2026-03-03T09:01")
    dialog.get_by_role("button", name="Continue").click()
    expect(dialog.get_by_role("alert")).to_contain_text("before it starts")

    dialog.get_by_label("From").fill("2026-03-02T09:09")
    dialog.get_by_role("button", name="Continue").click()
    press("Forget for good", "Forgot 4 photos")
    assert (photos_of(study).height, photos_of(study, "second").height) == (14, 4)


def test_labels_are_corrected_and_the_correction_is_taken_back(enter, press, study):
    before = photos_of(study).select("activity", "scene", "objects")
    page = enter(study, DAY)
    page.get_by_role("button", name="Correct a time range").click()
    dialog = page.locator("#correct-range")
    dialog.get_by_label("To the end of").fill("2026-03-02T09:02")
    dialog.get_by_label("Activity").fill("knitting")
    dialog.get_by_label("Objects, with").fill("wool, cup")
    press("Correct", "Corrected 3 photos")
    expect(page.locator(".tile", has_text="knitting")).to_have_count(3)
    corrected = photos_of(study).filter(activity="knitting", activity_by="person", scene_by="model")
    assert corrected["objects"].to_list() == [["cup", "wool"]] * 3

    page.locator(".tile input").nth(5).click()
    page.get_by_role("button", name="Correct labels").click()
    page.locator("#correct").get_by_label("No objects").check()
    press("Correct", "Corrected 1 photo")
    assert photos_of(study).select("objects", "objects_by").row(5) == ([], "person")

    page.get_by_role("button", name="Correct a time range").click()
    dialog.get_by_role("button", name="The whole day").click()
    page.get_by_role("button", name="Take back corrections").click()
    press("Take back", "Restored the first labels of 4 photos")
    assert photos_of(study).select(before.columns).equals(before)


def test_a_pattern_is_renamed_and_leads_to_its_days(enter, press, habits):
    first_name = habits.table("patterns")["name"][0]
    page = enter(habits, "patterns")
    card = page.locator(".cards .card").first
    card.get_by_label("Name of pattern 1").fill("The ride in")
    press("Rename", "Renamed", card)
    assert habits.table("patterns")["name"][0] == "The ride in"

    card.locator(".chips a").first.click()
    expect(page.locator(".tile[data-target] input")).to_be_focused()
    expect(page.locator(".group .badge", has_text="The ride in").first).to_be_visible()

    page.get_by_role("link", name="Patterns").click()
    card.get_by_label("Name of pattern 1").fill("")
    press("Rename", "first name", card)
    expect(card.locator("h2")).to_have_text(first_name)


def test_the_report_follows_changes_and_shows_its_photos(enter, press, study):
    page = enter(study, DAY)
    page.get_by_role("button", name="Correct a time range").click()
    page.locator("#correct-range").get_by_role("button", name="The whole day").click()
    page.locator("#correct-range").get_by_label("Activity").fill("knitting")
    press("Correct", "Corrected 10 photos. Left out: 1 dark.")
    with page.expect_response("**/thumbnails/**") as picture:
        page.get_by_role("link", name="Report").click()
    assert picture.value.status == 200
    assert "knitting" in page.content().lower()
    assert "knitting" in pl.read_csv(study.folder / "tables" / "photos.csv")["activity"]
