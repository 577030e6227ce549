"""What the report says of a wearer's days: habits, patterns, one day up close, and time use."""

import math
from collections import defaultdict
from dataclasses import dataclass
from statistics import median

import polars as pl

from dayprint.fields import ACTIVITY, FIELDS, OBJECTS, PLACE, SETTING, given, names, own
from dayprint.report import words
from dayprint.report.results import Row, WearerResults
from dayprint.routines.days.habits import OBJECT
from dayprint.routines.words import capitalised

MOST_PATTERNS = 40
_MOST_LABELS = 10
_PICTURES = 4
_MOST_SLOTS = 48
_USUAL_LENGTH = 0.9
"""At least this share of the median day."""
_LEAST_SHARE_PRESENT = 0.1
"""Of a pattern, for a person to be named on its card."""
KIND_TITLES = {ACTIVITY.name: "Activities", SETTING.name: "Indoors and out", PLACE.name: "Places"}
_MOST_HABITS_OF_A_KIND = 8
_DAYS_CALLED = {"any day": "day", "weekdays": "weekday", "weekends": "weekend day"}


@dataclass(frozen=True)
class TimeUse:
    title: str
    minutes: list[tuple[str, float]]
    """By label, largest first."""
    rest: list[tuple[str, float]]


def largest_habits(wearer: WearerResults) -> list[Row]:
    """By kind, the most telling first, and within a kind the largest first."""
    rank = pl.int_range(pl.len()).over("kind")
    return wearer.tables["habits"].filter(rank < _MOST_HABITS_OF_A_KIND).to_dicts()


def days_kept(row: Row) -> str:
    """Of a pattern or a habit: “14 of 15 weekdays and 1 other day”."""
    called = _DAYS_CALLED.get(row["weekdays"], f"{row['weekdays']} day")
    kept = f"{row['days_kept']:,} of {words.count(row['days_due'], called)}"
    others = row["days"] - row["days_kept"]
    return f"{kept} and {words.count(others, 'other day')}" if others else kept


def lost_names(wearer: WearerResults) -> list[str]:
    """The user's names for patterns that are no longer found. A shared report has no names."""
    lost = wearer.tables["pattern_names"].filter(pl.col("pattern").is_null())
    return [f"“{words.short(name)}”" for name in lost["name"].drop_nulls()]


def pattern_cards(wearer: WearerResults) -> list[Row]:
    """The patterns that fill the most time, in order of number, with `pictures` and `people`."""
    cards = {row["pattern"]: row for row in wearer.patterns[:MOST_PATTERNS]}
    pictures = defaultdict(list)
    typical = wearer.tables["typical_photos"].filter(pl.col("rank") <= _PICTURES).sort("rank")
    for pattern, day, key in typical.select("pattern", "day", "key").iter_rows():
        if pattern in cards and (picture := wearer.picture(key)):
            pictures[pattern].append((picture, wearer.calendar.day(day)))
    present = wearer.tables["routine_people"].filter(pl.col("share") >= _LEAST_SHARE_PRESENT)
    people = defaultdict(list)
    for row in present.sort(-pl.col("share"), "person").iter_rows(named=True):
        people[row["pattern"]].append(wearer.names[row["person"]])
    return [
        cards[pattern] | {"pictures": pictures[pattern], "people": people[pattern]}
        for pattern in sorted(cards)
    ]


def day_up_close(wearer: WearerResults) -> Row | None:
    """The most regular of the valid days of usual length, or else the longest, slot by slot."""
    observed = {slot["day"] for slot in wearer.slots}
    days = [day for day in wearer.drawn_days if day["day"] in observed]
    if not days:
        return None
    # A day that is cut off after a night's sleep would be the most regular of all.
    least = _USUAL_LENGTH * median(day["minutes_worn"] for day in days)
    day = max((day for day in days if day["minutes_worn"] >= least), key=_regularity_then_length)
    slots = [slot for slot in wearer.slots if slot["day"] == day["day"]]
    step = math.ceil(len(slots) / _MOST_SLOTS)
    shown = [slot | {"picture": wearer.picture(slot["key"])} for slot in slots[::step]]
    contents = ["picture", *names(given(FIELDS))]
    if not any(slot[content] for slot in shown for content in contents):
        return None
    return day | {"slots": shown, "step": step}


def time_use(wearer: WearerResults) -> dict[str, TimeUse]:
    """Minutes on the average valid day, or in all if no day is valid."""
    days = pl.Series([day["day"] for day in wearer.valid_days or wearer.days], dtype=pl.Date)
    counted = pl.col("day").is_in(days.implode())
    rows = wearer.tables["time_use"].filter(counted)
    if not rows["kind"].is_in(list(KIND_TITLES)).any():
        objects = _object_minutes(wearer.tables["photos"].filter(counted))
        rows = pl.concat([rows.select(objects.columns), objects])
    totals = (
        rows.group_by("kind", "label", maintain_order=True)
        .agg(pl.col("minutes").sum() / max(len(wearer.valid_days), 1))
        .filter(pl.col("minutes") > 0)
        .sort(-pl.col("minutes").round(6), "label")
    )
    titles = KIND_TITLES | {OBJECT: "Objects in view"}
    titles |= {field.name: capitalised(field.plural) for field in own(wearer.fields)}
    uses = {}
    for kind, title in titles.items():
        labels = totals.filter(kind=kind).select("label", "minutes").rows()
        named = [(words.label(label), minutes) for label, minutes in labels if label is not None]
        rest = [(words.label(None), minutes) for label, minutes in labels if label is None]
        others = [minutes for _, minutes in named[_MOST_LABELS:]]
        # Objects are in view together, so their minutes do not add up.
        if others and kind != OBJECT:
            rest.insert(0, (words.count(len(others), "other"), sum(others)))
        if named:
            uses[kind] = TimeUse(title, named[:_MOST_LABELS], rest)
    return uses


def _regularity_then_length(day: Row) -> tuple[float, float]:
    regularity = day["regularity"] if day["valid"] else None
    return regularity or 0, day["minutes_worn"]


def _object_minutes(photos: pl.DataFrame) -> pl.DataFrame:
    rows = photos.select(kind=pl.lit(OBJECT), label=OBJECTS.name, minutes=pl.col("seconds") / 60)
    return rows.explode("label", empty_as_null=False).drop_nulls()
