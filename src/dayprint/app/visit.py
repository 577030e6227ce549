"""What one request may see. Every route gets its wearer from here, and from nowhere else."""

from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import urlencode

import polars as pl
from fastapi import Depends, Request
from fastapi.responses import HTMLResponse

from dayprint import Study
from dayprint.app.publisher import Publisher
from dayprint.app.rendering import fill, render
from dayprint.errors import InputError
from dayprint.fields import ACTIVITY, Fields, own, with_own

Reply = dict[str, Any]
"""To a change: a question to `ask` first; or what was `done`, and perhaps where to `go` next."""
_ONCE = ("at", "unsure")
"""Parameters that say where on a page to begin, and so do not go along to another."""


@dataclass
class Review:
    """The keys of the held photos that a participant has had before them."""

    listed: set[str] | None = None
    """When their days were last shown."""
    offered: set[str] | None = None
    """When they were last asked to sign off."""


@dataclass(frozen=True)
class Shared:
    """What lasts from one request to the next."""

    study: Study
    publisher: Publisher
    participant: str | None
    review: Review = field(default_factory=Review)


class Visit:
    def __init__(self, request: Request, wearer: str | None = None) -> None:
        self._shared: Shared = request.app.state.shared
        self._request = request
        self.study: Study = self._shared.study
        self.publisher = self._shared.publisher
        self.review = self._shared.review
        self.is_participant = self._shared.participant is not None
        self.is_behind = False
        self.record = self.study.provenance()
        self.fields = with_own(self.record["fields"])
        allowed = (self._shared.participant,) if self.is_participant else self.record["wearers"]
        self.wearers: list[str] = [name for name in allowed if name in self.record["wearers"]]
        # The study's own message would list every wearer.
        if wearer is not None and wearer not in self.wearers:
            raise InputError("No such wearer is here.")
        self.chosen = wearer or (self.wearers[0] if len(self.wearers) == 1 else None)

    @property
    def wearer(self) -> str:
        if self.chosen is None:
            raise InputError("Choose a wearer first." if self.wearers else "No wearer is here.")
        return self.chosen

    @property
    def fields_in_order(self) -> Fields:
        """What the wearer did comes before where, and that before what was in view."""
        return tuple(dict.fromkeys([ACTIVITY, *own(self.fields), *self.fields]))

    def table(self, name: str) -> pl.DataFrame:
        return self.study.table(name, wearer=self.wearer)

    def recent(self, name: str, *, quietly: bool = False) -> pl.DataFrame:
        """A table that need not have the latest corrections. The page says so if it lacks them."""
        table = self.study.table(name, wearer=self.wearer, wait=False)
        if not (quietly or self.study.is_analysed(wearer=self.wearer)):
            self.is_behind = True
            if self.publisher.behind:  # Whoever was coding a day has gone on to something else.
                self.publisher.changed()
        return table

    def done(self, message: str, go: str | None = None) -> Reply:
        """`message` passes through the browser's storage, so it holds nothing that was typed."""
        self.publisher.changed()
        return {"done": message} | ({"go": go} if go else {})

    def link(self, page: str, /, **query: Any) -> str:
        """A relative address that stays with this wearer."""
        given = {name: v for name, v in ({"wearer": self.chosen} | query).items() if v is not None}
        return f"{page}?{urlencode(given)}" if given else page

    def again(self, **changes: Any) -> str:
        """This page with other parameters."""
        query = {name: v for name, v in self._request.query_params.items() if name not in _ONCE}
        return "?" + urlencode(query | changes)

    def thumbnail(self, key: str) -> str | None:
        """The address of a photo's or a face's small picture, the same as in the report."""
        path = self.study.thumbnail(key)
        return "/".join(path.parts[-3:]) if path else None

    def render(self, template: str, /, **values: Any) -> HTMLResponse:
        return render(template, visit=self, link=self.link, **values)

    def fill(self, template: str, /, **values: Any) -> str:
        return fill(template, visit=self, link=self.link, **values)


Visiting = Annotated[Visit, Depends()]
