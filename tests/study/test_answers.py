"""Coders' answers from Python, and what a coder's desk lets through."""

from datetime import timedelta

import filelock
import pytest
from photo_days import MORNING, write_photos

from dayprint import BusyError, InputError, Study
from dayprint.app.server import Server
from dayprint.store import open_store


@pytest.fixture
def study(study):
    return Study(study.folder, publish_changes=False)


@pytest.fixture
def keys(study):
    """The first day of `first`, a minute apart."""
    return study.table("photos", wearer="first")["key"][:11].to_list()


def test_answers_are_given_mended_settled_and_taken_back(study, keys):
    codes, before = study.codes, study.table("photos")
    codes.answer(keys[0], "reading", coder="Ann Lee")
    codes.answer(keys[0], "Walking_Outdoor", coder="ann  lee")
    codes.answer(keys[0], "tv", coder="Bo")
    codes.answer(keys[1], "uncodeable", coder="Bo")
    codes.answer(keys[1], "kitchen", coder="Bo", field="Scene")
    assert codes.answers(field="activity").select("key", "coder", "label").rows() == [
        (keys[0], "Ann Lee", "walking outdoor"),
        (keys[0], "Bo", "TV"),
        (keys[1], "Bo", "uncodeable"),
    ]

    def disagreements():
        return codes.disagreements().select("key", "coders", "labels", "settled").rows()

    differing = (keys[0], ["Ann Lee", "Bo"], ["walking outdoor", "TV"])
    assert disagreements() == [(*differing, None)]
    codes.settle(keys[0], "cooking")
    assert disagreements() == [(*differing, "cooking")]
    assert codes.answers().filter(label="cooking")["coder"].to_list() == [None]
    codes.settle(keys[0], None)
    codes.answer(keys[0], None, coder="Bo")
    assert disagreements() == []
    assert study.table("photos").equals(before)

    study.forget(keys=[keys[1]], wearer="first")
    assert codes.answers()["coder"].to_list() == ["Ann Lee"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"label": "readng"}, "not among the labels for activity. Is it 'reading'"),
        ({"label": " "}, "not among the labels"),
        ({"label": "_"}, "not among the labels"),
        ({"coder": " "}, "name cannot be empty"),
        ({"field": "objects"}, "for the fields scene, activity"),
        ({"key": "0" * 16}, "No labelled photo"),
    ],
)
def test_a_faulty_answer_is_refused(study, keys, given, message):
    with pytest.raises(InputError, match=message):
        study.codes.answer(**{"key": keys[0], "label": "reading", "coder": "Ann"} | given)
    assert study.codes.answers().is_empty()


def test_progress_counts_only_what_was_drawn(study, keys):
    study.codes.sample(3, seed=1)
    assert study.codes.progress().rows() == [("activity", None, 0, 3)]
    drawn = study.codes.questions()["key"]
    for key in (*drawn[:2], next(key for key in keys if key not in drawn)):
        study.codes.answer(key, "reading", coder="Ann")
    study.codes.settle(drawn[2], "TV")
    assert study.codes.progress().rows() == [("activity", "Ann", 2, 3)]


def test_neighbours_are_never_held_forgotten_or_of_another_day(study, keys, tmp_path):
    def around(key):
        return study.codes.neighbours([key], wearer="first").select("key", "seconds").rows()

    study.codes.sample(100)
    desk = study.codes.desk("Ann")
    assert around(keys[5]) == [(keys[5 + step], 60 * step) for step in range(-3, 4)]
    assert [key for key, _ in around(keys[10])] == keys[7:]
    assert keys[4] in desk.plan().visible

    write_photos(tmp_path / "card", ["coffee"], MORNING + timedelta(seconds=310), seed=900)
    study.run(tmp_path / "card", wearer="first", review=True)
    (held,) = study.awaiting_review(wearer="first")
    study.forget(keys=[keys[4]], wearer="first")
    assert [key for key, _ in around(keys[5])] == [*keys[1:4], *keys[5:9]]
    assert desk.plan().visible.isdisjoint([held, keys[4]])
    with pytest.raises(InputError, match="No labelled photo"):
        study.codes.answer(held, "reading", coder="Ann")


def test_a_desk_takes_only_what_is_asked_and_follows_a_top_up(study, keys):
    study.codes.sample(1, seed=1)
    desk, (drawn,) = study.codes.desk("Ann"), study.codes.questions()["key"]
    neighbour = min(desk.plan().visible - {drawn})
    for faulty in (neighbour, "activity", "TV"), (drawn, "scene", "TV"), (drawn, "activity", "?"):
        with pytest.raises(InputError):
            desk.answer(*faulty)
    desk.answer(drawn, "activity", "TV")
    study.codes.sample(2, seed=1)
    assert desk.so_far()[1].select("number", "label").rows() == [(1, "TV"), (2, None), (3, None)]
    study.erase_pictures()
    assert not desk.plan().visible


def test_an_answer_does_not_wait_for_a_run_but_is_never_written_under_a_scrub(study, keys):
    with filelock.FileLock(study.folder / "study.lock"):
        study.codes.answer(keys[0], "reading", coder="Ann")
    with open_store(study.folder, write=True) as store:
        store.state.is_scrub_due = True
        with pytest.raises(BusyError):
            study.codes.answer(keys[1], "reading", coder="Ann")
    assert study.codes.answers()["key"].to_list() == [keys[0]]


def test_a_coders_app_is_refused_where_there_is_nothing_to_show(study, tmp_path):
    with pytest.raises(InputError, match="dayprint codes sample"):
        Server(study, coder="Ann")
    with pytest.raises(InputError, match="not both"):
        Server(study, "first", coder="Ann")
    table = tmp_path / "labels.csv"
    table.write_text("time,activity\n2026-03-02 09:00,TV\n2026-03-02 09:01,reading\n")
    without_pictures = Study(tmp_path / "table", publish_changes=False)
    without_pictures.run(table, wearer="p01")
    without_pictures.codes.sample(1)
    with pytest.raises(InputError, match="nothing to show"):
        Server(without_pictures, coder="Ann")


def test_a_fitted_classifier_does_not_narrow_what_the_next_coder_can_say(study):
    before = study.codes.choices()
    for number, key in enumerate(study.table("photos").drop_nulls("activity")["key"]):
        study.codes.answer(key, "TV" if number % 2 else "reading", coder="Ann")
    study.codes.fit()
    assert study.codes.choices() == before
