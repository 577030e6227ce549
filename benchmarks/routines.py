"""Routines: the three methods on simulated and real wearers, events, and cost.

    python -m benchmarks.routines [simulated] [lengths] [real] [events] [cost]

Settings were chosen on seeds below 200. The wearers here have seeds from 1000.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment

from benchmarks import routines_real
from dayprint.routines import RoutineSettings, find_routines
from dayprint.routines.methods.robust.gates import GRADES
from dayprint.routines.observed.observations import build_observations, main_pattern
from dayprint.routines.settings import METHODS
from dayprint.simulation import Camera, life_at_home, random_life, simulate
from dayprint.timeline import SlotGrid, build_timeline

FIRST_SEED = 1000
WEARERS = 12
WEARERS_WITHOUT_ROUTINE = 40
WEARERS_AT_HOME = 4


def simulated_wearer(number: int, *, routine: bool = True, **camera: float) -> pl.DataFrame:
    seed = FIRST_SEED + number
    days = 14 + number * 4 % 15
    return simulate(random_life(seed, routine=routine), days, seed, Camera(**camera))


def slot_f1(photos: pl.DataFrame, slots: pl.DataFrame) -> dict[str, float]:
    """A slot is right if its pattern stands for the habit that fills most of it.

    For `F1` a pattern stands for the habit that it overlaps most. For `one-to-one F1`, a habit
    split over several patterns is credited with only one of them.
    """
    observations = build_observations(SlotGrid(RoutineSettings().slot_minutes).place(photos))
    habit = main_pattern(observations, observations["habit"].fill_null(-1).to_numpy()) + 1
    pattern = slots["pattern"].fill_null(0).to_numpy()
    counts = np.zeros((habit.max() + 1, pattern.max() + 1))
    np.add.at(counts, (habit, pattern), 1)
    shared = counts[1:, 1:]
    size = max((np.count_nonzero(habit) + np.count_nonzero(pattern)) / 2, 1)
    return {
        "F1": shared.max(axis=0, initial=0).sum() / size,
        "one-to-one F1": shared[linear_sum_assignment(-shared)].sum() / size,
    }


def measure(wearers: list[pl.DataFrame], method: str) -> pl.DataFrame:
    rows = []
    for wearer in wearers:
        photos = build_timeline(wearer)
        start = time.process_time()
        tables = find_routines(photos, RoutineSettings(method))
        seconds = time.process_time() - start
        summary = tables["routine_summary"].select("coverage", "patterns", "silhouette")
        rows.append(
            slot_f1(photos, tables["slots"]) | summary.row(0, named=True) | {"seconds": seconds}
        )
    return pl.DataFrame(rows)


def simulated() -> list[pl.DataFrame]:
    wearers = [simulated_wearer(number) for number in range(WEARERS)]
    cases = {"all labels": wearers}
    cases |= {f"no {k}": [w.drop(k) for w in wearers] for k in ("scene", "activity", "objects")}
    cases |= {
        f"only {kind}": [wearer.select("time", "habit", kind) for wearer in wearers]
        for kind in ("activity", "objects")
    }
    cases["a photo in 5 minutes"] = [simulated_wearer(n, interval=300) for n in range(WEARERS)]
    find_routines(build_timeline(wearers[0].head(500)), RoutineSettings("paper"))  # Imports.
    habits = pl.concat(
        measure(group, method).select(
            pl.lit(case).alias("case"),
            pl.lit(method).alias("method"),
            pl.all().mean(),
            worst=pl.col("F1").min(),
        )
        for case, group in cases.items()
        for method in (METHODS if case == "all labels" or "no " in case else METHODS[:1])
    )
    aimless = [simulated_wearer(n, routine=False) for n in range(WEARERS_WITHOUT_ROUTINE)]
    no_habits = pl.concat(
        measure(aimless if method == "robust" else aimless[:WEARERS], method).select(
            pl.lit(method).alias("no routine"),
            pl.len().alias("wearers"),
            pl.col("coverage", "patterns", "silhouette").mean(),
            worst=pl.col("coverage").max(),
        )
        for method in METHODS
    )
    return [habits, no_habits]


def lengths() -> list[pl.DataFrame]:
    """Whether more days give more patterns, for wearers with five habits and ten leanings."""
    camera, rows = Camera(interval=300, error=0, gaps_per_day=0), []
    for days in (14, 28, 112):
        for seed in range(FIRST_SEED, FIRST_SEED + WEARERS_AT_HOME):
            photos = build_timeline(simulate(life_at_home(seed), days, seed, camera))
            evidence = find_routines(photos, RoutineSettings())["patterns"]["evidence"]
            rows.append({"days": days} | {grade: (evidence == grade).sum() for grade in GRADES})
    return [pl.DataFrame(rows).group_by("days", maintain_order=True).mean()]


def cost() -> list[pl.DataFrame]:
    # A fresh process for each length, so that its peak memory is its own.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        table = pl.DataFrame(pool.map(_cost_of, (37, 370)))
    return [table.with_columns(ratio=pl.col("seconds") / pl.col("seconds").first())]


def _cost_of(days: int) -> dict[str, float]:
    wearer = simulate(random_life(FIRST_SEED), days, FIRST_SEED)
    seconds = min(measure([wearer], "robust")["seconds"].item() for _ in range(2))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / (2**30 if sys.platform == "darwin" else 2**20)
    return {"days": days, "photos": wearer.height, "seconds": seconds, "peak GB": gigabytes}


def main() -> None:
    parts = {
        "simulated": simulated,
        "lengths": lengths,
        "real": routines_real.real,
        "events": routines_real.events,
        "cost": cost,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    with pl.Config(
        tbl_formatting="MARKDOWN",
        tbl_hide_column_data_types=True,
        tbl_hide_dataframe_shape=True,
        tbl_rows=-1,
        tbl_cols=-1,
        tbl_width_chars=200,
        fmt_str_lengths=80,
        float_precision=3,
    ):
        for name in parser.parse_args().parts or parts:
            print(f"## {name}", *parts[name](), sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
