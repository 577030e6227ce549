"""Browse: the wearers, a wearer's days, and one day's photos."""

import datetime as dt
from typing import Literal

import polars as pl
from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from dayprint.app import grouping
from dayprint.app.photo_edits import label_choices
from dayprint.app.rendering import Page
from dayprint.app.visit import Visiting

DAYS_A_PAGE = 60
UNSURE_BELOW = 0.25
"""The lowest band of confidence in docs/benchmarks/reading.md."""
router = APIRouter()


@router.get("/")
def home(visit: Visiting) -> HTMLResponse:
    if visit.chosen:
        return days(visit)
    wearers = visit.study.wearers().to_dicts() if visit.wearers else []
    return visit.render("wearers.html", wearers=wearers)


@router.get("/days")
def days(visit: Visiting, page: int = 1) -> HTMLResponse:
    if visit.is_participant:
        visit.review.listed = set(visit.study.awaiting_review(wearer=visit.wearer))
    shown, photos = Page.of(visit.table("days"), page, DAYS_A_PAGE), visit.table("photos")
    theirs = photos.filter(pl.col("day").is_in(shown.rows["day"].implode()))
    each_day = theirs.group_by("day").agg(all_waiting=~pl.col("labelled").any())
    waiting = (~photos["labelled"]).sum()
    return visit.render(
        "days.html",
        page=shown,
        days=shown.rows.join(each_day, "day", "left", maintain_order="left").to_dicts(),
        spells=grouping.spells(theirs, visit.record["settings"]),
        photos=photos.height,
        waiting=waiting,
        held=waiting and visit.study.wearers().filter(wearer=visit.wearer)["held"].item(),
    )


@router.get("/day")
def day(
    visit: Visiting,
    day: dt.date,
    by: Literal["event", "slot"] = "event",
    page: int = 1,
    at: dt.datetime | None = None,
) -> HTMLResponse:
    """`at` opens the page that holds the first photo from that time on."""
    photos, events = (visit.table(name).filter(day=day) for name in ("photos", "events"))
    settings, dates = visit.record["settings"], visit.table("days")["day"]
    slots = visit.table("slots").filter(day=day)
    grouped = grouping.in_groups(photos, slots, events if by == "event" else None)
    grouped, target = grouping.in_pages(grouped), None
    if at and (later := (photos["time"] >= at.replace(tzinfo=None)).arg_true()).len():
        page, target = grouped.select("page", "key").row(later[0])
    last = grouped["page"].n_unique() or 1
    page = min(max(page, 1), last)
    shown = Page(grouped.filter(page=page), page, last)
    return visit.render(
        "day.html",
        day=day,
        by=by,
        unsure_below=UNSURE_BELOW,
        page=shown,
        target=target,
        photos=photos,
        is_labelled=events.height > 0,
        groups=[part.to_dicts() for part in shown.rows.partition_by("group")],
        spells=grouping.spells(photos, settings).get(day, []),
        pattern_names=dict(visit.table("patterns").select("pattern", "name").iter_rows()),
        before=dates.filter(dates < day).max(),
        after=dates.filter(dates > day).min(),
        choices=label_choices(photos, visit.fields),
    )
