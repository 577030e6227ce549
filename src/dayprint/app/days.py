"""Browse: the wearers, a wearer's days, and one day's photos."""

import datetime as dt
from typing import Literal

import polars as pl
from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from dayprint.app import day_coding, grouping
from dayprint.app.corrections import label_choices
from dayprint.app.rendering import Page
from dayprint.app.visit import Visiting
from dayprint.edits.corrections import field_called
from dayprint.timeline import OF_ROWS

DAYS_A_PAGE = 60
router = APIRouter()


@router.get("/")
def home(visit: Visiting) -> HTMLResponse:
    if visit.chosen:
        return days(visit)
    wearers = visit.study.wearers(wait=False).to_dicts() if visit.wearers else []
    visit.is_behind = not visit.study.is_analysed()
    return visit.render("wearers.html", wearers=wearers)


@router.get("/days")
def days(visit: Visiting, page: int = 1) -> HTMLResponse:
    if visit.is_participant:
        visit.review.listed = set(visit.study.awaiting_review(wearer=visit.wearer))
    shown, photos = Page.of(visit.recent("days"), page, DAYS_A_PAGE), visit.recent("photos")
    theirs = photos.filter(pl.col("day").is_in(shown.rows["day"].implode()))
    each_day = theirs.group_by("day").agg(all_waiting=~pl.col("labelled").any())
    waiting = (~photos["labelled"]).sum()
    return visit.render(
        "days.html",
        page=shown,
        days=shown.rows.join(each_day, "day", "left", maintain_order="left").to_dicts(),
        cells=grouping.strip_cells(theirs, visit.record["settings"]),
        photos=photos.height,
        noun=_noun(photos),
        waiting=waiting,
        held=waiting and visit.study.wearers(wait=False).filter(wearer=visit.wearer)["held"].item(),
    )


@router.get("/day")
def day(
    visit: Visiting,
    day: dt.date,
    by: Literal["event", "slot"] = "event",
    page: int = 1,
    at: dt.datetime | None = None,
    code: str | None = None,
) -> HTMLResponse:
    """`at` opens the page that holds the first photo from that time on. `code` names a field."""
    seen = visit.study.corrections.day(day, wearer=visit.wearer)
    is_labelled, dates = seen.events.height > 0, visit.recent("days", quietly=True)["day"]
    may_correct = is_labelled and not visit.is_participant
    coding = field_called(code, visit.fields) if code and may_correct else None
    by = "event" if coding else by
    grouped, target = grouping.in_pages(grouping.in_groups(seen, by)), None
    if at and (later := (grouped["time"] >= at.replace(tzinfo=None)).arg_true()).len():
        page, target = grouped.select("page", "key").row(later[0])
    last = grouped["page"].n_unique() or 1
    page = min(max(page, 1), last)
    shown = Page(grouped.filter(page=page), page, last)
    patterns = visit.recent("patterns", quietly=True)
    return visit.render(
        "day.html",
        day=day,
        by=by,
        page=shown,
        target=target,
        photos=seen.photos,
        noun=_noun(seen.photos),
        is_labelled=is_labelled,
        may_correct=may_correct,
        groups=grouping.to_show(shown.rows, coding),
        cells=grouping.strip_cells(seen.photos, visit.record["settings"]).get(day, []),
        pattern_names=dict(patterns.select("pattern", "name").iter_rows()),
        before=dates.filter(dates < day).max(),
        after=dates.filter(dates > day).min(),
        choices={} if visit.is_participant else label_choices(visit),
        coding=coding,
        keys=coding and day_coding.keys_for(visit, coding, seen),
        progress=coding and day_coding.progress(seen, coding),
    )


def _noun(photos: pl.DataFrame) -> str:
    return "row" if photos.height and photos["time_source"].is_in(OF_ROWS).all() else "photo"
