"""The study's report, brought up to date first."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from dayprint.app.guard import LOCKED_DOWN
from dayprint.app.visit import Visiting
from dayprint.errors import BusyError

router = APIRouter()
# The report is one file, with its styles inside it.
_POLICY = f"{LOCKED_DOWN}; img-src 'self'; style-src 'unsafe-inline'; form-action 'none'"


@router.get("/report.html")
def report(visit: Visiting) -> HTMLResponse:
    page = visit.study.folder / "report.html"
    try:
        visit.publisher.publish()
    except BusyError:
        # While another dayprint runs, the last report will do, unless it lacks changes made here.
        visit.publisher.publish_in_turn()
        if not page.exists():
            raise
    way_back = visit.fill("way_back.html").encode()
    text = page.read_bytes().replace(b"<body>", b"<body>" + way_back, 1)
    return HTMLResponse(text, headers={"Content-Security-Policy": _POLICY})
