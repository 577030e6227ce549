"""Coding a day step by step from Python, and undoing the steps."""

import datetime as dt
import shutil
import sqlite3
import threading
from contextlib import closing

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from photo_days import write_photos

from benchmarks.synthetic import make_study
from dayprint import CodedAlreadyError, InputError, Progress, Study

MONDAY, FIRST = dt.date(2026, 3, 2), {"wearer": "first"}
LABELS = ["key", "event", "activity", "scene", "place", "setting", "objects", "activity_by"]


@pytest.fixture(scope="module")
def simulated_to_copy(tmp_path_factory):
    return make_study(tmp_path_factory.mktemp("simulated"), wearers=1, photos=300, people=1).folder


@pytest.fixture
def simulated(simulated_to_copy, tmp_path):
    return Study(shutil.copytree(simulated_to_copy, tmp_path / "study"), publish_changes=False)


@pytest.fixture
def diary(tmp_path):
    """Twenty minutes each of work and lunch, and after a break a walk. Such rows are not read."""
    (tmp_path / "diary.csv").write_text(
        "start,end,activity\n2026-03-02 09:00,2026-03-02 09:20,work\n"
        "2026-03-02 09:20,2026-03-02 09:40,lunch\n2026-03-02 12:00,2026-03-02 12:20,walk\n"
    )
    Study(tmp_path / "study").run(tmp_path / "diary.csv")
    return Study(tmp_path / "study", publish_changes=False)


def events(study):
    """As the day's view has them, which must be what a whole analysis then publishes."""
    quick = study.corrections.day(MONDAY).events.select("photos", "activity").rows()
    assert quick == study.table("events").filter(day=MONDAY).select("photos", "activity").rows()
    return quick


def test_events_are_split_joined_and_moved_and_each_step_is_undone(diary):
    keys, editor = diary.table("photos")["key"], diary.corrections
    states = [events(diary)]
    assert states[0] == [(20, "work"), (20, "lunch"), (20, "walk")]
    for step, expected in (
        (lambda: editor.split(keys[5]), [(5, "work"), (15, "work"), (20, "lunch")]),
        (lambda: editor.move_start(keys[25], -3), [(5, "work"), (12, "work"), (23, "lunch")]),
        (lambda: editor.move_start(keys[6], 2), [(7, "work"), (10, "work"), (23, "lunch")]),
        (lambda: editor.join(keys[39]), [(7, "work"), (33, "work")]),
    ):
        step()
        states.append(events(diary))
        assert states[-1] == [*expected, (20, "walk")]
    for before in reversed(states[:-1]):
        Study(diary.folder, publish_changes=False).corrections.undo()
        assert events(diary) == before
    with pytest.raises(InputError, match="no correction to undo"):
        editor.undo()


def test_what_cannot_be_done_to_an_event_is_refused(diary):
    keys, editor = diary.table("photos")["key"], diary.corrections
    for step, message in (
        (lambda: editor.split(keys[20]), "begins at this photo already"),
        (lambda: editor.join(keys[3]), "first event"),
        (lambda: editor.join(keys[45]), "saw nothing"),
        (lambda: editor.move_start(keys[25], 20), "no photo left"),
        (lambda: editor.move_start(keys[25], -20), "no photo left"),
        (lambda: editor.confirm(keys[:3], field="scene"), "no scene to confirm"),
        (lambda: diary.correct(keys=keys[:3], setting="underwater"), "indoor or outdoor"),
    ):
        with pytest.raises(InputError, match=message):
            step()
    assert editor.last() is None


def test_a_join_keeps_coded_labels_and_asks_between_two(diary):
    keys, editor = diary.table("photos")["key"], diary.corrections
    editor.confirm(keys[20:40])
    editor.join(keys[20], replace=False)
    assert events(diary)[0] == (40, "lunch")
    editor.undo()
    editor.confirm(keys[:20])
    with pytest.raises(CodedAlreadyError, match=r"20 photos as “lunch” \(20\)"):
        editor.join(keys[20], replace=False)


def test_labels_that_came_with_a_join_are_replaced_without_asking(diary):
    keys = diary.table("photos")["key"]
    diary.corrections.join(keys[20])
    assert diary.corrections.label({"activity": "talk"}, keys=keys[:40], replace=False).photos == 40


STEP = st.tuples(
    st.sampled_from(["activity", "scene", "place", "confirm", "split", "join", "move", "undo"]),
    st.integers(0, 299),
    st.integers(-4, 4),
)


@settings(max_examples=4, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEP, min_size=6, max_size=12))
def test_the_quick_day_is_the_analysed_one_and_undo_restores_it(simulated, steps):
    editor, before = simulated.corrections, simulated.table("photos")
    for act, at, by in steps:
        key, keys = before["key"][at], before["key"][at : at + 5 + by]
        label = {"activity": "reading", "scene": "kitchen", "place": "shop"}.get(act)
        acts = {"confirm": (editor.confirm, keys), "split": (editor.split, key)}
        acts |= {"join": (editor.join, key), "move": (editor.move_start, key, by)}
        call, *arguments = acts.get(act, (editor.undo,))
        try:
            editor.label({act: label}, keys=keys) if label else call(*arguments)
        except InputError:
            continue
    columns = [*LABELS, "confidence", "place_by", "setting_by"]
    days = before["day"].unique(maintain_order=True)
    quick = pl.concat(editor.day(day).photos.select(columns) for day in days)
    assert quick.rows() == simulated.table("photos").select(columns).rows()
    while editor.last():
        editor.undo()
    assert simulated.table("photos").equals(before)


def test_place_and_setting_are_corrected(simulated):
    keys = simulated.table("photos")["key"]
    simulated.correct(keys=keys, scene="kitchen", activity="cooking")
    simulated.correct(keys=keys[:3], place="Nature")
    simulated.correct(keys=keys[3:6], place="restaurant or bar", setting="Outdoors")
    simulated.correct(keys=keys[6:9], place="Allotment")
    rows = simulated.table("photos").select("scene", "place", "setting", "event")[0:10:3].rows()
    assert rows == [
        ("kitchen", "nature", "outdoor", 1),
        ("kitchen", "restaurant or bar", "outdoor", 2),
        ("kitchen", "Allotment", "indoor", 3),
        ("kitchen", "home", "indoor", 4),
    ]
    places = simulated.table("time_use").filter(kind="place")["label"]
    assert set(places) == {"nature", "restaurant or bar", "Allotment", "home"}


def test_dark_and_held_photos_are_left_out_and_not_counted(study, tmp_path):
    write_photos(tmp_path / "more", ["coffee"], dt.datetime(2026, 3, 2, 9, 11), seed=900)
    study.run(tmp_path / "more", review=True, **FIRST)
    change = study.corrections.label({"activity": "knitting"}, MONDAY, MONDAY, **FIRST)
    assert (change.photos, change.left_out) == (10, {"dark": 1, "not labelled yet": 1})
    assert study.correct("2026-03-02 09:08", "2026-03-02 09:08", activity="TV", **FIRST) == 0
    study.sign_off(**FIRST)
    study.run()
    assert study.table("photos", **FIRST).filter(activity="knitting").height == 10


def test_what_undo_could_bring_back_goes_with_a_photo_and_loses_a_forgotten_name(company):
    photos = company.table("photos")
    alone = photos.join(company.table("faces"), "key", "anti")["key"][:2]
    company.people.name("P001", "Wilhelmina")
    company.correct(keys=alone[:1], activity="secret errand")
    company.correct(keys=alone[1:], activity="waiting for Wilhelmina", place="Wilhelmina's")
    company.correct(keys=alone, activity="waiting", place="home")
    company.forget(keys=alone[:1])
    company.forget(person="P001", interactions=False)
    stored = (company.folder / "study.sqlite").read_bytes()
    assert b"secret errand" not in stored
    assert b"Wilhelmina" not in stored
    assert company.corrections.undo().photos == 1
    row = company.table("photos").filter(key=alone[1]).select("activity", "place").row(0)
    assert row == ("waiting for someone", "someone's")
    company.forget(everything=True)
    with closing(sqlite3.connect(company.folder / "study.sqlite")) as database:
        assert database.execute("SELECT count(*) FROM undo").fetchone() == (0,)


def test_a_step_neither_waits_for_an_analysis_nor_is_lost_in_one(simulated):
    began, may_go_on = threading.Event(), threading.Event()

    class Stalling(Progress):
        def begin(self, *_):
            began.set()
            assert may_go_on.wait(30)

    study = Study(simulated.folder, progress=Stalling(), publish_changes=False)
    keys = study.table("photos")["key"]
    study.correct(keys=keys[:2], activity="knitting")
    assert not began.is_set()
    (publishing := threading.Thread(target=study.publish)).start()
    assert began.wait(30)
    study.correct(keys=keys[2:4], activity="darning")
    shown = study.corrections.day(MONDAY).photos["activity"][:4].to_list()
    threading.Timer(0.5, may_go_on.set).start()
    assert Study(study.folder).table("photos")["activity"][2] == "darning"  # Another has to wait.
    publishing.join()
    assert (
        shown
        == study.table("photos")["activity"][:4].to_list()
        == ["knitting"] * 2 + ["darning"] * 2
    )
    assert not study.is_published()


def test_an_import_of_codes_is_one_step(study, tmp_path):
    before = study.table("photos")
    (tmp_path / "codes.csv").write_text(
        "start,end,activity\n2026-03-02 09:00,2026-03-02 09:03,TV\n"
    )
    study.codes.import_file(tmp_path / "codes.csv", **FIRST)
    assert study.corrections.undo(**FIRST).kind == "import"
    assert study.table("photos").equals(before)


def test_time_that_is_coded_as_not_observed_can_be_coded_again(simulated):
    keys, editor = simulated.table("photos")["key"][:6], simulated.corrections
    assert simulated.correct(keys=keys[2:4], activity="uncodeable;camera taken off") == 2
    usable = [True, True, False, False, True, True]
    assert editor.day(MONDAY).photos["usable"][:6].to_list() == usable
    assert simulated.table("photos")["usable"][:6].to_list() == usable
    assert editor.label({"scene": "kitchen"}, keys=keys).left_out == {"coded as not observed": 2}
    assert simulated.correct(keys=keys, activity="cooking") == 6
    assert editor.day(MONDAY).photos["activity"][:6].to_list() == ["cooking"] * 6
    assert [editor.undo().photos for _ in range(3)] == [6, 4, 2]
    assert editor.day(MONDAY).photos["usable"][:6].all()
