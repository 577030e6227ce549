"""Give each wearer's day its values in the roster's design columns, such as group and phase."""

import polars as pl

from dayprint import sources
from dayprint.schema import TIME
from dayprint.store import Store

_SPANS = pl.Schema({"wearer": pl.String(), "since": TIME, "until": TIME, "value": pl.String()})


def design_of_days(store: Store, days: pl.DataFrame, worn: pl.DataFrame) -> pl.DataFrame:
    """`wearer`, `day` and a column for each of `compare_by`, for each row of the table `days`.

    A day has the value under which most of its time in the table `worn` falls, and else null.
    """
    design, wearers = days.select("wearer", "day"), store.wearers.all()
    for column in store.state.settings.compare.columns:
        rows = [(one.name, *span) for one in wearers for span in one.design.get(column, [])]
        spans = pl.DataFrame(rows, _SPANS, orient="row")
        # Two rosters may spell one group differently.
        spans = spans.with_columns(
            pl.col("value").replace(sources.unify_labels(spans["value"], "design"))
        )
        values = _main_values(spans, days, worn).rename({"value": column})
        design = design.join(values, ["wearer", "day"], "left", maintain_order="left")
    return design


def _main_values(spans: pl.DataFrame, days: pl.DataFrame, worn: pl.DataFrame) -> pl.DataFrame:
    start, end, since, until = pl.col("start"), pl.col("end"), pl.col("since"), pl.col("until")
    spells = worn.select("wearer", "day", "start", "end")
    inside = pl.min_horizontal(end, until) - pl.max_horizontal(start, since)
    mainly = (
        spells.join(spans, "wearer")
        .filter(since <= end, start < until)
        .group_by("wearer", "day", "value")
        .agg(inside=inside.sum(), since=since.min())
        .join(spells.group_by("wearer", "day").agg(whole=(end - start).sum()), ["wearer", "day"])
        .with_columns(outside=pl.col("whole") - pl.sum("inside").over("wearer", "day"))
        .filter(pl.col("inside") >= pl.col("outside"))
        .sort("inside", "since", descending=[True, False])
        .unique(["wearer", "day"], keep="first")
    )
    # A day without a usable photo has no worn time to go by.
    noon = pl.col("day").cast(TIME) + pl.duration(hours=12)
    at_noon = (
        days.select("wearer", "day")
        .join(spells, ["wearer", "day"], "anti")
        .join(spans, "wearer")
        .filter(since <= noon, noon < until)
    )
    return pl.concat(part.select("wearer", "day", "value") for part in (mainly, at_noon))
