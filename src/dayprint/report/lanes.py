"""What goes where in the charts with a row a day: coverage, the mosaic, and interactions."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from dayprint.fields import ACTIVITY, SCENE
from dayprint.report import words
from dayprint.report.results import Row, WearerResults
from dayprint.report.runs import find_runs
from dayprint.timeline import MINUTES_A_DAY

MOST_TIERS = 10
_PICTURE_MINUTES = 30
"""A picture that stood for less would be a sliver."""
_LETTER = 1.15
"""A letter's width, in percent of a track."""
_ROUNDING = 0.02
_MOST_TICKS = 10
_INVISIBLE_GAP_MINUTES = 2


@dataclass(frozen=True, slots=True)
class Mark:
    kind: str
    left: float
    width: float
    tip: str = ""
    text: str = ""
    pattern: int | None = None
    picture: str | None = None
    tier: int = 0
    side: str = "inside"
    """Where its text goes: or else `before` or `after`."""


@dataclass(frozen=True)
class Lane:
    day: str
    marks: list[Mark]
    note: str
    valid: bool
    apart: bool
    """Whether a new week begins here."""
    after_gap: str
    """Says which days before this one have no record, if any."""

    @property
    def tiers(self) -> int:
        return 1 + max((mark.tier for mark in self.marks), default=0)


@dataclass(frozen=True)
class Lanes:
    ticks: list[tuple[float, str]]
    lanes: list[Lane]
    left_out: int = 0

    @property
    def pictured(self) -> bool:
        return any(mark.picture for lane in self.lanes for mark in lane.marks)


class DayCharts:
    """All of a wearer's charts span the same hours, so that they can be read against each other."""

    def __init__(self, wearer: WearerResults) -> None:
        self.wearer = wearer
        self._worn_bars, self._runs = _worn_bars(wearer), find_runs(wearer)
        spans = [(first, last) for _, first, last in self._worn_bars]
        spans += [(slot["start_minute"], slot["end_minute"]) for slot in wearer.slots]
        earliest = min((first for first, _ in spans), default=0)
        latest = max((last for _, last in spans), default=MINUTES_A_DAY)
        self.first = math.floor(earliest / 60) * 60
        self.last = max(math.ceil(latest / 60) * 60, self.first + 60)

    def coverage(self) -> Lanes:
        wearer = self.wearer
        notes = {day["day"]: wearer.worn(day["minutes_worn"]) for day in wearer.drawn_days}
        return self._chart(self._worn("worn"), notes)

    def mosaic(self) -> Lanes:
        titles = {pattern["pattern"]: pattern["title"] for pattern in self.wearer.patterns}
        marks: dict[date, list[Mark]] = defaultdict(list)
        for run in self._runs:
            title = titles.get(run.pattern, "In no pattern")
            kind, hours = "run" if run.pattern else "free", self._hours(run.first, run.last)
            place = self._place(run.first, run.last)
            marks[run.day].append(Mark(kind, *place, f"{hours}: {title}", title, run.pattern))
            shot = "shot" if run.pattern or not titles else "shot muted"
            marks[run.day] += self._pictures(run.slots, shot)
        return self._chart(marks)

    def interactions(self) -> Lanes:
        """With the spells of company in which no face is known."""
        wearer = self.wearer
        unidentified = wearer.drawn("company").filter(pl.col("people").is_null())
        rows = pl.concat([wearer.drawn("interactions"), unidentified], how="diagonal")
        rows = rows.sort("start", maintain_order=True)
        rows = rows.with_columns(first=wearer.minute("start"), last=wearer.minute("end"))
        marks = self._worn("seen", needs="minutes_social_known")
        # By day, how far to the right each tier is taken.
        taken: dict[date, list[float]] = defaultdict(lambda: [-1.0] * MOST_TIERS)
        left_out = 0
        for row in rows.iter_rows(named=True):
            left, width = self._place(row["first"], row["last"])
            name = wearer.names.get(row["person"], "")
            text = "" if row["resumed"] else words.short(name, 16)
            side, begins, ends = _make_room(left, width, text)
            free = [tier for tier, end in enumerate(taken[row["day"]]) if end <= begins + _ROUNDING]
            if not free:
                left_out += 1
                continue
            taken[row["day"]][free[0]] = ends
            tip = f"{self._hours(row['first'], row['last'])}: {name or 'in company'}"
            marks[row["day"]].append(Mark("met", left, width, tip, text, tier=free[0], side=side))
        notes = {day["day"]: words.duration(day["minutes_company"]) for day in wearer.drawn_days}
        return self._chart(marks, notes, left_out)

    def occurrences(self) -> dict[int, list[Mark]]:
        """For each pattern, a mark for each of its runs, on the tier of that day."""
        wearer = self.wearer
        tiers = {day["day"]: tier for tier, day in enumerate(wearer.drawn_days)}
        marks = defaultdict(list)
        for day, pattern, first, last, _ in self._runs:
            if pattern:
                tip = f"{wearer.calendar.day(day)}, {self._hours(first, last)}"
                marks[pattern].append(Mark("", *self._place(first, last), tip, tier=tiers[day]))
        return marks

    @property
    def ticks(self) -> list[tuple[float, str]]:
        calendar = self.wearer.calendar
        hours = (self.last - self.first) / 60
        step = math.ceil(hours / _MOST_TICKS)
        return [
            (round(self._percent(minute), 2), calendar.clock(minute))
            for minute in range(self.first, self.last, 60)
            if (minute // 60 + calendar.start_hour) % step == 0
        ]

    def _pictures(self, run: list[Row], kind: str) -> list[Mark]:
        slots_a_picture = math.ceil(_PICTURE_MINUTES / self.wearer.settings["slot_minutes"])
        marks = []
        for at in range(0, len(run), slots_a_picture):
            covered = run[at : at + slots_a_picture]
            slot = covered[0]
            if picture := self.wearer.picture(slot["key"]):
                left, width = self._place(slot["start_minute"], covered[-1]["end_minute"])
                labels = [slot[ACTIVITY.name], slot[SCENE.name]]
                tip = ", ".join([slot["start"], *(words.label(one) for one in labels if one)])
                marks.append(Mark(kind, left, width, tip, picture=picture))
        return marks

    def _worn(self, kind: str, needs: str = "minutes_worn") -> dict[date, list[Mark]]:
        known = {day["day"] for day in self.wearer.drawn_days if day[needs] is not None}
        marks = defaultdict(list)
        for day, first, last in self._worn_bars:
            if day in known:
                marks[day].append(Mark(kind, *self._place(first, last), self._hours(first, last)))
        return marks

    def _chart(
        self, marks: dict[date, list[Mark]], notes: dict[date, str] | None = None, left_out: int = 0
    ) -> Lanes:
        lanes, week = [], None
        for row in self.wearer.drawn_days:
            day = row["day"]
            monday = day - timedelta(day.weekday())
            name = self.wearer.calendar.day(day)
            note = notes[day] if notes else ""
            begins_a_week = week is not None and week != monday
            lanes.append(Lane(name, marks[day], note, row["valid"], begins_a_week, self._gap(day)))
            week = monday
        return Lanes(self.ticks, lanes, left_out)

    def _gap(self, before: date) -> str:
        if before not in self.wearer.gaps_before:
            return ""
        first, last = self.wearer.gaps_before[before]
        name = self.wearer.calendar.day
        if first == last:
            return f"Nothing was recorded on {name(first)}"
        days = (last - first).days + 1
        return f"Nothing was recorded for {days:,} days, from {name(first)} to {name(last)}"

    def _place(self, first: float, last: float) -> tuple[float, float]:
        left, right = self._percent(first), self._percent(last)
        return round(left, 2), round(max(right - left, 0), 2)

    def _percent(self, minute: float) -> float:
        share = (minute - self.first) / (self.last - self.first)
        return min(max(share, 0), 1) * 100

    def _hours(self, first: float, last: float) -> str:
        return f"{self.wearer.calendar.clock(first)}–{self.wearer.calendar.clock(last)}"


def _worn_bars(wearer: WearerResults) -> list[tuple[date, float, float]]:
    """Each bar's day, first and last minute. A gap too thin to see does not end a bar."""
    first, last = wearer.minute("start"), wearer.minute("end")
    # The day's last seconds may be counted with the next day's first photo.
    reaches_the_end = last >= MINUTES_A_DAY - _INVISIBLE_GAP_MINUTES
    spells = wearer.drawn("worn").select(
        "day",
        first=first.clip(lower_bound=0),
        last=pl.when(reaches_the_end).then(MINUTES_A_DAY).otherwise(last),
    )
    gap = pl.col("first") - pl.col("last").shift()
    bar = (gap > _INVISIBLE_GAP_MINUTES).fill_null(True).cum_sum()
    bars = spells.group_by("day", bar=bar, maintain_order=True).agg(pl.min("first"), pl.max("last"))
    return bars.drop("bar").rows()


def _make_room(left: float, width: float, text: str) -> tuple[str, float, float]:
    """Where a bar's text goes, and the stretch that bar and text take together."""
    room = (len(text) + 1) * _LETTER
    if not text or width >= room:
        return "inside", left, left + width
    if left + width + room <= 100:
        return "after", left, left + width + room
    return "before", left - room, left + width
