"""Pictures and their details, by key alone: no address ever names a file."""

import io
from contextlib import suppress
from functools import partial

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from PIL import Image

from dayprint import Study
from dayprint.app.visit import Shared, Visit, Visiting
from dayprint.errors import InputError

LARGE = 1600
router = APIRouter()


@router.get("/thumbnails/{_shelf}/{key}.jpg")
def thumbnail(request: Request, key: str) -> Response:
    return small(_permitted(request, key), key)


@router.get("/picture")
def picture(request: Request, key: str) -> Response:
    """Only while the thumbnail exists, so that erasing a study's pictures ends this too."""
    return enlarged(_permitted(request, key), key)


def small(study: Study, key: str) -> Response:
    with suppress(FileNotFoundError):  # It was forgotten a moment ago.
        if path := study.thumbnail(key):
            return Response(path.read_bytes(), media_type="image/jpeg")
    raise HTTPException(404)


def enlarged(study: Study, key: str) -> Response:
    image = Image.fromarray(study.picture(key, longest=LARGE // 2))
    image.thumbnail((LARGE, LARGE))
    image.save(jpeg := io.BytesIO(), "JPEG", quality=85)
    return Response(jpeg.getvalue(), media_type="image/jpeg")


@router.get("/details")
def details(visit: Visiting, key: str) -> HTMLResponse:
    """The inside of the larger view."""
    recent = partial(visit.recent, quietly=True)
    days = recent("photos").select("key", "day").filter(key=key)["day"]
    if days.is_empty():
        raise InputError("This photo is no longer in the study.")
    found = visit.study.corrections.day(days[0], wearer=visit.wearer).photos.filter(key=key)
    photo = found.row(0, named=True)
    faces = recent("faces").filter(key=key)
    return visit.render(
        "details.html",
        photo=photo,
        people=recent("people").join(faces, "person", "semi").to_dicts(),
        pattern=recent("patterns").join(found, "pattern", "semi")["name"].first(),
    )


def _permitted(request: Request, key: str) -> Study:
    """The study, if it has that picture. Another wearer's is, to a participant, like none."""
    shared: Shared = request.app.state.shared
    may_see = shared.participant is None or key in Visit(request).table("photos")["key"]
    if not (may_see and shared.study.thumbnail(key)):
        raise HTTPException(404)
    return shared.study
