"""Code a day by key. Each keystroke is one step, and is answered with what it changed."""

import datetime as dt
from typing import Any, Literal

import polars as pl
from fastapi import APIRouter

from dayprint.app import corrections, grouping
from dayprint.app.corrections import UndoCorrectionForm, how_many
from dayprint.app.label_keys import LabelKeys, label_keys
from dayprint.app.visit import Reply, Visit, Visiting
from dayprint.edits.correcting import Day
from dayprint.edits.corrections import field_called
from dayprint.errors import CodedAlreadyError, InputError
from dayprint.fields import Field
from dayprint.report.words import count
from dayprint.timeline import day_of

router = APIRouter()
_KEYS_FOR_THE_COMMONEST = 24
"""The other keys go to labels as they are first chosen."""


class Keystroke(UndoCorrectionForm):
    day: dt.date
    field: str
    act: Literal["label", "confirm", "split", "join", "earlier", "later", "undo"]
    label: str = ""
    key: str
    """The photo under the cursor."""
    event: tuple[str, str]
    """The first and last photo of its event, as the page shows it."""
    picked: tuple[str, ...] = ()
    page: tuple[str, str]
    """The page's first and last photo."""
    shown: tuple[str, ...] = ()
    """The marks of the groups that the page has, which need not be sent again."""


@router.post("/code-day")
def code_day(visit: Visiting, asked: Keystroke) -> Reply:
    field = field_called(asked.field, visit.fields)
    try:
        reply = _undo(visit, asked) if asked.act == "undo" else _step(visit, asked, field)
    except CodedAlreadyError as earlier:
        return corrections.ask_to_replace(earlier)
    if "ask" in reply:
        return reply
    visit.publisher.changed(more_to_come=True)  # An analysis would slow the next keys down.
    day = visit.study.corrections.day(asked.day, wearer=visit.wearer)
    grouped = grouping.in_pages(grouping.in_groups(day, "event"))
    on_the_page = grouped.filter(_between(*asked.page))
    groups = [
        {"mark": group.mark}
        | ({} if group.mark in asked.shown else {"html": _html(visit, group, field)})
        for group in grouping.to_show(on_the_page, field)
    ]
    return reply | {"groups": groups, "progress": progress(day, field)}


def progress(day: Day, field: Field) -> dict[str, Any]:
    """The events that are `left`, least sure first, and that in `words`."""
    left, events = day.to_check(field), day.events.height
    return {
        "left": [
            {"key": key, "at": at.isoformat()} for key, at in left.select("key", "time").rows()
        ],
        "words": f"{events - left.height:,} of {count(events, 'event')} coded",
    }


def keys_for(visit: Visit, field: Field, day: Day) -> LabelKeys:
    """Where labels outnumber the keys, those that the wearer's photos have most get one."""
    is_ours = field.is_list or field.follows
    labels = field.known if is_ours else visit.study.codes.labels(field.name)
    used = pl.concat([visit.recent("photos", quietly=True)[field.name], day.photos[field.name]])
    counts = (used.explode() if field.is_list else used).rename("label").drop_nulls().value_counts()
    commonest = counts.sort("count", "label", descending=[True, False])["label"]
    return label_keys([*labels, *commonest.sort()], commonest[:_KEYS_FOR_THE_COMMONEST])


def _step(visit: Visit, asked: Keystroke, field: Field) -> Reply:
    editor, wearer = visit.study.corrections, visit.wearer
    if asked.act == "split":
        change = editor.split(asked.key, wearer=wearer)
        return visit.done(f"A new event begins at {change.first:%H:%M:%S}.")
    if asked.act == "join":
        editor.join(asked.key, wearer=wearer, replace=asked.confirmed)
        return visit.done("Joined with the event before.")
    if asked.act in ("earlier", "later"):
        change = editor.move_start(asked.key, 1 if asked.act == "later" else -1, wearer=wearer)
        whose = "the event before" if asked.act == "later" else "this event"
        return visit.done(f"The photo of {change.first:%H:%M:%S} is now in {whose}.")

    keys = asked.picked or _of_the_event(visit, asked)
    if asked.act == "confirm":
        change = editor.confirm(keys, field=field.name, wearer=wearer)
        return visit.done(f"Confirmed {how_many(change)}")
    if field.is_list:
        change = editor.toggle_object(keys, asked.label, wearer=wearer)
    else:
        labels = {field.name: asked.label}
        change = editor.label(labels, keys=keys, wearer=wearer, replace=asked.confirmed)
    return visit.done(f"Coded {how_many(change)}")


def _undo(visit: Visit, asked: Keystroke) -> Reply:
    """Only a step on another day, which the user would not see undone, is asked about."""
    last = corrections.last_step(visit)
    ends = pl.DataFrame({"time": [last.first, last.last]}, {"time": pl.Datetime})
    days = ends.select(day_of(pl.col("time"), visit.record["settings"]["day_start_hour"]))
    is_here = days["time"].eq_missing(asked.day).all()
    if not (is_here or asked.confirmed):
        return corrections.ask_to_undo(last)
    visit.study.corrections.undo(asked.number or last.number, wearer=visit.wearer)
    cursor = {"key": last.key, "at": last.first.isoformat()} if is_here and last.first else None
    return visit.done(f"Undone. {corrections.step_in_words(last)}") | {"cursor": cursor}


def _of_the_event(visit: Visit, asked: Keystroke) -> list[str]:
    """Unusable photos in its midst are not of it, unless the group has no others."""
    day = visit.study.corrections.day(asked.day, wearer=visit.wearer)
    photos = day.photos.select("key", "usable").filter(_between(*asked.event))
    if photos.is_empty():
        raise InputError("The day has changed since this page was shown. Reload it.")
    return photos.filter(pl.col("usable") | ~pl.col("usable").any())["key"].to_list()


def _between(first: str, last: str) -> pl.Expr:
    key = pl.col("key")
    return (key == first).cum_max() & (key == last).cum_max(reverse=True)


def _html(visit: Visit, group: grouping.Group, field: Field) -> str:
    return visit.fill("day_group.html", group=group, coding=field, target=None)
