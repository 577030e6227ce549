import errno
import signal
import subprocess
import sys

import pytest
from command import dayprint, start
from photo_days import write_photos
from PIL import Image

from dayprint import DayprintError, InputError, Study
from dayprint.memory import MB, _unused_memory, plain_memory_faults

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds these limits")


def limit(kind, megabytes):
    return (
        "import resource as r; r.setrlimit(r.RLIMIT_CORE, (0, 0)); "
        f"r.setrlimit(r.RLIMIT_{kind}, ({megabytes * MB}, -1))\n"
    )


@pytest.mark.parametrize(
    "fault",
    [
        MemoryError(),
        OSError(errno.ENOMEM, "Cannot allocate memory"),
        RuntimeError("can't start new thread"),
        RuntimeError("Exception from core.cpp:109: Resource temporarily unavailable"),
        RuntimeError("Exception from src/inference/src/cpp/core.cpp:109: std::bad_alloc"),
        ImportError("libopenvino.so: failed to map segment from shared object"),
    ],
)
def test_a_lack_of_memory_is_named_even_if_taken_for_something_else(fault):
    with pytest.raises(DayprintError, match="Out of memory"), plain_memory_faults():
        raise fault
    with pytest.raises(DayprintError, match="Out of memory"), plain_memory_faults():
        raise InputError("The model is damaged.") from fault


@pytest.mark.parametrize("fault", [KeyError("a"), InputError("No column 'out of memory'.")])
def test_other_faults_pass_unchanged(fault):
    with pytest.raises(type(fault)) as raised, plain_memory_faults():
        raise fault
    assert raised.value is fault


def test_a_batch_jobs_limit_counts_and_files_in_memory_do_not(tmp_path):
    for name, content in {
        "proc/meminfo": "MemAvailable: 9000 kB\nSwapFree: 0 kB\n",
        "proc/self/cgroup": "0::/job/step\n",
        "sys/fs/cgroup/job/step/memory.max": "max\n",
        "sys/fs/cgroup/job/memory.max": "5000\n",
        "sys/fs/cgroup/job/memory.stat": "anon 2000\nfile 2900\n",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    assert _unused_memory(tmp_path) == 3000


@on_linux
@pytest.mark.parametrize(
    ("kind", "megabytes"), [("AS", 200), ("AS", 1000), ("DATA", 100), ("DATA", 450)]
)
def test_too_little_memory_gives_one_message_and_spoils_nothing(tmp_path, kind, megabytes):
    write_photos(tmp_path / "photos", ["coffee"])
    run = ("run", tmp_path / "photos", "--study", tmp_path / "study", "--faces", "off")
    printed = dayprint(*run, before=limit(kind, megabytes), status=2)
    assert printed.splitlines()[-1].startswith("dayprint: Out of memory")
    assert Study(tmp_path / "study").run(tmp_path / "photos").labelled == 1


def instead_of_listing_models(code):
    patch = f"import os, time, dayprint.cli.models as m; m.list_models = lambda *_: {code}"
    return limit("AS", 4000) + patch


@on_linux
@pytest.mark.parametrize("end", ["os.abort()", "os._exit(1)"])
def test_a_native_end_under_a_limit_is_put_into_words(end):
    before = instead_of_listing_models(end)
    assert "Out of memory" in dayprint("models", before=before, status=2)


@on_linux
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_under_a_limit_a_signal_still_stops_the_work(stop):
    before = instead_of_listing_models("(print(flush=True), time.sleep(60))")
    process = start("models", before=before)
    process.stdout.readline()
    process.send_signal(stop)
    process.communicate(timeout=20)  # The pipes close only when the worker has gone too.
    assert process.returncode in (128 + stop, -stop)


@on_linux
@pytest.mark.parametrize(
    ("name", "options"),
    [("a.jpg", {"progressive": True}), ("a.webp", {"method": 0}), ("a.avif", {"speed": 10})],
)
def test_a_sound_photo_is_never_called_damaged_for_lack_of_memory(tmp_path, name, options):
    Image.new("RGB", (3000, 3000), "teal").save(tmp_path / name, **options)
    program = """
import resource, sys
from pathlib import Path
from dayprint.memory import OutOfMemoryError, plain_memory_faults
from dayprint.pictures import decode
for spare in range(2, 400, 6):
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + spare * 2**20, -1))
    try:
        with plain_memory_faults():
            sys.exit(print(decode(Path(sys.argv[1])).width))
    except OutOfMemoryError:
        print("short")
"""
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path / name]).split()
    assert (printed[0], printed[-1]) == (b"short", b"3000")
