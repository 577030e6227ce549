"""How well two sets of labels for the same photos agree."""

from dataclasses import dataclass, replace

import polars as pl

from dayprint import survey
from dayprint.coding.samples import Sample
from dayprint.errors import InputError
from dayprint.fields import Field
from dayprint.store import Store


@dataclass(frozen=True)
class Agreement:
    photos: int
    accuracy: float
    kappa: float | None
    """Cohen's. None where both sides use one and the same label throughout."""
    confusion: pl.DataFrame
    """`coded`, `model` and the number of `photos`. Between coders, `first` and `second`."""
    note: str
    unmatched: int
    """Coded rows of the sample that match no labelled photo, and so are not counted."""
    low: float | None
    high: float | None
    """Kappa's 95% interval. None if the photos are of fewer than three clock hours."""
    clustered_by: str | None
    """`wearer`, `day` or `hour`: the first of which there are three."""
    by_label: pl.DataFrame
    """Each `label`'s coded `photos`, the second side's `sensitivity` and `precision`, the `minutes`
    a day by the first side, and the second's `bias` in them."""
    coders: tuple[str, ...] = ()
    """Those who are compared with each other, in order. Empty if one side is the model."""
    between_coders: "Agreement | None" = None
    """Where the model is compared with several coders who share photos."""


def with_the_model(store: Store, field: Field, sample: Sample) -> Agreement:
    pairs, notes = sample.seen.drop_nulls("model"), [sample.note]
    if pairs.is_empty():
        raise InputError(f"No photo has both a coded {field.name} and one from a model or table.")
    if left_out := sample.photos.height - pairs["id"].n_unique():
        notes.append(f"Left out, as not observed or without a label to compare: {left_out:,}.")
    if pairs["is_cross_fitted"].any():
        notes.append("Each day's labels come from a classifier that was fitted without that day.")
    elif store.state.schemes.get(field.name, {}).get("origin") == "classifier":
        notes.append(
            "The labels come from a classifier: this flatters it if it was fitted on these photos."
        )
    return agreement(pairs, replace(sample, note=" ".join(filter(None, notes))))


def between_coders(sample: Sample) -> Agreement | None:
    """Over all pairs of their own answers, whatever was settled. None if they share no photo."""
    pairs = sample.photos.drop("model").join(survey.pairs_of_coders(sample.answers), "id")
    if pairs.is_empty():
        return None
    found = agreement(pairs.sort("id", "coder", "other"), replace(sample, note=""))
    return replace(
        found,
        confusion=found.confusion.rename({"coded": "first", "model": "second"}),
        coders=tuple(sorted({*pairs["coder"], *pairs["other"]})),
    )


def agreement(pairs: pl.DataFrame, sample: Sample) -> Agreement:
    """Between the columns `coded` and `model` of some of the sample's photos."""
    share, kappa = pl.col("share"), survey.kappa(pairs)
    confusion = pairs.group_by("coded", "model").agg(photos=share.sum()).sort("coded", "model")
    if (pairs["share"] == 1).all():
        confusion = confusion.cast({"photos": pl.UInt32})
    return Agreement(
        photos=pairs["id"].n_unique(),
        accuracy=pairs.select(share.dot(pl.col("coded") == pl.col("model")) / share.sum()).item(),
        kappa=kappa.value,
        confusion=confusion,
        note=sample.note,
        unmatched=sample.unmatched,
        low=kappa.low,
        high=kappa.high,
        clustered_by=kappa.clustered_by,
        by_label=_by_label(pairs, sample.minutes_a_day),
    )


def _by_label(pairs: pl.DataFrame, minutes_a_day: float) -> pl.DataFrame:
    share, time = pl.col("share"), pl.col("share") * pl.col("weight")
    pairs = pairs.with_columns(minutes=minutes_a_day * time / time.sum())
    first, second = (
        pairs.group_by(label=side).agg(
            pl.col("minutes").sum(),
            photos=share.sum(),
            agreed=share.dot(pl.col("coded") == pl.col("model")) / share.sum(),
        )
        for side in ("coded", "model")
    )
    return (
        first.join(second, "label", "full", coalesce=True)
        .with_columns(pl.col("photos", "minutes", "minutes_right").fill_null(0))
        .select(
            "label",
            "photos",
            sensitivity="agreed",
            precision="agreed_right",
            minutes="minutes",
            bias=(pl.col("minutes_right") - pl.col("minutes")).round(6),
        )
        .fill_nan(None)
        .sort("photos", "label", descending=[True, False])
    )
