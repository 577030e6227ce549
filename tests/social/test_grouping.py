"""Grouping simulated faces, and telling company from what only passes through the view."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from social.social_cases import Wearer, at, direction

from dayprint.errors import InputError
from dayprint.social import (
    GROUPINGS,
    SocialSettings,
    describe_social,
    identify_people,
    mark_person,
    suggest_merges,
)
from dayprint.social.identity import grouping
from dayprint.social.identity.calibration import PearsonLimits
from dayprint.social.identity.linkage import link
from dayprint.social.identity.paper import MOST_FACES, cluster_plainly, pearson_check
from dayprint.vectors import unit

BLURRED = {"noise": 6, "sharpness": 0.05, "score": 0.7}

# With a mean of zero, these have correlations r(A, B) = r(A, C) = r(B, C) = 0.
A, B, C = np.array([[1, 1, -1, -1], [1, -1, 1, -1], [1, -1, -1, 1]])


@pytest.mark.parametrize(
    ("members", "kept"),
    [
        ([A], [True]),
        ([A, 3 * A + 7], [True] * 2),  # r = 1, whatever the scale and offset.
        ([A, B, C], [False] * 3),  # A mean of 0: the group goes.
        ([A, A, B], [False] * 3),  # 1/3 is still below 0.4.
        ([A] * 4 + [B], [True] * 4 + [False]),  # 0.6: each A has 0.75, and B has 0.
        ([A] * 3 + [B], [False] * 4),  # 0.5: each A has only 2/3.
        ([A] * 10 + [B], [True] * 11),  # 45/55 is above 0.8: nobody is checked.
    ],
)
def test_the_pearson_check(members, kept):
    the_paper_s = PearsonLimits(0.4, 0.7, 0.8)
    checked = pearson_check(np.float32(members), np.zeros(len(members), int), the_paper_s)
    assert (checked == 0).tolist() == kept


@given(st.integers(0, 10_000), st.integers(2, 30))
def test_with_equal_weights_linking_is_average_linkage(seed, count):
    vectors = unit(np.random.default_rng(seed).normal(size=(count, 4)))
    ours = link(vectors @ vectors.T - 0.3, np.ones((count, count), np.float32), 0)
    theirs = fcluster(linkage(vectors, "average", "cosine"), 0.7, "distance")
    assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()


@pytest.mark.parametrize("method", GROUPINGS)
def test_every_method_finds_clearly_different_people(method):
    wearer = Wearer()
    wearer.settings = SocialSettings(method)
    seen = [wearer.see(who, range(n, 30, 3), noise=0.4) for n, who in enumerate("abc")]
    wearer.analyse()
    assert [wearer.ids(faces) for faces in seen] == [{"P001"}, {"P002"}, {"P003"}]


@pytest.mark.parametrize("method", GROUPINGS)
@pytest.mark.parametrize("count", [0, 1, 2])
def test_every_method_takes_very_few_faces(method, count):
    wearer = Wearer()
    wearer.see("ann", range(2), noise=0)
    given = wearer.faces.head(count), wearer.descriptors[:count], "intel", SocialSettings(method)
    assert identify_people(*given).faces["person"].to_list() == ["P001"] * count


def test_the_paper_s_method_refuses_more_faces_than_memory_holds():
    with pytest.raises(InputError, match="at most 12,000 faces"):
        cluster_plainly(np.ones((MOST_FACES + 1, 2), np.float32), "paper", 0.7)


def test_two_faces_in_one_photo_are_two_people_and_never_suggested():
    wearer = Wearer()
    wearer.see("eve", range(8), x=20)
    wearer.see("ida", range(8), x=400, looks_like="eve")
    wearer.see("eve", range(8), day=1)
    faces = wearer.tables()["faces"]
    assert not faces.select("photo_id", "person").is_duplicated().any()
    assert faces["person"].n_unique() == 2
    assert suggest_merges(wearer.faces, wearer.descriptors, "intel", wearer.people).is_empty()


def test_a_poor_face_joins_the_person_in_its_seat_and_founds_nobody():
    wearer = Wearer()
    clear = wearer.see("ann", range(0, 12, 2))
    among, lone = wearer.see("ann", [5], **BLURRED), wearer.see("bob", [200], **BLURRED)
    wearer.analyse()
    assert (wearer.ids(clear + among), wearer.ids(lone)) == ({"P001"}, {None})


@pytest.mark.parametrize("poor", [BLURRED | {"noise": 0.7}, {"y": 0, "h": 55}])
def test_blurred_or_cut_off_faces_found_nobody_however_many(poor):
    wearer = Wearer()
    friend, others = wearer.see("ann", range(5)), wearer.see("bob", range(100, 130), **poor)
    wearer.analyse()
    assert (wearer.ids(friend), wearer.ids(others)) == ({"P001"}, {None})


@pytest.mark.parametrize(("day", "joined"), [(0, {"P001"}), (1, {None})])
def test_a_chin_joins_the_friend_in_that_seat_only_within_the_sitting(day, joined):
    wearer = Wearer()
    friend = wearer.see("ann", range(0, 12, 2))
    chins = wearer.see("ann's chin", range(25, 100, 15), day, y=0, h=55)
    for face in chins:
        wearer.vectors[face] += 0.4 * direction("ann")  # A cosine of 0.25, well beyond the cut.
    wearer.analyse()
    assert (wearer.ids(friend), wearer.ids(chins)) == ({"P001"}, joined)


def test_whoever_takes_over_a_seat_is_someone_else():
    wearer = Wearer()
    ann, bob = wearer.see("ann", range(20)), wearer.see("bob", range(20, 40))
    wearer.analyse()
    assert (wearer.ids(ann), wearer.ids(bob)) == ({"P001"}, {"P002"})


def test_a_seat_says_nothing_in_a_stream_of_strangers():
    wearer = Wearer()
    for minute in range(60):
        wearer.see(f"stranger {minute}", [minute], score=0.92 if minute % 2 else 0.75)
    assert len(set(wearer.analyse().values())) == 60


def test_clothes_decide_between_two_people_who_take_turns_in_the_view():
    wearer = Wearer()
    seen = [
        wearer.see(who, range(n, 12, 2)) + wearer.see(who, [12 + n], **BLURRED)
        for n, who in enumerate(["ann", "bob"])
    ]
    for faces, colour in zip(seen, np.eye(2), strict=True):
        wearer.vectors |= {face: np.append(wearer.vectors[face], colour) for face in faces}
    wearer.analyse()
    assert [wearer.ids(faces) for faces in seen] == [{"P001"}, {"P002"}]


def test_many_tracks_are_linked_in_batches_with_the_same_result(monkeypatch):
    wearer = Wearer(minutes=60)
    for day in range(6):
        for who in range(20):
            wearer.see(f"friend {who}", [3 * who], day)
    at_once = wearer.analyse()
    monkeypatch.setattr(grouping, "_ALL_AT_ONCE", 0)
    monkeypatch.setattr(grouping, "_BATCH", 25)
    wearer.people = None
    assert wearer.analyse() == at_once
    assert len(set(at_once.values())) == 20


def test_a_near_miss_is_suggested():
    wearer = Wearer()
    wearer.see("ann", range(5))
    wearer.see("bob", range(100, 105))
    for face in wearer.see("ann in sunglasses", range(6), day=1):
        wearer.vectors[face] += 0.45 * direction("ann")
    wearer.analyse()
    suggested = suggest_merges(wearer.faces, wearer.descriptors, "intel", wearer.people)
    assert suggested.select("person_a", "person_b").rows() == [("P003", "P001")]


@pytest.mark.parametrize(
    ("sighted", "status"),
    [
        ({"minutes": [0, 5, 10]}, "company"),
        ({"minutes": [0, 10]}, "passer-by"),
        ({"minutes": range(11), "h": 17, "noise": 0.4}, "passer-by"),
        ({"minutes": range(11), "score": 0.7}, "passer-by"),
        ({"minutes": range(11), "noise": 0.1}, "picture"),
    ],
)
def test_only_company_has_interactions_until_the_user_says_otherwise(sighted, status):
    wearer = Wearer()
    wearer.see("someone", **sighted)
    tables = wearer.tables()
    assert tables["people"].select("status", "decided").rows() == [(status, False)]
    assert tables["social"]["minutes_alone_per_day"].item() == (290 if status == "company" else 300)
    for mark, alone in (("company", 290), ("not a person", 300), ("wearer", 300)):
        wearer.decide(mark_person, "P001", mark)
        assert wearer.tables()["social"]["minutes_alone_per_day"].item() == alone


def test_frames_that_are_seconds_apart_do_not_make_a_picture_of_someone():
    wearer = Wearer()
    for number, face in enumerate(wearer.see("ann", range(120), noise=0.1)):
        wearer.vectors[face] += 0.7 * direction("pose", number // 15)
    faces = wearer.faces.with_columns(instant=at(0) + pl.duration(seconds=2 * pl.col("photo_id")))
    people = identify_people(faces, wearer.descriptors, "intel", SocialSettings())
    assert people.faces["variation"].min() > 1


def test_someone_seen_only_in_bathrooms_is_taken_for_a_reflection():
    wearer = Wearer()
    wearer.see("me", range(6))
    wearer.analyse()
    photos = wearer.photos.with_columns(read_scene=pl.lit("bathroom"))
    tables = describe_social(photos, wearer.faces, wearer.people)
    assert (tables["people"]["status"].item(), tables["interactions"].height) == ("mirror", 0)


def test_counting_gives_time_in_company_and_nothing_that_needs_identity():
    wearer = Wearer()
    wearer.see("ann", range(10, 41))
    wearer.see("bob", range(30, 51), x=20)
    wearer.see("passer-by", [200, 205])
    wearer.see("poster", [100, 102, 104, 106], yaw=0.3)
    tables = describe_social(wearer.photos, wearer.faces)
    known = {k: v for k, v in tables["social"].row(0, named=True).items() if v is not None}
    assert known == {
        "days": 1,
        "minutes_alone_per_day": 260,
        "minutes_no_face": 300 - 41 - 2 - 4,
        "minutes_company_per_day": 40,
        "share_alone": pytest.approx(260 / 300),
        "longest_alone_minutes": 250,
    }
    assert tables["company"].select("minutes", "people").rows() == [(40, None)]
    assert tables["interactions"].is_empty() and tables["faces"]["person"].count() == 0
