"""How right a quick run is beside a full one, and each precision beside `fp32`, with company.

    python -m benchmarks.quick [FACES]

Which photos are read depends on where the clock's three-minute windows fall, so each stream is
run with its clock shifted by a few amounts. A plain run then reads the rest of the last.
"""

import os
import shutil
import sys
import tempfile
from datetime import datetime, timedelta
from itertools import count, product
from pathlib import Path

import numpy as np
import polars as pl
from PIL import Image, ImageOps

from benchmarks.reading import heading, row
from dayprint import Study
from dayprint.vision.encoder import PRECISIONS

SHIFTS = ("+0m", "+1m", "+2m")
DATE = "2026-03-02"
BRIEF = 10
"""The photos of five minutes."""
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


def shuffled(stream, folder, seed=0):
    """A busier day: five minutes of each episode, in a random order, twice over."""
    random, names = np.random.default_rng(seed), sorted(stream.glob("photos/*.jpg"))
    episodes = pl.read_csv(stream / "episodes.csv", infer_schema=False).to_dicts()
    (folder / "photos").mkdir(parents=True)
    times = (f"{datetime(2026, 3, 2, 8) + timedelta(seconds=30 * n):%H%M%S}" for n in count())
    rows = []
    for number in [*random.permutation(len(episodes)), *random.permutation(len(episodes))]:
        episode = episodes[number]
        theirs = [path for path in names if episode["first"] <= path.stem <= episode["last"]]
        start = random.integers(max(len(theirs) - BRIEF, 0) + 1)
        taken = list(zip(theirs[start : start + BRIEF], times, strict=False))
        for path, time in taken:
            shutil.copyfile(path, folder / "photos" / f"{time}.jpg")
        rows.append(episode | {"first": taken[0][1], "last": taken[-1][1]})
    pl.DataFrame(rows).write_csv(folder / "episodes.csv")
    return folder


def mirrored(stream, folder):
    """The same day from left to right, to show how much of a difference is chance."""
    (folder / "photos").mkdir(parents=True)
    shutil.copyfile(stream / "episodes.csv", folder / "episodes.csv")
    for path in stream.glob("photos/*.jpg"):
        ImageOps.mirror(ImageOps.exif_transpose(Image.open(path))).save(
            folder / "photos" / path.name, quality=95
        )
    return folder


def runs(stream, folder, **options):
    """The scores of each run, by name. `fp32` is there only to compare with."""
    quick = []
    for shift in SHIFTS if options["precision"] != "fp32" else ():
        study = Study(folder / shift)
        shifts = [f"{DATE}..{DATE}={shift}"]
        study.run(stream / "photos", date=DATE, shifts=shifts, quick=True, **options)
        quick.append(scores(study, stream))
    if not quick:
        (study := Study(folder / "full")).run(stream / "photos", date=DATE, **options)
        return {"full": scores(study, stream)}
    study.run()
    of_quick = {"quick, mean": np.mean(quick, axis=0), "quick, least": np.min(quick, axis=0)}
    return {"full": scores(study, stream)} | of_quick


def company_in_sequences(data, folder, **options):
    """Of the short sequences in which somebody is tracked, the photos in company, and all."""
    shutil.copytree(data / "face-tracks", folder / "photos", ignore=shutil.ignore_patterns("*.csv"))
    study = Study(folder / "study")
    study.run(folder / "photos", cohort=True, date=DATE, **options)
    photos = study.table("photos").filter("usable")
    pairs = photos.join(study.table("company"), "wearer")
    return pairs.filter(pl.col("time").is_between("start", "end"))["key"].n_unique(), photos.height


def main(faces="auto"):
    figures = "Photos read", "Activities", "Places", "Company: yes", "Company: no"
    heading("Stream", "Precision", "Run", *figures)
    data = Path(os.environ["DAYPRINT_TEST_DATA"])
    with tempfile.TemporaryDirectory() as name:
        streams = [path.parent for path in sorted(data.glob("*/episodes.csv"))]
        streams += [
            change(streams[0], Path(name, change.__name__)) for change in (mirrored, shuffled)
        ]
        for stream, precision in product(streams, PRECISIONS):
            folder = Path(name, f"{stream.name}-{precision}")
            for run, found in runs(stream, folder, faces=faces, precision=precision).items():
                cells = ("–" if np.isnan(x) else f"{x:.3f}" for x in found)
                row(f"`{stream.name}`", f"`{precision}`", run, *cells)
        for precision in PRECISIONS:
            folder = Path(name, f"sequences-{precision}")
            found, photos = company_in_sequences(data, folder, faces=faces, precision=precision)
            print(f"`face-tracks` at `{precision}`: {found} of {photos} photos are in company.")


if __name__ == "__main__":
    main(*sys.argv[1:])
