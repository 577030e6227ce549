"""What the coders' answers come to, and how far they have got through the sample."""

from collections.abc import Sequence

import polars as pl

from dayprint.fields import is_not_observed
from dayprint.survey.drawing import chances


def verdicts(answers: pl.DataFrame) -> pl.DataFrame:
    """The `share` of each `label` in a photo: all for the settled one, or else the coders' mean.

    `answers` has `id`, `label` and `is_settled`.
    """
    counting = answers.filter(pl.col("is_settled") == pl.col("is_settled").any().over("id"))
    return (
        counting.group_by("id", "label")
        .len("share")
        .with_columns(pl.col("share") / pl.col("share").sum().over("id"))
        .sort("id", "label")
    )


def pairs_of_coders(answers: pl.DataFrame) -> pl.DataFrame:
    """What a `coder` and an `other` said of a photo, as `coded` and `model`, for `kappa`."""
    own = answers.filter(~pl.col("is_settled"))
    return (
        own.select("id", "coder", coded="label")
        .join(own.select("id", other="coder", model="label"), "id")
        .filter(pl.col("coder") < pl.col("other"))
        .with_columns(share=1 / pl.len().over("id"))
    )


def is_unseen(labels: pl.Series) -> pl.Series:
    """Whether each says that nothing could be observed."""
    return labels.is_in([label for label in labels.unique() if is_not_observed(label)])


def with_chances(photos: pl.DataFrame, coded: pl.Series, rates: Sequence[float]) -> pl.DataFrame:
    """Add each photo's `chance` of being both drawn and coded; null if it came since the draw.

    `photos` have `id`, `first_round`, `size`, `round` and `turn`, and `coded` holds ids. A round is
    shown in random order, so its beginning is a random sample too. That is not true of what is
    left when photos are passed over: those are marked `is_skipped`.
    """
    is_coded = pl.col("id").is_in(coded.implode()) & pl.col("round").is_not_null()
    photos = photos.with_columns(is_coded=is_coded)
    last_turn = pl.col("turn").filter("is_coded").max().over("round")
    photos = photos.with_columns(
        is_skipped=(~pl.col("is_coded") & (pl.col("turn") < last_turn)).fill_null(False),
        coded_share=pl.col("is_coded").mean().over("round"),
    )
    of_round = dict(photos.select("round", "coded_share").unique().iter_rows())
    shares = [of_round.get(number, 0) for number in range(len(rates))]
    sizes, first_round = photos["size"].to_numpy(), photos["first_round"].fill_null(0).to_numpy()
    chance = pl.Series(chances(sizes, first_round, rates, shares))
    return photos.with_columns(chance=pl.when(pl.col("size").is_not_null()).then(chance))
