"""The last word on activities that depend on who else is there."""

import polars as pl

from dayprint.fields import ACTIVITY, PLACE
from dayprint.timeline import RUN

ALONE = "drinking/eating alone"
MEALS = ("eating together", "drinking together", ALONE)
_AT_TABLE = (*MEALS, "talking", "socializing")

SURELY_NEAR = 0.6
SHARED = 0.2
"""A sitting is shared when this share of its photos is in company or shows a person near."""


def alone_or_together(photos: pl.DataFrame, in_company: pl.Series) -> pl.DataFrame:
    """`photos` with each meal named by its company, and `in_company` a Boolean for each row.

    `photos` is a timeline with the columns of `read_day`, and no corrections on top, which would
    move the edges of sittings. Rows that were not read, such as a label table's, stay as they are.
    """
    activity, company = pl.col(ACTIVITY.name), pl.col("in_company")
    # Faces are often blurred, cut off or not looked for, so their absence proves little.
    somebody = company | (pl.col("person_near") >= SURELY_NEAR)
    sitting = pl.struct(PLACE.name, run=RUN, at_table=activity.is_in(_AT_TABLE)).rle_id()
    together = company | (somebody.mean().over("sitting") >= SHARED)
    named = (
        photos.with_columns(in_company=in_company.fill_null(False))
        .filter("usable", pl.col("person_near").is_not_null())
        .with_columns(sitting=sitting)
        .select(
            "id",
            activity=pl.when(activity.is_in(MEALS) & ~together)
            .then(pl.lit(ALONE))
            .when((activity == ALONE) & together)
            .then(pl.lit("eating together"))
            .otherwise(activity),
        )
    )
    return photos.update(named, on="id", maintain_order="left")
