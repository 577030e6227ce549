"""The tables that need all wearers at once: person-days, and the comparisons made from them."""

from collections.abc import Callable, Sequence

import polars as pl

from dayprint.comparisons import COMPARISONS, compare
from dayprint.schema import Tables
from dayprint.stages.analyse.design import design_of_days
from dayprint.stages.analyse.person_days import (
    DAY_TYPES,
    MEASURES,
    PERSON_DAYS,
    SOCIAL_KIND,
    build_person_days,
)
from dayprint.store import Store

COHORT_TABLES = {"person_days": PERSON_DAYS, "measures": MEASURES, "comparisons": COMPARISONS}


def cohort_tables(
    store: Store, read: Callable[[str], pl.DataFrame], wearer: str | None = None
) -> Tables:
    """`read` gives all wearers' rows of a table. One `wearer`'s days keep the whole's columns."""
    settings, days = store.state.settings, read("days")
    design = design_of_days(store, days, read("worn"))
    tables = build_person_days(days, design, read("time_use"), store.state.fields, settings)
    if wearer is not None:
        tables["person_days"] = tables["person_days"].filter(wearer=store.wearers.one(wearer).name)
    return tables | {"comparisons": find_comparisons(tables, settings.compare.columns)}


def find_comparisons(tables: Tables, design_columns: Sequence[str]) -> pl.DataFrame:
    """From `person_days` and `measures`."""
    compared = tables["measures"].filter("compared")
    of_company = pl.col(compared.filter(kind=SOCIAL_KIND)["measure"])
    days = tables["person_days"].filter("valid")
    days = days.with_columns(pl.when("social_valid").then(of_company).name.keep())
    measures = compared["measure"].to_list()
    by_design = [compare(days, by, measures) for by in design_columns]
    return pl.concat([*by_design, compare(days, "day_type", measures, DAY_TYPES)])
