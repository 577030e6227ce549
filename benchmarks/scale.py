"""What users wait for after labelling, on synthetic studies.

python -m benchmarks.scale [week] [paper] [ten-times]
"""

import multiprocessing
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from benchmarks.timing import timed

SIZES = {"week": (1, 6_000), "paper": (7, 115_000), "ten-times": (70, 1_150_000)}
WHO = "simulated-1"


def make(folder, wearers, photos):
    from benchmarks.synthetic import make_study

    study = make_study(folder / "study", wearers, photos, files=folder / "photos")
    study.search("a first search builds the text model")
    times = (datetime(2030, 1, 1, 8) + timedelta(seconds=30 * n) for n in range(1200))
    (folder / "day.csv").write_text("time,activity\n" + "".join(f"{t},working\n" for t in times))
    (folder / "codes.txt").write_text("\n".join(f"code {n}: scene number {n}" for n in range(20)))


def commands(folder):
    source, who = [folder / "photos", "--cohort"], ["--wearer", WHO]
    hour = ["--from", "2026-03-03T10:00", "--to", "2026-03-03T11:00"]
    jobs = {
        "run --help": ["run", "--help"],
        "run, nothing new": ["run", *source],
        "run --dry-run": ["run", *source, "--dry-run"],
        "run, a day added to one wearer": ["run", folder / "day.csv", *who],
        "run, every wearer analysed anew": ["run", "--set", "valid_hours=5"],
        "people": ["people", *who],
        "people name": ["people", "name", "P001", "a name", *who],
        "search": ["search", "eating outdoors"],
        "codes use": ["codes", "use", folder / "codes.txt"],
        "export": ["export", folder / "out"],
        "forget": ["forget", *who, *hour, "--yes"],
    }
    for name, arguments in jobs.items():
        seconds, memory = timed("dayprint", *arguments, "--study", folder / "study")
        yield f"`{name}`", f"{seconds:.1f} s, {memory:.1f} GB"


def in_python(folder):
    from dayprint import Study

    study = Study(folder / "study", publish_changes=False)
    calls = {
        'table("photos")': lambda: study.table("photos"),
        "search, the first": lambda: study.search("eating outdoors"),
        "search, once loaded": lambda: study.search("walking a dog"),
        "people.merge, then table": lambda: (
            study.people.merge("P001", "P002", wearer=WHO),
            study.table("social"),
        ),
    }
    rows = []
    for name, call in calls.items():
        began = time.perf_counter()
        call()
        rows.append((f"Python: {name}", f"{time.perf_counter() - began:.2f} s"))
    return rows


def elsewhere(function, *arguments):
    """This process stays small, or its memory would count as that of the commands."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def main():
    for size in sys.argv[1:] or SIZES:
        print(f"| Job | {size} |")
        with tempfile.TemporaryDirectory() as name:
            elsewhere(make, Path(name), *SIZES[size])
            for rows in (commands, lambda folder: elsewhere(in_python, folder)):
                for job, cost in rows(Path(name)):
                    print(f"| {job} | {cost} |", flush=True)


if __name__ == "__main__":
    main()
