"""From a file to the minutes that a study publishes."""

import pytest

from dayprint import Study


@pytest.fixture
def run(text, tmp_path):
    def study_of(content, name="study", **options):
        study = Study(tmp_path / name)
        study.run(text(f"{name}.csv", content), **options)
        return study

    return study_of


def test_unknown_company_is_not_time_alone(run):
    study = run(
        "date,start,end,activity,people\n"
        "2026-03-02,08:00,12:00,working,NA\n"
        "2026-03-02,09:00,10:00,meeting,Ben\n"
        "2026-03-02,12:00,14:00,None,\n"
        "2026-03-02,13:00,13:30,<NA>,N/A\n"
        "2026-03-03,08:00,14:00,working,<NA>\n"
    )
    days = study.table("days")["minutes_worn", "minutes_alone", "minutes_company"]
    assert days.rows() == [(360, 90, 60), (360, None, None)]
    assert set(study.table("photos")["activity"]) == {"working", "meeting", None}


def test_numbered_days_from_four_to_four(run):
    day = ["04:00,22:00,working", "22:00,00:30,TV", "00:30,04:00,resting"]
    lines = [f"{number},{entry}" for number in (1, 2, 3) for entry in day]
    study = run("\n".join(["day,time,end,activity", *lines]), date="2026-03-02")
    days = study.table("days")
    assert [(day.day, worn) for day, worn in days["day", "minutes_worn"].rows()] == [
        (number, 1440) for number in (2, 3, 4)
    ]


@pytest.mark.parametrize(("evening", "minutes"), [("2026-10-24", 660), ("2026-03-28", 540)])
def test_a_night_in_which_the_clocks_change(run, evening, minutes):
    content = f"start,end,people\n{evening} 22:00,08:00,Ben"
    for options in ({"tz": "Europe/Paris"}, {}):  # The second run has the zone from the study.
        study = run(content, **options)
        assert study.table("days")["minutes_worn"].sum() == minutes
        assert study.table("interactions")["minutes"].to_list() == [minutes]


def test_a_skipped_row_is_listed_under_its_own_wearer(run):
    study = run("wearer,time\na,2026-03-02 08:00\nb,2026-03-02 08:00\nb,soon")
    assert study.table("skipped")["wearer", "file"].rows() == [("b", "study.csv row 4")]


def test_our_own_photos_read_back_with_unknown_and_none_apart(run):
    cells = ["cup", "", "NA"]
    lines = [f"2026-03-02 08:0{minute},{cell}" for minute, cell in enumerate(cells)]
    first = run("\n".join(["time,objects", *lines]))
    second = run((first.folder / "tables/photos.csv").read_text("utf-8"), "second")
    for study in (first, second):
        assert study.table("photos")["objects"].to_list() == [["cup"], [], None]
