"""What a paper must say of a sample: how much was coded, by how many, and how well they agree."""

from typing import Any

import polars as pl

from dayprint.survey.answers import verdicts
from dayprint.survey.kappa import kappa


def describe_sample(drawn: pl.DataFrame, answers: pl.DataFrame) -> dict[str, Any]:
    """`drawn` are photos as for `estimate_minutes`, and `answers` are theirs, with the `coder`."""
    when, own = drawn.select("id", "wearer", "day", "time"), answers.filter(~pl.col("is_settled"))
    between = (
        own.select("id", "coder", coded="label")
        .join(own.select("id", other="coder", model="label"), "id")
        .filter(pl.col("coder") < pl.col("other"))
        .with_columns(share=1 / pl.len().over("id"))
    )
    predicted = drawn.select("id", model="predicted").drop_nulls()
    with_model = verdicts(answers).rename({"label": "coded"}).join(predicted, "id")
    row: dict[str, Any] = {
        "coded": drawn["is_coded"].sum(),
        "skipped": drawn["is_skipped"].sum(),
        "coders": own["coder"].n_unique(),
        "coded_twice": between["id"].n_unique(),
        "settled": answers["is_settled"].sum(),
    }
    for name, pairs in (("kappa_coders", between), ("kappa_model", with_model)):
        found = kappa(pairs.join(when, "id").sort("id", "coded", "model"))
        row |= {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
    return row
