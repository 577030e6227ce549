"""Social profiles as shapes on five axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from dayprint.report.figures import style
from dayprint.report.figures.drawing import Drawing, Entry

_RADIUS, _MIDDLE = 100, 142
_TITLES_AT = ((0, -130), (152, -40), (76, 100), (-76, 100), (-152, -40))
_RINGS = (1, 0.75, 0.5, 0.25)


@dataclass(frozen=True)
class Shape:
    name: str
    shares: Sequence[float]
    """Of each axis."""


def draw_radar(
    drawing: Drawing,
    axes: Sequence[tuple[str, str]],
    shapes: Sequence[Shape],
    faint: Sequence[Shape] = (),
) -> Drawing:
    """`axes` are each a title and an end. A `faint` shape has no entry in the key."""
    centre = drawing.width / 2

    def corners(shares: Sequence[float]) -> list[tuple[float, float]]:
        angles = (math.tau * index / len(axes) for index in range(len(axes)))
        return [
            (
                centre + _RADIUS * share * math.sin(angle),
                _MIDDLE - _RADIUS * share * math.cos(angle),
            )
            for share, angle in zip(shares, angles, strict=True)
        ]

    def outline(shape: Shape, kind: str, colour: str, width: float, dashes: str = "") -> None:
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in corners(shape.shares))
        look = {"fill": "none", "stroke": colour, "stroke_dasharray": dashes}
        drawing.add("polygon", kind, shape.name, points=points, stroke_width=width, **look)

    for ring in _RINGS:
        outline(Shape("", [ring] * len(axes)), "", style.WASH, 1)
    for (title, end), tip, (x, y) in zip(axes, corners([1] * len(axes)), _TITLES_AT, strict=True):
        drawing.line(centre, _MIDDLE, *tip)
        drawing.text(centre + x, _MIDDLE + y, title, "middle")
        drawing.text(centre + x, _MIDDLE + y + 15, f"0 to {end}", "middle", style.QUIET)
    for shape in faint:
        outline(shape, "faint", style.REST, 0.7)
    key = []
    for shape, (colour, dashes) in zip(shapes, style.LINES, strict=False):
        outline(shape, "shape", colour, 2, dashes)
        key.append(Entry(shape.name, colour, dashes=dashes))
    drawing.height = _MIDDLE + _RADIUS + 26
    if faint:
        key.append(Entry("A wearer", style.REST, dashes="none"))
    if len(key) > 1:
        drawing.key(key)
    return drawing
