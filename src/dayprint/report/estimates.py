"""Corrected minutes: their tables, and what a paper must say of how they were made."""

import polars as pl

from dayprint.report.figures import Drawing, Figures, style
from dayprint.report.figures.bars import Dot, draw_dots
from dayprint.report.plots import Axis, round_up
from dayprint.report.profiles import EVERYONE
from dayprint.report.results import Row
from dayprint.report.words import count, label, listed, number, short
from dayprint.routines.words import capitalised
from dayprint.schema import Tables

MOST_LABELS = 25
MOST_GROUPS = 12


def estimate_sections(tables: Tables, figures: Figures) -> list[Row]:
    """One for each field of the sample."""
    sections = []
    for sample in tables["samples"].iter_rows(named=True):
        rows = tables["estimates"].filter(kind=sample["kind"])
        groups = rows.partition_by("by", "group")
        longest = rows.select(pl.max_horizontal("high", "minutes_model").max()).item()
        sections.append(
            {
                "title": capitalised(sample["kind"].replace("_", " ")),
                "progress": " ".join([_progress(sample, tables), *_agreement(sample)]),
                "groups": [
                    _group(one, round_up(longest or 1), figures) for one in groups[:MOST_GROUPS]
                ],
                "more_groups": max(len(groups) - MOST_GROUPS, 0),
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
        sentences += [f"For {sample['kind']}, {_progress(sample, tables)}", *_agreement(sample)]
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


def _group(rows: pl.DataFrame, end: float, figures: Figures) -> Row:
    first = rows.row(0, named=True)
    title = f"{first['by']}: {short(first['group'])}" if first["by"] else ""
    group = {"title": title, "note": first["note"]}
    if first["note"]:
        return group
    rows = rows.sort("minutes", "label", descending=[True, False])
    widest = rows.sort(pl.col("low") - pl.col("high"), "label").row(0, named=True)
    what = f"corrected {first['kind']}"
    drawing = figures.begin(title or EVERYONE, what, capitalised(what), style.WIDE)
    return group | {
        "days": first["days"],
        "photos": first["photos_coded"],
        "drawing": _drawn(drawing, rows.head(MOST_LABELS).to_dicts(), end),
        "more": max(rows.height - MOST_LABELS, 0),
        "widest": widest if widest["photos_to_halve"] else None,
    }


def _drawn(drawing: Drawing, rows: list[Row], end: float) -> Drawing:
    dots = []
    for row in rows:
        minutes, low, high, model = (
            row[name] for name in ("minutes", "low", "high", "minutes_model")
        )
        said = f"{number(minutes)} min ({number(low)} to {number(high)})"
        said += "" if model is None else f"; model {number(model)}"
        dots.append(Dot(label(row["label"]), minutes, said, low, high, model))
    draw_dots(drawing, dots, Axis(0, end), ("0", f"{number(end)} min"))
    drawing.caption(
        "Corrected minutes a day, with 95% intervals. A ring is the model's own figure."
    )
    return drawing


def _progress(sample: Row, tables: Tables) -> str:
    drawn = count(sample["drawn"], "drawn photo")
    were = "was" if sample["coded"] == 1 else "were"
    by = f" by {count(sample['coders'], 'coder')}" if sample["coders"] else ""
    text = f"{sample['coded']:,} of {drawn} {were} coded{by}."
    whole = tables["estimates"].filter(pl.col("by").is_null(), kind=sample["kind"])
    if whole.height and (unused := sample["coded"] - whole["photos_coded"][0]):
        text += (
            f" Of those, {count(unused, 'was', 'were')} from days with too little worn time to be "
            "valid, which the corrected minutes leave out."
        )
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
