"""Large studies are capped, and say so."""

import polars as pl


def test_a_long_record_with_crowds(analysed, diary, show, page):
    rows = []
    for day in range(70):
        crowd = "|".join(f"guest {day}-{seat}" for seat in range(12))
        rows += diary(day, activity=["working", "cooking"], people=["", crowd, ""])
    text = show(analysed(rows))
    assert "the last 63 of 70 days" in text
    assert page.locator(".coverage-figure .track").count() == 63
    assert "The 18 of 840 people" in text
    assert f"{63 * 12 - page.locator('.figure .met').count()} interactions in crowded hours" in text


def test_a_large_cohort(analysed, diary, tables_of, rendered, page):
    study = analysed([row for day in range(3) for row in diary(day, people=["", "Ann"])])
    names = pl.DataFrame({"wearer": [f"w{number}" for number in range(101)]})
    tables = {
        name: names.join(table.drop("wearer"), how="cross") if "wearer" in table else table
        for name, table in tables_of(study).items()
    }
    page.goto(rendered(tables, study.provenance()).as_uri())
    assert page.locator(".wearers tbody tr").count() == page.locator(".faint").count() == 101
    assert "The first 100 wearers have a section" in page.locator("#cohort").inner_text()
    assert page.locator(".wearer .findings:visible").count() == 0
    page.get_by_role("link", name="w57", exact=True).click()
    assert page.locator(".wearer .findings:visible").count() == 1
