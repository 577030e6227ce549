"""On simulated photos: each is the mean photo, plus the prompt for what it shows, plus noise."""

from datetime import datetime, timedelta
from itertools import groupby, product

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dayprint.reading import alone_or_together, find_events, read_day
from dayprint.reading.chain import best_path
from dayprint.timeline import build_timeline
from dayprint.vision.evidence import MEAN_PHOTO, likeness, weigh
from dayprint.vision.labels import embedded
from dayprint.vocabulary import ACTIVITIES, PLACE_OF, SCENES, SETTING_OF
from dayprint.vocabulary.looks import ACTIVITY_LOOKS, LOOKS, PLACE_LOOKS
from dayprint.vocabulary.scenes import EVERYDAY_SCENES
from dayprint.vocabulary.situations import SITUATIONS

START = datetime(2026, 3, 2, 9)
LABELS = ["activity", "scene", "place", "setting"]
DESK = "a desk with a computer monitor and keyboard"
STREET = "walking along a city street"
SHOP = "a supermarket aisle"
CAR = "a car dashboard and the road ahead"
MEAL = "a bowl of food and a spoon"
FRIEND = "a person sitting across the table"
SKY = "an empty blue sky"
CEILING = "a ceiling with a lamp"


def prompts(*looks):
    return embedded("looks")[[LOOKS.index(look) for look in looks]].reshape(-1, 768)


def simulated(looks):
    noise = np.random.default_rng(0).normal(0, 0.01, (len(looks), 768))
    vectors = 0.5 * np.load(MEAN_PHOTO) + 0.2 * prompts(*looks) + noise
    return np.float16(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def read(looks, seconds=None, schemes=None, sketches=None, forgotten=()):
    """A timeline with the reading's columns. Unless given, sketches are featureless."""
    seconds = np.arange(len(looks)) * 30 if seconds is None else seconds
    times = pl.Series("time", [START + timedelta(seconds=int(s)) for s in seconds], pl.Datetime)
    photos = build_timeline(times.to_frame(), unobserved=forgotten).drop(*LABELS, "confidence")
    embeddings = simulated(looks)
    sketches = np.zeros((len(looks), 24, 24), np.uint8) if sketches is None else sketches
    labels = read_day(photos, embeddings, sketches, weigh(embeddings), schemes)
    return photos.join(labels, "id", maintain_order="left")


def runs(labels):
    return [(label, len(list(run))) for label, run in groupby(labels)]


def test_the_vocabularies_agree():
    activities = {*ACTIVITIES, "other"} - {"drinking/eating alone"}
    assert set(ACTIVITY_LOOKS) == {one.activity for one in SITUATIONS} == activities
    assert set(PLACE_LOOKS) == {(one.setting, one.place) for one in SITUATIONS}
    assert {place for _, place in PLACE_LOOKS} == set(PLACE_OF.values())
    assert len({len(looks) for looks in ACTIVITY_LOOKS.values()}) == 1
    assert set(SCENES) > EVERYDAY_SCENES


@given(st.integers(0, 1000), st.integers(1, 5))
def test_the_path_is_the_best_of_all(seed, steps):
    random = np.random.default_rng(seed)
    scores, first = random.normal(0, 2, (steps, 3)), -random.random(3)
    moves, changes = -random.random((3, 3)), -random.random(steps)

    def worth(path):
        changed = [step for step in range(1, steps) if path[step] != path[step - 1]]
        costs = sum(changes[step] + moves[path[step], path[step - 1]] for step in changed)
        return first[path[0]] + scores[range(steps), path].sum() + costs

    best = max(product(range(3), repeat=steps), key=worth)
    assert tuple(best_path(scores, first, moves, changes)) == best


def test_a_photos_evidence_depends_on_no_other():
    embeddings = simulated([DESK, SKY, SHOP])
    for among, alone in zip(weigh(embeddings)[1], weigh(embeddings[1:2]), strict=True):
        assert among.to_numpy() == pytest.approx(alone.to_numpy(), rel=1e-3)


def test_a_day_without_photos_has_the_same_columns():
    assert read([]).schema == read([DESK]).schema


@pytest.mark.parametrize("activity", ACTIVITY_LOOKS)
def test_every_activity_can_be_found(activity):
    assert set(read(ACTIVITY_LOOKS[activity] * 2)["activity"]) == {activity}


def test_one_stray_photo_is_no_event():
    assert runs(read([DESK] * 20 + [MEAL] + [DESK] * 20)["activity"]) == [("working", 41)]


@pytest.mark.parametrize(("look", "activity"), [(SHOP, "shopping"), (CAR, "driving")])
def test_three_minutes_stay_an_event(look, activity):
    found = runs(read([STREET] * 100 + [look] * 6 + [STREET] * 100)["activity"])
    assert found == [("walking outdoor", 100), (activity, 6), ("walking outdoor", 100)]


@pytest.mark.parametrize(
    ("look", "empty", "labels"),
    [(STREET, SKY, ("walking outdoor", "town")), (SHOP, CEILING, ("shopping", "shop"))],
)
def test_a_photo_that_shows_nothing_has_no_say(look, empty, labels):
    photos = read(([look] + [empty] * 4) * 8)
    assert set(photos.select("activity", "place").rows()) == {labels}


def test_far_from_any_view_only_the_setting_is_known():
    photos = read([STREET] * 10 + [SKY] * 100)
    assert photos["activity"][15] == "walking outdoor"
    assert photos.select(*LABELS, "confidence").row(-1) == ("other", "other", "other", "outdoor", 0)


def test_nobody_walks_before_a_view_that_lasts():
    views = np.random.default_rng(0).integers(0, 255, (20, 24, 24), np.uint8)
    swaying = np.stack([np.roll(views[0], shift % 5, axis=1) for shift in range(20)])
    square = ["a town square"] * 20
    assert set(read(square, sketches=views)["activity"]) == {"walking outdoor"}
    assert "walking outdoor" not in set(read(square, sketches=swaying)["activity"])


def test_a_burst_counts_as_one_photo():
    looks = [DESK] * 20 + [MEAL] * 25 + [DESK] * 20
    seconds = [*range(0, 600, 30), *range(600, 625), *range(630, 1230, 30)]
    assert set(read(looks, seconds)["activity"]) == {"working"}


def test_a_reading_reaches_across_a_forgotten_moment_and_no_long_gap():
    looks = [SHOP] * 10 + [CEILING] * 4
    assert set(read(looks)["activity"]) == {"shopping"}
    forgotten = [(START + timedelta(seconds=280), START + timedelta(seconds=290))]
    gap = [*range(0, 300, 30), *range(1200, 1320, 30)]
    assert set(read(looks, forgotten=forgotten)["activity"]) == {"shopping"}
    assert runs(read(looks, gap)["activity"]) == [("shopping", 10), ("other", 4)]


def test_an_event_ends_at_forgotten_time_and_skips_unusable_photos():
    forgotten = [(START + timedelta(seconds=280), START + timedelta(seconds=290))]
    photos = read([DESK] * 20, forgotten=forgotten).with_columns(usable=pl.col("id") != 3)
    assert runs(find_events(photos)["event"]) == [(1, 3), (None, 1), (1, 6), (2, 10)]


days = st.lists(st.tuples(st.sampled_from(LOOKS), st.integers(1, 12)), min_size=1, max_size=6).map(
    lambda episodes: [look for look, length in episodes for _ in range(length)]
)


@given(days, st.sampled_from([1, 30, 200, 1000]))
def test_labels_agree_with_each_other(looks, gap):
    photos = find_events(read(looks, np.arange(len(looks)) * gap))
    assert photos.select("event", "confidence", *LABELS).n_unique() == photos["event"].max()
    assert photos["confidence"].is_between(0, 1).all()
    for activity, scene, place, setting in photos.filter(pl.col("scene") != "other")[LABELS].rows():
        assert (activity, setting, place) in {one[:3] for one in SITUATIONS}
        assert (PLACE_OF[scene], SETTING_OF[scene]) == (place, setting)
        assert scene != "sky"


@pytest.mark.parametrize("field", ["activity", "scene", "posture"])
def test_own_labels_are_read_as_events(field):
    looks = [DESK] * 10 + [CEILING] * 4 + [DESK] * 10 + [STREET] * 6 + [DESK] * 10
    logits = likeness(simulated(looks), prompts(DESK, STREET))
    logits[5] = logits[5, ::-1]
    photos = read(looks, schemes={field: (["seated", "upright"], logits)})
    assert runs(photos[field]) == [("seated", 24), ("upright", 6), ("seated", 10)]
    assert photos["place"][0] == (None if field == "scene" else "office")


@pytest.mark.parametrize(
    ("activity", "in_company", "expected"),
    [
        ("drinking together", False, "drinking/eating alone"),
        ("drinking together", True, "drinking together"),
        ("drinking/eating alone", True, "eating together"),
        ("drinking/eating alone", False, "drinking/eating alone"),
        ("talking", False, "talking"),
    ],
)
def test_a_meal_is_named_by_its_company(activity, in_company, expected):
    named = alone_or_together(pl.col("activity"), pl.Series([in_company]))
    assert pl.DataFrame({"activity": [activity]}).select(named).item() == expected
