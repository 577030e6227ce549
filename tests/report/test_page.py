"""The demo's report in a browser: what it shows, on a desktop, a phone and paper."""

import re

import polars as pl
import pytest

from dayprint.report import render_report


def test_the_demo_opens_with_findings_and_is_called_simulated(demo, show, page):
    text = show(demo)
    assert "simulated" in page.title()
    assert text.index("Simulated data.") < text.index("3 wearers recorded") < text.index("Across")
    assert "Simulated data were analysed" in text
    assert "SigLIP" not in text


def test_every_wearer_has_every_section(demo, show, page):
    show(demo)
    assert page.locator(".wearer").count() == 3
    for wearer in page.locator(".wearer").all():
        assert wearer.locator("h3").all_inner_texts() == [
            "The days at a glance",
            "Days per pattern",
            "The patterns",
            "Habits",
            "Time use",
            "Unusual days",
            "When the camera was worn",
            "Social profile",
            "Interactions",
            "The people",
        ]


def test_the_charts_hold_what_the_tables_hold(demo, show, page):
    show(demo)
    for selector, table in {
        ".card.pattern": "patterns",
        ".figure .met": "interactions",
        ".coverage-figure .track": "days",
        ".card.person": "people",
    }.items():
        assert page.locator(selector).count() == demo.table(table).height, table
    slots = demo.table("slots").drop_nulls("pattern").sort("start_minute")
    goes_on = pl.col("start_minute") == pl.col("end_minute").shift().over(
        "wearer", "day", "pattern"
    )
    too_brief = demo.table("occurrences").join(slots, ["wearer", "day", "pattern"], "anti")
    marks = slots.remove(goes_on).height + too_brief.height
    assert page.locator(".occurrences rect").count() == marks
    assert page.locator(".unusual-days .unusual").count() == demo.table("days")["unusual"].sum()
    assert page.locator(".dot-plots .interval").count() == 3 * 5


def test_nothing_is_told_by_colour_alone(demo, show, page):
    show(demo)
    numbers = page.locator(".run + rect + .number").all_text_contents()
    assert len(numbers) == page.locator(".run").count() > 0
    assert all(number.isdigit() for number in numbers)
    shapes = page.locator(".overlay polygon.shape")
    dashes = shapes.evaluate_all("all => all.map(one => getComputedStyle(one).strokeDasharray)")
    assert len(set(dashes)) == 3


def test_the_page_asks_for_nothing_and_breaks_no_policy(demo, show, page):
    requests, messages = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: messages.append(message.text))
    show(demo)
    assert (requests, messages) == ([(demo.folder / "report.html").as_uri()], [])
    policy = page.locator("meta[http-equiv=Content-Security-Policy]").get_attribute("content")
    assert policy.startswith("default-src 'none'")


def test_diagnostics_and_methods_are_folded_on_screen_and_open_on_paper(demo, page):
    page.goto((demo.folder / "report.html").as_uri())
    folded = page.locator(".paragraph, .silhouettes")
    seen = "all => all.map(one => one.checkVisibility())"
    assert folded.evaluate_all(seen) == [False] * 4
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1000})  # A4, less its margins.
    assert folded.evaluate_all(seen) == [True] * 4
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [320, 800])
def test_on_a_small_screen_only_wide_charts_scroll(demo, show, page, width):
    page.set_viewport_size({"width": width, "height": 800})
    assert "Swipe the chart" in show(demo)


def test_the_same_tables_give_the_same_bytes(demo, tables_of):
    page = render_report(tables_of(demo), demo.provenance(), thumbnail=lambda _: None)
    assert page == (demo.folder / "report.html").read_text("utf-8")


def test_a_shared_report_has_no_date_or_name(demo, show, tmp_path):
    demo.export(tmp_path / "out")
    assert "Day 3, Wed" in show(tmp_path / "out" / "report.html")
    html = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert not re.findall(r"\b(?:2001|2026|Jan|Mar|colleague|retiree)\b", html)


def test_pictures_are_asked_for_once_and_only_if_shown(demo, tables_of):
    asked = []

    def thumbnail(key):
        asked.append(key)
        return f"pictures/{len(asked)}.jpg"

    html = render_report(tables_of(demo), demo.provenance(), thumbnail=thumbnail)
    assert len(asked) == len(set(asked)) == len(set(re.findall(r"pictures/\d+\.jpg", html)))
    assert html.count('class="shot') == demo.table("slots").height
    assert not set(asked) & set(re.findall(r"[0-9a-f]{16}", html))
