"""How often the intervals of corrected minutes hold the truth, and how much coding they save.

python -m benchmarks.estimates [--samples N] [--study FOLDER]
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from dayprint import Study, survey

COMMON = 0.05
"""Labels with more than this share of worn time are scored."""


def real_day(data, folder):
    """The model's label is true where the episode lists it; elsewhere the episode's first is."""
    study = Study(folder)
    study.run(data / "narrative-day/photos", date="2026-03-02")
    episodes = pl.read_csv(data / "narrative-day/episodes.csv", infer_schema=False)
    right = pl.col("right").str.split("|")
    return (
        study.table("photos")
        .with_columns(name=pl.col("photo").str.head(6), model="activity")
        .join_asof(episodes.rename({"activity": "right"}), left_on="name", right_on="first")
        .filter(pl.col("seconds") > 0, pl.col("name") <= pl.col("last"))
        .select(
            "seconds",
            "model",
            truth=pl.when(right.list.contains(pl.col("model")))
            .then("model")
            .otherwise(right.list.first()),
            strict=right.list.first(),
            valid=True,
            day="day",
        )
    )


def ntcir(data, folder):
    tables = {}
    for name in ("predicted", "human"):
        study = Study(folder / name)
        study.run(data / f"labels/ntcir-{name}.csv")
        tables[name] = study.table("photos")
    assert tables["predicted"]["time"].equals(tables["human"]["time"])
    return (
        tables["predicted"]
        .select("seconds", "day", model="activity", truth=tables["human"]["activity"])
        .join(study.table("days").select("day", "valid"), "day", maintain_order="left")
        .filter(pl.col("seconds") > 0)
    )


def drawn(photos, sizes, random):
    """The photos as a study stores them after a round of each size, and the rounds' rates."""
    seconds, rates = photos["seconds"].to_numpy(), []
    first_round, rounds = np.zeros(len(seconds), int), np.full(len(seconds), -1)
    for number, size in enumerate(sizes):
        left = np.flatnonzero(rounds < 0)
        so_far = survey.chances(seconds[left], first_round[left], rates)
        places, rate = survey.draw_round(seconds[left], so_far, size, random)
        rounds[left[places]] = number
        rates.append(rate)
    stored = photos.with_row_index("id").with_columns(
        size="seconds",
        first_round=0,
        round=pl.Series(rounds).replace(-1, None),
        turn=pl.when(pl.Series(rounds >= 0)).then(pl.Series(random.random(len(rounds)))),
    )
    return stored, rates


def estimates(photos, sizes, coded, seed):
    """Coders stop after `coded` photos."""
    photos, rates = drawn(photos, sizes, np.random.default_rng(seed))
    sample = photos.drop_nulls("round").sort("round", "turn").head(coded)
    codes = sample.select("id", label="truth", share=1.0)
    valid = survey.with_chances(photos, sample["id"], rates).filter("valid")
    valid = valid.with_columns(predicted="model")
    return survey.estimate_minutes(valid, codes, valid["day"].n_unique())


def score(photos, samples, sizes=(200,), coded=None):
    """A row for each common label."""
    coded, valid = coded or sum(sizes), photos.filter("valid")
    worn = valid["seconds"].sum() / 60 / valid["day"].n_unique()
    truth = valid.group_by(label="truth").agg(
        share=pl.col("seconds").sum() / valid["seconds"].sum()
    )
    found = pl.concat(estimates(photos, sizes, coded, seed) for seed in range(samples))
    share, width = pl.col("share").first(), (pl.col("high") - pl.col("low")).mean() / worn
    # The size of a plain random sample whose usual interval is as narrow, given the study's size.
    endless = share * (1 - share) * (2 * 1.96 / width) ** 2
    plain = (
        endless / (1 + endless / valid.height) * photos["seconds"].sum() / valid["seconds"].sum()
    )
    return (
        found.join(truth.filter(pl.col("share") > COMMON), "label")
        .group_by("label")
        .agg(
            share,
            held=(pl.col("share") * worn).is_between("low", "high").sum() / samples,
            bias=pl.col("minutes").mean() - share * worn,
            width=width * worn,
            saved=1 - coded / plain,
        )
        .sort("share", descending=True)
    )


def spread_alone(photos, label, width, samples):
    """How large a sample, drawn and scored in the same way, is as narrow with no model."""
    photos, few, many = photos.with_columns(model=pl.lit(None, pl.String)), 100, 3000
    while many - few > 5:
        size = (few + many) // 2
        found = score(photos, samples, (size,)).row(
            by_predicate=pl.col("label") == label, named=True
        )
        few, many = (size, many) if found["width"] > width else (few, size)
    return many


def kappa_held(wearers, photos, right, samples):
    """Simulated wearers, on whom a model is `right` so often on average, but unevenly."""
    random, held = np.random.default_rng(0), 0
    for _ in range(samples):
        theirs = np.repeat(random.beta(8 * right, 8 * (1 - right), wearers), photos)
        coded, guess = random.integers(4, size=(2, len(theirs)))
        pairs = pl.DataFrame(
            {
                "wearer": np.repeat(range(wearers), photos),
                "coded": coded.astype(str),
                "model": np.where(random.random(len(theirs)) < theirs, coded, guess).astype(str),
            }
        )
        found = survey.kappa(pairs.with_columns(share=1.0))
        held += found.low <= right <= found.high
    return held / samples


def cases(day, weeks):
    """The first two are shown label by label."""
    shuffled = pl.col("model").shuffle(seed=0)
    yield "Real day", day, {}
    yield "NTCIR", weeks, {}
    yield "Real day, first label only", day.with_columns(truth="strict"), {}
    for name, photos in (("Real day", day), ("NTCIR", weeks)):
        yield f"{name}, labels shuffled", photos.with_columns(model=shuffled), {}
        yield f"{name}, one label throughout", photos.with_columns(model=pl.lit("biking")), {}
        yield f"{name}, 50 photos", photos, {"sizes": (50,)}
        yield f"{name}, 100 topped up twice by 50", photos, {"sizes": (100, 50, 50)}
        yield f"{name}, 200 coded of 400", photos, {"sizes": (400,), "coded": 200}
    mended = (
        pl.when(pl.int_range(pl.len()).shuffle(seed=0) % 8 > 0).then("truth").otherwise("model")
    )
    yield "NTCIR, seven errors in eight mended", weeks.with_columns(model=mended), {}
    yield "NTCIR, 800 photos", weeks, {"sizes": (800,)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--study", type=Path, help="Keep the labelled real day here.")
    options, data = parser.parse_args(), Path(os.environ["DAYPRINT_TEST_DATA"])
    with tempfile.TemporaryDirectory() as scratch:
        day = real_day(data, options.study or Path(scratch, "day"))
        weeks = ntcir(data, Path(scratch))
    pl.Config(tbl_rows=-1, tbl_cols=-1, tbl_width_chars=200, float_precision=3)
    for number, (name, photos, design) in enumerate(cases(day, weeks)):
        labels = score(photos, options.samples, **design)
        right = photos.filter(model=pl.col("truth"))["seconds"].sum() / photos["seconds"].sum()
        print(
            f"{name}: model {right:.0%} right; held {labels['held'].mean():.1%}, least "
            f"{labels['held'].min():.1%}; largest bias {labels['bias'].abs().max():.1f} min; width "
            f"{labels['width'].mean():.1f} min",
            flush=True,
        )
        if number < 2:
            rows = labels.select("label", "width").iter_rows()
            sizes = pl.Series([spread_alone(photos, *row, options.samples // 25) for row in rows])
            print(labels.with_columns(saved_if_spread=1 - 200 / sizes))
    for design in ((4, 50, 0.6), (10, 20, 0.6), (10, 500, 0.6), (30, 10, 0.9), (10, 500, 0.9)):
        held = kappa_held(*design, options.samples)
        print(f"Kappa of wearers, photos and truth {design}: held {held:.1%}")


if __name__ == "__main__":
    main()
