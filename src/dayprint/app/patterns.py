"""A wearer's patterns, and their names."""

import polars as pl
from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from dayprint.app.rendering import Page
from dayprint.app.visit import Reply, Visiting
from dayprint.errors import InputError
from dayprint.report.habits import days_kept

PATTERNS_A_PAGE = 24
LATEST_DAYS = 14
TYPICAL_PHOTOS = 4
router = APIRouter()


class Renaming(BaseModel):
    pattern: int
    description: str
    """As the page showed it: any change to the study may number the patterns anew."""
    name: str


@router.get("/patterns")
def patterns(visit: Visiting, page: int = 1) -> HTMLResponse:
    shown = Page.of(visit.recent("patterns"), page, PATTERNS_A_PAGE)
    latest = pl.struct("day", "start").sort_by("day").tail(LATEST_DAYS)
    occurrences = visit.recent("occurrences").group_by("pattern").agg(occurrences=latest)
    typical = pl.struct("key", "day", "time").sort_by("rank").head(TYPICAL_PHOTOS)
    photos = (
        visit.recent("typical_photos")
        .select("pattern", "rank", "key")
        .join(visit.recent("photos").select("key", "day", "time"), "key")
        .group_by("pattern")
        .agg(photos=typical)
    )
    cards = shown.rows.join(occurrences, "pattern", "left").join(photos, "pattern", "left")
    lost = visit.recent("pattern_names").filter(pl.col("pattern").is_null())["name"].to_list()
    rows = [row | {"on_days": days_kept(row)} for row in cards.sort("pattern").to_dicts()]
    return visit.render("patterns.html", page=shown, patterns=rows, lost_names=lost)


@router.post("/name-pattern")
def name_pattern(visit: Visiting, asked: Renaming) -> Reply:
    current = visit.table("patterns").select("pattern", "description").rows()
    if (asked.pattern, asked.description) not in current:
        raise InputError("The patterns have changed since this page was shown. Reload it.")
    visit.study.name_pattern(asked.pattern, asked.name, wearer=visit.wearer)
    return visit.done("Renamed." if asked.name.strip() else "The pattern has its first name again.")
