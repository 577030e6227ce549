"""Put the pages together, for a researcher, a participant or a coder."""

import mimetypes
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from dayprint import Study
from dayprint.app import (
    coder,
    corrections,
    day_coding,
    days,
    patterns,
    people,
    people_edits,
    photo_edits,
    photos,
    report,
    search,
    settling,
    signing_off,
)
from dayprint.app.publisher import Publisher
from dayprint.app.rendering import render
from dayprint.app.visit import Shared
from dayprint.errors import DayprintError, InputError

_FOR_ALL = (days.router, photos.router, photo_edits.router)
_FOR_PARTICIPANTS = (signing_off.router,)
_FOR_RESEARCHERS = (
    corrections.router,
    day_coding.router,
    patterns.router,
    people.router,
    people_edits.router,
    search.router,
    settling.router,
    report.router,
)


def build_site(study: Study, publisher: Publisher, participant: str | None) -> FastAPI:
    """A participant's site lacks the researcher's routes altogether."""
    study.provenance()  # A missing study is refused here, before anything listens.
    if participant is not None:
        participant = study.table("social", wearer=participant)["wearer"].item()
    routers = _FOR_ALL + (_FOR_PARTICIPANTS if participant else _FOR_RESEARCHERS)
    return _site(routers, Shared(study, publisher, participant), publisher)


def build_coders_site(study: Study, publisher: Publisher, name: str) -> FastAPI:
    """It has no route in common with the others, and nothing that a `Visit` could be made from."""
    seat = coder.Seat(study, publisher, study.codes.desk(name))
    return _site((coder.router,), seat, publisher)


def _site(routers: Iterable[APIRouter], shared: object, publisher: Publisher) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        # After SIGTERM nothing later runs. Otherwise the server tries again, and reports a fault.
        with suppress(DayprintError):
            publisher.finish()

    site = FastAPI(
        openapi_url=None,
        lifespan=lifespan,
        exception_handlers=dict.fromkeys(
            (DayprintError, HTTPException, RequestValidationError), _explain
        ),
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    site.state.shared = shared
    for router in routers:
        site.include_router(router)
    # Windows may have registered scripts as plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    site.mount("/static", StaticFiles(packages=[("dayprint.app", "static")]))
    return site


async def _explain(request: Request, error: Exception) -> Response:
    """A page for someone who followed a link, and the bare message for a script to show."""
    if isinstance(error, HTTPException):
        status = error.status_code
        is_unexplained = error.detail == HTTPStatus.NOT_FOUND.phrase
        message = "There is nothing at this address." if is_unexplained else error.detail
    elif isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        status, message = 400, f"Check “{fault['loc'][-1]}”: it is missing, or cannot be used."
    else:
        assert isinstance(error, DayprintError)
        status, message = 400 if isinstance(error, InputError) else 503, error.plain
    if "text/html" not in request.headers.get("accept", ""):
        return PlainTextResponse(message, status)
    return render("fault.html", status, message=message, root=request.scope["root_path"])
