"""The method of "Behavioural pattern discovery from collections of egocentric photo-streams".

Slots are laid on a map. A pattern grows from the two most alike, by whichever neighbour adds least
variance, and is cut where the variance starts to climb. docs/routines.md lists where the paper is
silent and what we do there.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl
import scipy

from dayprint.errors import InputError
from dayprint.routines.arrays import Floats, Ints, Mask
from dayprint.routines.patterns.scores import SlotDistance, score_patterns, silhouettes
from dayprint.routines.settings import RoutineSettings
from dayprint.schema import Tables

MOST_SLOTS = 2000
THRESHOLDS = tuple(step / 500 for step in range(26))
"""T, from 0 to 0.05 in steps of 0.002."""


@dataclass(frozen=True)
class Curve:
    """A pattern's growth. Entry i describes its first i + 2 `members`."""

    members: Ints
    variance: Floats
    smoothed: Floats
    slope: Floats
    curvature: Floats

    def cut(self, threshold: float) -> int | None:
        """The first entry at which the slope peaks above `threshold`."""
        rising = self.curvature > 1e-12
        stops_rising = rising[:-1] & ~rising[1:]
        peaks = np.flatnonzero(stops_rising & (self.slope[1:] > threshold))
        return int(peaks[0]) + 1 if len(peaks) else None

    def table(self, threshold: float) -> pl.DataFrame:
        entry = pl.int_range(pl.len())
        return pl.DataFrame(
            {
                "variance": self.variance,
                "smoothed": self.smoothed,
                "slope": self.slope,
                "curvature": self.curvature,
            }
        ).with_columns(slots=entry + 2, cut=entry == self.cut(threshold))


@dataclass(frozen=True)
class PaperResult:
    pattern: Ints
    positions: Floats
    threshold: float
    curves: list[Curve]
    scores: pl.DataFrame

    def diagnostics(self, slots: pl.DataFrame) -> Tables:
        """What the paper's figures show."""
        x, y = self.positions.T
        tables = {
            "slot_map": slots.select("day", "start", x=x, y=y, pattern=self.pattern),
            "threshold_scores": self.scores,
        }
        if self.curves:
            tables["variance_curves"] = pl.concat(
                curve.table(self.threshold).with_columns(pattern=number)
                for number, curve in enumerate(self.curves)
            )
        return tables


def find_paper_patterns(slots: pl.DataFrame, settings: RoutineSettings) -> PaperResult:
    if slots.height > MOST_SLOTS:
        raise InputError(
            f"The paper's method compares every pair of slots, and takes at most {MOST_SLOTS:,} "
            f"for a wearer (about ten weeks). This wearer has {slots.height:,}. "
            "Use the robust method, or longer slots."
        )
    distance = SlotDistance(slots)
    everything = np.arange(slots.height)
    distances = distance(everything, everything)
    positions, time_of_day = _map(distances), slots["slot"].to_numpy()
    seeds = _seeds(distances, time_of_day)

    # Thresholds often agree for a long way, and so ask for the same growth.
    @lru_cache(maxsize=4096)
    def curve_from(seed: tuple[int, int], free: bytes) -> Curve:
        mask = np.frombuffer(free, dtype=bool)
        growth = grow(positions, time_of_day, seed, mask, settings.stop_variance)
        return smooth(*growth, settings.sigma)

    def extract(threshold: float) -> tuple[Ints, list[Curve]]:
        pattern, curves = np.full(slots.height, -1), list[Curve]()
        may_seed = np.ones(slots.height, dtype=bool)
        for one, other in seeds.tolist():
            if may_seed[one] and may_seed[other]:
                curve = curve_from((one, other), (pattern < 0).tobytes())
                may_seed[[one, other]] = False
                if cut := curve.cut(threshold):
                    kept = curve.members[: cut + 1]
                    pattern[kept], may_seed[kept] = len(curves), False
                    curves.append(curve)
        return pattern, curves

    thresholds = THRESHOLDS if settings.threshold is None else (float(settings.threshold),)
    results = [extract(threshold) for threshold in thresholds]
    scores = pl.DataFrame(
        [score_patterns(slots, found, silhouettes(distance, found)) for found, _ in results]
    )
    best = int(scores["score"].to_numpy().argmax())
    scores = scores.with_columns(
        threshold=pl.Series(thresholds), chosen=pl.int_range(pl.len()) == best
    )
    pattern, curves = results[best]
    return PaperResult(pattern, positions, thresholds[best], curves, scores)


def grow(
    positions: Floats, time_of_day: Ints, seed: tuple[int, int], free: Mask, stop_variance: float
) -> tuple[Ints, Floats]:
    """Algorithm 1: the slots in the order they join, and the variance after each but the first."""
    # As complex numbers, points are subtracted and measured in one step.
    points = positions[:, 0] + 1j * positions[:, 1]
    members = list(seed)
    centre = points[members].mean()
    scatter = 2 * abs(points[seed[0]] - centre) ** 2
    variance = [scatter / 2]
    # A slot that is taken, or not yet within reach, lies infinitely far away.
    candidates = np.full(len(points), np.inf, dtype=complex)
    waiting = free.copy()
    waiting[members] = False
    covered = set[int]()
    while variance[-1] <= stop_variance:
        if (time := time_of_day[members[-1]]) not in covered:
            covered.add(time)
            reached = waiting & (np.abs(time_of_day - time) <= 1)
            candidates[reached], waiting[reached] = points[reached], False
        # The slot that adds least variance is the one nearest the centre.
        gaps = np.abs(candidates - centre)
        nearest = int(gaps.argmin())
        if gaps[nearest] == np.inf:
            break
        members.append(nearest)
        candidates[nearest] = np.inf
        centre += (points[nearest] - centre) / len(members)
        scatter += gaps[nearest] ** 2 * (len(members) - 1) / len(members)
        variance.append(scatter / len(members))
    return np.array(members), np.array(variance)


def smooth(members: Ints, variance: Floats, sigma: float) -> Curve:
    if len(variance) < 2:
        return Curve(members, variance, variance, np.zeros(1), np.zeros(1))
    smoothed = scipy.ndimage.gaussian_filter1d(variance, sigma, mode="nearest")
    slope = np.gradient(smoothed)
    return Curve(members, variance, smoothed, slope, np.gradient(slope))


def _seeds(distances: Floats, time_of_day: Ints) -> Ints:
    """A row for each pair of slots at one time of day, the most alike first."""
    same_time = time_of_day[:, None] == time_of_day
    first, second = np.nonzero(np.triu(same_time, 1))
    nearest_first = np.argsort(distances[first, second], kind="stable")
    return np.column_stack([first, second])[nearest_first]


def _map(distances: Floats) -> Floats:
    # scikit-learn takes a second to import, which the default method need not pay.
    from sklearn.manifold import ClassicalMDS, smacof

    if not distances.any():
        return np.zeros((len(distances), 2))
    start = ClassicalMDS(metric="precomputed").fit_transform(distances)
    positions: Floats = smacof(distances, init=start, n_init=1, max_iter=100, eps=1e-5)[0]
    return positions
