"""Routines in the public label tables, and events in the public day of photos."""

import os
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import dayprint
from dayprint.routines import RoutineSettings, find_routines
from dayprint.routines.settings import METHODS
from dayprint.schema import Tables
from dayprint.sources import read_label_table
from dayprint.timeline import DAY_START_HOUR, build_timeline

TABLES = ("ntcir-human", "ntcir-predicted", "office-diary", "lsc-objects")
TURNS = 5
TOLERANCE = 3
"""How many photos a found boundary may lie from a marked one."""


def read_table(data: Path, name: str) -> pl.DataFrame:
    return read_label_table(data / "labels" / f"{name}.csv").rows.rename({"stamp": "time"})


def turn_days(rows: pl.DataFrame, seed: int) -> pl.DataFrame:
    """Turn each day round the clock by its own random amount."""
    photos = build_timeline(rows)
    day = photos["day"].rank("dense").to_numpy()
    turn = np.random.default_rng(seed).uniform(0, 1440, day.max() + 1)[day]
    seconds = ((pl.col("minute") + pl.Series(turn)) % 1440 * 60).round()
    begins = pl.col("day").cast(pl.Datetime) + pl.duration(hours=DAY_START_HOUR)
    return photos.select("scene", "activity", "objects", time=begins + pl.duration(seconds=seconds))


def real() -> list[pl.DataFrame]:
    methods, halves, patterns = [], [], []
    for name in TABLES:
        rows = read_table(_data(), name)
        for method in METHODS:
            tables = _analyse(rows, method)
            summary = tables["routine_summary"].select("coverage", "patterns", "silhouette")
            turned = [_analyse(turn_days(rows, seed), method) for seed in range(TURNS)]
            coverage = np.mean([t["routine_summary"]["coverage"].item() for t in turned])
            methods.append(
                {"table": name, "method": method, **summary.row(0, named=True), "turned": coverage}
            )
            if method == "robust":
                found = tables["patterns"].select("name", "days", "days_observed", "evidence")
                patterns.append(found.insert_column(0, pl.lit(name).alias("table")))
        halves.append(_across_halves(rows).insert_column(0, pl.lit(name).alias("table")))
    return [pl.DataFrame(methods), pl.concat(halves), pl.concat(patterns)]


def events() -> list[pl.DataFrame]:
    folder = _data() / "narrative-day"
    with tempfile.TemporaryDirectory() as scratch:
        study = dayprint.Study(Path(scratch) / "study")
        study.run(folder / "photos", date="2015-06-01", faces="off")
        read = study.table("events")
        study.run(settings={"reading": "photo"})
        photos, found = study.table("photos").sort("time"), study.table("events")
    labels = photos.select("time", "usable", "scene", "activity", "objects")
    times = photos["time"]
    marked = pl.read_csv(folder / "events.csv", infer_schema=False)["first"]
    truth = times.dt.strftime("%H%M%S").search_sorted(marked).to_numpy()
    # The camera was off over lunch. Settings were chosen on the photos before that.
    lunch = int(times.diff().arg_max())
    cuts = {
        "reading": times.search_sorted(read["start"]).to_numpy(),
        "view": times.search_sorted(found["start"]).to_numpy(),
        "labels": times.search_sorted(_analyse(labels)["events"]["start"]).to_numpy(),
    }
    rows = []
    for part, (first, stop) in {"morning": (0, lunch), "afternoon": (lunch, len(times))}.items():
        true = truth[(first < truth) & (truth < stop)]
        inside = {name: at[(first < at) & (at < stop)] for name, at in cuts.items()}
        inside["evenly spaced"] = np.linspace(first, stop, len(true) + 2)[1:-1].round()
        for name, at in inside.items():
            hits = _matches(true, at)
            counts = {"marked": len(true), "found": len(at), "matched": hits}
            rows.append(
                {"part": part, "cuts": name, **counts, "F1": 2 * hits / (len(true) + len(at))}
            )
    return [pl.DataFrame(rows)]


def _data() -> Path:
    if not os.environ.get("DAYPRINT_TEST_DATA"):
        raise SystemExit("This part needs the public data: set DAYPRINT_TEST_DATA.")
    return Path(os.environ["DAYPRINT_TEST_DATA"])


def _analyse(rows: pl.DataFrame, method: str = "robust") -> Tables:
    return find_routines(build_timeline(rows), RoutineSettings(method))


def _across_halves(rows: pl.DataFrame) -> pl.DataFrame:
    """Find patterns in every other day, and see how often their slots have the same label.

    The label is the activity or, where there is none, the pattern's first two objects.
    """
    photos = build_timeline(rows)
    odd = photos["day"].rank("dense") % 2 == 1
    both = [find_routines(photos.filter(half), RoutineSettings()) for half in (odd, ~odd)]
    counts, patterns = np.zeros(4), 0
    for own, other in (both, both[::-1]):
        for pattern in own["patterns"].iter_rows(named=True):
            if pattern["activity"]:
                same = pl.col("activity") == pattern["activity"]
            else:
                seen = [pl.col("objects").list.contains(name) for name in pattern["objects"][:2]]
                same = pl.all_horizontal(seen or [pl.col("objects").list.len() == 0])
            members = own["slots"].filter(pattern=pattern["pattern"])
            # The times of day at which it holds at least half as many slots as at its peak.
            usual = members.group_by("start").len().filter(pl.col("len") * 2 >= pl.col("len").max())
            then = pl.col("start").is_in(usual["start"].implode())
            shares = [
                slots.select(same.mean().fill_null(0)).item()
                for slots in (
                    own["slots"].filter(then),
                    other["slots"].filter(then),
                    other["slots"],
                )
            ]
            counts += members.height * np.array([1, *shares])
            patterns += 1
    names = ("same half", "other half", "other half, any time")
    shares = dict(zip(names, counts[1:] / max(counts[0], 1), strict=True))
    return pl.DataFrame({"patterns in both halves": patterns, **shares})


def _matches(true: np.ndarray, found: np.ndarray) -> int:
    left = list(found)
    for boundary in true:
        near = [cut for cut in left if abs(int(cut) - int(boundary)) <= TOLERANCE]
        if near:
            left.remove(near[0])
    return len(found) - len(left)
