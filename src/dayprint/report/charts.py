"""Which figures a wearer's section has, and what goes into each."""

from dataclasses import dataclass
from functools import cached_property

from dayprint.report import words
from dayprint.report.figures import Drawing, Figures, style
from dayprint.report.figures.bars import Bar, draw_bars
from dayprint.report.figures.drawing import Entry
from dayprint.report.figures.lanes import Inset, draw_lanes
from dayprint.report.figures.regularity import draw_regularity
from dayprint.report.habits import TimeUse
from dayprint.report.lanes import DayCharts, Lanes
from dayprint.report.results import Row, WearerResults

# The heights of a row, in a drawing's units.
_WORN_ROW, _MEETING_ROW, _MOSAIC_ROW, _PICTURED_ROW = 13, 15, 18, 44


@dataclass(frozen=True)
class WearerCharts:
    wearer: WearerResults
    figures: Figures

    @cached_property
    def days(self) -> DayCharts:
        return DayCharts(self.wearer)

    def begin(self, what: str, title: str, width: int = style.WIDE) -> Drawing:
        return self.figures.begin(self.wearer.name, what, title, width)

    def mosaic(self, chart: Lanes) -> tuple[Drawing, list[Inset]]:
        """As the page has it. Its file has lower rows, and no pictures."""
        shown = {mark.pattern for lane in chart.lanes for mark in lane.marks}
        patterns = sorted(self.wearer.patterns, key=lambda pattern: pattern["pattern"])
        key = [
            Entry(words.short(one["title"], 50), number=one["pattern"])
            for one in patterns
            if one["pattern"] in shown
        ]
        key.append(Entry("Observed, in no pattern", style.WASH))
        drawing = self.begin("days", "Days by time of day, marked by pattern")
        draw_lanes(drawing, chart, key, _MOSAIC_ROW)
        if not chart.pictured:
            return drawing, []
        taller = Drawing(f"{drawing.name}-pictured", drawing.title, drawing.width)
        return taller, draw_lanes(taller, chart, key, _PICTURED_ROW)

    def days_per_pattern(self, cards: list[Row]) -> Drawing:
        bars = [
            Bar(
                card["name"],
                card["days_kept"],
                f"{card['days_kept']:,} of {card['days_due']:,}",
                whole=card["days_due"],
                pattern=card["pattern"],
            )
            for card in cards
        ]
        drawing = self.begin("days per pattern", "Days per pattern")
        return draw_bars(drawing, bars, "Days with the pattern, of the observed days it keeps to")

    def time_use(self, kind: str, use: TimeUse) -> Drawing:
        bars = [
            Bar(label, minutes, words.duration(minutes), colour)
            for rows, colour in ((use.minutes, style.ACCENT), (use.rest, style.REST))
            for label, minutes in rows
        ]
        when = "on the average valid day" if self.wearer.valid_days else "in all"
        drawing = self.begin(f"time use {kind}", f"Time use: {use.title}", style.NARROW)
        return draw_bars(drawing, bars, f"Worn time {when}")

    def regularity(self) -> Drawing:
        return draw_regularity(self.begin("regularity", "Each day's regularity"), self.wearer)

    def worn(self) -> Drawing:
        drawing = self.begin("worn", "Worn time by day")
        draw_lanes(drawing, self.days.coverage(), [Entry("Worn", style.WORN)], _WORN_ROW, "Worn")
        return drawing

    def interactions(self, chart: Lanes) -> Drawing:
        drawing = self.begin("company", "Company by day and time")
        key = [Entry("In company", style.MET), Entry("Worn", style.PALE_WORN)]
        draw_lanes(drawing, chart, key, _MEETING_ROW, "In company")
        return drawing
