"""The hub here is a small server on loopback."""

import errno
import hashlib
import os
import subprocess
import sys
import threading
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest.mock import Mock

import huggingface_hub
import pytest
from command import dayprint
from photo_days import write_photos

from dayprint import DayprintError, InputError, Study
from dayprint.vision.weights import MODEL_FILES, ModelFiles


@pytest.fixture
def hub(tmp_path):
    class Answer(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(server.status)

        def log_message(self, *_):
            pass

    def answering(status):
        server.status = status
        address = f"http://127.0.0.1:{server.server_port}"
        env = {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path / "hub"), "DAYPRINT_MODELS": ""}
        return {"env": env, "before": "import time; time.sleep = lambda _: None  # between retries"}

    with HTTPServer(("127.0.0.1", 0), Answer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield answering
        server.shutdown()


@pytest.fixture
def run(tmp_path):
    """A run whose models folder has the image model, and no face model."""
    write_photos(tmp_path / "photos", ["astronaut"])
    (tmp_path / "models").mkdir()
    (tmp_path / "models" / "model.safetensors").symlink_to(ModelFiles().get("siglip"))
    return (
        "run",
        tmp_path / "photos",
        "--study",
        tmp_path / "study",
        "--models",
        tmp_path / "models",
    )


def test_a_refusal_moves_auto_on_and_the_study_keeps_its_choice(hub, run, tmp_path):
    assert "viola-jones+basic" in dayprint(*run, **hub(403))
    write_photos(tmp_path / "photos", ["astronaut", "coffee"])
    assert "1 labelled" in dayprint(*run, **hub(500))
    assert Study(tmp_path / "study").table("social")["face_descriptor"].to_list() == ["basic"]


def test_a_server_error_is_reported_and_the_next_run_carries_on(hub, run, tmp_path):
    printed = dayprint(*run, "--faces", "count", status=2, **hub(500))
    assert "Fetching YuNet (face detector), 0.2 MB" in printed
    assert "Could not download YuNet" in printed
    assert "1 labelled" in dayprint(*run, **hub(404))
    assert Study(tmp_path / "study").provenance()["faces"] == "count"


def test_another_models_weights_in_the_folder_are_passed_over(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"something else")
    assert ModelFiles(tmp_path).get("siglip").parent != tmp_path


def test_a_wrong_file_in_the_models_folder_is_refused(tmp_path):
    (tmp_path / MODEL_FILES["yunet"].name).write_bytes(b"something else")
    with pytest.raises(InputError, match="is damaged or is not YuNet"):
        ModelFiles(tmp_path).get("yunet")


WEIGHTS = b"weights " * 100
PINNED = MODEL_FILES["yunet"].revision


@pytest.fixture
def serving(tmp_path, monkeypatch):
    """A hub that has one small model under `revisions`, and notes what it is asked."""
    digest = hashlib.sha256(WEIGHTS).hexdigest()

    class Answer(BaseHTTPRequestHandler):
        def do_HEAD(self):
            revision = self.path.split("/")[-2]
            server.asked.append((self.command, revision))
            self.send_response(200 if revision in server.revisions else 404)
            self.send_header("X-Repo-Commit", server.revisions.get(revision, "0" * 40))
            self.send_header("ETag", f'"{digest}"')
            self.send_header("Content-Length", len(server.content))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(server.content)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Answer) as server:
        server.asked, server.revisions, server.content = [], {PINNED: PINNED}, WEIGHTS
        address = f"http://127.0.0.1:{server.server_port}"
        download = partial(huggingface_hub.hf_hub_download, endpoint=address)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setitem(MODEL_FILES, "yunet", replace(MODEL_FILES["yunet"], sha256=digest))
        monkeypatch.setenv("DAYPRINT_MODELS", "")
        monkeypatch.setenv("DAYPRINT_CACHE", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_pinned_revision_is_fetched_once(serving):
    assert ModelFiles().get("yunet") == ModelFiles().get("yunet")
    assert serving.asked == [("HEAD", PINNED), ("GET", PINNED)]


def test_a_download_of_another_revision_will_do(serving):
    serving.revisions = {"main": "1" * 40}
    assert ModelFiles().get("yunet").parent.name == "1" * 40
    serving.asked.clear()
    assert ModelFiles().get("yunet").read_bytes() == WEIGHTS
    assert serving.asked == []


@pytest.mark.parametrize("link_deleted", [False, True])
def test_a_damaged_download_is_fetched_again(serving, link_deleted):
    path, said = ModelFiles().get("yunet"), []
    path.write_bytes(WEIGHTS[:-1])
    if link_deleted:
        path.unlink()
    assert ModelFiles(announce=said.append).get("yunet").read_bytes() == WEIGHTS
    assert any("damaged" in line for line in said)


def test_a_hub_that_sends_the_wrong_bytes_is_named_and_tried_again(serving):
    serving.content = WEIGHTS.upper()
    with pytest.raises(DayprintError, match="What the hub sends"):
        ModelFiles().get("yunet")
    serving.content = WEIGHTS
    assert ModelFiles().get("yunet").read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    "fault",
    [
        OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)),
        RuntimeError(f"Data processing error: {os.strerror(errno.EDQUOT)} (os error 122)"),
    ],
)
def test_a_full_disk_names_the_hubs_cache(serving, monkeypatch, tmp_path, fault):
    monkeypatch.setattr("huggingface_hub.file_download.http_get", Mock(side_effect=fault))
    with pytest.raises(DayprintError, match="Cannot store YuNet") as raised:
        ModelFiles().get("yunet")
    assert str(tmp_path / "hub") in str(raised.value)


def test_xet_has_no_telemetry_whichever_hub_library_starts_it(hub):
    pytest.importorskip("hf_xet", reason="this processor has no Xet")
    # Version 2.0 of the hub's library starts Xet with these defaults, and passes on nothing.
    program = """
import contextlib, hf_xet
from dayprint.vision.weights import ModelFiles, RefusedError
with contextlib.suppress(RefusedError):
    ModelFiles().get("yunet")
print(dict(hf_xet.XetConfig().items()).get("telemetry.enabled", False))
"""
    env = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    printed = subprocess.check_output([sys.executable, "-c", program], env=env | hub(403)["env"])
    assert printed.split() == [b"False"]
