"""Social profiles as radars and dot plots, on scales that all wearers share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

from dayprint.report import words
from dayprint.report.plots import round_up
from dayprint.report.results import Row, WearerResults

MOST_TOLD_APART = 6
_RADIUS = 100


@dataclass(frozen=True)
class Trait:
    column: str
    title: str
    say: Callable[[float | None], str]
    least_end: float
    """Where its axis ends, at the least, for a wearer with nobody to compare with."""

    def say_round(self, value: float) -> str:
        return self.say(value).removesuffix(".0")


TRAITS = (
    Trait("people_per_day", "People a day", words.one_decimal, 10),
    Trait("interactions_per_day", "Interactions a day", words.one_decimal, 15),
    Trait("minutes_per_person", "Time per person", words.duration, 60),
    Trait("minutes_per_interaction", "Time per interaction", words.duration, 60),
    Trait("minutes_alone_per_day", "Time alone a day", words.duration, 16 * 60),
)


class ProfileCharts:
    def __init__(self, wearers: list[WearerResults]) -> None:
        self.wearers = wearers
        self.whole = [wearer for wearer in wearers if None not in _traits(wearer)]
        """Those with all five traits. A radar has no place for an unknown one."""
        self.ends = [self._end(trait) for trait in TRAITS]

    def axes(self) -> list[Row]:
        tips = _corners(self.ends, self.ends)
        return [
            {"title": trait.title, "end": trait.say_round(end), "x": x, "y": y}
            for trait, end, (x, y) in zip(TRAITS, self.ends, tips, strict=True)
        ]

    def shape(self, wearer: WearerResults) -> list[tuple[float, float]]:
        return _corners(_traits(wearer), self.ends)

    def median_shape(self) -> list[tuple[float, float]]:
        middle = [median(wearer.social[trait.column] for wearer in self.whole) for trait in TRAITS]
        return _corners(middle, self.ends)

    def dot_plots(self) -> list[Row]:
        """For each trait that anyone has: the wearers' values and intervals, largest first."""
        spreads = [(wearer, intervals(wearer)) for wearer in self.wearers]
        plots = []
        for trait in TRAITS:
            dots: list[Row] = [
                spread.get(trait.column, {"low": None, "high": None})
                | {"wearer": wearer, "value": wearer.social[trait.column]}
                for wearer, spread in spreads
            ]
            if known := [dot for dot in dots if dot["value"] is not None]:
                largest = max(max(dot["value"], dot["high"] or 0) for dot in known)
                end = _axis_end(trait, largest)
                known.sort(key=lambda dot: -dot["value"])
                unknown = len(dots) - len(known)
                plots.append({"trait": trait, "end": end, "dots": known, "unknown": unknown})
        return plots

    def _end(self, trait: Trait) -> float:
        largest = max((wearer.social[trait.column] for wearer in self.whole), default=0)
        if len(self.whole) <= 1:
            largest = max(largest, trait.least_end)
        return _axis_end(trait, largest)


def intervals(wearer: WearerResults) -> dict[str, Row]:
    return {row["trait"]: row for row in wearer.tables["social_intervals"].iter_rows(named=True)}


def _traits(wearer: WearerResults) -> list[Any]:
    return [wearer.social[trait.column] for trait in TRAITS]


def _axis_end(trait: Trait, largest: float) -> float:
    if trait.say is words.duration and largest > 60:
        return math.ceil(largest / 60) * 60
    return round_up(largest)


def _corners(values: list[float], ends: list[float]) -> list[tuple[float, float]]:
    corners = []
    for index, (value, end) in enumerate(zip(values, ends, strict=True)):
        angle, reach = math.tau * index / len(ends), _RADIUS * value / end
        corners.append((round(reach * math.sin(angle), 1), round(-reach * math.cos(angle), 1)))
    return corners
