"""The tables of corrected minutes, and of the sample that they rest on."""

import polars as pl

from dayprint.schema import Column, Table

_KIND = Column(pl.String, "The field, such as activity.")

ESTIMATES = Table(
    "Each label's minutes on the average valid day, corrected by a coded random sample.",
    {
        "group": Column(pl.String, "Empty for the whole study; or a value of the column `by`."),
        "kind": _KIND,
        "label": Column(pl.String, "One that the model or a coder gave."),
        "minutes_model": Column(pl.Float64, "By the model or label table, without corrections."),
        "minutes": Column(pl.Float64, "Corrected by the sample; empty if `note` says why."),
        "low": Column(pl.Float64, "The lower end of the 95% interval of `minutes`."),
        "high": Column(pl.Float64, "Its upper end."),
        "by": Column(pl.String, "The roster's design column of which `group` is a value."),
        "days": Column(pl.Int32, "The valid days that are averaged."),
        "photos_coded": Column(pl.Int32, "The drawn and coded photos of those days."),
        "photos_to_halve": Column(
            pl.Int32, "About how many more of them would halve the interval."
        ),
        "note": Column(pl.String, "Why there are no corrected minutes."),
    },
)
SAMPLES = Table(
    "Each field that is coded in the random sample.",
    {
        "kind": _KIND,
        "drawn": Column(pl.Int32, "The photos that were drawn for it."),
        "coded": Column(pl.Int32, "Those with an answer."),
        "skipped": Column(pl.Int32, "Those with none, though a later one of their round has."),
        "not_observed": Column(pl.Int32, "Those that a coder, or the settling, found unobserved."),
        "coders": Column(pl.Int32, "The people who answered."),
        "coded_twice": Column(pl.Int32, "The photos that two or more of them answered."),
        "settled": Column(pl.Int32, "The photos with a settled answer."),
        "kappa_coders": Column(pl.Float64, "Cohen's kappa between coders, over all their pairs."),
        "kappa_coders_low": Column(pl.Float64, "The lower end of its 95% interval."),
        "kappa_coders_high": Column(pl.Float64, "Its upper end."),
        "kappa_model": Column(pl.Float64, "Cohen's kappa between the answers and the model."),
        "kappa_model_low": Column(pl.Float64, "The lower end of its 95% interval."),
        "kappa_model_high": Column(pl.Float64, "Its upper end."),
        "cross_fitted": Column(pl.Boolean, "Whether a classifier was fitted after the draw."),
    },
)
TABLES = {"estimates": ESTIMATES, "samples": SAMPLES}
