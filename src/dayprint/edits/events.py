"""What splitting and joining a day's events, or moving the boundary between two, changes."""

import polars as pl

from dayprint.errors import InputError
from dayprint.fields import BEGINS, CONTINUES, EDGE, OF_AN_EVENT, Field, Fields, own
from dayprint.stages.analyse.day import Day
from dayprint.stages.read.corrected import with_corrections
from dayprint.store import Changes
from dayprint.timeline import RUN

Plan = tuple[pl.DataFrame, Changes]
"""The photos that change their event, and all that is stored for it."""


def split(day: Day, key: str) -> Plan:
    photos, at = _in_events(day, key)
    event = photos.filter(event=photos["event"][at])
    if event["row"][0] == at:
        raise InputError("An event begins at this photo already.")
    return event.filter(pl.col("row") >= at), {EDGE: photos[at].select("id", label=pl.lit(BEGINS))}


def join(day: Day, key: str) -> Plan:
    """The earlier event's labels stay, unless only the later one has been coded."""
    earlier, later = _with_the_one_before(day, key)
    is_coded = [any(_is_coded(one, field) for field in OF_AN_EVENT) for one in (earlier, later)]
    grows, goes = (later, earlier) if is_coded == [False, True] else (earlier, later)
    edges = _edges(pl.concat([earlier, later]), begins=None)
    return goes, _labels_like(grows, goes, day.fields) | {EDGE: edges}


def move_start(day: Day, key: str, by: int) -> Plan:
    earlier, later = _with_the_one_before(day, key)
    if by == 0:
        raise InputError("Move the start by one photo or more.")
    if not -earlier.height < by < later.height:
        which = "The event before" if by < 0 else "This event"
        raise InputError(f"{which} would have no photo left. Join the two instead.")
    grows, goes = (later, earlier.tail(-by)) if by < 0 else (earlier, later.head(by))
    edges = _edges(pl.concat([earlier, later]), begins=later["row"][0] + by)
    return goes, _labels_like(grows, goes, day.fields) | {EDGE: edges}


def _in_events(day: Day, key: str) -> tuple[pl.DataFrame, int]:
    """The usable photos, and the `row` among them of the first one from this key on."""
    from_here = (day.photos["key"] == key).cum_max().filter(day.photos["usable"])
    if not from_here.any():
        raise InputError("This photo shows nothing, and is in no event.")
    photos = day.photos.filter("usable").with_columns(run=RUN).with_row_index("row")
    return photos, from_here.arg_true()[0]


def _with_the_one_before(day: Day, key: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    photos, at = _in_events(day, key)
    event, run = photos.select("event", "run").row(at)
    earlier = photos.filter(event=event - 1, run=run)
    if event == 1:
        raise InputError("This is the day's first event: there is none before it.")
    if earlier.is_empty():
        raise InputError("The camera saw nothing for a time before this event, so it begins here.")
    return earlier, photos.filter(event=event)


def _edges(both: pl.DataFrame, begins: int | None) -> pl.DataFrame:
    """Rows that were not read are cut anew by each analysis, so each of those gets a say."""
    is_unread = pl.col("confidence").is_null()
    edge = (
        pl.when(pl.col("row") == pl.lit(begins, pl.UInt32))
        .then(pl.lit(BEGINS))
        .when(is_unread)
        .then(pl.lit(CONTINUES))
    )
    return both.slice(1).select("id", label=edge)


def _labels_like(
    grows: pl.DataFrame, goes: pl.DataFrame, fields: Fields
) -> dict[Field, pl.DataFrame]:
    """Those that make an event, and whatever else a person has coded throughout the one that grows.

    A place is not stored where it follows from the scene, or a later scene would not change it.
    """
    changes = {}
    for field in (*OF_AN_EVENT, *(one for one in own(fields) if not one.coarsens)):
        is_coded = _is_coded(grows, field)
        if not (field in OF_AN_EVENT or (is_coded and grows[field.name].n_unique() == 1)):
            continue
        label = pl.lit(grows[field.name].mode().sort(nulls_last=True)[0], pl.String)
        takes_it = pl.col(field.name).ne_missing(label) | is_coded
        if (rows := goes.filter(takes_it).select("id", label=label)).height:
            changes[field] = rows
            corrected = f"corrected_{field.name}"
            new = pl.when(takes_it).then(label).otherwise(corrected).alias(corrected)
            goes = with_corrections(goes.with_columns(new), fields)
    return changes


def _is_coded(event: pl.DataFrame, field: Field) -> bool:
    return not event[f"corrected_{field.name}"].has_nulls()
