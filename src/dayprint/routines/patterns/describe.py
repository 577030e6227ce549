"""What each pattern means: its labels, its usual time, its days and its typical photos."""

from typing import Any

import numpy as np
import polars as pl

from dayprint.fields import ACTIVITY, FIELDS, OBJECTS, PLACE, SCENE
from dayprint.routines.arrays import number_groups
from dayprint.routines.observed.mixes import LabelMixes
from dayprint.routines.observed.observations import summarise
from dayprint.routines.patterns.weekdays import ANY_DAY, name_weekdays, usual_weekdays, weekday_of
from dayprint.routines.words import NO_OBJECTS, capitalised, in_words
from dayprint.timeline import SlotGrid, clock

TYPICAL_PHOTOS = 6
_ROUNDED_TO_MINUTES = 5
_OBJECTS_IN_A_NAME = 3
_CALENDAR_AND_WORDS = {
    "days_observed": pl.Int32,
    "weekdays": pl.String,
    "what": pl.String,
    "when": pl.String,
}


def find_occurrences(observations: pl.DataFrame) -> pl.DataFrame:
    """A row a pattern and day, with `start` and `end` also as `first_minute` and `last_minute`."""
    length = (pl.col("end") - pl.col("start")).dt.total_seconds() / 60
    return (
        observations.drop_nulls("pattern")
        .group_by("pattern", "day")
        .agg(
            start=pl.col("time").min(),
            end=pl.col("end").max(),
            minutes=pl.col("seconds").sum() / 60,
            first_minute=pl.col("minute").min(),
        )
        .with_columns(last_minute=pl.col("first_minute") + length)
        .sort("pattern", "day")
    )


def describe_patterns(
    observations: pl.DataFrame, slots: pl.DataFrame, occurrences: pl.DataFrame, grid: SlotGrid
) -> pl.DataFrame:
    labels = summarise(observations.drop_nulls("pattern"), ["pattern"], FIELDS).drop("minutes")
    times = _usual_times(occurrences, grid.day_start_hour)
    sizes = slots.group_by("pattern").agg(pl.col("silhouette").mean(), slots=pl.len())
    patterns = labels.join(times, on="pattern").join(sizes, on="pattern").sort("pattern")

    rows = []
    for pattern in patterns.iter_rows(named=True):
        usual_slots = grid.covering(pattern["first_minute"], pattern["last_minute"])
        days_observed, weekdays = _calendar(slots, pattern["pattern"], usual_slots)
        hours = f"{pattern['start']}–{pattern['end']}"
        when = hours if weekdays == ANY_DAY else f"{weekdays} {hours}"
        rows.append((days_observed, weekdays, _what(pattern), when))
    patterns = patterns.hstack(pl.DataFrame(rows, _CALENDAR_AND_WORDS, orient="row"))
    description = pl.format("{}, {}", "what", "when")
    return patterns.with_columns(name=description, description=description)


def find_typical_photos(observations: pl.DataFrame, mixes: LabelMixes) -> pl.DataFrame:
    """The photos whose labels are most like their pattern's; of equals, the most central.

    A photo of sky has its event's labels too, so those that suggest the labels alone come first.
    """
    group = number_groups(observations, "pattern")
    marks = mixes.marks * mixes.emphasis
    likeness_to_each = marks @ mixes.vectors(group).T
    likeness = likeness_to_each[np.arange(len(group)), group]
    likeness /= np.sqrt(marks.power(2).sum(axis=1)).clip(1e-9)
    minute = pl.col("minute")
    alone = [one.name for one in (ACTIVITY, SCENE, PLACE) if f"photo_{one.name}" in observations]
    shows = pl.sum_horizontal(0, *(pl.col(name) == pl.col(f"photo_{name}") for name in alone))
    shows = pl.when(pl.col("confidence").is_not_null()).then(shows).otherwise(0)
    return (
        observations.select(
            "pattern", "day", "minute", photo_id="id", likeness=likeness.round(4), shows=shows
        )
        .drop_nulls("pattern")
        .with_columns(off_centre=(minute - minute.median().over("pattern", "day")).abs())
        .sort("pattern", -pl.col("shows"), -pl.col("likeness"), "off_centre", maintain_order=True)
        .unique(["pattern", "day"], keep="first", maintain_order=True)
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("pattern"))
        .filter(pl.col("rank") <= TYPICAL_PHOTOS)
    )


def _usual_times(occurrences: pl.DataFrame, day_start_hour: int) -> pl.DataFrame:
    def usual(minute: pl.Expr) -> pl.Expr:
        return (minute.median() / _ROUNDED_TO_MINUTES).round() * _ROUNDED_TO_MINUTES

    def spread(minute: pl.Expr) -> pl.Expr:
        return minute.quantile(0.75, "linear") - minute.quantile(0.25, "linear")

    first, last = pl.col("first_minute"), pl.col("last_minute")
    times = occurrences.group_by("pattern").agg(
        first_minute=usual(first),
        last_minute=pl.max_horizontal(usual(last), usual(first) + _ROUNDED_TO_MINUTES),
        start_spread=spread(first),
        end_spread=spread(last),
        minutes=pl.col("minutes").median(),
        days=pl.len(),
    )
    return times.with_columns(start=clock(first, day_start_hour), end=clock(last, day_start_hour))


def _calendar(slots: pl.DataFrame, pattern: int, usual_slots: range) -> tuple[int, str]:
    """On how many days the pattern could have been seen, and the weekdays that it keeps to."""
    is_usual = pl.col("slot").is_between(usual_slots.start, usual_slots.stop, "left")
    days = (
        slots.group_by("day")
        .agg(
            present=(pl.col("pattern") == pattern).any(),
            half_seen=is_usual.sum() * 2 >= len(usual_slots),
        )
        .filter(pl.col("present") | pl.col("half_seen"))
    )
    weekdays = usual_weekdays(weekday_of(days["day"]), days["present"].to_numpy())
    return days.height, name_weekdays(weekdays)


def _what(pattern: dict[str, Any]) -> str:
    """Its activity and scene or, with neither, its main objects."""
    words = []
    if activity := pattern[ACTIVITY.name]:
        words.append(activity)
    if scene := pattern[SCENE.name]:
        words.append(in_words(scene))
    objects = pattern[OBJECTS.name] or [NO_OBJECTS]
    return capitalised(", ".join(words or objects[:_OBJECTS_IN_A_NAME]))
