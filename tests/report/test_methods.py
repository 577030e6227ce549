"""The methods paragraph and the diagnostics follow the settings."""

import pytest

from dayprint.simulation import demo_cohort


@pytest.fixture(scope="module")
def week():
    rows = demo_cohort()
    rows = rows.filter(wearer=rows["wearer"][0]).head(6000).gather_every(3)
    return rows.select("time", "scene", "activity").to_dicts()


def test_the_papers_method_shows_its_workings(analysed, week, show, page):
    study = analysed(week, routines="paper", settings={"sigma": 3})
    text = show(study)
    patterns = study.table("patterns").height
    assert page.locator(".slot-map .dots:not(.rest)").count() == patterns > 1
    assert page.locator(".curves figure").count() == min(patterns, 8)
    assert page.locator(".silhouettes svg").count() == patterns
    assert page.locator(".sweep polyline").count() == 3
    summary = study.table("routine_summary").row(0, named=True)
    assert f"coverage {summary['coverage']:.0%}, silhouette {summary['silhouette']:.2f}" in text
    assert "sigma 3)" in text
    assert "some could be coincidences" in text


def test_the_paragraph_names_what_was_used_and_nothing_else(analysed, week, show, page):
    settings = {"slot_minutes": 45, "day_start_hour": 12, "valid_hours": 2.5, "dbscan_radius": 0.7}
    show(analysed(week, routines="dbscan", settings=settings))
    paragraph = page.locator(".paragraph").inner_text()
    used = [
        "45-minute",
        "began at 12:00",
        "2.5 h",
        "radius 0.7",
        "activities came from a label table",
    ]
    assert [words for words in used if words not in paragraph] == []
    unused = ["SigLIP", "Faces", "interaction", "false discovery", "objects"]
    assert [words for words in unused if words in paragraph] == []
