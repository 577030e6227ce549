"""Studies with little, odd or hostile data still read well, and unknown is never zero."""

import pytest

from dayprint.fields import FIELDS
from dayprint.stages.analyse import declared_tables

DOINGS = ["working", "cooking", "reading"]


def test_no_wearer(demo, rendered, show):
    empty = {name: table.conform() for name, table in declared_tables(FIELDS).items()}
    assert "no wearers yet" in show(rendered(empty, demo.provenance()))


@pytest.mark.parametrize("routines", ["robust", "paper", "dbscan"])
def test_one_row(analysed, diary, show, routines):
    text = show(analysed(diary(0, hours=0, activity=DOINGS, people=["Ann"]), routines=routines))
    assert "no worn time" in text
    assert "needs at least 3 days, and this record has 1" in text
    assert "There is no valid day" in text
    assert "coverage 0%" not in text


def test_one_day_worked_out_by_hand(analysed, diary, show):
    # Ann is seen from 10:00 to 11:55, in six hours of worn time.
    text = show(analysed(diary(0, activity=DOINGS, people=["", "Ann", ""])))
    assert "6 h of worn time on 1 day (Mon 2 Mar 2026)" in text
    assert "met 1 person, and spent 1 h 55 min in company and 4 h 5 min (68%) alone" in text
    assert "only 1 valid day" in text


def test_gaps_are_drawn_where_they_are(analysed, diary, show, page):
    rows = diary(0, activity=DOINGS)
    show(analysed(rows[:25] + rows[48:]))
    assert page.locator(".worn").all_text_contents() == ["08:00–10:00", "12:00–14:00"]
    # The clock runs from 08:00 to 15:00, since the last row opens a slot at 14:00.
    track = page.locator(".coverage-figure .track").bounding_box()
    hour = track["width"] / 7
    bars = [one.bounding_box() for one in page.locator(".worn").all()]
    hours = [length / hour for bar in bars for length in (bar["x"] - track["x"], bar["width"])]
    assert hours == pytest.approx([0, 2, 4, 2], abs=0.005)


def test_a_diary_is_worn_for_the_times_it_states(analysed, show, page):
    hours = [("08:00", "09:00"), ("09:00", "10:00"), ("10:30", "12:00")]
    rows = [
        {"start": f"2026-03-02 {a}", "end": f"2026-03-02 {b}", "activity": "x"} for a, b in hours
    ]
    show(analysed(rows))
    spans = page.locator(".worn").all_text_contents()
    assert spans == ["08:00–10:00", "10:30–12:00"]


def test_forgotten_time_is_not_drawn_as_worn(analysed, diary, show, page):
    rows = diary(0, activity=DOINGS)
    study = analysed(rows)
    study.forget(start=rows[12]["time"].replace(minute=1), end=rows[12]["time"].replace(minute=4))
    show(study)
    spans = page.locator(".worn").all_text_contents()
    assert spans == ["08:00–09:00", "09:05–14:00"]


def test_short_days_are_named_and_years_are_given_when_they_differ(analysed, diary, show, page):
    rows = diary(0, activity=DOINGS) + diary(1, 2, activity=DOINGS) + diary(3650, activity=DOINGS)
    text = show(analysed(rows))
    assert (
        "1 day has under 4 h of worn time and is left out of daily averages: Tue 3 Mar 2026" in text
    )
    assert "only 2 valid days" in text
    days = page.locator(".coverage-figure .day").all_text_contents()
    assert days == ["Mon 2 Mar 2026", "Tue 3 Mar 2026*", "Thu 28 Feb 2036"]
    assert "Nothing was recorded for 3,648 days, from Wed 4 Mar 2026 to Wed 27 Feb 2036" in text
    assert "Nothing was recorded on 3,648 other days" in text


def test_a_day_just_short_of_valid_is_not_rounded_up(analysed, show):
    text = show(
        analysed([{"start": "2026-03-02 08:00", "end": "2026-03-02 11:59:45", "activity": "x"}])
    )
    assert "covers 3 h 59 min of worn time" in text
    assert "Mon 2 Mar* 3 h 59 min" in text


def test_someone_seen_once_is_seen_when_they_were(analysed, diary, show):
    rows = diary(0, people=[""])
    for row in rows[57:64]:
        row["people"] = "Ann"
    assert "Seen between 12:45 and 13:15" in show(analysed(rows))


def test_objects_alone(analysed, diary, show):
    text = show(analysed(diary(0, objects=["cup|book", "cup", "cup"])))
    assert "The commonest object was “cup”, at 6 h" in text
    assert "Company is unknown" in text
    assert "Social profile" not in text


def test_wearers_without_people_or_labels_are_unknown_in_the_table(analysed, diary, show, page):
    rows = []
    for day in range(3):
        rows += diary(day, wearer=["a"], activity=DOINGS) + diary(day, wearer=["b"])
    text = show(analysed(rows))
    cells = page.locator(".wearers tbody tr").last.locator("td").all_inner_texts()
    assert cells[-3:] == ["unknown"] * 3
    assert "Routines are unknown" in text
    assert "2 wearers recorded" in text
    assert "of 2 wearers. " in text


def test_nobody_met_draws_no_radar(analysed, diary, show, page):
    rows = diary(0, people=[""])
    rows[3]["people"] = "Ann"
    text = show(analysed(rows))
    assert "No interaction was found" in text
    assert "Time per person unknown" in text
    assert page.locator(".shape").count() == 0


def test_names_and_labels_stay_text(analysed, diary, show, page):
    hostile = ["<b id=x>\"'&amp;{{7*7}}", "</style></svg><b id=x>", "\u202eevil" + "W" * 150]
    columns = dict.fromkeys(["activity", "scene", "objects", "people"], hostile)
    rows = [
        row
        for day in range(9)
        for name in hostile[:2]
        for row in diary(day, wearer=[name], **columns)
    ]
    study = analysed(rows)
    study.name_pattern(1, '"><b id=x>=1+2', wearer=hostile[0])
    page.set_viewport_size({"width": 390, "height": 800})
    text = show(study)
    assert page.locator("#x").count() == 0
    assert all(typed in text for typed in [*hostile[:2], '"><b id=x>=1+2', "evilWWW"])
    assert "\u202e" not in text


def test_a_day_that_is_cut_off_is_not_the_one_shown_up_close(analysed, diary, show):
    # Every day begins with the same four hours, and Saturday has nothing else.
    rows = diary(5, hours=4, activity=["sleeping"])
    for day in range(5):
        rows += diary(day, hours=12, activity=["sleeping"] * 2 + [f"errand {day}"] * 5)
    text = show(analysed(rows))
    assert "the most regular of the full days" in text
    assert "Sat 7 Mar, the most regular" not in text
