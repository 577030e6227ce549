import re

from routines.diaries import aimless_days, diary

from dayprint import Study


def routines_finding(tmp_path, days):
    diary(days).write_csv(tmp_path / "days.csv")
    page = Study(tmp_path / "study").run(tmp_path / "days.csv").report.read_text("utf-8")
    assert "<h3>Habits</h3>" in page
    return re.search("<dt>Routines</dt><dd>(.*)</dd>", page)[1].replace("\xa0", " ")


def test_a_larger_habit_comes_before_the_patterns(tmp_path):
    days = aimless_days(14, hours=(7, 23))
    for number, day in enumerate(days):
        start = 8 + number % 4 * 3.75
        day += [(7, 8, "gym"), (start, start + 3.5, "work")]
    finding = routines_finding(tmp_path, days)
    assert finding.startswith(
        "The largest habit by activity is “work”, on 14 of 14 days: a median of 3 h 30 min"
    )
    assert "“Gym”" in finding


def test_a_weekday_pattern_leads_and_is_counted_on_weekdays(tmp_path):
    days = aimless_days(21)
    for number, day in enumerate(days):
        if number % 7 < 5 and number != 8:
            day.append((9, 17, "work"))
    finding = routines_finding(tmp_path, days)
    assert finding.startswith("1 pattern covers")
    assert "“Work”, weekdays 09:00–17:00, on 14 of 15 weekdays." in finding
