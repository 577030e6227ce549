"""Search by words, by one of the study's photos, by a photo from a file, or by filters alone."""

import datetime as dt
import re
import sys
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field, ValidationError

from dayprint.app.corrections import label_choices
from dayprint.app.grouping import PHOTOS_A_PAGE
from dayprint.app.guard import UPLOAD_PATH
from dayprint.app.people import most_seen_first
from dayprint.app.people_edits import identify
from dayprint.app.rendering import Page
from dayprint.app.visit import Reply, Visit, Visiting
from dayprint.errors import DayprintError, InputError

FIRST_RESULTS = 60
MOST_RESULTS = 600
_OF_A_PHOTO = re.compile("[0-9a-f]+")
_FROM_A_FILE = re.compile("picture-[0-9a-f]+")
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
    page: int = 1

    @property
    def has_filters(self) -> bool:
        return any((self.day, self.start, self.end, self.person, self.pattern is not None))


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
    like = "" if asked.words else asked.like
    is_file = bool(_FROM_A_FILE.fullmatch(like))
    thumbnail = None if is_file else visit.thumbnail(like)
    results: dict[str, Any] = {"found": None}
    # The study would take anything but a key for the name of a file.
    if like and not (is_file or _OF_A_PHOTO.fullmatch(like)):
        raise InputError("That photo is not in the study.")
    if like and not (is_file or thumbnail):
        like, results["fault"] = "", "The photo that you searched by is no longer in the study."
    elif asked.words or like or asked.has_filters:
        results = _results(visit, asked, like)
    people = most_seen_first(visit).select("person", "name").rows() if visit.chosen else []
    patterns = visit.recent("patterns").select("pattern", "name").rows() if visit.chosen else []
    visit.is_behind &= asked.pattern is not None  # All else here has every correction.
    return visit.render(
        "search.html",
        asked=asked,
        like=like,
        thumbnail=thumbnail,
        people=people,
        patterns=patterns,
        choices=label_choices(visit) if visit.chosen else {},
        more=min(asked.limit * 3, MOST_RESULTS),
        **results,
    )


@router.post(UPLOAD_PATH)
def search_by_photo(visit: Visiting, photo: Annotated[bytes, Body()]) -> Reply:
    """The search then has an address like any other, to come back to."""
    return {"like": visit.study.search_key(photo)}


def _results(visit: Visit, asked: Question, like: str) -> dict[str, Any]:
    """What was `found`, or the `fault`, which is shown under the form so that nothing is lost."""
    start, end = asked.start or dt.time.min, (asked.end or dt.time.max).replace(second=59)
    is_ranked = bool(asked.words or like)
    try:
        found = visit.study.search(
            asked.words or None,
            like=like or None,
            wearer=visit.chosen,
            day=asked.day,
            hours=(start.replace(tzinfo=None), end.replace(microsecond=999_999, tzinfo=None)),
            person=identify(visit, asked.person) if asked.person else None,
            pattern=asked.pattern,
            limit=asked.limit if is_ranked else sys.maxsize,
            wait=False,
        )
    except DayprintError as error:
        return {"found": None, "fault": error.plain}
    page = Page.of(found, asked.page, MOST_RESULTS if is_ranked else PHOTOS_A_PAGE)
    rows = page.rows
    if visit.chosen and rows.height:
        latest = visit.study.corrections.photos(rows["key"], wearer=visit.wearer)
        rows = rows.select("key").join(latest, "key", maintain_order="left")
    return {"found": rows.to_dicts(), "page": page, "is_ranked": is_ranked, "total": found.height}
