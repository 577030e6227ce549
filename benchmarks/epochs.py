"""How nearly epochs add up to time use, on real label tables, and what they cost to write.

python -m benchmarks.epochs [cost]
"""

import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl

from dayprint import Study
from dayprint.fields import ACTIVITY, PLACE, SETTING
from dayprint.sharing.epochs.clock import epochs_of
from dayprint.sharing.epochs.states import find_states
from dayprint.social import SocialSettings, time_by_company
from dayprint.stages.publish import write_csv
from dayprint.timeline import build_timeline

TABLES = ("ntcir-human", "ntcir-predicted", "office-diary")
PHOTOS = 1_150_000


def agreement(folder):
    for name in TABLES:
        study = Study(folder / name)
        study.run(Path(os.environ["DAYPRINT_TEST_DATA"], "labels", f"{name}.csv"))
        time_use = study.table("time_use").drop_nulls("label")
        for seconds in (5, 30, 300):
            epochs = pl.read_parquet(
                study.epochs(folder / f"{name}{seconds}.parquet", seconds=seconds)
            )
            labels = epochs.unpivot(
                ["activity", "place", "setting"], index="day", variable_name="kind"
            )
            counts = labels.group_by("day", "kind", label="value").len()
            both = time_use.join(counts, ["day", "kind", "label"], "left").fill_null(0)
            gaps = (both["minutes"] * 60 / seconds - both["len"]).abs()
            print(f"{name}, {seconds} s: off by {gaps.mean():.2f} epochs, at most {gaps.max():.2f}")


def cost(folder):
    """The hardest case: all photos are one simulated wearer's, and labels change all the time."""
    random, number = np.random.default_rng(0), np.arange(PHOTOS)
    seconds = number // 1500 * 86400 + 8 * 3600 + number % 1500 * 31
    activity = pl.Series(ACTIVITY.known).gather(random.integers(20, size=PHOTOS // 2).repeat(2))
    photos = pl.DataFrame({"time": seconds.astype("M8[s]").astype("M8[us]"), "activity": activity})
    timeline = build_timeline(photos.with_columns(utc_offset=0, people=["Ann"]))
    for length in (30, 5):
        began = time.process_time()
        company = time_by_company(timeline, None, None, SocialSettings())
        states = find_states(timeline, company, (ACTIVITY, PLACE, SETTING))
        rows = 0
        for part in epochs_of(
            timeline, states, seconds=length, split=False, zone="UTC", day_start_hour=4
        ):
            write_csv(part, folder / "part.csv")
            rows += part.height
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
        print(
            f"{rows:,} epochs of {length} s: {time.process_time() - began:.0f} CPU s, {peak:.2f} GB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (cost if sys.argv[1:] else agreement)(Path(scratch))
