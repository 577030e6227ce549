import errno
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from unittest.mock import Mock

import pytest

from dayprint import DayprintError
from dayprint.vision.cache import built_once

GRAPH = b"graph " * 500_000


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("DAYPRINT_CACHE", str(tmp_path))
    return tmp_path / "graphs" / "image.onnx"


def test_a_graph_is_built_once(path):
    build = Mock(return_value=GRAPH)
    assert built_once(path, build) == built_once(path, build)
    assert build.call_count == 1


@pytest.mark.parametrize("damaged", [b"", GRAPH[:-1], GRAPH.upper()], ids=len)
def test_a_damaged_graph_is_built_again(path, tmp_path, damaged):
    built_once(path, lambda: GRAPH)
    for file in filter(lambda file: file.is_file(), tmp_path.rglob("*")):
        file.write_bytes(damaged)
    assert built_once(path, lambda: GRAPH).read_bytes() == GRAPH


@pytest.mark.parametrize(
    "lock",
    [lambda *_, **__: nullcontext(), Mock(side_effect=OSError(errno.ENOLCK, "No locks"))],
    ids=["holds nobody", "fails"],
)
def test_builders_need_no_lock(path, monkeypatch, lock):
    monkeypatch.setattr("filelock.FileLock", lock)
    together = threading.Barrier(6, timeout=30)

    def build():
        together.wait()
        return GRAPH

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(lambda _: built_once(path, build).read_bytes() == GRAPH, range(6)))
    assert len(list(path.parent.iterdir())) == 1


def test_a_full_disk_names_the_cache_and_leaves_no_scrap(path, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    with pytest.raises(DayprintError, match=r"No space left.*DAYPRINT_CACHE") as raised:
        built_once(path, lambda: GRAPH)
    assert str(tmp_path) in str(raised.value)
    assert not any(file.stat().st_size for file in path.parent.iterdir())
