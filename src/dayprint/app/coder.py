"""A coder's app. Which photos it may show, and what it may save, the coder's desk decides."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import polars as pl
from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from dayprint import Study
from dayprint.app.label_keys import label_keys
from dayprint.app.photos import enlarged, small
from dayprint.app.publisher import Publisher
from dayprint.app.rendering import offset_in_words, render
from dayprint.coding.desk import Desk, NotAskedError, Plan
from dayprint.errors import InputError
from dayprint.text import digest

FETCHED_AHEAD = 2
Move = Literal["back", "forward"]
router = APIRouter()


@dataclass(frozen=True)
class Seat:
    study: Study
    publisher: Publisher
    desk: Desk


class Answer(BaseModel):
    key: str
    field: str
    label: str


async def _seat(request: Request) -> Seat:
    seat: Seat = request.app.state.shared
    return seat


Seated = Annotated[Seat, Depends(_seat)]


@router.get("/")
def home(seat: Seated) -> HTMLResponse:
    labels = seat.desk.plan().labels
    keys = {field: label_keys(labels[field], seat.desk.labels_used(field)) for field in labels}
    return render("coder.html", coder=seat.desk.coder, keys=keys, labels_shown=digest(labels))


@router.get("/task")
def task(
    seat: Seated, key: str | None = None, move: Move | None = None, number: int | None = None
) -> dict[str, Any]:
    """The photo with that `number`, or one `move` from `key`; or else the next that is uncoded."""
    plan, questions = seat.desk.so_far()
    uncoded = questions.filter(pl.col("label").is_null())["number"].unique().sort()
    total = questions["number"].n_unique()
    here = next(iter(questions.filter(key=key or "")["number"]), 0)
    if move == "back":
        number = max(here - 1, 1) if here else total
    elif move == "forward" and here:
        number = here + 1
    if number is None or not 1 <= number <= total:
        number = next(iter(_uncoded_after(uncoded, here)), None)
    if uncoded.is_empty() and seat.publisher.behind:
        seat.publisher.changed()
    reached = questions.select(pl.col("number").filter(pl.col("label").is_not_null()).max()).item()
    reply = {
        "total": total,
        "coded": total - len(uncoded),
        "passed": (uncoded < (reached or 0)).sum(),
        "labels": digest(plan.labels),
    }
    if number is None:
        return reply | {"task": None}
    upcoming = _uncoded_after(uncoded, number).head(FETCHED_AHEAD)
    shown = _pictures(plan, number) | {
        "number": number,
        "answers": questions.filter(number=number).select("field", "label").rows(),
        "upcoming": [_pictures(plan, one) for one in upcoming],
    }
    return reply | {"task": shown}


@router.post("/answer", status_code=204)
def answer(seat: Seated, given: Answer) -> None:
    try:
        seat.desk.answer(given.key, given.field, given.label)
    except NotAskedError as error:
        raise HTTPException(404, str(error)) from None
    seat.publisher.changed(more_to_come=True)


@router.get("/thumbnail")
def thumbnail(seat: Seated, key: str) -> Response:
    _require_visible(seat, key)
    return small(seat.study, key)


@router.get("/picture")
def picture(seat: Seated, key: str) -> Response:
    _require_visible(seat, key)
    try:
        return enlarged(seat.study, key)
    except InputError:  # Its message names the file, and so the day and perhaps the wearer.
        raise HTTPException(404) from None


def _require_visible(seat: Seat, key: str) -> None:
    if key not in seat.desk.plan().visible:
        raise HTTPException(404)


def _uncoded_after(uncoded: pl.Series, number: int) -> pl.Series:
    """Those that were passed over come round again at the end."""
    return uncoded.filter(uncoded > number).append(uncoded.filter(uncoded <= number))


def _pictures(plan: Plan, number: int) -> dict[str, Any]:
    key = plan.questions.filter(number=number)["key"][0]
    around = [
        {"key": other, "when": "To code" if other == key else offset_in_words(seconds)}
        for other, seconds in plan.around.filter(of=key).select("key", "seconds").rows()
    ]
    return {"key": key, "around": around}
