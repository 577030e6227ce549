"""Each label's minutes on the average valid day: by the model, and corrected by the sample."""

import numpy as np
import polars as pl

from dayprint.survey.answers import is_unseen
from dayprint.survey.estimator import Coded, Shares, Weighted, estimate_shares

FEWEST_CODED = 2
NOT_DRAWN = "photos were added after the draw, and the sample must be topped up"
NOT_CODED = "too little of the sample is coded"
NOT_REACHED = "photos were added, and no top-up has been drawn and begun for this field"
_CORRECTED = ("minutes", "low", "high", "photos_to_halve")


def estimate_minutes(photos: pl.DataFrame, codes: pl.DataFrame, days: int) -> pl.DataFrame:
    """A row for each label that the model or a coder gave, without its `group` and `kind`.

    `photos` are those of `days` valid days, by wearer and time, as from `with_chances`. They have
    `seconds`, their `model` label, and the one that is `predicted` without their own codes.
    `codes` are `verdicts`.
    """
    sample = photos.filter("is_coded")
    codes = codes.join(sample, "id", "semi")
    by_model = photos.group_by(label="model").agg(minutes_model=pl.col("seconds").sum() / 60 / days)
    named = pl.concat([by_model["label"], photos["predicted"].unique(), codes["label"]])
    labels = named.drop_nulls().unique().sort()
    rows = labels.to_frame().join(by_model, "label", "left", maintain_order="left")
    if by_model["label"].count():  # A field that only coders gave has no model minutes, not 0.
        rows = rows.with_columns(pl.col("minutes_model").fill_null(0))
    rows = rows.with_columns(days=days, photos_coded=sample.height)

    if note := _why_not(photos):
        rows = rows.with_columns(**dict.fromkeys(_CORRECTED, pl.lit(None, pl.Float64)))
    else:
        found = _shares(photos, codes, labels)
        worn = float(photos["seconds"].sum()) / 60 / days
        figures = (worn * found.share, worn * found.low, worn * found.high, found.more_to_halve)
        rows = rows.hstack(pl.DataFrame(list(figures), _CORRECTED, orient="col").head(len(labels)))
    # Time in which coders saw nothing is taken from the labels, and is no label itself.
    return rows.filter(~is_unseen(labels)).with_columns(note=pl.lit(note, pl.String))


def _shares(photos: pl.DataFrame, codes: pl.DataFrame, labels: pl.Series) -> Shares:
    """One more entry, which no code is in, stands for photos that the model gave no label."""
    sample = photos.filter("is_coded")
    rows = codes.join(sample.select("id").with_row_index("row"), "id")
    matrix = np.zeros((sample.height, len(labels) + 1))
    matrix[rows["row"].to_numpy(), _numbered(rows["label"], labels)] = rows["share"].to_numpy()
    coded = Coded(
        **vars(_as_arrays(sample, labels)),
        codes=matrix,
        round=sample["round"].to_numpy(),
        coded_share=sample["coded_share"].to_numpy(),
    )
    skipped = _as_arrays(photos.filter("is_skipped"), labels)
    return estimate_shares(_as_arrays(photos, labels), coded, skipped)


def _why_not(photos: pl.DataFrame) -> str | None:
    if photos["chance"].has_nulls():
        return NOT_DRAWN
    if photos["is_coded"].sum() < FEWEST_CODED:
        return NOT_CODED
    if (photos["chance"] == 0).any():
        return NOT_REACHED
    return None


def _as_arrays(photos: pl.DataFrame, labels: pl.Series) -> Weighted:
    seconds, chance = photos["seconds"].to_numpy(), photos["chance"].to_numpy()
    return Weighted(seconds, chance, _numbered(photos["predicted"], labels))


def _numbered(given: pl.Series, labels: pl.Series) -> np.ndarray:
    numbers = given.cast(pl.Enum(labels)).to_physical().cast(pl.Int64)
    return numbers.fill_null(len(labels)).to_numpy()
