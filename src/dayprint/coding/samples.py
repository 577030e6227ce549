"""Find the photos that a person coded, in a table of theirs or by correcting them."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.coding.sheets import Reading, lay_codes
from dayprint.errors import InputError
from dayprint.fields import Field, is_not_observed
from dayprint.stages.analyse.meals import seen_in, with_meals_named
from dayprint.stages.read import read_timeline
from dayprint.store import Store, Wearer, Which
from dayprint.text import counted

_COLUMNS = ("id", "wearer", "day", "model", "coded")


@dataclass(frozen=True)
class Sample:
    photos: pl.DataFrame
    """The `id`, `wearer`, `day`, uncorrected `model` label and `coded` label of each."""
    note: str
    """What the figures must be read with."""
    unmatched: int = 0


def coded_sample(
    store: Store,
    path: Path | None,
    field: Field,
    wearer: str | None,
    order: sources.DateOrder | None,
) -> Sample:
    """Without a `path`, the sample is the labels that people gave within the study."""
    if path is None:
        each = [_photos(store, one, field) for one in store.wearers.chosen(wearer)]
        photos = pl.concat(part.drop_nulls("coded").select(_COLUMNS) for part in each)
        if photos.is_empty():
            raise InputError(f"Corrections cover no labelled photo with a coded {field.name}.")
        note = "Corrections mostly mark mistakes, so this understates agreement."
        return Sample(_in_one_spelling(photos, field), note)

    laid = lay_codes(store, path, (field,), Reading(wearer, order))
    codes = laid.codes.select("id", "wearer", coded=field.name)
    # Where the coder could see nothing, there is no label to agree with or to learn.
    unseen = [label for label in codes["coded"].unique() if is_not_observed(label)]
    matched = [
        _photos(store, store.wearers.one(theirs["wearer"][0]), field)
        .drop("coded")
        .join(theirs.drop("wearer"), "id", maintain_order="left")
        .select(_COLUMNS)
        for theirs in codes.filter(~pl.col("coded").is_in(unseen)).partition_by("wearer")
    ]
    if not any(part.height for part in matched):
        raise InputError(f"{path.name} matches no labelled photo with a coded {field.name}.")
    photos, notes = pl.concat(matched), laid.notes(path.name)
    if left_out := codes.height - photos.height:
        notes.append(f"Left out, as unusable or not observed: {counted(left_out, 'coded photo')}.")
    return Sample(_in_one_spelling(photos, field), " ".join(notes), len(laid.misses))


def _photos(store: Store, wearer: Wearer, field: Field) -> pl.DataFrame:
    embedded = store.photos.read(wearer, Which.EMBEDDED, "id")
    timeline = read_timeline(store, wearer)
    return (
        with_meals_named(timeline, seen_in(store, wearer, timeline), store.state.settings.social)
        .filter("usable")
        .join(embedded, "id", "semi", maintain_order="left")
        .select(
            *("id", "photo", "time", "instant", "day"),
            wearer=pl.lit(wearer.name),
            model=f"first_{field.name}",
            coded=f"corrected_{field.name}",
        )
    )


def _in_one_spelling(photos: pl.DataFrame, field: Field) -> pl.DataFrame:
    """That of the study, where it has the label."""
    common = sources.unify_labels([*photos["model"], *photos["coded"]], field.name)
    in_study = {common[label]: label for label in photos["model"].unique().sort()}
    spelling = {label: in_study.get(shared, shared) for label, shared in common.items()}
    return photos.with_columns(pl.col("model", "coded").replace(spelling))
