"""How right a quick run is beside a full one, and how many photos it reads.

    python -m benchmarks.quick [FACES]

Which photos are read depends on where the clock's three-minute windows fall, so each stream is
run with its clock shifted by a few amounts. A plain run then reads the rest of the last.
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.reading import heading, row
from dayprint import Study

SHIFTS = ("+0m", "+1m", "+2m")
KINDS = ("activity", "place")


def scores(study, stream):
    episodes = pl.read_csv(stream / "episodes.csv", infer_schema=False)
    spells = study.table("company").select("start", "end")
    name = pl.col("name")
    photos = (
        study.table("photos")
        .filter("usable")
        .with_columns(name=pl.col("photo").str.strip_suffix(".jpg"))
        .join_asof(spells, left_on="time", right_on="start")
        .join_asof(episodes, left_on="name", right_on="first", suffix="_true")
    )
    in_company = (pl.col("time") <= pl.col("end")).fill_null(False)
    found = photos.filter(name <= pl.col("last")).select(
        *(pl.col(f"{one}_true").str.split("|").list.contains(pl.col(one)).mean() for one in KINDS),
        yes=in_company.filter(pl.col("company") == "yes").mean(),
        no=in_company.filter(pl.col("company") == "no").mean(),
    )
    return np.array([photos["read_by_model"].mean(), *found.row(0)], float)


def main(faces="auto"):
    heading("Stream", "Run", "Photos read", "Activities", "Places", "Company: yes", "Company: no")
    for episodes in sorted(Path(os.environ["DAYPRINT_TEST_DATA"]).glob("*/episodes.csv")):
        stream, quick = episodes.parent, []
        with tempfile.TemporaryDirectory() as folder:
            for shift in SHIFTS:
                study = Study(Path(folder, shift))
                options = {"date": "2026-03-02", "shifts": [f"2026-03-02..2026-03-02={shift}"]}
                study.run(stream / "photos", faces=faces, quick=True, **options)
                quick.append(scores(study, stream))
            study.run()
            runs = {"full": scores(study, stream), "quick, mean": np.mean(quick, axis=0)}
        for name, figures in (runs | {"quick, least": np.min(quick, axis=0)}).items():
            row(f"`{stream.name}`", name, *("–" if np.isnan(x) else f"{x:.3f}" for x in figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
