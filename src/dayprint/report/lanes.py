"""Charts with a row a day and the clock across: coverage, the mosaic, and interactions."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

from dayprint.report import words
from dayprint.report.wearer import Row, Wearer

MOST_TIERS = 10
_PICTURE_MINUTES = 30
"""A picture that stood for less would be a sliver."""
_LETTER = 0.85
"""A letter's width, in percent of the narrowest track that carries text."""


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


@dataclass(frozen=True)
class Lane:
    day: str
    marks: list[Mark]
    note: str
    valid: bool
    apart: bool
    """Whether a new week begins here."""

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


@dataclass
class DayCharts:
    """All of a wearer's charts span the same hours, so that they can be read against each other."""

    wearer: Wearer
    first: int = field(init=False)
    last: int = field(init=False)

    def __post_init__(self) -> None:
        length = self.wearer.settings["slot_minutes"]
        spans = [(first, last) for _, first, last in self.wearer.worn]
        spans += [(slot["first"], slot["first"] + length) for slot in self.wearer.slots]
        self.first = math.floor(min((first for first, _ in spans), default=0) / 60) * 60
        self.last = math.ceil(max((last for _, last in spans), default=24 * 60) / 60) * 60
        self.last = max(self.last, self.first + 60)

    def coverage(self) -> Lanes:
        notes = {day["day"]: words.duration(day["minutes_worn"]) for day in self.wearer.drawn_days}
        return self._chart(self._worn("worn"), notes)

    def mosaic(self) -> Lanes:
        length = self.wearer.settings["slot_minutes"]
        step = math.ceil(_PICTURE_MINUTES / length)
        titles = {pattern["pattern"]: pattern["title"] for pattern in self.wearer.patterns}
        marks: dict[date, list[Mark]] = defaultdict(list)
        for run in _runs(self.wearer.slots, length):
            day, pattern = run[0]["day"], run[0]["pattern"]
            first, last = run[0]["first"], run[-1]["first"] + length
            left, width = self._place(first, last)
            title = titles.get(pattern, "In no pattern")
            tip = f"{self._hours(first, last)}: {title}"
            text = title if pattern and width > 7 else ""
            marks[day].append(Mark("run" if pattern else "free", left, width, tip, text, pattern))
            for slot in run[::step]:
                if picture := self.wearer.picture(slot["key"]):
                    place = self._place(slot["first"], min(slot["first"] + step * length, last))
                    seen = [words.label(slot[kind]) for kind in ("activity", "scene") if slot[kind]]
                    tip = ", ".join([slot["start"], *seen])
                    kind = "shot" if pattern or not titles else "shot muted"
                    marks[day].append(Mark(kind, *place, tip, picture=picture))
        return self._chart(marks)

    def interactions(self) -> Lanes:
        """Where people are not told apart, the spells in company stand in for interactions."""
        wearer = self.wearer
        rows = wearer.drawn("interactions" if wearer.names else "company").sort(
            "start", maintain_order=True
        )
        rows = rows.with_columns(first=wearer.minute("start"), last=wearer.minute("end"))
        marks = self._worn("seen", needs="minutes_social_known")
        taken: dict[date, list[float]] = defaultdict(lambda: [-1.0] * MOST_TIERS)
        left_out = 0
        for row in rows.iter_rows(named=True):
            left, width = self._place(row["first"], row["last"])
            name = wearer.names.get(row.get("person", ""), "")
            text = words.short(name, 16)
            side, begins, ends = _make_room(left, width, text)
            free = [tier for tier, end in enumerate(taken[row["day"]]) if end <= begins]
            if not free:
                left_out += 1
                continue
            taken[row["day"]][free[0]] = ends
            tip = f"{self._hours(row['first'], row['last'])}: {name or 'in company'}"
            marks[row["day"]].append(Mark(f"met {side}", left, width, tip, text, tier=free[0]))
        notes = {day["day"]: words.duration(day["minutes_company"]) for day in wearer.drawn_days}
        return self._chart(marks, notes, left_out)

    def occurrences(self) -> dict[int, list[Mark]]:
        """For each pattern, a mark on the tier of each day on which it occurs."""
        wearer = self.wearer
        tiers = {day["day"]: tier for tier, day in enumerate(wearer.drawn_days)}
        rows = wearer.drawn("occurrences").select(
            "pattern", "day", first=wearer.minute("start"), last=wearer.minute("end")
        )
        marks = defaultdict(list)
        for pattern, day, first, last in rows.iter_rows():
            tip = f"{wearer.calendar.day(day)}, {self._hours(first, last)}"
            marks[pattern].append(Mark("", *self._place(first, last), tip, tier=tiers[day]))
        return marks

    @property
    def ticks(self) -> list[tuple[float, str]]:
        calendar = self.wearer.calendar
        step = math.ceil((self.last - self.first) / 60 / 10)
        return [
            (self._place(minute, minute)[0], calendar.clock(minute))
            for minute in range(self.first, self.last, 60)
            if (minute // 60 + calendar.start_hour) % step == 0
        ]

    def _worn(self, kind: str, needs: str = "minutes_worn") -> dict[date, list[Mark]]:
        known = {day["day"] for day in self.wearer.drawn_days if day[needs] is not None}
        marks = defaultdict(list)
        for day, first, last in self.wearer.worn:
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
            name, note = self.wearer.calendar.day(day), notes[day] if notes else ""
            lanes.append(Lane(name, marks[day], note, row["valid"], week not in (None, monday)))
            week = monday
        return Lanes(self.ticks, lanes, left_out)

    def _place(self, first: float, last: float) -> tuple[float, float]:
        left, right = (
            min(max((minute - self.first) / (self.last - self.first), 0), 1) * 100
            for minute in (first, last)
        )
        return round(left, 2), round(max(right - left, 0), 2)

    def _hours(self, first: float, last: float) -> str:
        return f"{self.wearer.calendar.clock(first)}–{self.wearer.calendar.clock(last)}"


def _runs(slots: list[Row], length: int) -> list[list[Row]]:
    """Neighbouring slots of one day and pattern."""
    runs: list[list[Row]] = []
    expected = None
    for slot in slots:
        if (slot["day"], slot["pattern"], slot["first"]) != expected:
            runs.append([])
        runs[-1].append(slot)
        expected = slot["day"], slot["pattern"], slot["first"] + length
    return runs


def _make_room(left: float, width: float, text: str) -> tuple[str, float, float]:
    """Where a bar's text goes, and the stretch that bar and text take together."""
    room = (len(text) + 1) * _LETTER
    if not text or width >= room:
        return "inside", left, left + width
    if left + width + room <= 100:
        return "after", left, left + width + room
    return "before", left - room, left + width
