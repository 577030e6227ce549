"""The hub here is a small server on loopback that gives one answer to everything."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from command import dayprint
from photo_days import write_photos

from dayprint import InputError, Study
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
