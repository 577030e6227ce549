"""The traits, against cases worked out on paper."""

import math

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from social.social_cases import at, labelled

from dayprint.errors import InputError
from dayprint.social import TABLES, TRAITS, SocialSettings, compare_profiles, describe_social
from dayprint.timeline import build_timeline


def between(first, last):
    return set(range(first, last + 1))


# Monday: Ann 30 + 10 minutes, Bob 20, of which 10 beside Ann; Cy for 2 minutes is no interaction.
# Tuesday: Ann 60. Wednesday: nobody. Thursday is too short to be valid.
WEEK = (
    (300, {"ann": between(10, 40) | between(100, 110), "bob": between(30, 50), "cy": {200, 202}}),
    (240, {"ann": between(0, 60)}),
    (360, {}),
    (60, {"dee": between(0, 50)}),
)


@pytest.fixture(scope="module")
def week():
    pattern = pl.when(pl.col("time").dt.hour() == 8).then(1)
    return describe_social(labelled(*WEEK).with_columns(pattern=pattern))


def test_the_profile(week):
    assert week["social"].row(0, named=True) == pytest.approx(
        {
            "days": 3,
            "people_per_day": (2 + 1 + 0) / 3,
            "interactions_per_day": (3 + 1 + 0) / 3,
            "minutes_per_person": 120 / 3,
            "minutes_per_interaction": 120 / 4,
            "minutes_alone_per_day": (250 + 180 + 360) / 3,
            "minutes_no_face": None,
            "minutes_company_per_day": (50 + 60) / 3,
            "minutes_one_to_one_per_day": (40 + 60) / 3,
            "minutes_group_per_day": 10 / 3,
            "minutes_unidentified_per_day": 0,
            "share_alone": 790 / 900,
            "longest_alone_minutes": 360,
            "people": 2,
            "recurring_people": 1,
            "contact_diversity": math.exp(5 / 6 * math.log(6 / 5) + 1 / 6 * math.log(6)),
        }
    )


def test_each_day_is_measured_whether_valid_or_not(week):
    columns = "people interactions minutes_per_person minutes_alone longest_alone_minutes"
    assert week["social_days"].select(
        *columns.split(), "new_people", "recurring_people"
    ).rows() == [
        (2, 3, 30, 250, 190, 2, 0),
        (1, 1, 60, 180, 180, 0, 1),
        (0, 0, None, 360, 360, 0, 0),
        (1, 1, 50, 10, 10, 1, 0),
    ]


def test_people_pairs_and_routines(week):
    people = week["people"].select("person", "days_seen", "days_met", "minutes", "usual_time")
    assert people.rows()[:3] == [
        ("ann", 2, 2, 100, "08:00"),
        ("bob", 1, 1, 20, "08:00"),
        ("cy", 1, 0, 0, "11:00"),
    ]
    assert week["pairs"].rows() == [("ann", "bob", 1, 10)]
    assert week["company"].select("minutes", "people").rows()[:3] == [(20, 1), (10, 2), (10, 1)]
    # The rows from 08:00 to 08:59 stand for 59.5 minutes on each of four days.
    assert week["routine_people"].row(0) == (1, "ann", 2, 89.5, pytest.approx(89.5 / 238))


def test_intervals_surround_the_value_and_need_three_days(week):
    intervals = week["social_intervals"]
    assert set(TRAITS) <= set(intervals["trait"])
    assert intervals.select(pl.col("value").is_between("low", "high").all()).item()
    # One draw in 27 has only the day without people, and one only the day with two.
    assert intervals.filter(trait="people_per_day").row(0) == ("people_per_day", 1, 0, 2)
    assert describe_social(labelled(*WEEK[:2]))["social_intervals"]["low"].count() == 0


@pytest.mark.parametrize(
    ("sightings", "lengths"),
    [
        (set(), []),
        ({5, 7}, []),
        ({5, 8}, [3]),
        ({5, 20}, [15]),
        ({5, 21}, []),
        ({0, 4, 20, 25}, [4, 5]),
    ],
)
def test_the_limits_of_an_interaction(sightings, lengths):
    tables = describe_social(labelled((30, {"ann": sightings})))
    assert tables["interactions"]["minutes"].to_list() == lengths


def test_forgotten_time_is_never_bridged_nor_alone():
    kept = labelled((30, {"ann": between(0, 30)})).select("time", "people")
    kept = kept.filter(~pl.col("time").is_between(at(11), at(15)))
    tables = describe_social(build_timeline(kept, unobserved=[(at(11), at(15))]))
    assert tables["interactions"]["minutes"].to_list() == [10, 14]
    assert tables["social_days"].select("minutes_alone", "interactions").row(0) == (0, 1)


@given(st.sets(st.integers(1, 39), max_size=12))
def test_forgetting_between_sightings_only_takes_its_own_minutes(forgotten):
    sightings = {10, 20, 30}
    forgotten -= sightings
    kept = labelled((40, {"ann": sightings})).filter(~pl.col("id").is_in(forgotten))
    gaps = [(at(minute), at(minute)) for minute in forgotten]
    tables = describe_social(build_timeline(kept.select("time", "people"), unobserved=gaps))
    worn = [minute for minute in range(40) if forgotten.isdisjoint([minute, minute + 1])]
    together = sum(10 <= minute < 30 for minute in worn)
    day = tables["social_days"].select("minutes_company", "minutes_alone", "interactions")
    assert day.row(0) == (together, len(worn) - together, 1)
    assert tables["interactions"].select(pl.sum("minutes", "sightings")).row(0) == (together, 3)


def test_a_diary_row_lasts_as_long_as_it_says():
    diary = {"time": [at(0), at(90)], "span": [5400.0, 1800.0], "people": [["ann"], []]}
    tables = describe_social(build_timeline(pl.DataFrame(diary)))
    assert tables["interactions"].select("start", "end", "minutes").rows() == [(at(0), at(90), 90)]
    assert tables["social_days"]["minutes_alone"].item() == 30


def test_a_change_of_the_clocks_adds_no_hour():
    rows = {"time": [at(0), at(65)], "utc_offset": [0, 3600], "people": [["ann"], ["ann"]]}
    found = describe_social(build_timeline(pl.DataFrame(rows)))["interactions"]
    assert found.select("end", "minutes").rows() == [(at(65), 5)]


@pytest.mark.parametrize("unknown", [{"people": None}, {"usable": False}])
def test_rows_that_say_nothing_are_not_time_alone(unknown):
    rows = labelled((300, {})).select("time", "people", "usable")
    ((column, value),) = unknown.items()
    rows = rows.with_columns(pl.when(pl.col("time") <= at(100)).then(column).otherwise(value))
    tables = describe_social(build_timeline(rows))
    assert tables["social_days"]["minutes_alone"].item() == 100.5
    assert tables["social"].select("days", "minutes_alone_per_day").row(0) == (0, None)


@pytest.mark.parametrize("rows", [0, 1, 300])
def test_with_nothing_known_everything_is_null(rows):
    tables = describe_social(labelled((300, {})).drop("people").head(rows))
    assert {name: table.columns for name, table in tables.items()} == {
        name: list(table.columns) for name, table in TABLES.items()
    }
    assert set(tables["social"].row(0)) == {None}
    assert all(set(day[1:]) == {None} for day in tables["social_days"].rows())


@given(st.dictionaries(st.sampled_from("abcd"), st.sets(st.integers(0, 90), max_size=12)))
def test_time_agrees_with_counting_minute_by_minute(seen):
    tables = describe_social(labelled((90, seen)))
    spans = tables["interactions"].select("start", "end").rows()
    present = [sum(start <= at(minute) < end for start, end in spans) for minute in range(90)]
    day = tables["social_days"].select("minutes_alone", "minutes_one_to_one", "minutes_group")
    assert day.row(0) == (present.count(0), present.count(1), sum(n > 1 for n in present))
    assert tables["pairs"]["minutes"].sum() == sum(math.comb(n, 2) for n in present)


def test_profiles_are_compared_trait_by_trait():
    values = dict.fromkeys([*TRAITS, "share_alone"], (2.0, 4.0, 6.0, None))
    compared = compare_profiles(pl.DataFrame({"wearer": list("abcd"), **values}))
    assert compared.filter(trait=TRAITS[0]).select("scaled", "z", "rank").rows() == [
        (pytest.approx(1 / 3), -1, 3),
        (pytest.approx(2 / 3), 0, 2),
        (1, 1, 1),
        (None, None, None),
    ]


@pytest.mark.parametrize(
    "wrong",
    [{"grouping": "k"}, {"min_minutes": -1}, {"gap_minutes": math.nan}, {"cut": 3}, {"cut": "1"}],
)
def test_bad_settings_are_refused(wrong):
    with pytest.raises(InputError):
        SocialSettings(**wrong)
