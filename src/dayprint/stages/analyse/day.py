"""One day with its latest corrections, from an earlier analysis, which need not be done again."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from dayprint.fields import EDGE, OF_AN_EVENT, Field, Fields, given, names
from dayprint.reading import find_events
from dayprint.routines.days.events import describe_events
from dayprint.routines.observed.observations import build_observations, summarise
from dayprint.stages.read.corrected import in_one_spelling, with_latest_corrections
from dayprint.stages.read.meanings import without_unobserved
from dayprint.store import Store
from dayprint.timeline import RUN, SlotGrid, with_edges

_EDGE = pl.col(f"corrected_{EDGE.name}")
_LABELS = pl.struct(names(OF_AN_EVENT))


@dataclass(frozen=True)
class Day:
    photos: pl.DataFrame
    """The day's timeline. A `pattern` is still that of the last analysis."""
    fields: Fields
    grid: SlotGrid

    @cached_property
    def events(self) -> pl.DataFrame:
        """Each `event` with its `start`, `end`, `confidence` and main labels."""
        return describe_events(self._observations, self.fields)

    @cached_property
    def slots(self) -> pl.DataFrame:
        """Each observed slot's `start` and main labels."""
        slots = summarise(self._observations, ["slot"], self.fields, start=pl.first("slot_start"))
        return slots.drop("slot")

    def to_check(self, field: Field) -> pl.DataFrame:
        """The `event`s in which nobody has coded this field yet, least sure first.

        Where the reading gives no confidence, an event is as sure as its photos are unanimous.
        """
        label, alone = pl.col(field.name), f"photo_{field.name}"
        vote = pl.coalesce(alone, label) if alone in self.photos else label
        sureness = vote.unique_counts().max() / pl.len() if not field.is_list else pl.lit(0.0)
        if field in OF_AN_EVENT:
            sureness = pl.coalesce(pl.mean("read_confidence"), sureness)
        return (
            self.photos.filter("usable", pl.col(field.origin).ne_missing("person"))
            .group_by("event")
            .agg(pl.first("key", "time"), sureness=sureness)
            .sort("sureness", "event")
        )

    @cached_property
    def _observations(self) -> pl.DataFrame:
        return build_observations(self.grid.place(self.photos))


def corrected_day(store: Store, timeline: pl.DataFrame, day: dt.date) -> Day | None:
    """None if only a new analysis can tell its events.

    Rows that were not read, such as a table's, keep their last events but for splits, joins and
    new labels. Once an analysis has followed a split or a join, what that hid is not known.
    """
    fields = tuple(one for one in store.state.fields if one.name in timeline)
    analysed = timeline.filter(day=day).with_columns(
        first_event="event", first_edge=_EDGE, first_labels=_LABELS
    )
    photos = with_latest_corrections(store, analysed, fields)
    is_unread = pl.col("confidence").is_null()
    if photos.select(
        (is_unread & pl.col("first_edge").is_not_null() & _EDGE.is_null()).any()
    ).item():
        return None
    photos = find_events(without_unobserved(in_one_spelling(photos, given(fields)), fields))
    is_relabelled = _LABELS.ne_missing(pl.col("first_labels"))
    is_cut = _changes(pl.struct("event", unread=pl.when(is_unread).then("first_event")))
    is_cut |= _changes(is_relabelled) & _changes(_LABELS)
    numbers = photos.filter("usable").select(
        "id", event=pl.struct(run=RUN, cut=with_edges(is_cut)).rle_id() + 1
    )
    photos = photos.drop("event").join(numbers, "id", "left", maintain_order="left")
    settings = store.state.settings
    return Day(
        photos, fields, SlotGrid(settings.routines.slot_minutes, settings.days.day_start_hour)
    )


def _changes(value: pl.Expr) -> pl.Expr:
    return value.rle_id().diff() > 0
