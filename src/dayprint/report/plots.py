"""Geometry for the small SVG plots."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

WIDTH, HEIGHT = 240, 130
_ROUND_MULTIPLES = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)


def round_up(value: float) -> float:
    """A round number for an axis to end on, above 0."""
    if value <= 0:
        return 1
    unit = 10.0 ** math.floor(math.log10(value))
    less_rounding_error = value * (1 - 1e-9)
    ends = [multiple * unit for multiple in _ROUND_MULTIPLES]
    return next(end for end in ends if end >= less_rounding_error)


@dataclass(frozen=True)
class Axis:
    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float]) -> "Axis":
        """From 0, or below it if need be."""
        values = [0, *values]
        low = -round_up(-min(values)) if min(values) < 0 else 0
        return cls(low, round_up(max(values)))

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


@dataclass(frozen=True)
class Plot:
    across: Axis
    up: Axis
    width: int = WIDTH
    height: int = HEIGHT

    def x(self, value: float) -> float:
        return round(self.across.share(value) * self.width, 1)

    def y(self, value: float) -> float:
        return round((1 - self.up.share(value)) * self.height, 1)

    def line(self, xs: Iterable[float], ys: Iterable[float]) -> str:
        return " ".join(self._points(xs, ys))

    def dots(self, xs: Iterable[float], ys: Iterable[float]) -> str:
        """A path of lines of no length, which round caps turn into dots."""
        return "".join(f"M{point}h0" for point in dict.fromkeys(self._points(xs, ys)))

    def _points(self, xs: Iterable[float], ys: Iterable[float]) -> list[str]:
        return [f"{self.x(x):g},{self.y(y):g}" for x, y in zip(xs, ys, strict=True)]
