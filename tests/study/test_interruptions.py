"""Real signals, a real limit on disk, and a real cluster: each must end as an unbroken run does."""

import os
import random
import signal
import sqlite3
import time
from contextlib import closing

import pytest
from command import csv_tables, dayprint, start
from photo_days import write_photos

from dayprint import DayprintError, Progress, Study

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")
PHOTOS = 40
COMMIT_OFTEN = "import dayprint.stages.label.labelling as l; l._COMMIT_SECONDS = 0.05"


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    write_photos(folder, ["coffee", "rocket", "chelsea", "astronaut"] * (PHOTOS // 4))
    return folder


@pytest.fixture(scope="module")
def unbroken(photos, face_model, tmp_path_factory):
    study = Study(tmp_path_factory.mktemp("unbroken") / "study")
    study.run(photos, faces=face_model)
    return csv_tables(study.folder)


def labelled_in(folder):
    try:
        with closing(
            sqlite3.connect(f"file:{folder / 'study.sqlite'}?mode=rw", uri=True)
        ) as database:
            return database.execute("SELECT count(*) FROM embeddings").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def wait_until(reached, process):
    while not reached():
        assert process.poll() is None, process.communicate()
        time.sleep(0.002)


def test_kills_at_any_moment_lose_nothing(photos, unbroken, face_model, tmp_path):
    folder, chance = tmp_path / "study", random.Random(0)
    moments = [
        (signal.SIGKILL, (folder / "study.sqlite").exists),
        (signal.SIGKILL, lambda: labelled_in(folder) > 2),
        (signal.SIGINT, lambda: labelled_in(folder) > 14),
        (signal.SIGKILL, lambda: any(folder.glob(".partial/*/*.parquet"))),
        (signal.SIGKILL, lambda: any(folder.glob(".partial/tables/*.csv"))),
    ]
    for kill, reached in moments:
        process = start(
            "run", photos, "--study", folder, "--faces", face_model, before=COMMIT_OFTEN
        )
        wait_until(reached, process)
        time.sleep(chance.uniform(0, 0.005))
        process.send_signal(kill)
        printed = process.communicate()[1]
        if kill == signal.SIGINT:
            assert process.returncode == 130
            assert "What was finished is kept" in printed
            assert 14 < Study(folder).table("photos")["usable"].sum() < PHOTOS
    assert "0 labelled" in dayprint("run", photos, "--study", folder)
    assert csv_tables(folder) == unbroken


def test_a_full_disk_gets_a_plain_message_and_loses_nothing(photos, unbroken, face_model, tmp_path):
    folder = tmp_path / "study"
    Study(folder).run(photos, review=True, faces=face_model)
    Study(folder).sign_off()
    earlier, room = csv_tables(folder), (folder / "study.sqlite").stat().st_size + 20_000
    limit = f"{COMMIT_OFTEN}\nimport resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({room}, {room}))"
    assert "is kept" in dayprint("run", "--study", folder, before=limit, status=2)
    assert csv_tables(folder) == earlier
    assert 0 < Study(folder).run().labelled < PHOTOS
    assert csv_tables(folder) == unbroken


def test_a_disk_too_full_for_the_results_keeps_the_earlier_ones(study):
    earlier, full = (
        csv_tables(study.folder),
        "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (999, 999))",
    )
    options = ["--study", study.folder, "--set", "valid_hours=0"]
    assert "is kept" in dayprint("run", *options, before=full, status=2)
    assert csv_tables(study.folder) == earlier


def test_a_cluster_that_loses_a_worker_gives_the_same_tables(
    photos, unbroken, face_model, tmp_path
):
    from distributed import LocalCluster

    folder = tmp_path / "study"
    shape = {"n_workers": 2, "threads_per_worker": 1, "local_directory": tmp_path}
    with LocalCluster(host="127.0.0.1", dashboard_address=None, **shape) as cluster:
        options = ["--study", folder, "--faces", face_model, "--cluster", cluster.scheduler_address]
        process = start("run", photos, *options, before=COMMIT_OFTEN)
        wait_until(lambda: labelled_in(folder) > 4, process)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert labelled_in(folder) < PHOTOS
        assert f"{PHOTOS} labelled" in "".join(process.communicate(timeout=300))
    assert csv_tables(folder) == unbroken


def test_a_run_says_so_when_the_last_worker_goes_and_carries_on_with_the_next(photos, tmp_path):
    from distributed import LocalCluster

    shape = {"n_workers": 1, "threads_per_worker": 1, "local_directory": tmp_path}
    in_threads = {"processes": False, "protocol": "tcp://"}
    with LocalCluster(host="127.0.0.1", dashboard_address=None, **shape, **in_threads) as cluster:

        class Listener(Progress):
            def begin(self, job, total):
                if job == "Labelling photos":
                    cluster.scale(0)
                    while cluster.scheduler.workers:
                        time.sleep(0.05)

            def note(self, text):
                notes.append(text)
                if "no worker left" in text:
                    cluster.scale(1)

        notes = []
        study = Study(tmp_path / "study", progress=Listener())
        summary = study.run(photos, faces="off", cluster=cluster.scheduler_address)
    assert summary.labelled == PHOTOS
    assert ["no worker left" in note for note in notes].count(True) == 1


def test_an_address_that_is_no_scheduler_is_named(photos, tmp_path):
    with pytest.raises(DayprintError, match="Cannot reach a Dask scheduler"):
        Study(tmp_path / "study").run(photos, cluster="nonsense://127.0.0.1:1")
