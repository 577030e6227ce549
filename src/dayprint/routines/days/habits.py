"""What recurs on most days, whether or not it keeps to an hour."""

from typing import Any

import numpy as np
import polars as pl

from dayprint.fields import ACTIVITY, OBJECTS, PLACE, SCENE, Fields, own
from dayprint.routines.arrays import Floats, Ints
from dayprint.routines.patterns.attendance import STEP_MINUTES
from dayprint.routines.patterns.weekdays import name_weekdays, usual_weekdays, weekday_of
from dayprint.routines.tables import TABLES
from dayprint.timeline import MINUTES_A_DAY, SlotGrid, clock

OBJECT = "object"
"""The kind that stands in for activities and places, for a wearer with neither."""
LEAST_MINUTES = 10
"""For a day to count. Less than this of almost any label turns up daily, by a model's mistakes."""
LEFT_OUT = 0.1
"""The share of a habit's time that lies before its hours, and again after them."""
_NO_ACTIVITY = "other"
_STEPS = MINUTES_A_DAY // STEP_MINUTES
_QUIET_STEPS = 4 * 60 // STEP_MINUTES
"""The hours of what goes on overnight are counted from the middle of its quietest four."""


def find_habits(
    observations: pl.DataFrame, days: pl.DataFrame, fields: Fields, min_days: int, grid: SlotGrid
) -> pl.DataFrame:
    """By kind, and within a kind the largest first. Only valid `days` count."""
    valid = days.filter("valid")["day"]
    rows = []
    if len(valid) >= min_days:
        observations = observations.filter(pl.col("day").is_in(valid.implode()))
        for kind, label in _kinds(observations, fields).items():
            habits = _habits(observations, label, min_days)
            habits.sort(key=lambda one: (-round(one["days"] * one["minutes"], 6), one["label"]))
            rows += [habit | {"kind": kind} for habit in habits]
    if not rows:
        return TABLES["habits"].conform()
    return pl.DataFrame(rows).with_columns(
        clock(pl.col(name), grid.day_start_hour).alias(name) for name in ("start", "end")
    )


def _kinds(observations: pl.DataFrame, fields: Fields) -> dict[str, pl.Expr]:
    kinds = {
        ACTIVITY.name: pl.col(ACTIVITY.name),
        # As in time use, a scene outside Places365 is its own place.
        PLACE.name: pl.coalesce(PLACE.name, SCENE.name),
    }
    if not observations[ACTIVITY.name].count() and not observations[SCENE.name].count():
        kinds = {OBJECT: pl.col(OBJECTS.name).list.unique()}
    return kinds | {field.name: pl.col(field.name) for field in own(fields)}


def _habits(observations: pl.DataFrame, label: pl.Expr, min_days: int) -> list[dict[str, Any]]:
    rows = observations.select(
        "day",
        label=label,
        step=(pl.col("minute") // STEP_MINUTES).cast(pl.Int64),
        minutes=pl.col("seconds") / 60,
        in_a_pattern=pl.col("pattern").is_not_null(),
    ).drop_nulls("label")
    dates = rows["day"].unique().sort()
    weekday = weekday_of(dates)
    rows = rows.with_columns(day=dates.search_sorted(rows["day"]))
    if rows["label"].dtype == pl.List:
        rows = rows.explode("label", empty_as_null=False)
    # Of a free-text diary's many labels, this leaves the few that are worth a look.
    is_common = pl.col("minutes").sum().over("label") * 2 >= LEAST_MINUTES * len(dates)
    rows = rows.filter(is_common, pl.col("label") != _NO_ACTIVITY)

    habits = []
    for part in rows.partition_by("label"):
        day, minutes = part["day"].to_numpy(), part["minutes"].to_numpy()
        daily = np.bincount(day, minutes, len(dates))
        present = daily.round(6) >= LEAST_MINUTES
        if present.sum() < min_days or present.mean() <= 1 / 2:
            continue
        weekdays = usual_weekdays(weekday, present)
        low, median, high = np.quantile(daily[present], [0.25, 0.5, 0.75]).tolist()
        start, end = _hours(part["step"].to_numpy(), minutes)
        habits.append(
            {
                "label": part["label"][0],
                "days": int(present.sum()),
                "days_observed": len(dates),
                "minutes": median,
                "minutes_low": low,
                "minutes_high": high,
                "start": start,
                "end": end,
                "weekdays": name_weekdays(weekdays),
                "days_due": int(weekdays[weekday].sum()),
                "days_kept": int(weekdays[weekday[present]].sum()),
                "share_in_patterns": minutes[part["in_a_pattern"].to_numpy()].sum() / minutes.sum(),
            }
        )
    return habits


def _hours(step: Ints, minutes: Floats) -> tuple[int, int]:
    """The minutes of the day between which all but the first and the last `LEFT_OUT` lies."""
    amount = np.bincount(step, minutes, _STEPS)
    twice_round = np.cumsum(np.tile(amount, 2))
    nearby = twice_round[_QUIET_STEPS : _QUIET_STEPS + _STEPS] - twice_round[:_STEPS]
    hour = 60 // STEP_MINUTES
    # Judged by the hour on each side of the day's start, against the label's average hour.
    is_overnight = min(amount[:hour].mean(), amount[-hour:].mean()) >= amount.mean() / 2
    origin = int(nearby.round(6).argmin()) + _QUIET_STEPS // 2 if is_overnight else 0
    so_far = np.cumsum([0, *np.roll(amount, -origin)]) / amount.sum()
    steps = np.interp([LEFT_OUT, 1 - LEFT_OUT], so_far, np.arange(_STEPS + 1))
    first, last = (origin + steps.round().astype(int)).tolist()
    return first * STEP_MINUTES, max(last, first + 1) * STEP_MINUTES
