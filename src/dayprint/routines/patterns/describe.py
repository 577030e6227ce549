"""What each pattern means: its labels, its usual time, its days and its typical photos."""

from typing import Any

import numpy as np
import polars as pl

from dayprint.routines.arrays import number_groups
from dayprint.routines.observed.mixes import LabelMixes
from dayprint.routines.observed.observations import clock, summarise
from dayprint.routines.patterns.weekdays import name_weekdays, usual_weekdays
from dayprint.routines.words import NO_OBJECTS, in_words

TYPICAL_PHOTOS = 6


def find_occurrences(observations: pl.DataFrame) -> pl.DataFrame:
    """A row a pattern and day. `first` and `last` are `start` and `end` in minutes of the day."""
    return (
        observations.drop_nulls("pattern")
        .group_by("pattern", "day")
        .agg(
            start=pl.col("time").min(),
            end=pl.col("end").max(),
            minutes=pl.col("seconds").sum() / 60,
            first=pl.col("minute").min(),
        )
        .with_columns(
            last=pl.col("first") + (pl.col("end") - pl.col("start")).dt.total_seconds() / 60
        )
        .sort("pattern", "day")
    )


def describe_patterns(
    observations: pl.DataFrame,
    slots: pl.DataFrame,
    occurrences: pl.DataFrame,
    slot_minutes: int,
    day_start_hour: int,
) -> pl.DataFrame:
    def usual(column: str) -> pl.Expr:
        return (pl.col(column).median() / 5).round() * 5

    def spread(column: str) -> pl.Expr:
        return pl.col(column).quantile(0.75, "linear") - pl.col(column).quantile(0.25, "linear")

    times = occurrences.group_by("pattern").agg(
        first=usual("first"),
        last=pl.max_horizontal(usual("last"), usual("first") + 5),
        start_spread=spread("first"),
        end_spread=spread("last"),
        minutes=pl.col("minutes").median(),
        days=pl.len(),
    )
    sizes = slots.group_by("pattern").agg(pl.col("silhouette").mean(), slots=pl.len())
    patterns = (
        summarise(observations.drop_nulls("pattern"), "pattern")
        .drop("minutes")
        .join(times, on="pattern")
        .join(sizes, on="pattern")
        .sort("pattern")
        .with_columns(
            start=clock(pl.col("first"), day_start_hour), end=clock(pl.col("last"), day_start_hour)
        )
    )
    calendars = [
        _calendar(slots, number, int(first // slot_minutes), -int(-last // slot_minutes))
        for number, first, last in patterns.select("pattern", "first", "last").iter_rows()
    ]
    schema = {"days_observed": pl.Int32, "weekdays": pl.String}
    patterns = patterns.hstack(pl.DataFrame(calendars, schema, orient="row"))
    names = [_name(pattern) for pattern in patterns.iter_rows(named=True)]
    return patterns.with_columns(name=pl.Series(names, dtype=pl.String))


def find_typical_photos(observations: pl.DataFrame, mixes: LabelMixes) -> pl.DataFrame:
    """The photos whose labels are most like their pattern's; of equals, the most central."""
    group = number_groups(observations, "pattern")
    marks = mixes.marks * mixes.emphasis
    likeness = (marks @ mixes.vectors(group).T)[np.arange(len(group)), group]
    likeness /= np.sqrt(marks.power(2).sum(axis=1)).clip(1e-9)
    minute = pl.col("minute")
    return (
        observations.select("pattern", "day", "minute", photo_id="id", likeness=likeness.round(4))
        .drop_nulls("pattern")
        .with_columns(off_centre=(minute - minute.median().over("pattern", "day")).abs())
        .sort("pattern", -pl.col("likeness"), "off_centre", maintain_order=True)
        .unique(["pattern", "day"], keep="first", maintain_order=True)
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("pattern"))
        .filter(pl.col("rank") <= TYPICAL_PHOTOS)
    )


def _calendar(slots: pl.DataFrame, pattern: int, first: int, stop: int) -> tuple[int, str]:
    days = (
        slots.group_by("day")
        .agg(
            present=(pl.col("pattern") == pattern).any(),
            seen=pl.col("slot").is_between(first, stop, "left").sum(),
        )
        .filter(pl.col("present") | (pl.col("seen") * 2 >= stop - first))
    )
    weekday = days["day"].dt.weekday().to_numpy() - 1
    return days.height, name_weekdays(usual_weekdays(weekday, days["present"].to_numpy()))


def _name(pattern: dict[str, Any]) -> str:
    words = [pattern["activity"], pattern["scene"] and in_words(pattern["scene"])]
    what = ", ".join([word for word in words if word] or (pattern["objects"] or [NO_OBJECTS])[:3])
    days = "" if pattern["weekdays"] == "any day" else f"{pattern['weekdays']} "
    return f"{what[:1].upper()}{what[1:]}, {days}{pattern['start']}–{pattern['end']}"
