"""A column for each day, as high as the day is like the others."""

from dayprint.report import words
from dayprint.report.figures import style
from dayprint.report.figures.drawing import LINE_HEIGHT, Drawing, Entry
from dayprint.report.results import Row, WearerResults

_LEFT, _TOP, _HEIGHT = 26, 14, 90
_GAP = 2


def draw_regularity(drawing: Drawing, wearer: WearerResults) -> Drawing:
    # However long a break in the record is, it takes one column.
    columns: list[Row | None] = []
    for day in wearer.drawn_days:
        columns += [None, day] if day["day"] in wearer.gaps_before else [day]
    step, floor = (drawing.width - _LEFT) / len(columns), _TOP + _HEIGHT
    for value in (0, 0.5, 1):
        y = floor - value * _HEIGHT
        drawing.text(_LEFT - 6, y, f"{value:g}", "end", style.QUIET)
        drawing.line(_LEFT, y, drawing.width, y)
    for number, column in enumerate(columns):
        x = _LEFT + number * step
        if column and column["regularity"] is not None:
            _column(drawing, wearer, column, x, step - _GAP)
        else:
            drawing.box(x, _TOP, step - _GAP, _HEIGHT, drawing.hatching)
        letter = "MTWTFSS"[column["day"].weekday()] if column else "…"
        drawing.text(x + (step - _GAP) / 2, floor + 10, letter, "middle", style.QUIET)

    first, last = (wearer.calendar.day(wearer.drawn_days[end]["day"]) for end in (0, -1))
    drawing.text(_LEFT, floor + 10 + LINE_HEIGHT, first, None, style.QUIET)
    drawing.text(drawing.width, floor + 10 + LINE_HEIGHT, last, "end", style.QUIET)
    drawing.height = floor + 2 * LINE_HEIGHT
    drawing.key(
        [
            Entry("Likeness to comparable days", style.WORN),
            Entry("▼ Unusual", style.WARNING),
            Entry("Not a valid day", style.WHITE),
            Entry("Nothing to compare", drawing.hatching),
        ]
    )
    return drawing


def _column(drawing: Drawing, wearer: WearerResults, day: Row, x: float, width: float) -> None:
    height = day["regularity"] * _HEIGHT
    top = _TOP + _HEIGHT - height
    tip = f"{wearer.calendar.day(day['day'])}: {words.number(day['regularity'], 2)}"
    if day["unusual"]:
        drawing.box(x, top, width, height, style.WARNING, "unusual", tip)
        drawing.text(x + width / 2, top - 8, "▼", "middle")
    elif day["valid"]:
        drawing.box(x, top, width, height, style.WORN, "usual", tip)
    else:
        drawing.box(x, top, width, height, style.WHITE, "brief", tip, style.QUIET)
