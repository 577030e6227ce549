import inspect
import re
from operator import attrgetter
from pathlib import Path

import pytest

from dayprint import Study
from tools import table_reference

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def test_the_table_reference_is_current():
    assert table_reference.PAGE.read_text("utf-8") == table_reference.reference()


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text("utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_python_page_has_the_signatures_of_the_code():
    """It may leave out optional arguments, but not so that another takes their place."""
    page = (ROOT / "docs" / "python.md").read_text("utf-8")
    tables = re.findall(r"^\| Call \|.*?\n\n", page, re.MULTILINE | re.DOTALL)
    cells = " ".join(re.findall(r"^\| (`.*?) \|", "".join(tables), re.MULTILINE))
    calls = re.findall(r"`([\w.]+)\((.*?)\)`", cells)
    assert len(calls) == cells.count("`") / 2 > 50
    for name, arguments in calls:
        as_written = eval(f"lambda {arguments.removesuffix(', *, ...')}: None")
        shown = list(inspect.signature(as_written).parameters.values())
        real = inspect.signature(attrgetter(name)(Study())).parameters.values()
        real = [one.replace(annotation=one.empty) for one in real]
        by_place = [one for one in shown if one.kind != one.KEYWORD_ONLY]
        assert by_place == real[: len(by_place)], name
        assert [one for one in shown if one not in real] == [], name
        needed = [one for one in real if one.default is one.empty and one.kind != one.VAR_KEYWORD]
        assert [one for one in needed if one not in shown] == [], name
