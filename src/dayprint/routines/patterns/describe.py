"""What each pattern means: its labels, its usual time, its days and its typical photos."""

from typing import Any

import numpy as np
import polars as pl

from dayprint.fields import ACTIVITY, FIELDS, OBJECTS, PLACE, SCENE
from dayprint.routines.arrays import Floats, number_groups
from dayprint.routines.observed.mixes import LabelMixes
from dayprint.routines.observed.observations import summarise
from dayprint.routines.patterns.attendance import Attendance
from dayprint.routines.patterns.weekdays import ANY_DAY, name_weekdays
from dayprint.routines.words import NO_OBJECTS, capitalised, in_words
from dayprint.timeline import clock

TYPICAL_PHOTOS = 6
_OBJECTS_IN_A_NAME = 3


def list_occurrences(
    attendances: dict[int, Attendance], observations: pl.DataFrame, dates: pl.Series
) -> pl.DataFrame:
    """A row a pattern and day. `dates` are those of the register that gave the `attendances`."""
    pattern = observations["pattern"].fill_null(0).to_numpy()
    day = np.full(len(pattern), -1)
    for number, seen in attendances.items():
        day[pattern == number] = np.where(seen.occurrence >= 0, seen.day[seen.occurrence], -1)
    return (
        observations.select("pattern", "time", "end", "seconds", day=day)
        .filter(pl.col("day") >= 0)
        .group_by("pattern", "day")
        .agg(
            start=pl.col("time").min(),
            end=pl.col("end").max(),
            minutes=pl.col("seconds").sum() / 60,
        )
        .with_columns(day=pl.lit(dates).gather("day"))
        .sort("pattern", "day")
    )


def describe_patterns(
    attendances: dict[int, Attendance],
    observations: pl.DataFrame,
    slots: pl.DataFrame,
    day_start_hour: int,
) -> pl.DataFrame:
    labels = _main_labels(observations.drop_nulls("pattern"))
    times = pl.DataFrame([_times(attendances[number]) for number in labels["pattern"]])
    sizes = slots.group_by("pattern").agg(pl.col("silhouette").mean(), slots=pl.len())
    hours, description = pl.format("{}–{}", "start", "end"), pl.format("{}, {}", "what", "when")
    on_its_days = pl.format("{} {}", "weekdays", hours)
    return (
        labels.hstack(times)
        .with_columns(
            start=clock(pl.col("start"), day_start_hour),
            end=clock(pl.col("end"), day_start_hour),
            what=pl.Series([what_it_is(row) for row in labels.iter_rows(named=True)]),
        )
        .with_columns(when=pl.when(weekdays=ANY_DAY).then(hours).otherwise(on_its_days))
        .with_columns(name=description, description=description)
        .join(sizes, "pattern", "left", maintain_order="left")
        .with_columns(pl.col("slots").fill_null(0))
    )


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


def _main_labels(members: pl.DataFrame) -> pl.DataFrame:
    """A row a pattern. A few labelled rows do not speak for the rest."""
    labels = summarise(members, ["pattern"], FIELDS).drop("minutes")
    weight = pl.col("weight")

    def held(name: str) -> pl.Expr:
        main = pl.lit(labels[name]).gather(pl.col("pattern") - 1)
        return weight * (pl.col(name) == main)

    def only(name: str, other: str) -> pl.Expr:
        return weight * (pl.col(other).is_not_null() & pl.col(name).is_null())

    # A scene or an activity must outweigh the time that has only the other; a place, all the rest.
    leads = {
        SCENE.name: held(SCENE.name).fill_null(0) - only(SCENE.name, ACTIVITY.name),
        ACTIVITY.name: held(ACTIVITY.name).fill_null(0) - only(ACTIVITY.name, SCENE.name),
        PLACE.name: 2 * held(PLACE.name).fill_null(0) - weight,
    }
    stands = members.select("pattern", **leads).group_by("pattern").sum().sort("pattern")
    return labels.with_columns(pl.when(stands[name] > 0).then(name).alias(name) for name in leads)


def _times(seen: Attendance) -> dict[str, Any]:
    return {
        "start": seen.start,
        "end": seen.end,
        "start_spread": _spread(seen.first),
        "end_spread": _spread(seen.last),
        "minutes": float(np.median(seen.minutes)),
        "weekdays": name_weekdays(seen.weekdays),
        "days": len(seen.day),
        "days_observed": seen.days_observed,
        "days_due": seen.days_due,
        "days_kept": seen.days_kept,
        "fill": seen.fill,
    }


def _spread(minutes: Floats) -> float:
    lower, upper = np.quantile(minutes, [0.25, 0.75])
    return float(upper - lower)


def what_it_is(pattern: dict[str, Any]) -> str:
    """Its activity and scene or, with neither, its main objects."""
    words = []
    if activity := pattern[ACTIVITY.name]:
        words.append(activity)
    if scene := pattern[SCENE.name]:
        words.append(in_words(scene))
    objects = pattern[OBJECTS.name] or [NO_OBJECTS]
    return capitalised(", ".join(words or objects[:_OBJECTS_IN_A_NAME]))
