"""Choose the words that an export shows in place of typed ones that hold a name or a date."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count

import polars as pl

from dayprint import fields, sources
from dayprint.fields import FIELDS, PEOPLE
from dayprint.name_finder import NameFinder
from dayprint.schema import Tables
from dayprint.stages.ingest.kinship import DEFAULT_WEARER
from dayprint.stages.read.meanings import UNLABELLED
from dayprint.store import Store
from dayprint.text import DATE, MONTH, as_column_name, digest
from dayprint.vocabulary.looks import OTHER

_YEAR_OR_MONTH = re.compile(rf"(?<!\d)(19|20)\d\d(?!\d)|\b{MONTH}\b", re.IGNORECASE)
_TELLS_NOTHING = re.compile(rf"[A-Za-z]|\d\d?|{DEFAULT_WEARER}")
"""Wearers called A or 12 are not what group A or week 12 is named after."""
_OUR_LABELS = {OTHER, UNLABELLED, *(label for field in FIELDS for label in field.known)}
_LABEL_COLUMNS = ("label", "before", "after", "usual_place", "usual_activity")
"""Those that hold labels, and are not named after a field."""


@dataclass(frozen=True)
class Rewording:
    """Only what changes. No two that the study tells apart become one."""

    labels: dict[str, str]
    headings: dict[str, str]
    """The names of the study's own fields, and of the roster's design columns."""
    levels: dict[str, dict[str, str]]
    """The values of each design column."""

    def notes(self) -> Iterator[str]:
        if changes := self.labels | self.headings:
            key = "".join(f"\n  “{old}” is “{new}”" for old, new in sorted(changes.items()))
            yield f"The export shows no name in a label or a heading. There:{key}"
        for column, values in self.levels.items():
            if values:
                key = ", ".join(f"{value} is {shown}" for value, shown in values.items())
                yield f"The export shows no name or date under {column}. There, {key}."


def choose_rewording(store: Store, tables: Tables, aliases: dict[str, str]) -> Rewording:
    names = [name for name in _names(store) if not _TELLS_NOTHING.fullmatch(name)]
    finder, state = NameFinder(names, when_in_doubt=True), store.state
    design = state.settings.compare.columns
    # Each is numbered in an order that does not hint at the real names.
    labels = sorted(_labels(store, tables), key=lambda one: digest(state.alias_seed, one))
    days = tables["person_days"].sort("day", pl.col("wearer").replace(aliases))
    return Rewording(
        _new_labels(labels, finder),
        _new_headings([*fields.names(fields.own(state.fields)), *design], finder),
        {column: _new_levels(days[column], finder) for column in design},
    )


def label_columns(table: pl.DataFrame, field_names: Collection[str]) -> list[str]:
    named = {*_LABEL_COLUMNS, *field_names, *(f"photo_{name}" for name in field_names)}
    is_text = pl.selectors.by_dtype(pl.String, pl.List(pl.String))
    return [column for column in table.select(is_text).columns if column in named]


def _names(store: Store) -> set[str]:
    """Of the wearers, of all whom a table lists, and each that a face has or had."""
    wearers = store.wearers.all()
    decisions = [one for wearer in wearers for one in store.decisions.of(wearer).values()]
    given = [one.value if one.kind == "name" else one.keeps.get("name") for one in decisions]
    listed = [name for names in store.labels.of_tables(PEOPLE) for name in json.loads(names)]
    return {*(wearer.name for wearer in wearers), *filter(None, given), *listed}


def _labels(store: Store, tables: Tables) -> set[str]:
    """All that the tables and the provenance hold."""
    field_names, labels = fields.names(store.state.fields), set[str]()
    for table in tables.values():
        for cells in table.select(label_columns(table, field_names)):
            cells = cells.explode() if cells.dtype == pl.List else cells
            labels.update(cells.unique().drop_nulls())
    for scheme in store.state.schemes.values():
        labels.update(scheme["labels"], scheme.get("codes", ()))
    return labels


def _new_labels(labels: list[str], finder: NameFinder) -> dict[str, str]:
    """A code without a letter, such as 011, is not named after wearer 011."""
    typed = [one for one in labels if one not in _OUR_LABELS and any(map(str.isalpha, one))]
    taken, by_key, new = set(map(as_column_name, labels)), dict[str, str](), {}
    for label in filter(finder.finds, typed):
        key = sources.label_key(label)  # Two wearers' spellings of one label stay one label.
        by_key[key] = new[label] = by_key.get(key) or _claim(finder.without_them(label), taken)
    return new


def _new_headings(headings: list[str], finder: NameFinder) -> dict[str, str]:
    taken = set(headings)
    return {
        heading: as_column_name(_claim(finder.without_them(heading), taken))
        for heading in filter(finder.finds, dict.fromkeys(headings))
    }


def _new_levels(values: pl.Series, finder: NameFinder) -> dict[str, str]:
    def tells(value: str) -> bool:
        has_date = DATE.search(value) or _YEAR_OR_MONTH.search(value.replace("_", " "))
        return bool(has_date) or finder.finds(value)

    distinct = values.drop_nulls().unique(maintain_order=True).to_list()
    free = (name for number in count(1) if (name := f"level {number}") not in distinct)
    return {value: next(free) for value in distinct if tells(value)}


def _claim(wanted: str, taken: set[str]) -> str:
    """`wanted`, with a number if that is `taken` as a column's name; from now on it is."""
    text, number = wanted, 1
    while as_column_name(text) in taken:
        number += 1
        text = f"{wanted} ({number})"
    taken.add(as_column_name(text))
    return text
