"""The main charts are also files that stand alone, and go when what they show is forgotten."""

import re
import shutil
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st
from photo_days import write_photos

from dayprint import Study
from dayprint.report import Figures, figure_files
from dayprint.report.figures.drawing import fitted, text_width

PLAIN = {"svg", "title", "rect", "line", "text", "circle", "polygon", "pattern", "path"}
DOINGS = ["working", "cooking", "reading"]


def drawn(study_folder):
    return {path.name: path.read_text("utf-8") for path in study_folder.glob("figures/*.svg")}


def test_each_file_is_plain_svg_of_a_journals_width_and_is_what_the_page_shows(demo):
    page, files = (demo.folder / "report.html").read_text("utf-8"), drawn(demo.folder)
    assert len(files) == page.count('class="figure')
    for what in ("days", "days-per-pattern", "time-use-activity", "worn", "company", "regularity"):
        assert f"simulated-student_{what}.svg" in files
    for text in files.values():
        svg = ElementTree.fromstring(text.encode())
        assert svg.get("width") in ("88.2mm", "180.6mm")
        assert {one.tag.removeprefix("{http://www.w3.org/2000/svg}") for one in svg.iter()} <= PLAIN
        assert not re.search(r"style=|href|var\(", text)
        assert "Simulated data" in text
        assert text[text.index("<svg") :].strip() in page


def test_no_text_leaves_its_figure(demo, show, page):
    show(demo)
    outside = """all => all.filter(text => {
        const box = text.getBBox(), whole = text.ownerSVGElement.viewBox.baseVal;
        const right = box.x + box.width - whole.width, below = box.y + box.height - whole.height;
        return Math.max(-box.x, right, below) > 2;
    }).map(text => text.textContent)"""
    assert page.locator(".figure text").evaluate_all(outside) == []


def test_the_export_has_them_with_no_name_or_date(demo, tmp_path):
    aliases = demo.export(tmp_path / "out")
    files = drawn(tmp_path / "out")
    assert len(files) == len(drawn(demo.folder))
    assert "Day 3, Wed" in files[f"{aliases['simulated-student']}_worn.svg"]
    assert not re.search(r"Mar\b|colleague|student", " ".join([*files, *files.values()]))


def test_forgetting_takes_figures_and_leaves_the_users_own(analysed, diary):
    rows = diary(0, wearer=["a"], people=["Ann", "Bo"]) + diary(0, wearer=["b"], activity=DOINGS)
    folder = analysed(rows).folder
    assert ">Ann<" in drawn(folder)["a_company.svg"]
    shutil.copy(folder / "figures" / "b_worn.svg", folder / "figures" / "figure-1.svg")
    study = Study(folder, publish_changes=False)
    study.forget(everything=True, wearer="a")
    assert list(drawn(folder)) == ["figure-1.svg"]
    study.publish()
    assert sorted(drawn(folder)) == ["b_time-use-activity.svg", "b_worn.svg", "figure-1.svg"]


def test_a_figure_that_the_report_no_longer_has_goes(analysed, diary):
    study = analysed(diary(0, activity=DOINGS, people=["", "Ann", ""]))
    assert "wearer_company.svg" in drawn(study.folder)
    study.run(settings={"min_minutes": 200})
    assert "wearer_company.svg" not in drawn(study.folder)


def test_a_lone_slot_has_a_picture_of_ordinary_shape_and_its_file_has_none(tmp_path, show, page):
    write_photos(tmp_path / "photos", ["coffee"] * 2)
    study = Study(tmp_path / "study")
    study.run(tmp_path / "photos", faces="off")
    show(study)
    picture = page.locator(".shot").bounding_box()
    assert picture["width"] < 2 * picture["height"]
    assert "thumbnails" not in drawn(study.folder)["wearer_days.svg"]


@given(st.lists(st.text(), min_size=1, max_size=4))
def test_any_names_give_as_many_readable_files(tmp_path_factory, names):
    folder, figures = tmp_path_factory.mktemp("figures"), Figures(simulated=False)
    for name in names:
        figures.begin(name, name, name, 420).text(0, 0, name)
    figures.write(folder)
    assert len({path.name.casefold() for path in figure_files(folder)}) == len(names)
    for path in folder.iterdir():
        ElementTree.parse(path)


@given(st.text(), st.floats(0, 400))
def test_fitted_text_fits(text, room):
    shown = fitted(text, room)
    assert text_width(shown) <= room + 1e-6
    assert text.startswith(shown.removesuffix("…"))
