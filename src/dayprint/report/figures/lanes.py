"""Draw a row for each day, with the clock across."""

from collections.abc import Iterable
from dataclasses import dataclass

from dayprint.report.figures import style
from dayprint.report.figures.drawing import LINE_HEIGHT, Drawing, Entry, fitted, text_width
from dayprint.report.lanes import Lane, Lanes, Mark

_GAP, _GAP_BETWEEN_WEEKS = 2, 8
_MARGIN = 8
_BADGE_WIDTH = 16
_THINNEST = 1.5
_HEADING = 14
"""The height of a pattern's name, above its pictures."""
_WIDEST_PICTURE = 1.5
"""In heights. Any wider, a photo would be cropped to a strip."""
_FILLS = {"worn": style.WORN, "seen": style.PALE_WORN, "free": style.WASH, "met": style.MET}


@dataclass(frozen=True)
class Inset:
    """Lies over the drawing on the page, and is in no file. Sizes are in the drawing's units."""

    mark: Mark
    x: float
    y: float
    width: float
    height: float


def draw_lanes(
    drawing: Drawing, chart: Lanes, key: Iterable[Entry], row: float, notes: str = ""
) -> list[Inset]:
    """`row` is the height of a tier, and `notes` the heading of the lanes' notes."""
    days = [lane.day if lane.valid else f"{lane.day}*" for lane in chart.lanes]
    left = max(map(text_width, days)) + _MARGIN
    widest_note = max(text_width(text) for text in (notes, *(lane.note for lane in chart.lanes)))
    track = _Track(drawing, left, drawing.width - left - widest_note - 2 * _MARGIN, row)

    for percent, clock in chart.ticks:
        drawing.text(track.x(percent), 7, clock, "middle", style.QUIET)
        drawing.line(track.x(percent), 14, track.x(percent), LINE_HEIGHT, stroke=style.QUIET)
    drawing.text(drawing.width, 7, notes, "end", style.QUIET)
    drawing.height = LINE_HEIGHT

    for lane, day in zip(chart.lanes, days, strict=True):
        if lane.after_gap:
            drawing.text(left, drawing.height + 11, lane.after_gap, None, style.QUIET, "gap")
            drawing.height += LINE_HEIGHT + _GAP
        drawing.height += _GAP_BETWEEN_WEEKS if lane.apart and not lane.after_gap else _GAP
        middle = drawing.height + row * lane.tiers / 2
        drawing.text(0, middle, day, None, style.QUIET, "day")
        drawing.text(drawing.width, middle, lane.note, "end", style.QUIET, "note")
        track.draw(lane)

    invalid = [] if all(lane.valid for lane in chart.lanes) else [Entry("* Not a valid day")]
    drawing.key([*key, Entry("Unobserved", drawing.hatching), *invalid])
    return track.pictures


class _Track:
    def __init__(self, drawing: Drawing, left: float, width: float, row: float) -> None:
        self.drawing, self.left, self.width, self.row = drawing, left, width, row
        self.pictures: list[Inset] = []

    def x(self, percent: float) -> float:
        return self.left + percent * self.width / 100

    def draw(self, lane: Lane) -> None:
        drawing, top, height = self.drawing, self.drawing.height, self.row * lane.tiers
        drawing.box(self.left, top, self.width, height, drawing.hatching, "track")
        for mark in lane.marks:
            x, width = self.x(mark.left), max(mark.width * self.width / 100, _THINNEST)
            if mark.picture:
                tall = height - _HEADING
                wide = min(width, _WIDEST_PICTURE * tall)
                self.pictures.append(Inset(mark, x, top + _HEADING, wide, tall))
            elif mark.pattern:
                self._run(mark, mark.pattern, x, top, width)
            elif mark.kind == "met":
                self._meeting(mark, x, top + mark.tier * self.row, width)
            else:
                drawing.box(x, top, width, height, _FILLS[mark.kind], mark.kind, mark.tip)
        drawing.height += height

    def _run(self, mark: Mark, pattern: int, x: float, top: float, width: float) -> None:
        drawing, colour = self.drawing, style.colours_of(pattern)[0]
        drawing.box(x, top, width, self.row, style.tint(colour), "run", mark.tip)
        heading = _HEADING if self.row > 2 * _HEADING else self.row
        drawing.badge(x, top, min(_BADGE_WIDTH, width), heading, pattern)
        indent = _BADGE_WIDTH + 3
        drawing.text(x + indent, top + heading / 2, fitted(mark.text, width - indent))

    def _meeting(self, mark: Mark, x: float, top: float, width: float) -> None:
        drawing = self.drawing
        drawing.box(x, top + 1, width, self.row - 2, style.MET, "met", mark.tip, style.ACCENT)
        at = {"inside": x + 3, "after": x + width + 3, "before": x - 3}[mark.side]
        anchor = "end" if mark.side == "before" else None
        drawing.text(at, top + self.row / 2, mark.text, anchor)
