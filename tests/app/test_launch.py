"""Starting and stopping, and the results on disk."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time

import filelock
import httpx
import pytest

from dayprint import InputError, Study
from dayprint.app import publisher
from dayprint.app.server import Server

CORRECTION = {"start": "2026-03-02T09:00", "end": "2026-03-02T09:01", "activity": "knitting"}


def is_on_disk(study):
    return "knitting" in (study.folder / "tables" / "photos.csv").read_text("utf-8")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_missing_study_is_refused(tmp_path):
    with pytest.raises(InputError, match="There is no study"):
        Server(Study(tmp_path / "nothing"))


def test_a_taken_port_is_refused(labelled):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        Server(labelled, port=taken.getsockname()[1])


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_the_command_needs_no_browser_and_writes_results_as_it_stops(study, stop):
    command = [sys.executable, "-m", "dayprint", "serve", "--study", study.folder]
    no_browser = os.environ | {"BROWSER": "false", "DISPLAY": "", "TERM": ""}
    if sys.platform == "darwin":  # It would fall back on the user's own browser.
        command.append("--no-browser")
    with subprocess.Popen(
        command, env=no_browser, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            url = process.stdout.readline().split()[-1]
            with httpx.Client(trust_env=False, timeout=60, follow_redirects=True) as client:
                address = client.get(url).url.join("correct?wearer=first")
                client.post(address, json=CORRECTION, headers={"Origin": url.split("/?")[0]})
        finally:
            process.send_signal(getattr(signal, stop))
        said, complaints = process.communicate()
    assert is_on_disk(study)
    assert "token" not in said
    assert complaints == ""


def test_results_follow_in_the_background_once_the_study_is_free(connect, study, monkeypatch):
    monkeypatch.setattr(publisher, "QUIET_SECONDS", 0.1)
    client, obstacle = connect(study), study.folder / "tables" / "days.csv"
    obstacle.unlink()
    obstacle.mkdir()
    assert client.post("correct?wearer=first", json=CORRECTION).status_code == 200
    wait_until(lambda: "on disk are behind" in client.get("").text)
    obstacle.rmdir()
    wait_until(lambda: "on disk are behind" not in client.get("").text)
    assert is_on_disk(study)


def test_during_another_run_pages_show_and_changes_wait(connect, study):
    client = connect(study)
    with filelock.FileLock(study.folder / "study.lock"):
        for address in ("day?wearer=first&day=2026-03-02", "report.html"):
            assert client.get(address).status_code == 200
        refused = client.post("correct?wearer=first", json=CORRECTION)
    assert refused.status_code == 503
    assert "Another dayprint is writing" in refused.text


def test_a_change_waits_for_a_writer_that_is_soon_done(connect, study):
    client = connect(study)
    lock = filelock.FileLock(study.folder / "study.lock", thread_local=False)
    lock.acquire()
    threading.Timer(0.5, lock.release).start()
    assert client.post("correct?wearer=first", json=CORRECTION).status_code == 200


@pytest.mark.parametrize("change", ["correct", "forget"])
def test_a_launch_writes_what_a_killed_one_did_not(serve, study, change):
    killed = Study(study.folder, publish_changes=False)
    killed.correct(**CORRECTION, wearer="first")
    if change == "forget":
        killed.forget(everything=True, wearer="second")
    serve(study)
    assert is_on_disk(study)
    assert (study.folder / "report.html").exists()
