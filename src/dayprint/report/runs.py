"""The stretches of a day that are drawn as in a pattern, or as in none."""

from datetime import date
from typing import NamedTuple

import polars as pl

from dayprint.report.results import Row, WearerResults
from dayprint.timeline import LONGEST_WORN_GAP


class Run(NamedTuple):
    day: date
    pattern: int | None
    first: float
    """In minutes since the day began, as `last` is."""
    last: float
    slots: list[Row]


def find_runs(wearer: WearerResults) -> list[Run]:
    """In the order of drawing: what is too brief for a slot lies over the slots."""
    brief = _too_brief_for_a_slot(wearer) if wearer.patterns else []
    return [*_of_slots(wearer.slots), *brief]


def _of_slots(slots: list[Row]) -> list[Run]:
    """Neighbouring slots of one day and pattern."""
    groups: list[list[Row]] = []
    expected = None
    for slot in slots:
        if (slot["day"], slot["pattern"], slot["start_minute"]) != expected:
            groups.append([])
        groups[-1].append(slot)
        expected = slot["day"], slot["pattern"], slot["end_minute"]
    return [
        Run(one[0]["day"], one[0]["pattern"], one[0]["start_minute"], one[-1]["end_minute"], one)
        for one in groups
    ]


def _too_brief_for_a_slot(wearer: WearerResults) -> list[Run]:
    """The photos that have another pattern than their slot."""
    slots = wearer.tables["slots"].select("day", "pattern", slot_start="start")
    minute = pl.col("minute")
    breaks = (minute.diff() > LONGEST_WORN_GAP / 60).fill_null(False).cum_sum()
    runs = (
        wearer.drawn("photos")
        .filter("usable")
        .select("day", "pattern", "slot_start", "seconds", minute=wearer.minute("time"))
        .with_columns(run=pl.struct("pattern", breaks).rle_id())
        .drop_nulls("pattern")
        .join(slots, slots.columns, "anti", maintain_order="left")
        .group_by("day", "pattern", "run", maintain_order=True)
        .agg(first=minute.first(), last=minute.first() + pl.sum("seconds") / 60)
    )
    return [Run(**row, slots=[]) for row in runs.drop("run").to_dicts()]
