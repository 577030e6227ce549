"""A stored day is read as events. Its embeddings are simulated, from prompts of what it shows."""

import shutil
from datetime import timedelta
from itertools import groupby

import numpy as np
import polars as pl
import pytest
from command import csv_tables
from photo_days import MORNING
from simulated_looks import CEILING, DESK, MEAL, STREET, embeddings_of

from benchmarks.synthetic import RECIPE
from dayprint import Study
from dayprint.stages.read import events
from dayprint.store import Source, Wearer, open_store
from dayprint.vision.labels import best_labels

OFFICE_DAY = [DESK] * 40 + [CEILING] * 6 + [DESK] * 44 + [STREET] * 6 + [DESK] * 24
"""An hour at two photos a minute, with a glance at the ceiling and a walk of three minutes."""


def add(folder, looks, start=MORNING, seed=0, with_a_face=()):
    random, count = np.random.default_rng(seed), len(looks)
    vectors = embeddings_of(looks, random)
    keys = [f"{seed:08x}{n:08x}" for n in range(count)]
    with open_store(folder, write=True, create=True) as store, store.transaction():
        store.state.recipe = RECIPE
        wearer = store.wearers.find("p01") or store.wearers.save(Wearer("p01"))
        rows = pl.DataFrame(
            {
                "id": range(1000 * seed + 1, 1000 * seed + 1 + count),
                "stamp": [start + timedelta(seconds=30 * n) for n in range(count)],
                "faces": [int(n in with_a_face) for n in range(count)],
                **dict.fromkeys(("key", "mark", "photo", "file"), keys),
                **{kind: best_labels(kind, np.float32(vectors)) for kind in ("scene", "activity")},
                **{"stamp_is_utc": False, "state": "done", "width": 640, "height": 480},
                "face_models": RECIPE.face_models,
                "source": store.sources.save(wearer, Source("nowhere")).id,
            }
        )
        store.photos.add(wearer, rows)
        for row, vector in zip(rows.to_dicts(), vectors, strict=True):
            sketch = random.integers(120, 136, 576, np.uint8)  # Faint, and never the same.
            store.embeddings.add(row["id"], vector.tobytes(), sketch.tobytes())
            if row["faces"]:
                look = np.float16(1 + random.normal(0, 0.6, 256))
                face = {"x": 200, "y": 100, "w": 90, "h": 110, "score": 0.93, "sharpness": 0.6}
                face |= {"yaw": 0.1, "pitch": 0.5, "descriptor": look.tobytes(), "crop": None}
                store.faces.replace(row["id"], row["key"], [face])
        store.wearers.touch(wearer)
    return Study(folder)


@pytest.fixture
def office(tmp_path):
    study = add(tmp_path / "study", OFFICE_DAY)
    study.run()
    return study


def runs(study, column="activity"):
    return [(label, len(list(run))) for label, run in groupby(study.table("photos")[column])]


def test_photos_events_and_time_use_tell_one_story(office):
    assert runs(office) == [("working", 90), ("walking outdoor", 6), ("working", 24)]
    assert runs(office, "event") == [(1, 90), (2, 6), (3, 24)]
    assert office.table("events").select("activity", "setting", "photos").rows() == [
        ("working", "indoor", 90),
        ("walking outdoor", "outdoor", 6),
        ("working", "indoor", 24),
    ]
    used = office.table("time_use").filter(kind="activity").select("label", "minutes")
    assert used.rows() == [("walking outdoor", 3), ("working", 56.5)]
    ceiling = office.table("photos")[40:46]
    assert ceiling["photo_activity"].to_list() == ["resting"] * 6
    assert ceiling["usable"].all()


def test_each_photo_alone_is_still_to_be_had(office):
    office.run(settings={"reading": "photo"})
    photos = office.table("photos")
    assert photos["activity"][40:46].to_list() == ["resting"] * 6
    assert photos["activity"].equals(photos["photo_activity"])
    assert photos["confidence"].count() == 0
    assert "sequence of events" not in (office.folder / "report.html").read_text("utf-8")
    office.run(settings={"reading": "events"})
    assert "sequence of events" in (office.folder / "report.html").read_text("utf-8")


def test_a_correction_splits_its_event_and_changes_no_other_photo(office):
    before = office.table("photos")
    office.correct("2026-03-02 09:05", "2026-03-02 09:09:30", activity="meeting")
    office.correct("2026-03-02 09:30", "2026-03-02 09:34:30", scene="patio")
    assert runs(office)[:3] == [("working", 10), ("meeting", 10), ("working", 70)]
    assert runs(office, "event")[:5] == [(1, 10), (2, 10), (3, 40), (4, 10), (5, 20)]
    told = office.table("events")
    assert told["confidence"][1] == 1
    assert told.select("activity", "place", "setting").row(3) == (
        "working",
        "garden or farm",
        "outdoor",
    )
    office.correct("2026-03-02", "2026-03-02", activity=None, scene=None)
    assert office.table("photos").equals(before)


def test_a_forgotten_photo_cuts_its_event_and_changes_no_label(tmp_path):
    study = add(tmp_path / "study", [DESK] * 20 + [CEILING] * 6)
    assert runs(study) == [("working", 26)]
    study.forget("2026-03-02 09:09:30", "2026-03-02 09:09:30")
    assert runs(study) == [("working", 25)]
    assert runs(study, "event") == [(1, 19), (2, 6)]


def test_the_order_of_import_changes_nothing(office, tmp_path):
    later = MORNING + timedelta(minutes=22)
    results = []
    for order in ([0, 1], [1, 0]):
        for part in order:
            looks, start = (OFFICE_DAY[44:], later) if part else (OFFICE_DAY[:44], MORNING)
            study = add(tmp_path / f"first-{order[0]}", looks, start, seed=part)
            study.run()
        results.append(csv_tables(study.folder))
    assert results[0] == results[1]
    assert runs(study) == runs(office)


def test_only_a_day_that_changed_is_read_again(office, monkeypatch):
    days, read_day = [], events.read_day
    monkeypatch.setattr(
        events, "read_day", lambda day, *rest: days.append(day.height) or read_day(day, *rest)
    )
    office.correct("2026-03-02", "2026-03-02", activity="TV")
    add(office.folder, [STREET] * 10, MORNING + timedelta(days=1), seed=1).run()
    assert days == [10]


def test_an_erased_study_keeps_its_events_and_takes_corrections(office):
    before = csv_tables(office.folder)
    office.erase_pictures()
    shutil.rmtree(office.folder / "cache")
    office.run()
    assert csv_tables(office.folder) == before
    office.correct("2026-03-02 09:05", "2026-03-02 09:09:30", activity="meeting")
    assert office.table("events").height == 5


def test_a_meal_follows_its_company_and_decisions_about_it(tmp_path):
    study = add(tmp_path / "study", [MEAL] * 40, with_a_face=range(0, 40, 3))
    study.run()
    assert runs(study) == [("eating together", 40)]
    study.people.mark("P001", "not a person")
    assert runs(study) == [("drinking/eating alone", 40)]
    assert study.table("events")["activity"].to_list() == ["drinking/eating alone"]
    study.people.undo()
    assert study.table("interactions")["activity"].to_list() == ["eating together"]


def test_a_patterns_typical_photos_show_it(tmp_path):
    for day in range(4):  # The middle of each stay at the desk is a long look at the ceiling.
        looks = [STREET] * 60 + [DESK] * 56 + [CEILING] * 8 + [DESK] * 56 + [STREET] * 60
        study = add(tmp_path / "study", looks, MORNING + timedelta(days=day), seed=day)
    study.run(routines="dbscan", settings={"dbscan_min_slots": 2})
    typical = study.table("typical_photos").select("key").join(study.table("photos"), "key")
    assert set(typical.filter(activity="working")["photo_activity"]) == {"working"}


def test_a_label_table_is_never_smoothed(office, tmp_path):
    labels = ["TV"] * 5 + ["driving"] + ["TV"] * 5
    rows = "".join(f"2026-03-04 08:00:{5 * n:02d},{label}\n" for n, label in enumerate(labels))
    (tmp_path / "t.csv").write_text("time,activity\n" + rows)
    office.run(tmp_path / "t.csv", wearer="p01")
    assert runs(office)[-3:] == [("TV", 5), ("driving", 1), ("TV", 5)]
