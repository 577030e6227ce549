"""A row for each label: a bar from zero, or a dot on its interval."""

from collections.abc import Sequence
from dataclasses import dataclass

from dayprint.report.figures import style
from dayprint.report.figures.drawing import LINE_HEIGHT, Drawing, fitted, text_width
from dayprint.report.plots import Axis

_BAR_HEIGHT = 12
_BADGE_WIDTH = 22
_GAP = 8
_MOST_FOR_LABELS = 0.45
"""Of the figure's width."""


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    said: str
    colour: str = style.ACCENT
    whole: float = 0
    """What the value is a part of, drawn behind it."""
    pattern: int | None = None


@dataclass(frozen=True)
class Dot:
    label: str
    value: float
    said: str
    low: float | None = None
    high: float | None = None
    beside: float | None = None
    """A value to compare it with, drawn as a ring."""
    tip: str = ""


def draw_bars(drawing: Drawing, bars: Sequence[Bar], caption: str) -> Drawing:
    indent = _BADGE_WIDTH + _GAP if any(bar.pattern for bar in bars) else 0
    left, room, middles = _rows(drawing, bars, indent)
    scale = room / (max(max(bar.value, bar.whole) for bar in bars) or 1)
    for bar, middle in zip(bars, middles, strict=True):
        top = middle - _BAR_HEIGHT / 2
        if bar.pattern:
            drawing.badge(0, top - 1, _BADGE_WIDTH, _BAR_HEIGHT + 2, bar.pattern)
        if bar.whole:
            drawing.box(left, top, bar.whole * scale, _BAR_HEIGHT, style.WASH)
        colour = style.colours_of(bar.pattern)[0] if bar.pattern else bar.colour
        drawing.box(left, top, max(bar.value * scale, 0.5), _BAR_HEIGHT, colour, "bar")
    drawing.caption(caption)
    return drawing


def draw_dots(drawing: Drawing, dots: Sequence[Dot], axis: Axis, ends: tuple[str, str]) -> Drawing:
    """`ends` are the `axis`'s, in words."""
    left, room, middles = _rows(drawing, dots)
    left, room = left + _GAP, room - 2 * _GAP

    def x(value: float) -> float:
        return left + axis.share(value) * room

    for value in sorted({axis.low, 0, axis.high}):
        colour = style.QUIET if value == 0 else style.RULE
        drawing.line(
            x(value), middles[0] - LINE_HEIGHT / 2, x(value), drawing.height, stroke=colour
        )
    for dot, middle in zip(dots, middles, strict=True):
        drawing.line(left, middle, left + room, middle, stroke=style.WASH)
        if dot.low is not None and dot.high is not None:
            width = x(dot.high) - x(dot.low)
            drawing.box(x(dot.low), middle - 1, width, 2, style.ACCENT, "interval", dot.tip)
        if dot.beside is not None:
            drawing.add("circle", cx=x(dot.beside), cy=middle, r=4, fill="none", stroke=style.INK)
        drawing.add("circle", "dot", dot.tip, cx=x(dot.value), cy=middle, r=3.5, fill=style.ACCENT)
    for value, said in zip((axis.low, axis.high), ends, strict=True):
        drawing.text(x(value), drawing.height + LINE_HEIGHT / 2, said, "middle", style.QUIET)
    drawing.height += LINE_HEIGHT
    return drawing


def _rows(
    drawing: Drawing, rows: Sequence[Bar | Dot], indent: float = 0
) -> tuple[float, float, list[float]]:
    """Write the labels and values. Gives the left and width of what is between, and each middle."""
    labels = [fitted(row.label, _MOST_FOR_LABELS * drawing.width - indent) for row in rows]
    left = indent + max(map(text_width, labels)) + _GAP
    right = drawing.width - max(text_width(row.said) for row in rows) - _GAP
    middles = [drawing.height + (number + 0.5) * LINE_HEIGHT for number in range(len(rows))]
    for label, row, middle in zip(labels, rows, middles, strict=True):
        drawing.text(indent, middle, label, kind="label")
        drawing.text(drawing.width, middle, row.said, "end", kind="value")
    drawing.height += len(rows) * LINE_HEIGHT
    return left, right - left, middles
