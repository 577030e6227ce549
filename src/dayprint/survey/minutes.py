"""Each label's minutes on the average valid day: by the model, and corrected by the sample."""

import numpy as np
import polars as pl

from dayprint.survey.estimator import Coded, Photos, estimate_shares

FEWEST_CODED = 2
NOT_DRAWN = "photos were added after the draw, and the sample must be topped up"
NOT_CODED = "too little of the sample is coded"
_CORRECTED = ("minutes", "low", "high", "photos_to_halve")


def estimate_minutes(photos: pl.DataFrame, codes: pl.DataFrame, days: int) -> pl.DataFrame:
    """A row for each label that the model or a coder gave, without its `group` and `kind`.

    `photos` are those of `days` valid days, by wearer and time, as from `with_chances`. They have
    `seconds`, their `model` label, and the one that is `predicted` without their own codes.
    `codes` are `verdicts`.
    """
    sample = photos.filter("is_coded")
    codes = codes.join(sample.select("id").with_row_index("row"), "id")
    by_model = photos.group_by(label="model").agg(minutes_model=pl.col("seconds").sum() / 60 / days)
    named = pl.concat([by_model["label"], photos["predicted"].unique(), codes["label"]])
    labels = named.drop_nulls().unique().sort()
    rows = labels.to_frame().join(by_model, "label", "left", maintain_order="left")
    if by_model["label"].count():  # A field that only coders gave has no model minutes, not 0.
        rows = rows.with_columns(pl.col("minutes_model").fill_null(0))
    rows = rows.with_columns(photos_coded=sample.height)

    if note := _why_not(photos):
        return rows.with_columns(
            **dict.fromkeys(_CORRECTED, pl.lit(None, pl.Float64)), note=pl.lit(note)
        )
    # One more column, which no code is in, stands for photos that the model gave no label.
    matrix = np.zeros((sample.height, len(labels) + 1))
    matrix[codes["row"].to_numpy(), _numbered(codes["label"], labels)] = codes["share"].to_numpy()
    coded = Coded(
        **vars(_as_arrays(sample, labels)),
        codes=matrix,
        round=sample["round"].to_numpy(),
        coded_share=sample["coded_share"].to_numpy(),
    )
    skipped = _as_arrays(photos.filter("is_skipped"), labels)
    found = estimate_shares(_as_arrays(photos, labels), coded, skipped)
    worn = float(photos["seconds"].sum()) / 60 / days
    return rows.with_columns(
        minutes=worn * found.share[:-1],
        low=worn * found.low[:-1],
        high=worn * found.high[:-1],
        photos_to_halve=found.more_to_halve[:-1],
        note=pl.lit(None, pl.String),
    )


def _why_not(photos: pl.DataFrame) -> str | None:
    if photos["chance"].has_nulls():
        return NOT_DRAWN
    if photos["is_coded"].sum() < FEWEST_CODED or (photos["chance"] == 0).any():
        return NOT_CODED
    return None


def _as_arrays(photos: pl.DataFrame, labels: pl.Series) -> Photos:
    seconds, chance = photos["seconds"].to_numpy(), photos["chance"].to_numpy()
    return Photos(seconds, chance, _numbered(photos["predicted"], labels))


def _numbered(given: pl.Series, labels: pl.Series) -> np.ndarray:
    numbers = given.cast(pl.Enum(labels)).to_physical().cast(pl.Int64)
    return numbers.fill_null(len(labels)).to_numpy()
