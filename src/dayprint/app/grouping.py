"""Arrange photos by event or by slot, and along the hours of a day."""

import datetime as dt
from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from dayprint.edits.correcting import Day
from dayprint.fields import Field, names
from dayprint.text import digest
from dayprint.timeline import SlotGrid

PHOTOS_A_PAGE = 500
UNSURE_BELOW = 0.25
"""The lowest band of confidence in docs/benchmarks/reading.md."""
_STRIP_MINUTES = 10
_COLUMNS = (
    *("key", "time", "usable", "unusable", "labelled"),
    *("event", "confidence", "slot_start", "slot_end", "pattern"),
)


@dataclass(frozen=True)
class Group:
    """An event or a slot, or as much of it as lies on one page."""

    about: dict[str, Any]
    """Its `heading` with the main labels, its `first` and `last` key, and what its badges say."""
    photos: pl.DataFrame
    mark: str
    """Changes whenever the group would look different."""


def in_groups(day: Day, by: Literal["event", "slot"]) -> pl.DataFrame:
    """The day's photos with the number of their `group`, and its `heading`.

    They go by slot also where they fall in no event: photos that are unusable or not labelled yet
    are shown like all others, since they too may need forgetting.
    """
    labels = names(day.fields)
    # In one column, a study's own field cannot be mistaken for any that is added here.
    said = pl.struct(*labels, *(one.origin for one in day.fields))
    has_own_site = pl.any_horizontal(pl.col("corrected_place", "corrected_setting").is_not_null())
    photos = day.photos.select(*_COLUMNS, labels=said, has_own_site=has_own_site)
    if by == "slot":
        photos = _headed_by_slot(photos, day.slots, labels)
    else:
        # Between events a slot's labels are left out: they would describe other photos than these.
        no_slots = day.photos.clear().select(*labels, start="slot_start")
        photos = _headed_by_event(_headed_by_slot(photos, no_slots, labels), day.events, labels)
    return photos.with_columns(group=pl.col("heading").rle_id()).with_columns(
        first=pl.first("key").over("group"), last=pl.last("key").over("group")
    )


def to_show(paged: pl.DataFrame, coding: Field | None) -> list[Group]:
    """The groups of some rows of `in_pages`, while a field is being coded or none is."""
    origin = paged["labels"].struct.field(coding.origin) if coding else pl.lit(None, pl.String)
    tiles = paged.select("key", "time", "labelled", "unusable", "labels").unnest("labels")
    about = (
        paged.with_columns(looks=tiles.hash_rows(), origin=origin)
        .group_by("group", maintain_order=True)
        .agg(
            pl.first("heading", "first", "last", "part", "parts"),
            pl.col("has_own_site").any(),
            pl.sum("looks"),
            size=pl.len(),
            pattern=pl.col("pattern").mode().max(),
            is_unsure=pl.min("confidence") < UNSURE_BELOW,
            is_coded=pl.col("origin").eq_missing("person").filter("usable").all()
            & pl.col("usable").any(),
        )
    )
    groups, start = [], 0
    for row in about.drop("group").to_dicts():
        # A split renumbers the later events, and leaves them as they look.
        mark = digest(row | {"heading": row["heading"] | {"event": None}})
        groups.append(Group(row, tiles.slice(start, row["size"]), mark))
        start += row["size"]
    return groups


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


def strip_cells(
    photos: pl.DataFrame, settings: dict[str, Any]
) -> dict[dt.date, list[dict[str, Any]]]:
    """By day, each ten minutes in which the camera took something, and its `minute` of the day."""
    grid = SlotGrid(_STRIP_MINUTES, settings["day_start_hour"])
    may_be_usable = pl.col("usable") | ~pl.col("labelled")
    cells = (
        grid.place(photos)
        .group_by("day", start="slot_time", minute="start_minute")
        .agg(
            usable=may_be_usable.any(),
            # A diary's one row can stand for hours.
            minutes=(pl.sum("seconds") / 60).floor().clip(_STRIP_MINUTES),
        )
        .sort("start")
    )
    return {day: part.to_dicts() for (day,), part in cells.group_by("day")}


def _headed_by_slot(photos: pl.DataFrame, slots: pl.DataFrame, labels: list[str]) -> pl.DataFrame:
    headings = photos.select(start="slot_start", end="slot_end").join(
        slots.select("start", *labels), "start", "left", maintain_order="left"
    )
    event = pl.lit(None, pl.UInt32).alias("event")
    return photos.with_columns(headings.select(heading=pl.struct(event, pl.all())))


def _headed_by_event(photos: pl.DataFrame, events: pl.DataFrame, labels: list[str]) -> pl.DataFrame:
    """Replace the `heading` of the photos that are in an event, or unusable in the midst of one."""
    hours = pl.col("start", "end").dt.to_string("%H:%M")
    headings = events.select("event", event_heading=pl.struct("event", hours, *labels))
    before, after = pl.col("event").forward_fill(), pl.col("event").backward_fill()
    photos = photos.with_columns(event=pl.when(before == after).then(before))
    photos = photos.join(headings, "event", "left", maintain_order="left")
    heading = pl.when(pl.col("event").is_null()).then("heading").otherwise("event_heading")
    return photos.with_columns(heading=heading)
