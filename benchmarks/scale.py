"""What users wait for after labelling, on synthetic studies.

python -m benchmarks.scale [week] [paper] [ten-times] [cohort]
"""

import multiprocessing
import os
import re
import sys
import tempfile
import time
from datetime import datetime, timedelta
from itertools import cycle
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
    sheet = folder / "sheet.csv"
    hour = ["--from", "2026-03-03T10:00", "--to", "2026-03-03T11:00"]
    jobs = {
        "run --help": ["run", "--help"],
        "run, nothing new": ["run", *source],
        "run, nothing new, no source": ["run"],
        "run --quick, nothing new, no source": ["run", "--quick"],
        "run --dry-run": ["run", *source, "--dry-run"],
        "run, a day added to one wearer": ["run", folder / "day.csv", *who],
        "run, every wearer analysed anew": ["run", "--set", "valid_hours=5"],
        "people": ["people", *who],
        "people name": ["people", "name", "P001", "a name", *who],
        "search": ["search", "eating outdoors"],
        "codes sample 400": ["codes", "sample", "400", "--seed", "1", "--out", sheet],
        "codes import, a coder's 400": ["codes", "import", sheet, "--coder", "first"],
        "epochs": ["epochs", folder / "epochs.parquet"],
        "codes use": ["codes", "use", folder / "codes.txt"],
        "export": ["export", folder / "out"],
        "forget": ["forget", *who, *hour, "--yes"],
    }
    for name, arguments in jobs.items():
        if name.startswith("codes import"):  # Each line ends with the empty cell for its code.
            sheet.write_text(re.sub(',(""|)$', ",working", sheet.read_text("utf-8"), flags=re.M))
        seconds, memory = timed("dayprint", *arguments, "--study", folder / "study")
        yield f"`{name}`", f"{seconds:.1f} s, {memory:.1f} GB"


def in_python(folder):
    from dayprint import Study

    study = Study(folder / "study", publish_changes=False)
    drawn = study.codes.questions()["key"][0]
    calls = {
        "a coder's answer, then publish": lambda: (
            study.codes.answer(drawn, "code 1", coder="second"),
            study.publish(),
        ),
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


def write_cohort(path, wearers, rows):
    """A label table, in which each wearer's rows are spread over three days or so."""
    import polars as pl

    from dayprint.simulation import demo_cohort

    lives = cycle(demo_cohort().partition_by("wearer"))
    pl.concat(
        life.slice(number).gather_every(6).head(rows).with_columns(wearer=pl.lit(f"w{number}"))
        for number, life in zip(range(wearers), lives, strict=False)
    ).with_columns(pl.col(pl.List(pl.String)).list.join("|")).write_csv(path)


def cohort(folder, wearers=300, rows=500):
    elsewhere(write_cohort, folder / "cohort.csv", wearers, rows)
    before = os.times()
    seconds, memory = timed("dayprint", "run", folder / "cohort.csv", "--study", folder / "study")
    after = os.times()
    cpu = sum(after[2:4]) - sum(before[2:4])  # The children's, in user and in system time.
    return f"{seconds:.1f} s, {memory:.1f} GB, {cpu / wearers:.2f} CPU s a wearer"


def elsewhere(function, *arguments):
    """This process stays small, or its memory would count as that of the commands."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def main():
    for size in sys.argv[1:] or [*SIZES, "cohort"]:
        print(f"| Job | {size} |")
        with tempfile.TemporaryDirectory() as name:
            if size == "cohort":
                print(f"| `run`, 300 wearers of 500 rows | {cohort(Path(name))} |")
                continue
            elsewhere(make, Path(name), *SIZES[size])
            for rows in (commands, lambda folder: elsewhere(in_python, folder)):
                for job, cost in rows(Path(name)):
                    print(f"| {job} | {cost} |", flush=True)


if __name__ == "__main__":
    main()
