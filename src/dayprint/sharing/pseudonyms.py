"""Make a study's tables fit to share: no names, no dates, no paths."""

import re
from collections.abc import Iterable
from datetime import date

import polars as pl

from dayprint.schema import TIME, Column, Table, Tables
from dayprint.stages.analyse.tables import SEQUENCES
from dayprint.timeline import WEEKDAYS, day_of

FIRST_MONDAY = date(2001, 1, 1)
"""Every wearer's days are moved, by whole weeks, to begin in this week."""
_PERSON_COLUMNS = ("person", "person_a", "person_b")
_WEEKDAYS = dict(enumerate(WEEKDAYS, start=1))


def anonymise(tables: Tables, declared: dict[str, Table], aliases: dict[str, str]) -> Tables:
    """The same tables and columns, with pseudonyms, moved dates, and private columns emptied.

    `key` is kept, for the report to find pictures by. `shareable` drops it.
    """
    first = tables["days"].group_by("wearer").agg(first=pl.col("day").min())
    moves = dict(
        first.select("wearer", pl.col("first").dt.truncate("1w") - FIRST_MONDAY).iter_rows()
    )
    move = pl.col("wearer").replace_strict(moves, default=None, return_dtype=pl.Duration)
    people = _person_aliases(tables, aliases)
    tables = tables | {"patterns": tables["patterns"].with_columns(name="description")}
    result = {}
    for name, table in tables.items():
        columns = declared[name].columns
        if "wearer" not in columns:  # It is about the whole study, and has no name or date.
            result[name] = table
            continue
        private = [column for column in columns if columns[column].private and column != "key"]
        table = table.with_columns(
            pl.lit(None, columns[column].dtype).alias(column) for column in private
        )
        result[name] = table.with_columns(
            pl.col(pl.Date, TIME) - move,
            *(
                _with_wearer(column)
                .replace_strict(people, default=None, return_dtype=pl.String)
                .alias(column)
                for column in columns
                if column in _PERSON_COLUMNS
            ),
            pl.col("wearer").replace_strict(aliases, return_dtype=pl.String),
        ).sort(_order(name), maintain_order=True)
    return result


def shareable(
    name: str, tables: Tables, declared: Table, day_start_hour: int
) -> tuple[pl.DataFrame, Table]:
    """An anonymised table with study days in place of dates, and what its columns now mean."""
    firsts = dict(tables["days"].group_by("wearer").agg(pl.col("day").min()).iter_rows())
    first = pl.col("wearer").replace_strict(firsts, default=None, return_dtype=pl.Date)

    def study_day(day: pl.Expr) -> pl.Expr:
        return (day - first).dt.total_days() + 1

    chosen: dict[str, tuple[pl.Expr, Column]] = {}
    for column, about in declared.columns.items():
        value = pl.col(column)
        if about.private:
            continue
        if about.dtype == pl.Date:
            chosen["study_day"] = study_day(value), Column(pl.Int64, "1 on the wearer's first day.")
            weekday = value.dt.weekday().replace_strict(_WEEKDAYS, return_dtype=pl.String)
            chosen["weekday"] = weekday, Column(pl.String, "Mon to Sun.")
        elif about.dtype == TIME:
            chosen[column] = value.dt.to_string("%H:%M:%S"), Column(pl.String, about.about)
            if "day" not in declared.columns:
                day = study_day(day_of(value, day_start_hour))
                chosen[f"{column}_study_day"] = (
                    day,
                    Column(pl.Int64, f"The study day of `{column}`."),
                )
        elif column == "id" and name in SEQUENCES:
            chosen[column] = pl.format("{}_{}", "wearer", study_day(pl.col("day"))), about
        elif column not in chosen:
            chosen[column] = value, about
    values = [value.alias(column) for column, (value, _) in chosen.items()]
    others = [pl.exclude(*declared.columns)] if declared.others else []
    columns = {column: about for column, (_, about) in chosen.items()}
    return tables[name].select(*values, *others), Table(declared.about, columns, declared.others)


def _with_wearer(column: str) -> pl.Expr:
    return pl.col("wearer") + "\n" + pl.col(column)


def _person_aliases(tables: Tables, wearers: Iterable[str]) -> dict[str, str]:
    """Ids that dayprint gave to faces stay. Names from a table are numbered by first sighting.

    A typed name may look like an id, as when participants P017 and P042 name each other.
    """
    of_faces = tables["faces"].select("wearer", "person").unique().with_columns(is_ours=True)
    people = tables["people"].join(of_faces, ["wearer", "person"], "left")
    people = people.with_columns(pl.col("is_ours").fill_null(False)).sort("first_seen", "person")
    typed = [*wearers, *people.filter(~pl.col("is_ours"))["person"]]
    # No pseudonym may be taken for a real name.
    prefixes = ("P", "C", *("X" * length for length in range(1, len(typed) + 2)))
    prefix = next(p for p in prefixes if not any(re.fullmatch(rf"{p}\d+", t, re.I) for t in typed))
    highest = pl.col("person").filter("is_ours").str.slice(1).cast(pl.Int64).max().fill_null(0)
    number = (highest + (~pl.col("is_ours")).cum_sum()).over("wearer").cast(pl.String).str.zfill(3)
    alias = pl.when("is_ours").then("person").otherwise(prefix + number)
    return dict(people.select(_with_wearer("person"), alias.alias("alias")).iter_rows())


def _order(name: str) -> list[str]:
    # Rows left in the order of the real names would hint at them.
    by_person = {
        "people": ["person"],
        "pairs": ["person_a", "person_b"],
        "routine_people": ["pattern", "person"],
    }
    return ["wearer", *by_person.get(name, [])]
