"""Corrected minutes: their tables, and what a paper must say of how they were made."""

import polars as pl

from dayprint.report.results import Row
from dayprint.report.words import count, listed, number, short
from dayprint.routines.words import capitalised
from dayprint.schema import Tables

MOST_LABELS = 25
MOST_GROUPS = 12


def estimate_sections(tables: Tables) -> list[Row]:
    """One for each field of the sample."""
    sections = []
    for sample in tables["samples"].iter_rows(named=True):
        rows = tables["estimates"].filter(kind=sample["kind"])
        groups = rows.partition_by("by", "group")
        sections.append(
            {
                "title": capitalised(sample["kind"].replace("_", " ")),
                "progress": " ".join([_progress(sample), *_agreement(sample)]),
                "groups": [_group(one) for one in groups[:MOST_GROUPS]],
                "more_groups": max(len(groups) - MOST_GROUPS, 0),
                "end": rows.select(pl.max_horizontal("high", "minutes_model").max()).item() or 1,
            }
        )
    return sections


def corrected_kinds(tables: Tables) -> list[str]:
    """The fields whose minutes are corrected for the whole study."""
    whole = tables["estimates"].filter(pl.col("by").is_null(), pl.col("minutes").is_not_null())
    return whole["kind"].unique(maintain_order=True).to_list()


def methods_sentences(tables: Tables) -> list[str]:
    samples = tables["samples"].filter(pl.col("coded") > 0).to_dicts()
    if not samples:
        return []
    sentences = [
        "Photos were drawn for coding at random, with chances in proportion to worn time, spread "
        "over wearers and days (Deville's systematic sampling), and listed in random order without "
        "the model's labels."
    ]
    for sample in samples:
        sentences += [f"For {sample['kind']}, {_progress(sample)}", *_agreement(sample)]
    if any(sample["coded_twice"] or sample["settled"] for sample in samples):
        sentences.append("A photo's settled answer counted, or else its coders' mean.")
    if kinds := corrected_kinds(tables):
        sentences.append(
            f"Minutes of {listed(kinds, len(kinds))} on the average valid day were corrected with "
            "a model-assisted (generalised regression) estimator, from the model's uncorrected "
            "labels and each photo's chance of being drawn. Their 95% intervals, which are for the "
            "days observed, came from successive differences of the residuals, with a finite "
            "population correction, a term for skew, and one more error in each direction."
        )
    if fitted := [one["kind"] for one in samples if one["cross_fitted"] and one["kind"] in kinds]:
        sentences.append(
            f"The labels for {listed(fitted, len(fitted))} were cross-fitted: each day's came from "
            "a classifier fitted without that day."
        )
    return sentences


def _group(rows: pl.DataFrame) -> Row:
    first = rows.row(0, named=True)
    rows = rows.sort(
        "minutes", "minutes_model", descending=True, nulls_last=True, maintain_order=True
    )
    widest = rows.filter(pl.col("high") > pl.col("low")).sort(pl.col("low") - pl.col("high"))
    return {
        "title": first["by"] and f"{first['by']}: {short(first['group'])}",
        "days": first["days"],
        "photos": first["photos_coded"],
        "note": first["note"],
        "rows": rows.head(MOST_LABELS).to_dicts(),
        "more": max(rows.height - MOST_LABELS, 0),
        "widest": widest.row(0, named=True) if widest.height else None,
    }


def _progress(sample: Row) -> str:
    drawn = count(sample["drawn"], "drawn photo")
    were = "was" if sample["coded"] == 1 else "were"
    by = f" by {count(sample['coders'], 'coder')}" if sample["coders"] else ""
    text = f"{sample['coded']:,} of {drawn} {were} coded{by}."
    if sample["skipped"]:
        text += (
            f" {count(sample['skipped'], 'photo was', 'photos were')} passed over, and the "
            "intervals were widened to allow for any label there."
        )
    if sample["not_observed"]:
        text += (
            f" {count(sample['not_observed'], 'photo was', 'photos were')} coded as not observed, "
            "and the time that this stands for was given to no label."
        )
    return text


def _agreement(sample: Row) -> list[str]:
    sentences = []
    if sample["kappa_coders"] is not None:
        settled = f", and {sample['settled']:,} had a settled answer" if sample["settled"] else ""
        sentences.append(
            f"Cohen's kappa between coders was {_kappa(sample, 'kappa_coders')} on "
            f"{count(sample['coded_twice'], 'photo')}{settled}."
        )
    if sample["kappa_model"] is not None:
        sentences.append(f"Kappa between coders and model was {_kappa(sample, 'kappa_model')}.")
    return sentences


def _kappa(sample: Row, name: str) -> str:
    value, low, high = (number(sample[name + end], 2) for end in ("", "_low", "_high"))
    return value if sample[f"{name}_low"] is None else f"{value} (95% interval {low} to {high})"
