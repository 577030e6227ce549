import re
from datetime import datetime, timedelta

import polars as pl
import pytest

from dayprint import Study
from dayprint.fields import FIELDS
from dayprint.report import render_report
from dayprint.stages.analyse import declared_tables

MONDAY = datetime(2026, 3, 2, 8)


@pytest.fixture(scope="session")
def diary():
    """Rows every five minutes, in two-hour blocks that take turns through each column's labels."""

    def rows(day, hours=6, **columns):
        times = [MONDAY + timedelta(days=day, minutes=5 * step) for step in range(hours * 12 + 1)]
        return [
            {"time": time} | {name: own[step // 24 % len(own)] for name, own in columns.items()}
            for step, time in enumerate(times)
        ]

    return rows


@pytest.fixture
def analysed(tmp_path):
    """A study of label rows, through the real analysis."""

    def study_of(rows, **options):
        pl.DataFrame(rows, infer_schema_length=None).write_csv(tmp_path / "labels.csv")
        study = Study(tmp_path / "study")
        study.run(tmp_path / "labels.csv", **options)
        return study

    return study_of


@pytest.fixture(scope="session")
def tables_of():
    return lambda study: {name: study.table(name) for name in declared_tables(FIELDS)}


@pytest.fixture
def show(page, tmp_path):
    """Open a report unfolded, check what holds for every report, and give its text."""

    def text_of(report):
        if isinstance(report, Study):
            report = report.folder / "report.html"
        page.goto(report.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        assert not re.search(r"\b(None|nan|inf|Undefined)\b", report.read_text("utf-8"))
        assert page.locator("script, img, iframe, link, object").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        return " ".join(page.locator("body").inner_text().split())

    return text_of


@pytest.fixture
def rendered(tmp_path):
    def write(tables, provenance, thumbnail=lambda _: None):
        path = tmp_path / "rendered.html"
        path.write_text(render_report(tables, provenance, thumbnail=thumbnail), "utf-8")
        return path

    return write
