"""Social profiles as radars and dot plots, on scales that all wearers share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

from dayprint.report import words
from dayprint.report.figures import Drawing, Figures, style
from dayprint.report.figures.bars import Dot, draw_dots
from dayprint.report.figures.radar import Shape, draw_radar
from dayprint.report.plots import Axis, round_up
from dayprint.report.results import Row, WearerResults

MOST_TOLD_APART = len(style.LINES)
EVERYONE = "all wearers"
"""Whose a figure is, if not one wearer's."""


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
    def __init__(self, wearers: list[WearerResults], figures: Figures) -> None:
        self.wearers, self._figures = wearers, figures
        self.whole = [wearer for wearer in wearers if None not in _traits(wearer)]
        """Those with all five traits. A radar has no place for an unknown one."""
        self.ends = [self._end(trait) for trait in TRAITS]

    def radar(self, wearer: WearerResults) -> Drawing:
        drawing = self._figures.begin(wearer.name, "social profile", "Social profile", style.NARROW)
        return draw_radar(drawing, self._axes(), [self._shape(wearer.name, _traits(wearer))])

    def overlay(self) -> Drawing:
        drawing = self._figures.begin(EVERYONE, "social profiles", "Social profiles", style.NARROW)
        shapes = [self._shape(words.short(one.name, 40), _traits(one)) for one in self.whole]
        if len(shapes) <= MOST_TOLD_APART:
            return draw_radar(drawing, self._axes(), shapes)
        middle = [median(wearer.social[trait.column] for wearer in self.whole) for trait in TRAITS]
        return draw_radar(drawing, self._axes(), [self._shape("Median", middle)], faint=shapes)

    def dot_plots(self) -> list[Row]:
        """For each trait that anyone has: the wearers' values and intervals, largest first."""
        spreads = [(wearer, intervals(wearer)) for wearer in self.wearers]
        plots = []
        for trait in TRAITS:
            dots = [
                _dot(wearer, trait, spread.get(trait.column, {}))
                for wearer, spread in spreads
                if wearer.social[trait.column] is not None
            ]
            if dots:
                end = _axis_end(trait, max(max(dot.value, dot.high or 0) for dot in dots))
                dots.sort(key=lambda dot: -dot.value)
                drawing = self._figures.begin(EVERYONE, trait.column, trait.title, style.NARROW)
                draw_dots(drawing, dots, Axis(0, end), ("0", trait.say_round(end)))
                drawing.caption(f"{trait.title}, with 95% intervals")
                plots.append({"drawing": drawing, "unknown": len(spreads) - len(dots)})
        return plots

    def _axes(self) -> list[tuple[str, str]]:
        ends = zip(TRAITS, self.ends, strict=True)
        return [(trait.title, trait.say_round(end)) for trait, end in ends]

    def _shape(self, name: str, values: list[float]) -> Shape:
        return Shape(name, [value / end for value, end in zip(values, self.ends, strict=True)])

    def _end(self, trait: Trait) -> float:
        largest = max((wearer.social[trait.column] for wearer in self.whole), default=0)
        if len(self.whole) <= 1:
            largest = max(largest, trait.least_end)
        return _axis_end(trait, largest)


def intervals(wearer: WearerResults) -> dict[str, Row]:
    return {row["trait"]: row for row in wearer.tables["social_intervals"].iter_rows(named=True)}


def _dot(wearer: WearerResults, trait: Trait, spread: Row) -> Dot:
    value, low, high = wearer.social[trait.column], spread.get("low"), spread.get("high")
    tip = "" if low is None else f"{trait.say(low)} to {trait.say(high)}"
    return Dot(wearer.name, value, trait.say(value), low, high, tip=tip)


def _traits(wearer: WearerResults) -> list[Any]:
    return [wearer.social[trait.column] for trait in TRAITS]


def _axis_end(trait: Trait, largest: float) -> float:
    if trait.say is words.duration and largest > 60:
        return math.ceil(largest / 60) * 60
    return round_up(largest)
