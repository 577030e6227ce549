"""Keep names and dates out of an export where the roster's design columns hold them."""

import re
from collections.abc import Sequence
from itertools import count

import polars as pl

from dayprint.schema import Column, Table, Tables
from dayprint.stages.analyse import find_comparisons
from dayprint.text import DATE, MONTH, folded

_YEAR_OR_MONTH = re.compile(rf"(?<!\d)(19|20)\d\d(?!\d)|\b{MONTH}\b", re.IGNORECASE)
_TELLS_NOTHING = re.compile(r"\w|\d\d")
"""Wearers called A or 12 are not what group A or week 12 is named after."""

StandIns = dict[str, dict[str, str]]
"""By design column, what an export shows in place of each value that it must not."""


def stand_ins(tables: Tables, columns: Sequence[str], aliases: dict[str, str]) -> StandIns:
    """For each value that holds a date, or the name of a wearer or of a person."""
    people = tables["people"]
    names = [*tables["routine_summary"]["wearer"], *people["person"], *people["name"].drop_nulls()]
    names = [_words(name) for name in set(names) if not _TELLS_NOTHING.fullmatch(name)]

    def tells(value: str) -> bool:
        words = _words(value)
        has_name = any(name in words for name in names if name.strip())
        return has_name or bool(DATE.search(value) or _YEAR_OR_MONTH.search(words))

    # Numbered as they began, since the order of the real names would hint at them.
    days, found = tables["person_days"].sort("day", pl.col("wearer").replace(aliases)), {}
    for column in columns:
        values = days[column].drop_nulls().unique(maintain_order=True)
        taken = set(values)
        free = (name for number in count(1) if (name := f"level {number}") not in taken)
        found[column] = {value: next(free) for value in values if tells(value)}
    return found


def with_stand_ins(tables: Tables, found: StandIns) -> Tables:
    if not any(found.values()):
        return tables
    shown = (pl.col(column).replace(values) for column, values in found.items())
    tables = tables | {"person_days": tables["person_days"].with_columns(shown)}
    group = pl.col("group")
    for column, values in found.items():
        group = pl.when(by=column).then(pl.col("group").replace(values)).otherwise(group)
    estimates = tables["estimates"].with_columns(group=group)
    # Anew, since which value comes first would hint at the real ones.
    return tables | {
        "comparisons": find_comparisons(tables, list(found)),
        "estimates": estimates.sort("kind", "by", "group", maintain_order=True),
    }


def with_every_column(declared: Table, tables: Tables) -> Table:
    """`person_days` as this study has it, for the data dictionary."""
    meanings = dict(tables["measures"].select("measure", "meaning").iter_rows())
    others = {
        name: Column(dtype, meanings.get(name, "From the roster; empty where that gives none."))
        for name, dtype in tables["person_days"].schema.items()
        if name not in declared.columns
    }
    return Table(declared.about, declared.columns | others)


def _words(text: str) -> str:
    """With a space on both sides of each word, so that only whole words are found in it."""
    return " " + " ".join(re.findall(r"[^\W_]+", folded(text))) + " "
