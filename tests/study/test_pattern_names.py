import polars as pl
import pytest
from routines.diaries import aimless_days, diary

from dayprint import Study
from dayprint.stages.analyse.pattern_names import match_names

PATTERNS = pl.DataFrame({"pattern": [1, 2], "activity": ["cooking", "chores"], "scene": None})


@pytest.mark.parametrize(
    ("now", "bearers"),
    [
        ([(1, "cooking")] * 4, [1]),
        ([(1, "cooking")] + [(None, "cooking")] * 3, [1]),
        ([(1, "cooking")] + [(None, "cooking")] * 4, [None]),
        ([(2, "cooking")] * 3 + [(2, "chores")], [None]),  # Another habit took over its slots.
        ([(2, "chores")] * 4, [2]),  # Its labels were corrected.
    ],
)
def test_a_name_needs_its_photos_and_their_label(now, bearers):
    photos = pl.DataFrame(now, {"pattern": pl.Int32, "activity": pl.String}, orient="row")
    photos = photos.with_row_index("id").with_columns(seconds=30, scene=None)
    given = photos.select("id", name=pl.lit("Breakfast"), naming=1)
    assert match_names(given, PATTERNS, photos)["pattern"].to_list() == bearers


def test_names_may_repeat_and_a_lost_one_is_told_until_it_is_given_again(tmp_path):
    def run(days):
        diary(days).write_csv(tmp_path / "days.csv")
        return study.run(tmp_path / "days.csv", wearer="ann")

    def own_names():
        return study.table("pattern_names").select("name", "pattern").rows()

    study = Study(tmp_path / "study", publish_changes=False)
    days = [[*day, (9, 14, "desk")] for day in aimless_days(20)]
    days[:7] = [[*day, (17, 18, "calls")] for day in days[:7]]
    run(days[:7])
    study.name_pattern(1, "Desk")
    study.name_pattern(1, "Work")
    study.name_pattern(2, "Work")
    assert study.table("patterns")["name"].to_list() == ["Work", "Work"]

    summary = run(days)  # The calls have stopped.
    assert own_names() == [("Work", 1), ("Work", None)]
    assert any("“Work” is no longer found" in note for note in summary.notes)
    page = summary.report.read_text("utf-8")
    assert "No longer found: the pattern that you named “Work”." in page
    study.export(tmp_path / "shared")
    for name in ("report.html", "tables/pattern_names.csv", "tables/patterns.csv"):
        assert "Work" not in (tmp_path / "shared" / name).read_text("utf-8")

    study.name_pattern(1, "Work")
    assert own_names() == [("Work", 1)]
    study.name_pattern(1, None)
    assert own_names() == []


def test_a_pattern_too_brief_for_a_slot_is_named_and_drawn_on_each_of_its_days(tmp_path):
    days = [[*day, (10, 10.2, "drive")] for day in aimless_days(14)]
    diary(days).write_csv(tmp_path / "days.csv")
    study = Study(tmp_path / "study")
    study.run(tmp_path / "days.csv")
    study.name_pattern(1, "School run")
    assert study.table("patterns").select("name", "slots").rows() == [("School run", 0)]
    page = (study.folder / "report.html").read_text("utf-8")
    assert "1 pattern was found, too brief for a slot." in page
    assert page.count("<title>10:00–10:12: School run</title>") == 14
    assert page.count(", 10:00–10:12</title>") == 14
