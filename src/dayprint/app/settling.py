"""How far the coders are, how well they agree, and settling where they do not."""

from typing import Any, Literal

import polars as pl
from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from dayprint.app.rendering import Page
from dayprint.app.visit import Reply, Visit, Visiting

PHOTOS_A_PAGE = 10
router = APIRouter()


class DisputedPhoto(BaseModel):
    key: str
    field: str


class SettleForm(DisputedPhoto):
    label: str
    page: int = 1


@router.get("/coding")
def coding(
    visit: Visiting,
    field: str | None = None,
    show: Literal["open", "settled"] = "open",
    page: int = 1,
    last: str | None = None,
) -> HTMLResponse:
    """`last` was settled a moment ago. No photo is shown with the model's label."""
    codes = visit.study.codes
    fields = codes.fields_in_hand()
    if not fields:
        return visit.render("coding.html", fields=fields)
    field = field if field in fields else fields[0]
    differing, is_settled = codes.disagreements(field), pl.col("settled").is_not_null()
    lists = {"open": differing.filter(~is_settled), "settled": differing.filter(is_settled)}
    shown = Page.of(lists[show], page, PHOTOS_A_PAGE)
    return visit.render(
        "coding.html",
        fields=fields,
        field=field,
        progress=codes.progress().filter(field=field).to_dicts(),
        sample=next(iter(visit.study.table("samples").filter(kind=field).to_dicts()), None),
        counts={name: rows.height for name, rows in lists.items()},
        show=show,
        page=shown,
        photos=[_case(visit, row) for row in shown.rows.to_dicts()],
        last=next(iter(lists["settled"].filter(key=last or "").to_dicts()), None),
        choices=codes.choices(field),
    )


@router.get("/agreement")
def agreement(visit: Visiting, field: str, coder: str | None = None) -> HTMLResponse:
    """Apart from the disagreements, since it reads every coded wearer's whole record."""
    codes = visit.study.codes
    return visit.render(
        "agreement.html",
        field=field,
        coder=coder,
        coders=codes.answers(field=field)["coder"].drop_nulls().unique().sort().to_list(),
        found=codes.agreement(field=field, coders=coder or ()),
    )


@router.post("/settle")
def settle(visit: Visiting, asked: SettleForm) -> Reply:
    visit.study.codes.settle(asked.key, asked.label, field=asked.field)
    onward = visit.link("coding", field=asked.field, page=asked.page, last=asked.key)
    return visit.done("Settled.", f"{onward}#disagreements")


@router.post("/unsettle")
def unsettle(visit: Visiting, asked: DisputedPhoto) -> Reply:
    visit.study.codes.settle(asked.key, None, field=asked.field)
    return visit.done("Undone. The coders' own answers count again.")


def _case(visit: Visit, photo: dict[str, Any]) -> dict[str, Any]:
    given_by: dict[str, list[str]] = {}
    for coder, label in zip(photo["coders"], photo["labels"], strict=True):
        given_by.setdefault(label, []).append(coder)
    around = visit.study.codes.neighbours([photo["key"]], wearer=photo["wearer"])
    return photo | {"given_by": given_by, "around": around.to_dicts()}
