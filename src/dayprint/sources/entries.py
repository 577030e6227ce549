"""Rows of a label table as the entries that they amount to: unbroken runs of the same labels."""

from collections.abc import Sequence

import polars as pl


def number_entries(rows: pl.DataFrame, labels: Sequence[str], time: str = "stamp") -> pl.DataFrame:
    """The rows in order of `time`, each with its `entry`, and the time at which that `begins`.

    A diary's entry may pass midnight. A run of single times ends with its date.
    """
    at, span = pl.col(time), pl.col("span")
    follows_on = (
        pl.when(span.shift() > 0)
        .then(at <= (at + pl.duration(microseconds=(span * 1e6).round())).shift())
        .otherwise(at.dt.date() == at.dt.date().shift())
    )
    same_labels = [pl.col(name).eq_missing(pl.col(name).shift()) for name in labels]
    continues = pl.all_horizontal(follows_on, *same_labels).fill_null(False)
    return (
        rows.sort(time, *labels)
        .with_columns(entry=(~continues).cum_sum())
        .with_columns(begins=at.first().over("entry"))
    )
