"""What a paper must say of a sample: how much was coded, by how many, and how well they agree."""

from typing import Any

import polars as pl

from dayprint.survey.answers import is_unseen, pairs_of_coders, verdicts
from dayprint.survey.kappa import kappa


def describe_sample(drawn: pl.DataFrame, answers: pl.DataFrame) -> dict[str, Any]:
    """`drawn` are photos as for `estimate_minutes`, and `answers` are theirs, with the `coder`."""
    when, own = drawn.select("id", "wearer", "day", "time"), answers.filter(~pl.col("is_settled"))
    between, codes = pairs_of_coders(answers), verdicts(answers).rename({"label": "coded"})
    unseen, predicted = is_unseen(codes["coded"]), drawn.select("id", model="predicted")
    with_model = codes.filter(~unseen).join(predicted.drop_nulls(), "id")
    row: dict[str, Any] = {
        "drawn": drawn.height,
        "coded": drawn["is_coded"].sum(),
        "skipped": drawn["is_skipped"].sum(),
        "not_observed": codes.filter(unseen)["id"].n_unique(),
        "cross_fitted": drawn["is_cross_fitted"].any(),
        "coders": own["coder"].n_unique(),
        "coded_twice": between["id"].n_unique(),
        "settled": answers["is_settled"].sum(),
    }
    for name, pairs in (("kappa_coders", between), ("kappa_model", with_model)):
        found = kappa(pairs.join(when, "id").sort("id", "coded", "model"))
        row |= {name: found.value, f"{name}_low": found.low, f"{name}_high": found.high}
    return row
