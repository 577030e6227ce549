"""Social profiles as radars and dot plots, on scales that all wearers share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from dayprint.report import words
from dayprint.report.plots import round_up
from dayprint.report.wearer import Row, Wearer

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


class Profiles:
    def __init__(self, wearers: list[Wearer]) -> None:
        self.wearers = wearers
        self.whole = [w for w in wearers if all(w.social[t.column] is not None for t in TRAITS)]
        """Those with all five traits. A radar has no place for an unknown one."""
        self.ends = [self._end(trait) for trait in TRAITS]

    def axes(self) -> list[Row]:
        return [
            {"title": trait.title, "end": trait.say_round(end), "x": x, "y": y}
            for trait, end, (x, y) in zip(
                TRAITS, self.ends, _corners(self.ends, self.ends), strict=True
            )
        ]

    def shape(self, wearer: Wearer) -> list[tuple[float, float]]:
        return _corners([wearer.social[trait.column] for trait in TRAITS], self.ends)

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
                end = _axis_end(trait, max(max(d["value"], d["high"] or 0) for d in known))
                known.sort(key=lambda dot: -dot["value"])
                unknown = len(dots) - len(known)
                plots.append({"trait": trait, "end": end, "dots": known, "unknown": unknown})
        return plots

    def _end(self, trait: Trait) -> float:
        largest = max((wearer.social[trait.column] for wearer in self.whole), default=0)
        return _axis_end(trait, largest if len(self.whole) > 1 else max(largest, trait.least_end))


def intervals(wearer: Wearer) -> dict[str, Row]:
    return {row["trait"]: row for row in wearer.tables["social_intervals"].iter_rows(named=True)}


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
