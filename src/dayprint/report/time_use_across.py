"""Time use across wearers, from the person-days, which have the zeros."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from dayprint.report import words
from dayprint.report.figures import Figures, style
from dayprint.report.figures.bars import Dot, draw_dots
from dayprint.report.habits import KIND_TITLES
from dayprint.report.plots import Axis, round_up
from dayprint.report.profiles import EVERYONE
from dayprint.report.results import Row
from dayprint.routines.words import capitalised
from dayprint.schema import Tables

_MOST_LABELS = 8


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    means: pl.DataFrame
    """A column a measure, and a row for each wearer who has the kind: their mean valid day."""
    largest: dict[str, str]
    """The measures that are shown, largest first, with their labels in words."""
    others: int


def kinds_of(tables: Tables, provenance: dict[str, Any], unit: str) -> list[Kind]:
    """Those with any time on a valid day, in minutes or as a share."""
    valid, kinds = tables["person_days"].filter("valid"), []
    own = {name: capitalised(words.label(name)) for name in provenance["fields"]}
    for name, title in (KIND_TITLES | own).items():
        measures = tables["measures"].filter(kind=name, unit=unit)
        labels = dict(measures.select("measure", "label").iter_rows())
        means = valid.select("wearer", *labels).group_by("wearer", maintain_order=True).mean()
        totals = {one: round(float(means[one].sum()), 6) for one in labels}
        if in_order := sorted(filter(totals.get, totals), key=lambda one: -totals[one]):
            largest = {one: words.label(labels[one]) for one in in_order[:_MOST_LABELS]}
            others = len(in_order) - len(largest)
            kinds.append(Kind(name, title, means.drop_nulls(), largest, others))
    return kinds


def time_use_across(tables: Tables, provenance: dict[str, Any], figures: Figures) -> list[Row]:
    uses = []
    for kind in kinds_of(tables, provenance, "minutes"):
        dots = [_dot(label, kind.means[one].to_list()) for one, label in kind.largest.items()]
        most = max(dot.high or 0 for dot in dots)
        end = 60 * round_up(most / 60) if most > 60 else round_up(most)
        drawing = figures.begin(EVERYONE, f"time use {kind.name}", kind.title, style.NARROW)
        draw_dots(drawing, dots, Axis(0, end), ("0", words.duration(end)))
        drawing.caption(f"Time a day: mean and range of {words.count(kind.means.height, 'wearer')}")
        uses.append({"title": kind.title, "drawing": drawing, "others": kind.others})
    return uses


def _dot(label: str, minutes: list[float]) -> Dot:
    mean, least, most = sum(minutes) / len(minutes), min(minutes), max(minutes)
    tip = f"{words.duration(least)} to {words.duration(most)}"
    return Dot(label, mean, words.duration(mean), least, most, tip=tip)
