"""A study's tables and provenance in the words of a `Rewording`. No number changes."""

from collections.abc import Iterable
from typing import Any

import polars as pl

from dayprint.fields import names, own, with_own
from dayprint.routines.days.regularity import with_other_labels
from dayprint.routines.patterns.describe import what_it_is
from dayprint.schema import Tables
from dayprint.sharing.rewording import Rewording, label_columns
from dayprint.stages.analyse import COHORT_TABLES, find_comparisons
from dayprint.stages.analyse.person_days import build_person_days
from dayprint.store import Store


def reworded_tables(store: Store, tables: Tables, new: Rewording) -> Tables:
    if not (new.labels or new.headings or any(new.levels.values())):
        return tables
    field_names, own_names = names(store.state.fields), names(own(store.state.fields))
    renamed = {old: name for old, name in new.headings.items() if old in own_names}
    design = tables["person_days"].select(
        "wearer", "day", *(pl.col(column).replace(levels) for column, levels in new.levels.items())
    )
    design = design.rename(new.headings, strict=False)
    tables = tables | {
        name: _with_field_names(_with_labels(table, field_names, new.labels), renamed)
        for name, table in tables.items()
        if name not in COHORT_TABLES
    }
    tables |= {
        "sequences": tables["sequences"].with_columns(
            pl.selectors.contains(":").replace(new.labels)
        ),
        "patterns": _described_anew(tables["patterns"]),
        "days": _explained_anew(tables["days"], new.labels),
        # Sorted anew, since which comes first would hint at the real words.
        "time_use": tables["time_use"].sort("wearer", "day", "kind", "label", nulls_last=True),
        "estimates": _with_levels(tables["estimates"], new).sort("kind", "by", "group", "label"),
    }
    # Their columns are named after labels, so they are made again as the study makes them.
    fields = with_own(_each(own_names, renamed))
    settings = store.state.settings
    tables |= build_person_days(tables["days"], design, tables["time_use"], fields, settings)
    return tables | {"comparisons": find_comparisons(tables, _each(new.levels, new.headings))}


def reworded_provenance(record: dict[str, Any], new: Rewording) -> dict[str, Any]:
    def scheme(old: dict[str, Any]) -> dict[str, Any]:
        changed = old | {"labels": _each(old["labels"], new.labels)}
        if codes := old.get("codes"):
            fine, coarse = _each(codes, new.labels), _each(codes.values(), new.labels)
            changed["codes"] = dict(zip(fine, coarse, strict=True))
            changed["of"] = new.headings.get(old["of"], old["of"])
        return changed

    schemes = {new.headings.get(name, name): scheme(one) for name, one in record["schemes"].items()}
    compare_by = ",".join(_each(new.levels, new.headings)) or None
    return record | {
        "fields": _each(record["fields"], new.headings),
        "schemes": schemes,
        "settings": record["settings"] | {"compare_by": compare_by},
    }


def _each(texts: Iterable[str], new: dict[str, str]) -> list[str]:
    return [new.get(text, text) for text in texts]


def _with_labels(table: pl.DataFrame, field_names: list[str], new: dict[str, str]) -> pl.DataFrame:
    return table.with_columns(
        pl.col(column).list.eval(pl.element().replace(new))
        if table[column].dtype == pl.List
        else pl.col(column).replace(new)
        for column in label_columns(table, field_names)
    )


def _with_field_names(table: pl.DataFrame, new: dict[str, str]) -> pl.DataFrame:
    """A field has columns named after it, and is the `kind` of some tables' rows."""
    forms = ("{}", "{}_by", "photo_{}")
    columns = {form.format(old): form.format(name) for old, name in new.items() for form in forms}
    table = table.rename(columns, strict=False)
    return table.with_columns(pl.col("kind").replace(new)) if "kind" in table else table


def _described_anew(patterns: pl.DataFrame) -> pl.DataFrame:
    what = pl.Series(map(what_it_is, patterns.iter_rows(named=True)), dtype=pl.String)
    return patterns.with_columns(what=what, description=pl.format("{}, {}", what, "when"))


def _explained_anew(days: pl.DataFrame, new: dict[str, str]) -> pl.DataFrame:
    reasons = [one and with_other_labels(one, new) for one in days["unusual_because"]]
    return days.with_columns(unusual_because=pl.Series(reasons, dtype=pl.String))


def _with_levels(estimates: pl.DataFrame, new: Rewording) -> pl.DataFrame:
    group = pl.col("group")
    for column, levels in new.levels.items():
        group = pl.when(by=column).then(pl.col("group").replace(levels)).otherwise(group)
    return estimates.with_columns(pl.col("by").replace(new.headings), group=group)
