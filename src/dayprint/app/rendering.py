"""Fill templates, and break long tables into pages."""

import datetime as dt
from dataclasses import dataclass
from functools import cache
from typing import Any

import jinja2
import polars as pl
from fastapi.responses import HTMLResponse

from dayprint.report import words
from dayprint.report.people import when_seen


@dataclass(frozen=True)
class Page:
    """One page of a long table."""

    rows: pl.DataFrame
    number: int
    last: int

    @classmethod
    def of(cls, table: pl.DataFrame, number: int, size: int) -> "Page":
        """A page past the end, as after forgetting its photos, becomes the last."""
        last = max(1, -(-table.height // size))
        number = min(max(number, 1), last)
        return cls(table.slice((number - 1) * size, size), number, last)


def render(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    return HTMLResponse(fill(template, **values), status)


def fill(template: str, /, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def date_in_words(day: dt.date) -> str:
    return f"{day:%a} {day.day} {day:%b %Y}"


def moment_in_words(time: dt.datetime) -> str:
    return f"{date_in_words(time)}, {time:%H:%M:%S}"


def offset_in_words(seconds: int) -> str:
    """Of a neighbouring photo."""
    size = f"{abs(seconds)} s" if abs(seconds) < 120 else f"{abs(seconds) / 60:.0f} min"
    return f"{size} {'before' if seconds < 0 else 'after'}" if seconds else "Same second"


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("dayprint.app"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "when_seen": when_seen,
        "counted": words.count,
        "number": words.number,
        "percent": words.percent,
        "date": date_in_words,
        "moment": moment_in_words,
        "offset": offset_in_words,
        "clock": lambda time: f"{time:%H:%M}",
        "duration": words.duration,
        "label": lambda text: text and words.label(text),
    }
    return environment
