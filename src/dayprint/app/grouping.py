"""Arrange photos by event or by slot, and along the hours of a day."""

import datetime as dt
from typing import Any

import polars as pl

PHOTOS_A_PAGE = 500
WAITING = pl.col("unusable").eq_missing("not labelled yet")
_STRIP_MINUTES = 10
_LABELS = ("scene", "activity", "objects")


def in_groups(
    photos: pl.DataFrame,
    slots: pl.DataFrame,
    events: pl.DataFrame | None,
    settings: dict[str, Any],
) -> pl.DataFrame:
    """One day's photos with the number of their `group`, and its `heading`.

    They go by the clock where there are no `events`, or where they fall in none: photos that are
    unusable or not labelled yet are shown like all others, since they too may need forgetting.
    """
    start = _start_of_step(settings["slot_minutes"], settings)
    end = start + pl.duration(minutes=settings["slot_minutes"])
    # Between events a slot's labels are left out: they would describe other photos than these.
    labelled = (slots if events is None else slots.clear()).unique("start")
    labels = photos.select(start=start.dt.to_string("%H:%M")).join(
        labelled, "start", "left", maintain_order="left"
    )
    heading = pl.struct(start.alias("start"), end.alias("end"), *labels.select(_LABELS))
    if events is not None:
        firsts = events.select(time="start", event=pl.struct("start", "end", *_LABELS))
        photos = photos.join(firsts.unique("time"), "time", "left", maintain_order="left")
        event = pl.col("event").forward_fill()
        is_inside = pl.col("usable") | (pl.col("time") <= event.struct.field("end"))
        heading = pl.when(is_inside & event.is_not_null()).then(event).otherwise(heading)
    ends = pl.col("heading").struct.field("start", "end")
    return (
        photos.with_columns(heading=heading)
        .with_columns(group=pl.struct(ends).rle_id())
        .with_columns(group_pattern=pl.col("pattern").mode().max().over("group"))
    )


def in_pages(grouped: pl.DataFrame) -> pl.DataFrame:
    """Number the pages, which end between groups so that selecting a group selects all of it.

    Only a group too long for one page is cut, and then has several `parts`.
    """
    return (
        grouped.with_row_index()
        .with_columns(part=pl.int_range(pl.len()).over("group") // PHOTOS_A_PAGE + 1)
        .with_columns(
            parts=pl.max("part").over("group"),
            page=(pl.min("index").over("group", "part") // PHOTOS_A_PAGE).rle_id() + 1,
        )
    )


def spells(photos: pl.DataFrame, settings: dict[str, Any]) -> dict[dt.date, list[dict[str, Any]]]:
    """By day, each ten minutes in which the camera took something, and its `minute` of the day."""
    start = _start_of_step(_STRIP_MINUTES, settings)
    steps = (
        photos.group_by("day", start=start)
        .agg(usable=(pl.col("usable") | WAITING).any(), seconds=pl.sum("seconds"))
        .with_columns(
            minute=(pl.col("start") - _start_of_day(settings)).dt.total_minutes(),
            # A diary's one row can stand for hours.
            minutes=(pl.col("seconds") / 60).floor().clip(_STRIP_MINUTES),
        )
        .sort("start")
    )
    return {day: part.to_dicts() for (day,), part in steps.group_by("day")}


def _start_of_day(settings: dict[str, Any]) -> pl.Expr:
    return pl.col("day").cast(pl.Datetime("us")) + pl.duration(hours=settings["day_start_hour"])


def _start_of_step(minutes: int, settings: dict[str, Any]) -> pl.Expr:
    steps = (pl.col("time") - _start_of_day(settings)).dt.total_minutes() // minutes
    return _start_of_day(settings) + pl.duration(minutes=steps * minutes)
