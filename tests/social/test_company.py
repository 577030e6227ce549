"""Company in simulated days, of which each minute's event and `person_near` are spelt out."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from social.social_cases import Wearer, at

from dayprint.social import SocialSettings, describe_social, in_company, mark_person
from dayprint.timeline import build_timeline

COFFEE = "drinking together", "restaurant or bar"
TALK = "talking", "office"
WALK = "walking outdoor", "town"
DRIVE = "driving", "transport"
SOFA = "resting", "home"
DESK = "working", "office"
SHOP = "shopping", "shop"
BUS = "public transport", "transport"
NOBODY, HANDS, SOMEBODY = 0.2, 0.7, 0.9


class Day(Wearer):
    """A photo a minute, through events that are each a situation and its number of photos."""

    def __init__(self, *events):
        self.situations = [situation for situation, photos in events for _ in range(photos)]
        super().__init__(len(self.situations) - 1)
        self.near = [NOBODY] * len(self.situations)
        self.columns, self.forgotten = {}, []
        self.see("a stranger far off", [0], h=8, w=6, x=5)

    def glimpse(self, minutes, near=SOMEBODY):
        for minute in minutes:
            self.near[minute] = near
        return self

    def meet(self, who, minutes, near=SOMEBODY, **measures):
        self.see(who, minutes, **measures)
        return self.glimpse(minutes, near)

    @property
    def photos(self):
        activities, places = zip(*self.situations, strict=True)
        read = {"read_activity": activities, "read_place": places, "person_near": self.near}
        photos = super().photos.select("id", "time", "faces").hstack(pl.DataFrame(read))
        gaps = [(at(minute), at(minute)) for minute in self.forgotten]
        photos = photos.filter(~pl.col("id").is_in(self.forgotten)).with_columns(**self.columns)
        return build_timeline(photos, unobserved=gaps)

    def spans(self, table, column):
        rows = self.tables()[table].select("start", "end", column).rows()
        return [(minute(start), minute(end), value) for start, end, value in rows]

    def company(self):
        return self.spans("company", "people")

    def interactions(self):
        return self.spans("interactions", "sightings")


def minute(time):
    return (time - at(0)).total_seconds() / 60


def long_coffee():
    day = Day((WALK, 20), (COFFEE, 103), (WALK, 20))
    return day.meet("ann", [30, 32, 35, 100, 104]).glimpse(range(40, 100, 3))


def test_a_long_coffee_of_cups_and_a_torso_is_one_interaction():
    assert long_coffee().interactions() == [(20, 122, 5)]
    assert long_coffee().company() == [(20, 122, 1)]


def test_the_papers_rule_and_a_day_that_was_not_read_go_by_faces_alone():
    paper, unread = long_coffee(), long_coffee()
    paper.settings = SocialSettings("paper")
    unread.columns = {"person_near": pl.lit(None, pl.Float64)}
    assert paper.company() == unread.company() == [(30, 35, 1), (100, 104, 1)]


def test_a_face_that_shows_seldom_is_still_the_one_at_the_table():
    assert Day((COFFEE, 70)).meet("ann", [5, 30, 55]).interactions() == [(0, 69, 3)]


def test_company_ends_when_the_friend_leaves_long_before_the_wearer():
    day = Day((COFFEE, 180)).meet("ann", range(5, 40)).glimpse(range(50, 180, 12), HANDS)
    assert day.company() == [(0, 39, 1)]


def test_one_visitor_after_another_is_no_group():
    day = Day((TALK, 80)).meet("ann", range(5, 30)).meet("bob", range(40, 75))
    assert day.company() == [(0, 29, 1), (29, 40, None), (40, 79, 1)]


def test_company_without_a_face_adds_no_person_and_is_not_time_alone():
    day = Day((WALK, 100), (COFFEE, 41), (WALK, 100), (TALK, 21))
    day.glimpse(range(105, 135, 2)).meet("ann", range(245, 255))
    assert day.company() == [(100, 140, None), (241, 261, 1)]
    measures = "people minutes_company minutes_one_to_one minutes_group minutes_unidentified"
    row = day.tables()["social_days"].select(*measures.split(), "minutes_alone").row(0)
    assert row == (1, 60, 20, 0, 40, 201)


@pytest.mark.parametrize(
    ("situation", "minutes", "near", "columns"),
    [
        pytest.param(WALK, range(60), SOMEBODY, {}, id="a crowd"),
        pytest.param(BUS, range(60), SOMEBODY, {}, id="a bus"),
        pytest.param(DESK, range(60), SOMEBODY, {}, id="a shared office"),
        pytest.param(COFFEE, range(0, 60, 12), SOMEBODY, {}, id="a waiter"),
        pytest.param(COFFEE, range(60), HANDS, {}, id="own hands"),
        pytest.param(("cooking", "home"), range(60), 0.8, {}, id="own hands at work"),
        pytest.param(SOFA, range(60), SOMEBODY, {"read_scene": pl.lit("bathroom")}, id="a mirror"),
        pytest.param(("other", "shop"), range(60), SOMEBODY, {}, id="anything in a shop"),
    ],
)
def test_what_only_looks_like_somebody(situation, minutes, near, columns):
    day = Day((situation, 60)).glimpse(minutes, near)
    day.columns = columns
    assert day.company() == []


@pytest.mark.parametrize(
    ("situation", "near", "objects"),
    [
        pytest.param(BUS, SOMEBODY, [], id="the seat opposite"),
        pytest.param(SHOP, SOMEBODY, [], id="a shop assistant"),
        pytest.param(("attending a seminar", "office"), SOMEBODY, [], id="an audience"),
        pytest.param(DESK, 0.6, [], id="the next desk"),
        pytest.param(("TV", "home"), 0.6, [], id="television"),
        pytest.param(TALK, 0.6, ["laptop"], id="a video call"),
        pytest.param(COFFEE, NOBODY, [], id="a table far off"),
    ],
)
def test_faces_that_stay_and_are_no_company_until_the_user_says_so(situation, near, objects):
    day = Day((situation, 30)).meet("someone", range(30), near)
    day.columns = {"first_objects": pl.lit(objects, pl.List(pl.String))}
    assert day.company() == []
    assert describe_social(day.photos, day.faces.drop("person"))["company"].is_empty()
    (person,) = day.ids(["someone/0/1"])
    day.decide(mark_person, person, "company")
    assert day.company() == [(0, 29, 1)]


def test_a_colleague_is_company_at_lunch_and_not_at_the_next_desk():
    day = Day((DESK, 60), (WALK, 5), (COFFEE, 20))
    assert day.meet("ann", range(40), 0.6).meet("ann", range(70, 80)).company() == [(65, 84, 1)]


@pytest.mark.parametrize("mark", ["not a person", "wearer"])
def test_whoever_is_ruled_out_does_not_come_back_without_a_face(mark):
    day = Day((SOFA, 40)).glimpse(range(40)).meet("figure", range(0, 40, 8))
    assert day.company() == [(0, 39, 1)]
    day.decide(mark_person, *day.ids(["figure/0/8"]), mark)
    assert day.company() == []


def test_nor_does_a_picture():
    day = Day((SOFA, 40)).glimpse(range(40)).meet("poster", range(0, 40, 8), noise=0.1, yaw=0.3)
    assert day.company() == []
    assert describe_social(day.photos, day.faces.drop("person"))["company"].is_empty()


@pytest.mark.parametrize(
    ("first", "way", "last", "spans"),
    [
        (COFFEE, DRIVE, SOFA, [(0, 59)]),
        (SOFA, SHOP, COFFEE, [(0, 59)]),
        (SOFA, WALK, SOFA, [(0, 9), (50, 59)]),
        (COFFEE, DESK, SOFA, [(0, 9), (50, 59)]),
    ],
)
def test_who_is_seen_at_both_ends_of_a_journey_came_along(first, way, last, spans):
    day = Day((first, 10), (way, 40), (last, 10)).meet("ann", [*range(2, 8), *range(52, 58)])
    assert [span[:2] for span in day.interactions()] == spans


def test_a_sitting_is_judged_whole_and_reported_without_its_forgotten_time():
    day = Day((COFFEE, 30)).meet("ann", [5, 8, 12])
    day.forgotten = [6, 10, 20, 22]
    assert day.interactions() == [(0, 5, 1), (7, 9, 1), (11, 19, 1), (21, 21, 0), (23, 29, 0)]
    assert day.company() == [(start, end, 1) for start, end, _ in day.interactions()]
    tables = day.tables()
    assert tables["interactions"]["resumed"].to_list() == [False] + [True] * 4
    measures = "minutes_alone", "minutes_company", "interactions", "minutes_per_interaction"
    assert tables["social_days"].select(measures).row(0) == (0, 21, 1, 21)
    ann = tables["people"].filter(status="company")
    assert ann.select("interactions", "minutes").rows() == [(1, 21)]


def test_company_does_not_reach_across_a_long_forgotten_time():
    day = Day((COFFEE, 60)).meet("ann", range(5, 15))
    day.forgotten = range(20, 36)
    assert day.company() == [(0, 19, 1)]


def test_photos_that_await_their_reading_are_not_time_alone():
    day = Day((WALK, 11), (COFFEE, 20))
    is_pending = pl.col("id") > 10
    day.columns = {"read_pending": is_pending, "person_near": pl.when(~is_pending).then(NOBODY)}
    assert day.tables()["social_days"]["minutes_alone"].item() == 10.5


def test_where_no_faces_were_looked_for_nothing_is_measured_but_meals_can_be_named():
    photos = Day((COFFEE, 20), (WALK, 20)).glimpse(range(15)).photos
    photos = photos.with_columns(faces=pl.lit(None, pl.Int32))
    tables = describe_social(photos, valid_hours=0)
    assert tables["company"].is_empty()
    assert set(tables["social"].row(0)) == {None}
    assert in_company(photos, None, None, SocialSettings()).to_list() == [True] * 20 + [False] * 20


@settings(max_examples=20)
@given(
    st.lists(st.sampled_from([COFFEE, WALK, DRIVE, SOFA, DESK, BUS]), min_size=4, max_size=4),
    st.sets(st.integers(1, 79), max_size=30),
    st.sets(st.integers(1, 79), max_size=12),
    st.integers(1, 78),
)
def test_spells_photos_and_minutes_agree(situations, glimpses, sightings, forgotten):
    day = Day(*((one, 20) for one in situations)).glimpse(glimpses).meet("ann", sightings)
    day.forgotten = [forgotten]
    tables = day.tables()
    spells = tables["company"].select("start", "end").rows()
    found = in_company(day.photos, day.faces, day.people, day.settings)
    assert found.to_list() == [
        any(a <= time <= b for a, b in spells) for time in day.photos["time"]
    ]
    assert not any(start <= at(forgotten) <= end for start, end in spells)
    row = tables["social_days"].row(0, named=True)
    assert row["minutes_alone"] + row["minutes_company"] == 77
    assert row["minutes_one_to_one"] == tables["interactions"]["minutes"].sum()
    assert row["minutes_one_to_one"] + row["minutes_unidentified"] == row["minutes_company"]
