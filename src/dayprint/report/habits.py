"""What the report says of a wearer's days: pattern cards, one day up close, and time use."""

from collections import defaultdict
from dataclasses import dataclass

import polars as pl

from dayprint.report import words
from dayprint.report.wearer import Row, Wearer

MOST_PATTERNS = 40
_MOST_LABELS = 10
_PICTURES = 4
_MOST_SLOTS = 48
_KINDS = {"activity": "Activities", "setting": "Indoors and out", "place": "Places"}


@dataclass(frozen=True)
class TimeUse:
    title: str
    minutes: list[tuple[str, float]]
    """By label, largest first."""
    rest: list[tuple[str, float]]


def pattern_cards(wearer: Wearer) -> list[Row]:
    """The patterns that fill the most time, in order of number, with `pictures` and `people`."""
    cards = {row["pattern"]: row for row in wearer.patterns[:MOST_PATTERNS]}
    pictures = defaultdict(list)
    typical = wearer.tables["typical_photos"].filter(pl.col("rank") <= _PICTURES).sort("rank")
    for pattern, day, key in typical.select("pattern", "day", "key").iter_rows():
        if pattern in cards and (picture := wearer.picture(key)):
            pictures[pattern].append((picture, wearer.calendar.day(day)))
    present = wearer.tables["routine_people"].filter(pl.col("share") >= 0.1)
    people = defaultdict(list)
    for row in present.sort(-pl.col("share"), "person").iter_rows(named=True):
        people[row["pattern"]].append(wearer.names[row["person"]])
    return [
        cards[pattern] | {"pictures": pictures[pattern], "people": people[pattern]}
        for pattern in sorted(cards)
    ]


def day_up_close(wearer: Wearer) -> Row | None:
    """The most regular valid day, or else the longest, slot by slot."""
    observed = {slot["day"] for slot in wearer.slots}
    days = [day for day in wearer.drawn_days if day["day"] in observed]
    if not days:
        return None
    day = max(days, key=lambda d: (d["valid"] * (d["regularity"] or 0), d["minutes_worn"]))
    slots = [slot for slot in wearer.slots if slot["day"] == day["day"]]
    step = -(-len(slots) // _MOST_SLOTS)
    shown = [slot | {"picture": wearer.picture(slot["key"])} for slot in slots[::step]]
    if not any(s["picture"] or s["activity"] or s["scene"] or s["objects"] for s in shown):
        return None
    return day | {"slots": shown, "step": step}


def time_use(wearer: Wearer) -> dict[str, TimeUse]:
    """Minutes on the average valid day, or in all if no day is valid."""
    days = pl.Series([day["day"] for day in wearer.valid_days or wearer.days], dtype=pl.Date)
    counted = pl.col("day").is_in(days.implode())
    rows = wearer.tables["time_use"].filter(counted)
    if rows.is_empty():
        rows = (
            wearer.tables["photos"]
            .filter(counted)
            .select(kind=pl.lit("object"), label="objects", minutes=pl.col("seconds") / 60)
            .explode("label", empty_as_null=False)
            .drop_nulls()
        )
    totals = (
        rows.group_by("kind", "label", maintain_order=True)
        .agg(pl.col("minutes").sum() / max(len(wearer.valid_days), 1))
        .filter(pl.col("minutes") > 0)
        .sort(-pl.col("minutes").round(6), "label")
    )
    uses = {}
    for kind, title in (_KINDS | {"object": "Objects in view"}).items():
        labels = totals.filter(kind=kind).select("label", "minutes").rows()
        named = [(words.label(label), minutes) for label, minutes in labels if label is not None]
        rest = [(words.label(None), minutes) for label, minutes in labels if label is None]
        # Objects are in view together, so their minutes do not add up.
        if len(others := named[_MOST_LABELS:]) > 0 and kind != "object":
            rest.insert(0, (words.count(len(others), "other"), sum(m for _, m in others)))
        if named:
            uses[kind] = TimeUse(title, named[:_MOST_LABELS], rest)
    return uses
