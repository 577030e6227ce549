"""How often the 95% intervals of comparisons cover the truth, in simulated cohorts.

python -m benchmarks.comparisons [SEED]
"""

import sys
from datetime import date, timedelta

import numpy as np
import polars as pl

from dayprint.comparisons import compare

COHORTS = 2000
DAYS = 7
USUAL_MINUTES = 100
# What each effect does to a wearer's usual minutes, and to the mean over all wearers.
EFFECTS = {
    "no difference": (lambda usual: usual, 0),
    "30 min more": (lambda usual: usual + 30, 30),
    "half as much again": (lambda usual: usual * 1.5, 50),
}
# The spread of the logarithm of wearers' usual minutes, the gamma shape of their days, and the
# share of days that have any.
MINUTES = {"even": (0.2, 40, 1), "skewed": (0.7, 2, 1), "mostly zero": (1.0, 2, 0.3)}
# Wearers on both sides, on the first only, and on the second only.
DESIGNS = {
    "5 and 5 others": (0, 5, 5),
    "8 and 8 others": (0, 8, 8),
    "5 and 15 others": (0, 5, 15),
    "20 and 20 others": (0, 20, 20),
    "5 paired": (5, 0, 0),
    "8 paired": (8, 0, 0),
    "20 paired": (20, 0, 0),
    "6 and 6, 3 in both": (3, 3, 3),
    "8 and 8, 4 in both": (4, 4, 4),
    "8 and 6, 5 in both": (5, 3, 1),
}


def simulate(random, design, minutes, effect, cohorts=COHORTS):
    """Person-days with a column for each cohort. Wearers have from 3 to 7 days on a side."""
    spread, shape, share = MINUTES[minutes]
    both, first, second = DESIGNS[design]
    sides = ["ab"] * both + ["a"] * first + ["b"] * second
    keys, values = [], []
    for wearer, theirs in enumerate(sides):
        usual = USUAL_MINUTES * random.lognormal(-(spread**2) / 2, spread, cohorts)
        for side in theirs:
            mean = EFFECTS[effect][0](usual) if side == "b" else usual
            for day in range(random.integers(3, DAYS + 1)):
                happens = random.random(cohorts) < share
                values.append(mean * random.gamma(shape, 1 / shape, cohorts) * happens / share)
                when = date(2026, 3, 2) + timedelta(day + DAYS * (side == "b"))
                keys.append((f"w{wearer}", when, side))
    days = pl.DataFrame(keys, ["wearer", "day", "side"], orient="row")
    return days.hstack(pl.DataFrame(np.array(values), orient="row"))


def coverage(days, truth):
    rows = compare(days, "side", days.columns[3:])
    return ((rows["low"] <= truth) & (truth <= rows["high"])).mean()


def percentile_coverage(random, days, truth):
    """The plain percentile bootstrap, for paired or wholly unpaired wearers."""
    means = days.drop("day").group_by("side", "wearer").mean().sort("wearer")
    a, b = (means.filter(side=side).drop("side", "wearer").to_numpy() for side in "ab")
    is_paired = means["wearer"].is_duplicated().all()
    draws = sum(
        random.multinomial(len(part), np.full(len(part), 1 / len(part)), 1000) @ part / len(part)
        for part in ([b - a] if is_paired else [b, -a])
    )
    low, high = np.quantile(draws, [0.025, 0.975], axis=0)
    return np.mean((low <= truth) & (truth <= high))


def main(seed):
    random, ours, plain = np.random.default_rng(seed), [], []
    print(f"Per cent of {COHORTS:,} cohorts covered, with minutes that are {' / '.join(MINUTES)}")
    print(f"| Wearers | {' | '.join(EFFECTS)} |\n|---|---|---|---|")
    for design, (both, first, _) in DESIGNS.items():
        cells = []
        for effect, (_, truth) in EFFECTS.items():
            cohorts = [simulate(random, design, minutes, effect) for minutes in MINUTES]
            ours += [coverage(days, truth) for days in cohorts]
            cells.append(" / ".join(f"{100 * share:.1f}" for share in ours[-len(MINUTES) :]))
            if not (both and first):
                plain += [percentile_coverage(random, days, truth) for days in cohorts]
        print(f"| {design} | {' | '.join(cells)} |")
    for name, shares in {"dayprint": ours, "percentile bootstrap": plain}.items():
        print(f"{name}: mean {np.mean(shares):.1%}, from {min(shares):.1%} to {max(shares):.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2)
