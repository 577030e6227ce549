"""Every page holds up on every kind of study, whatever its names and labels."""

import datetime as dt
import html
import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from dayprint import Study
from dayprint.app.grouping import PHOTOS_A_PAGE, in_pages

MARKUP = """<img src=x onerror="alert(1)"> {{7*7}} & 'é' #?/"""


def crawl(client):
    """Follow one link of each kind from the first page on. Gives the pages' text by kind."""
    pages, waiting = {}, [""]
    while waiting:
        address = waiting.pop(0)
        kind = address.partition("?")[0] + ("-by-slot" if "by=slot" in address else "")
        if kind in pages:
            continue
        response = client.get(address)
        assert response.status_code == 200, (address, response.text)
        text = pages[kind] = response.text
        if kind != "report.html":
            assert not re.search(r"\bNone\b|\bnan\b", text), address
            waiting += map(html.unescape, re.findall(r'<a [^>]*href="([a-z][^"]*)"', text))
            tiles = re.findall(r'data-key="(\w+)" data-wearer="([\w-]+)"', text)
            waiting += [f"details?key={key}&wearer={wearer}" for key, wearer in tiles[:1]]
    return pages


def test_the_demo(connect, demo):
    pages = crawl(connect(demo))
    assert {"days", "day", "day-by-slot", "details", "patterns", "person"} <= pages.keys()
    assert "Search needs photos" in pages["search"]
    assert not any("<img" in pages[kind] for kind in ("day", "details", "person"))


@pytest.mark.parametrize(
    ("faces", "words"), [("count", "does not tell them apart"), ("off", "does not look for faces")]
)
def test_a_study_without_people(connect, basic_study, faces, words):
    basic_study.run(faces=faces)
    assert words in crawl(connect(basic_study))["people"]


def test_an_erased_study_shows_no_picture(connect, study):
    study.erase_pictures()
    client = connect(study)
    pages = crawl(client)
    assert "erased" in pages["search"]
    assert "erased" in pages["merges"]
    assert not any("<img" in text for text in pages.values())
    assert client.get(f"picture?key={study.table('photos')['key'][0]}").status_code == 404


def test_a_study_that_is_emptied(connect, study):
    client = connect(study)
    study.forget(everything=True, wearer="first")
    study.forget("2026-03-02", "2026-03-02")
    assert "No photos are left" in crawl(client)["days"]
    assert "no photos from this day" in client.get("day?day=2026-03-02").text
    study.forget(everything=True)
    assert "has no wearer" in crawl(client)[""]


def test_a_diary(connect, tmp_path):
    diary = "start,end,activity\n2026-03-02 08:00,2026-03-02 11:00,work\n"
    (tmp_path / "diary.csv").write_text(diary + "2026-03-02 23:00,2026-03-03 07:00,sleep\n")
    Study(tmp_path / "study").run(tmp_path / "diary.csv")
    assert "08:00–11:00" in crawl(connect(Study(tmp_path / "study")))["day"]


def test_names_and_labels_stay_text(enter, press, tmp_path):
    times = [dt.datetime(2026, 3, day, 9, minute) for day in (2, 3) for minute in range(10)]
    fields = dict.fromkeys(("wearer", "scene", "activity", "objects", "people"), MARKUP)
    pl.DataFrame({"time": times}).with_columns(
        **{name: pl.lit(text) for name, text in fields.items()}
    ).write_csv(tmp_path / "labels.csv")
    study = Study(tmp_path / "study")
    study.run(tmp_path / "labels.csv")
    page = enter(study, "day?day=2026-03-02")
    expect(page.locator(".wearer")).to_have_text(MARKUP)
    page.locator(".tile b").first.click()
    expect(page.locator("#viewer dd").first).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
    page.keyboard.press("Escape")

    page.get_by_role("link", name="People").click()
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    page.get_by_role("button", name="Forget this person").click()
    expect(page.locator("#question h2")).to_have_text(f"Forget {MARKUP}?")
    expect(page.locator("img")).to_have_count(0)
    press("Forget for good", "Forgot 20 rows")


def test_no_page_is_wider_than_a_phone(enter, labelled):
    page = enter(labelled)
    home = page.url
    page.set_viewport_size({"width": 360, "height": 740})
    for address in ("?", "days?", "day?day=2026-03-02", "people?", "person?person=P001", "search?"):
        page.goto(f"{home}{address}&wearer=first")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address


def test_a_long_day_shows_every_photo_once(connect, habits):
    client, photos = connect(habits), habits.table("photos").filter(day=dt.date(2026, 3, 3))
    assert photos.height > PHOTOS_A_PAGE
    for by in ("event", "slot"):
        asked = {"day": "2026-03-03", "by": by}
        first, last = (client.get("day", params=asked | {"page": n}).text for n in (1, 99))
        assert re.findall(r'data-key="(\w+)"', first + last) == photos["key"].to_list()
    late = client.get("day", params=asked | {"at": photos["time"][-1].isoformat()})
    assert "data-target" in late.text


@given(st.lists(st.integers(1, 3 * PHOTOS_A_PAGE), min_size=1, max_size=8))
def test_pages_are_bounded_and_cut_only_the_longest_groups(sizes):
    groups = [group for group, size in enumerate(sizes) for _ in range(size)]
    paged = in_pages(pl.DataFrame({"group": groups}))
    assert paged["page"].value_counts()["count"].max() < 2 * PHOTOS_A_PAGE
    assert paged["page"].max() == paged["page"].n_unique()
    cut = paged.filter(pl.col("page").n_unique().over("group") > 1)
    assert all(sizes[group] > PHOTOS_A_PAGE for group in cut["group"].unique())
    assert (cut["parts"] > 1).all()
