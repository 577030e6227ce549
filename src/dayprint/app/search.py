"""Search by words, by one of the study's photos, or by a photo from a file."""

import datetime as dt
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, ValidationError

from dayprint.app.corrections import label_choices
from dayprint.app.guard import UPLOAD_PATH
from dayprint.app.people import most_seen_first
from dayprint.app.people_edits import identify
from dayprint.app.visit import Visit, Visiting
from dayprint.errors import DayprintError, InputError

FIRST_RESULTS = 60
MOST_RESULTS = 600
router = APIRouter()


class Question(BaseModel):
    words: str = ""
    like: str = ""
    day: dt.date | None = None
    start: dt.time | None = None
    end: dt.time | None = None
    person: str = ""
    pattern: int | None = Field(None, ge=0, lt=2**31)
    limit: int = Field(FIRST_RESULTS, ge=1, le=MOST_RESULTS)


def _question(request: Request) -> Question:
    """A form sends the fields that were left empty, too."""
    try:
        return Question.model_validate({k: v for k, v in request.query_params.items() if v.strip()})
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from None


Asked = Annotated[Question, Depends(_question)]


@router.get("/search")
def search(visit: Visiting, asked: Asked) -> HTMLResponse:
    """With no wearer chosen, it looks through everyone's photos."""
    like = None if asked.words else asked.like
    # The study would take anything but a key for the name of a file.
    if like and not visit.thumbnail(like):
        raise InputError("That photo is not in the study.")
    results = _results(visit, asked, like) if asked.words or like else {"found": None}
    return visit.render(
        "search.html",
        asked=asked,
        like=like,
        people=most_seen_first(visit).select("person", "name").rows() if visit.chosen else [],
        patterns=visit.table("patterns").select("pattern", "name").rows() if visit.chosen else [],
        choices=label_choices(visit) if visit.chosen else {},
        more=min(asked.limit * 3, MOST_RESULTS),
        **results,
    )


@router.post(UPLOAD_PATH)
def search_by_photo(visit: Visiting, asked: Asked, photo: Annotated[bytes, Body()]) -> HTMLResponse:
    return visit.render("found.html", **_results(visit, asked, photo))


def _results(visit: Visit, asked: Question, like: str | bytes | None) -> dict[str, Any]:
    """What was `found`, or the `fault`, which is shown under the form so that nothing is lost."""
    start, end = asked.start or dt.time.min, (asked.end or dt.time.max).replace(second=59)
    try:
        found = visit.study.search(
            None if like else asked.words,
            like=like,
            wearer=visit.chosen,
            day=asked.day,
            hours=(start.replace(tzinfo=None), end.replace(microsecond=999_999, tzinfo=None)),
            person=identify(visit, asked.person) if asked.person else None,
            pattern=asked.pattern,
            limit=asked.limit,
        )
    except DayprintError as error:
        return {"found": None, "fault": str(error)}
    return {"found": found.to_dicts()}
