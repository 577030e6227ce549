"""Arrange photos by event or by slot, and along the hours of a day."""

import datetime as dt
from typing import Any

import polars as pl

from dayprint.fields import ACTIVITY, OBJECTS, SCENE, names
from dayprint.timeline import SlotGrid

PHOTOS_A_PAGE = 500
_STRIP_MINUTES = 10
_HEADING_LABELS = names([SCENE, ACTIVITY, OBJECTS])


def in_groups(
    photos: pl.DataFrame, slots: pl.DataFrame, events: pl.DataFrame | None
) -> pl.DataFrame:
    """One day's photos with the number of their `group`, and its `heading`.

    They go by slot where there are no `events`, or where they fall in none: photos that are
    unusable or not labelled yet are shown like all others, since they too may need forgetting.
    """
    if events is None:
        photos = _headed_by_slot(photos, slots)
    else:
        # Between events a slot's labels are left out: they would describe other photos than these.
        photos = _headed_by_event(_headed_by_slot(photos, slots.clear()), events)
    return photos.with_columns(group=pl.col("heading").rle_id()).with_columns(
        group_pattern=pl.col("pattern").mode().max().over("group")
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
    grid = SlotGrid(_STRIP_MINUTES, settings["day_start_hour"])
    may_be_usable = pl.col("usable") | ~pl.col("labelled")
    steps = (
        grid.place(photos)
        .group_by("day", start="slot_time", minute="start_minute")
        .agg(
            usable=may_be_usable.any(),
            # A diary's one row can stand for hours.
            minutes=(pl.sum("seconds") / 60).floor().clip(_STRIP_MINUTES),
        )
        .sort("start")
    )
    return {day: part.to_dicts() for (day,), part in steps.group_by("day")}


def _headed_by_slot(photos: pl.DataFrame, slots: pl.DataFrame) -> pl.DataFrame:
    headings = photos.select(start="slot_start", end="slot_end").join(
        slots.select("start", *_HEADING_LABELS), "start", "left", maintain_order="left"
    )
    event = pl.lit(None, pl.Int32).alias("event")
    return photos.with_columns(headings.select(heading=pl.struct(event, pl.all())))


def _headed_by_event(photos: pl.DataFrame, events: pl.DataFrame) -> pl.DataFrame:
    """Replace the `heading` of the photos that are in an event, or unusable in the midst of one."""
    hours = pl.col("start", "end").dt.to_string("%H:%M")
    headings = events.select("event", event_heading=pl.struct("event", hours, *_HEADING_LABELS))
    before, after = pl.col("event").forward_fill(), pl.col("event").backward_fill()
    photos = photos.with_columns(event=pl.when(before == after).then(before))
    photos = photos.join(headings, "event", "left", maintain_order="left")
    heading = pl.when(pl.col("event").is_null()).then("heading").otherwise("event_heading")
    return photos.with_columns(heading=heading)
