"""Searching by words and by a photo, in Chromium."""

import polars as pl
from photo_days import view, write_photos
from playwright.sync_api import expect

from dayprint import Study
from dayprint.store.folder import write_thumbnail


def test_search_by_words_with_filters_and_then_by_a_result(enter, labelled):
    page = enter(labelled, "search?wearer=first")
    tiles = page.locator(".tile")
    page.get_by_label("Words").fill("a cat")
    page.keyboard.press("Enter")
    expect(tiles).to_have_count(17)
    expect(tiles.first).to_contain_text("09:07")

    page.get_by_label("Day", exact=True).fill("2026-03-03")
    page.get_by_label("To", exact=True).fill("09:03")
    page.get_by_role("button", name="Search", exact=True).click()
    expect(tiles).to_have_count(4)

    key = tiles.first.get_attribute("data-key")
    tiles.first.locator("img").click()
    page.get_by_role("link", name="Find similar photos").click()
    expect(tiles).to_have_count(17)
    expect(tiles.first).to_have_attribute("data-key", key)

    tiles.first.locator("img").click()
    page.get_by_role("link", name="Show in its day").click()
    expect(page.locator(".tile[data-target]")).to_have_attribute("data-key", key)


def test_search_among_the_photos_of_a_person(enter, basic_study):
    page = enter(basic_study, "search?wearer=first")
    page.get_by_label("Words").fill("a cat")
    page.get_by_label("To", exact=True).fill("09:03")
    page.get_by_label("Person", exact=True).fill("P001")
    page.get_by_role("button", name="Search", exact=True).click()
    expect(page.locator(".tile")).to_have_count(2)
    assert sorted(page.locator(".tile b").all_inner_texts()) == ["09:02", "09:03"]


def test_search_everyone_by_a_file(enter, labelled, tmp_path):
    page = enter(labelled, "search")
    (tmp_path / "notes.jpg").write_text("no picture", "utf-8")
    page.locator("[type=file]").set_input_files(tmp_path / "notes.jpg")
    expect(page.locator("#found")).to_contain_text("not a picture")

    view("chelsea", 999).save(tmp_path / "cat.png")
    page.locator("[type=file]").set_input_files(tmp_path / "cat.png")
    expect(page.locator(".tile")).to_have_count(21)
    best = page.locator(".tile b").all_inner_texts()[:2]
    assert sorted(best) == ["09:01", "09:07"]  # Each wearer's photo of the cat.

    page.get_by_label("From").fill("09:10")
    page.get_by_role("button", name="Search", exact=True).click()
    expect(page.locator(".tile")).to_have_count(1)


def test_search_within_a_pattern(enter, habits):
    inside = habits.table("photos").filter(pattern=2)["key"]
    write_thumbnail(habits.folder, inside[0], b"")
    page = enter(habits, f"search?like={inside[0]}")
    page.get_by_role("combobox", name="Pattern").select_option("2")
    with page.expect_navigation():
        page.get_by_role("button", name="Search", exact=True).click()
    page.get_by_role("link", name="Show more").click()
    expect(page.locator(".tile")).to_have_count(min(180, len(inside)))
    found = page.locator(".tile").evaluate_all("tiles => tiles.map((tile) => tile.dataset.key)")
    assert set(found) <= set(inside)


def test_a_photo_that_a_quick_run_did_not_read_is_said_to_be_so(enter, tmp_path):
    write_photos(tmp_path / "card", ["coffee"] * 12, seconds=30)
    study = Study(tmp_path / "study")
    study.run(tmp_path / "card", wearer="p01", faces="off", quick=True)
    minutes = study.table("photos").group_by(minute=pl.col("time").dt.strftime("%H:%M"))
    unread = minutes.agg(pl.col("read_by_model").any()).filter(read_by_model=False)["minute"].min()
    page = enter(study, f"search?wearer=p01&words=dog&start={unread}&end={unread}")
    expect(page.locator("#found")).to_contain_text("No photo that the model has read passes")
    expect(page.locator("#found")).to_contain_text("that a quick run did not read")

    page.get_by_label("Words").fill("")
    page.keyboard.press("Enter")
    expect(page.locator(".tile")).to_have_count(2)
    page.locator(".tile img").first.click()
    expect(page.locator(".facts")).to_contain_text("Not read: a quick run gave it")
    expect(page.locator(".facts")).not_to_contain_text("None")
