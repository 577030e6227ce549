"""Ids stay, and every correction outlasts whatever happens to the faces afterwards."""

import json
from dataclasses import asdict, replace

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from social.social_cases import Wearer, direction

from dayprint.errors import InputError
from dayprint.social import (
    Decision,
    SocialSettings,
    find_conflicts,
    mark_person,
    merge_people,
    move_faces,
    name_person,
    split_person,
    suggest_merges,
    tell_apart,
)


def three_friends():
    wearer = Wearer(minutes=110)
    wearer.ann = wearer.see("ann", range(10))
    wearer.bob = wearer.see("bob", range(50, 58))
    wearer.cy = wearer.see("cy", range(100, 106))
    wearer.analyse()
    return wearer


@pytest.fixture
def wearer():
    return three_friends()


def test_ids_follow_first_appearance_and_stay_when_an_earlier_day_arrives(wearer):
    assert [wearer.ids(who) for who in (wearer.ann, wearer.bob, wearer.cy)] == [
        {"P001"},
        {"P002"},
        {"P003"},
    ]
    dee, cy = wearer.see("dee", range(5), day=-1), wearer.see("cy", range(20, 40), day=-1)
    first = wearer.analyse()
    assert (wearer.ids(dee), wearer.ids(cy + wearer.cy)) == ({"P004"}, {"P003"})
    assert wearer.analyse() == first


def test_a_forgotten_person_s_id_goes_to_nobody_else(wearer):
    wearer.rows = [row for row in wearer.rows if row["face"] not in wearer.cy]
    dee = wearer.see("dee", range(100, 106))
    wearer.analyse()
    assert wearer.ids(dee) == {"P004"}


def add_photos(wearer):
    for who, start in (("ann", 0), ("bob", 40), ("cy", 80)):
        wearer.see(who, range(start, start + 20), day=1)


def regroup_into_one(wearer):
    wearer.vectors = {face: vector + direction("all") for face, vector in wearer.vectors.items()}


def regroup_into_many(wearer):
    wearer.settings = SocialSettings("paper", cut=0.01)


def change_the_model(wearer):
    wearer.vectors = {face: vector[::-1] for face, vector in wearer.vectors.items()}
    wearer.rows = [row for row in wearer.rows if row["face"] != wearer.ann[0]]


def erase_descriptors(wearer):
    wearer.erased = True


CORRECTIONS = {
    "name": lambda w: (name_person, "p001", " Ann  Lee "),
    "not a person": lambda w: (mark_person, "P001", "not a person"),
    "wearer": lambda w: (mark_person, "P001", "wearer"),
    "company": lambda w: (mark_person, "P001", "company"),
    "passer-by": lambda w: (mark_person, "P001", "Passer by"),
    "not the same": lambda w: (tell_apart, "P001", "P002"),
    "merge": lambda w: (merge_people, "P002", "P001"),
    "split": lambda w: (split_person, "P001", w.ann[:4]),
    "move": lambda w: (move_faces, w.ann[1:2], "P002"),
}
EXPECTED = {
    "name": [("P001", "Ann Lee", None)] * 9,
    "not a person": [("P001", None, "not a person")] * 9,
    "wearer": [("P001", None, "wearer")] * 9,
    "company": [("P001", None, "company")] * 9,
    "passer-by": [("P001", None, "passer-by")] * 9,
    "not the same": [("P001", None, None)] * 9,
    "merge": [("P002", None, None)] * 9,
    "split": [("P004", None, None)] * 3 + [("P001", None, None)] * 6,
    "move": [("P002", None, None)] + [("P001", None, None)] * 8,
}


@pytest.mark.parametrize(
    "event", [add_photos, regroup_into_one, regroup_into_many, change_the_model, erase_descriptors]
)
@pytest.mark.parametrize("correction", CORRECTIONS)
def test_every_correction_survives(wearer, correction, event):
    wearer.decide(*CORRECTIONS[correction](wearer))
    wearer.decisions = [Decision(**json.loads(json.dumps(asdict(d)))) for d in wearer.decisions]
    event(wearer)
    persons = wearer.analyse()
    about = {row[0]: row for row in wearer.people.people.rows()}
    assert [about[persons[face]] for face in wearer.ann[1:]] == EXPECTED[correction]
    assert wearer.analyse() == persons


def who_is_with_whom(wearer):
    """Ids aside, since someone whom nobody decided on may get a new one."""
    persons = wearer.analyse()
    about = {person: said for person, *said in wearer.people.people.rows()}
    return {
        face: (about[one], [other for other in persons if persons[other] == one])
        for face, one in persons.items()
    }


@pytest.mark.parametrize("cut", [0.01, 0.9, 1])
@pytest.mark.parametrize("correction", CORRECTIONS)
def test_another_grouping_and_back_changes_nobody(wearer, correction, cut):
    wearer.decide(*CORRECTIONS[correction](wearer))
    wearer.see("ann", range(14), day=1)
    wearer.see("bob", range(40, 70), day=1)
    before, vectors = who_is_with_whom(wearer), wearer.vectors
    wearer.settings = SocialSettings("paper", cut=cut)
    regroup_into_one(wearer)
    assert who_is_with_whom(wearer) != before
    wearer.settings, wearer.vectors = SocialSettings(), vectors
    assert who_is_with_whom(wearer) == before


@pytest.mark.parametrize("correction", ["name", "company", "not the same"])
def test_later_faces_that_a_grouping_set_apart_come_back_to_their_person(wearer, correction):
    wearer.decide(*CORRECTIONS[correction](wearer))
    later = wearer.see("ann", range(20), day=1)
    before, vectors = wearer.analyse(), wearer.vectors
    wearer.vectors = vectors | {face: vectors[face][::-1] for face in later}
    wearer.analyse()
    assert wearer.ids(later) == {"P004"}
    wearer.vectors = vectors
    assert wearer.analyse() == before


def test_a_few_dismissed_faces_take_no_companion_with_them(wearer):
    wearer.decide(mark_person, "P003", "not a person")
    wearer.vectors |= {face: direction("ann") + 0.7 * direction(face) for face in wearer.cy}
    wearer.analyse()
    assert (wearer.ids(wearer.ann), wearer.ids(wearer.cy)) == ({"P001"}, {"P003"})


@pytest.mark.parametrize("erased", [False, True])
@pytest.mark.parametrize("correction", CORRECTIONS)
def test_undoing_gives_the_earlier_ids_back(wearer, correction, erased):
    before, people = wearer.analyse(), wearer.people.people
    wearer.decide(*CORRECTIONS[correction](wearer))
    wearer.erased, wearer.decisions = erased, []
    assert wearer.analyse() == before
    assert wearer.people.people.equals(people)


def test_an_early_decision_is_undone_under_later_ones(wearer):
    wearer.decide(merge_people, "P001", "P002")
    wearer.decide(name_person, "P001", "Ann")
    assert wearer.undo(0) == ["merge"]
    wearer.analyse()
    assert (wearer.ids(wearer.ann), wearer.ids(wearer.bob)) == ({"P001"}, {"P002"})
    assert wearer.people.people["name"].to_list() == ["Ann", None, None]


def test_new_faces_follow_a_merge_and_its_name(wearer):
    wearer.decide(name_person, "P002", "Bob")
    wearer.decide(merge_people, "P001", "P002")
    later = wearer.see("bob", range(20), day=1)
    wearer.analyse()
    assert wearer.ids(later) == {"P001"}
    assert wearer.people.people.row(0) == ("P001", "Bob", None)


def test_new_faces_take_the_right_side_of_a_split_and_keep_it_after_erasure():
    wearer = Wearer(minutes=70)
    eve, ida = wearer.see_twins(0)
    wearer.analyse()
    assert wearer.ids(eve + ida) == {"P001"}
    wearer.decide(split_person, "P001", ida)
    eve, ida = wearer.see_twins(1)
    before = wearer.tables()
    assert (wearer.ids(eve), wearer.ids(ida)) == ({"P001"}, {"P002"})
    assert suggest_merges(wearer.faces, wearer.descriptors, "intel", wearer.people).is_empty()
    wearer.erased = True
    assert all(table.equals(before[name]) for name, table in wearer.tables().items())


@pytest.fixture
def twins():
    """Three of Ida's faces were split off as P002. Then twelve more came, and three of Eve's."""
    wearer = Wearer(minutes=80)
    wearer.eve, wearer.ida = wearer.see_twins(0, 3)
    wearer.analyse()
    wearer.decide(split_person, "P001", wearer.ida)
    eve, ida = wearer.see_twins(1, 12)
    wearer.rows = [row for row in wearer.rows if row["face"] not in eve[3:]]
    wearer.eve, wearer.ida = wearer.eve + eve[:3], wearer.ida + ida
    wearer.analyse()
    assert (wearer.ids(wearer.eve), wearer.ids(wearer.ida)) == ({"P001"}, {"P002"})
    return wearer


def as_in_format_1(wearer):
    """There, a later face had the id of its side as its group."""
    group = pl.when(pl.col("follows").is_null()).then("group").otherwise("person")
    faces = wearer.people.faces.with_columns(group=group, follows=pl.lit(None, pl.String))
    wearer.people = replace(wearer.people, faces=faces)


@pytest.mark.parametrize(("erased", "format_1"), [(False, False), (True, False), (True, True)])
@pytest.mark.parametrize(
    "later",
    [
        (name_person, "P002", "Ida"),
        (mark_person, "P002", "not a person"),
        (mark_person, "P001", "not a person"),
        (merge_people, "P002", "P001"),
        (tell_apart, "P001", "P002"),
        (split_person, "P002", ["ida/1/60"]),
    ],
)
def test_undoing_a_split_takes_back_later_faces_and_decisions(twins, later, erased, format_1):
    if format_1:
        as_in_format_1(twins)
        twins.analyse()
        assert twins.ids(twins.ida) == {"P002"}
    twins.decide(*later)
    twins.erased = erased
    assert len(twins.undo(0)) == 2
    assert set(twins.analyse().values()) == {"P001"}
    assert twins.people.people.rows() == [("P001", None, None)]


def test_undoing_a_move_to_someone_known_takes_back_later_faces_and_leaves_their_name():
    wearer = Wearer(minutes=80)
    (eve, ida), bob = wearer.see_twins(0), wearer.see("bob", [75])
    wearer.analyse()
    wearer.decide(move_faces, ida, "P002")
    ida += wearer.see_twins(1)[1]
    wearer.analyse()
    wearer.decide(name_person, "P002", "Bob")
    assert wearer.ids(ida) == {"P002"}
    assert wearer.undo(0) == ["move"]
    wearer.analyse()
    assert (wearer.ids(eve + ida), wearer.ids(bob)) == ({"P001"}, {"P002"})
    assert wearer.people.people["name"].to_list() == [None, "Bob"]


def test_a_merge_goes_with_the_mark_without_which_it_would_dismiss_someone(wearer):
    wearer.decide(mark_person, "P001", "not a person")
    wearer.decide(mark_person, "P002", "not a person")
    wearer.decide(merge_people, "P001", "P002")
    wearer.decide(name_person, "P003", "Cy")
    assert wearer.undo(0) == ["mark", "merge"]


@pytest.mark.parametrize("format_1", [False, True])
def test_decisions_outlast_the_day_on_which_they_were_made(twins, format_1):
    if format_1:
        as_in_format_1(twins)
    twins.decisions.append(Decision("name", "P001", "Eve", anchors={twins.eve[0]: "P001"}))
    before = twins.analyse()
    forgotten = twins.forget(range(10_000))
    assert twins.analyse() == {face: one for face, one in before.items() if face not in forgotten}
    assert twins.people.people["name"].to_list() == ["Eve", None]
    assert "/0/" not in json.dumps([asdict(one) for one in twins.decisions])


@pytest.mark.parametrize("format_1", [False, True])
def test_a_person_made_of_ungrouped_faces_keeps_their_name_until_they_go(wearer, format_1):
    blur = wearer.see("blur", [30], score=0.3, sharpness=0.01, w=12, h=14)
    assert wearer.analyse()[blur[0]] is None
    wearer.decide(move_faces, blur, None)
    wearer.decide(name_person, "P004", "Dee")
    wearer.decide(mark_person, "P004", "company")
    if format_1:
        wearer.decisions = [replace(one, anchors={}) for one in wearer.decisions]
    wearer.forget([0, 50])
    wearer.analyse()
    assert wearer.people.people.row(-1) == ("P004", "Dee", "company")
    wearer.forget([30])
    assert wearer.decisions == []


def test_two_who_are_not_the_same_are_not_suggested_even_after_a_merge(wearer):
    def suggested():
        alike = wearer.descriptors + 2 * direction("all")
        pairs = suggest_merges(wearer.faces, alike, "intel", wearer.people)
        return set(pairs.select("person_a", "person_b").rows())

    wearer.decide(tell_apart, "P003", "P001")
    assert suggested() == {("P001", "P002"), ("P002", "P003")}
    wearer.decide(merge_people, "P002", "P003")
    assert suggested() == set()
    wearer.undo(0)
    wearer.analyse()
    assert suggested() == {("P002", "P001")}


@pytest.mark.parametrize(
    ("one", "other", "names", "marks"),
    [
        (("Ann", "company", False), ("ANN", "passer-by", False), 0, ()),
        (("Ann", "company", True), ("Bob", "company", False), 2, ()),
        ((None, "company", False), (None, "not a person", True), 0, ("company", "not a person")),
        ((None, "passer-by", True), (None, "company", False), 0, ("company", "passer-by")),
        ((None, "wearer", True), (None, "not a person", True), 0, ("not a person", "wearer")),
        ((None, "company", False), (None, "mirror", False), 0, ("company", "wearer")),
        ((None, "company", True), (None, "picture", False), 0, ()),
        ((None, "passer-by", False), ("Ann", "not a person", True), 0, ()),
    ],
)
def test_there_is_a_conflict_only_where_something_would_be_lost(one, other, names, marks):
    people = pl.DataFrame([one, other], ["name", "status", "decided"], orient="row")
    conflicts = find_conflicts(people.with_columns(sightings=10))
    assert (len(conflicts.names), conflicts.marks) == (names, marks)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda w: name_person(w.people, "P009", "Ann"), "Nobody has the id"),
        (lambda w: name_person(w.people, "P001", "a" * 201), "A name can have up to 200"),
        (lambda w: name_person(w.people, "P001", "\x1b[2J"), "printable characters"),
        (lambda w: mark_person(w.people, "P001", "cat"), "Nobody can be marked"),
        (lambda w: merge_people(w.people, "P001", "p001"), "with themselves"),
        (lambda w: split_person(w.people, "P001", []), "at least one face"),
        (lambda w: split_person(w.people, "P001", w.ann), "every face"),
        (lambda w: split_person(w.people, "P001", w.bob), "not one of P001's"),
        (lambda w: move_faces(w.people, ["nothing"], "P001"), "No face has the id"),
        (lambda w: move_faces(w.people, w.ann, "P001"), "nothing to move"),
    ],
)
def test_senseless_corrections_are_refused(wearer, attempt, message):
    with pytest.raises(InputError, match=message):
        attempt(wearer)


@settings(max_examples=20)
@given(st.data())
def test_any_run_of_corrections_does_just_what_was_asked_and_unwinds(data):
    wearer = three_friends()
    history = [wearer.analyse()]
    for _ in range(4):
        now = history[-1]
        face, other = data.draw(st.permutations(list(now)))[:2]
        if now[face] == now[other]:
            after = wearer.decide(move_faces, [face], None)
            assert after == now | {face: after[face]}
            assert all(after[face] not in earlier.values() for earlier in history)
        elif data.draw(st.booleans()):
            after = wearer.decide(move_faces, [face], now[other])
            assert after == now | {face: now[other]}
        else:
            after = wearer.decide(merge_people, now[other], now[face])
            assert after == {f: now[other] if p == now[face] else p for f, p in now.items()}
        history.append(after)
    while wearer.decisions:
        wearer.decisions.pop()
        assert wearer.analyse() == history[len(wearer.decisions)]
