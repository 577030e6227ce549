"""The last word on activities that depend on who else is there."""

import polars as pl

ALONE = "drinking/eating alone"
MEALS = ("eating together", "drinking together", ALONE)


def alone_or_together(activity: pl.Expr, in_company: pl.Series) -> pl.Expr:
    """The `activity`, with each meal together exactly where its photo is `in_company`."""
    return (
        pl.when(activity.is_in(MEALS) & ~in_company)
        .then(pl.lit(ALONE))
        .when(activity == ALONE)
        .then(pl.lit("eating together"))
        .otherwise(activity)
    )
