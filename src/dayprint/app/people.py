"""The people whom a wearer saw: the list, face sheets, likely merges and past decisions."""

from typing import Any

import polars as pl
from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from dayprint.app.rendering import Page
from dayprint.app.visit import Visit, Visiting
from dayprint.errors import InputError
from dayprint.names import people_matching

PEOPLE_A_PAGE = 48
FACES_A_PAGE = 300
PAIRS_A_PAGE = 20
DECISIONS_A_PAGE = 100
MOST_PAIRS = 500
LATEST_INTERACTIONS = 20
_PORTRAITS = 4
router = APIRouter()


@router.get("/people")
def people(visit: Visiting, status: str = "", find: str = "", page: int = 1) -> HTMLResponse:
    everyone, faces = most_seen_first(visit), visit.recent("faces")
    matching = everyone.filter(status=status) if status else everyone
    shown = Page.of(people_matching(matching, find), page, PEOPLE_A_PAGE)
    return visit.render(
        "people.html",
        page=shown,
        people=_with_portraits(shown.rows, faces).values(),
        statuses=everyone["status"].value_counts().sort("status").rows(),
        status=status,
        find=find,
        faces=faces.height,
        ungrouped=faces["person"].null_count(),
    )


@router.get("/person")
def person(visit: Visiting, person: str | None = None, page: int = 1) -> HTMLResponse:
    """One person's face sheet or, with no `person`, the faces that were left ungrouped."""
    everyone = most_seen_first(visit)
    is_theirs = pl.col("person").eq_missing(pl.lit(person, pl.String))
    found = everyone.filter(is_theirs).to_dicts()
    if person is not None and not found:
        raise InputError(f"Nobody has the id {person} now. They may have been merged or forgotten.")
    shown = Page.of(visit.recent("faces").filter(is_theirs), page, FACES_A_PAGE)
    interactions = visit.recent("interactions").filter(is_theirs).sort("start")
    return visit.render(
        "person.html",
        person=found[0] if found else None,
        page=shown,
        faces=shown.rows.to_dicts(),
        others=everyone.filter(~is_theirs).select("person", "name").rows(),
        interactions=interactions.tail(LATEST_INTERACTIONS).to_dicts(),
    )


@router.get("/merges")
def merges(visit: Visiting, page: int = 1) -> HTMLResponse:
    pairs = visit.study.people.likely_merges(MOST_PAIRS, wearer=visit.wearer, wait=False)
    shown = Page.of(pairs, page, PAIRS_A_PAGE)
    concerned = pl.concat([shown.rows["person_a"], shown.rows["person_b"]]).implode()
    them = visit.recent("people").filter(pl.col("person").is_in(concerned))
    return visit.render(
        "merges.html",
        page=shown,
        pairs=shown.rows.to_dicts(),
        people=_with_portraits(them, visit.recent("faces")),
    )


@router.get("/history")
def history(visit: Visiting, page: int = 1) -> HTMLResponse:
    decisions = visit.study.people.history(wearer=visit.wearer).reverse()
    shown = Page.of(decisions, page, DECISIONS_A_PAGE)
    return visit.render("history.html", page=shown, decisions=shown.rows.to_dicts())


def most_seen_first(visit: Visit) -> pl.DataFrame:
    return visit.recent("people").sort("sightings", "person", descending=[True, False])


def _with_portraits(people: pl.DataFrame, faces: pl.DataFrame) -> dict[str, dict[str, Any]]:
    """By id, each with the clearest face from each quarter of their sightings."""
    quarter = (pl.int_range(pl.len()) * _PORTRAITS // pl.len()).over("person")
    portraits = (
        faces.select("person", "face", "score")
        .join(people, "person", "semi", maintain_order="left")
        .group_by("person", quarter.alias("quarter"), maintain_order=True)
        .agg(pl.col("face").get(pl.col("score").arg_max()))
        .group_by("person")
        .agg(portraits="face")
    )
    rows = people.join(portraits, "person", "left", maintain_order="left").to_dicts()
    return {row["person"]: row for row in rows}
