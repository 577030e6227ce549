"""The study's report, brought up to date first."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from dayprint.app.guard import LOCKED_DOWN
from dayprint.app.visit import Visiting

router = APIRouter()
# The report is one file, with its styles inside it.
_POLICY = f"{LOCKED_DOWN}; img-src 'self' data:; style-src 'unsafe-inline'; form-action 'none'"


@router.get("/report.html")
def report(visit: Visiting) -> HTMLResponse:
    page = visit.publisher.publish().read_bytes()
    return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY})
