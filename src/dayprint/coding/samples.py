"""Find the photos that a person coded, in a table of theirs or by correcting them."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.errors import InputError
from dayprint.fields import Field
from dayprint.stages.analyse.meals import seen_in, with_meals_named
from dayprint.stages.read import read_timeline
from dayprint.store import Store, Wearer, Which
from dayprint.text import counted

_COLUMNS = ("id", "wearer", "day", "model", "coded")
_PATH = sources.comparable_names(pl.col("photo"))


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

    sample = sources.read_coded_sample(
        path,
        field,
        date_order=order,
        declared=store.state.declared_labels,
        zone_of=lambda name: store.wearers.one(name or wearer).clock.zone,
    )
    rows, matched = sample.rows.drop_nulls(field.name), []
    for share in rows.partition_by("wearer") if "wearer" in rows else [rows]:
        whose = store.wearers.one(share["wearer"][0] if "wearer" in share else wearer)
        photos = _photos(store, whose, field).drop("coded")
        codes = share.rename({field.name: "coded"})
        found = _by_time(photos, codes, whose) if "stamp" in codes else _by_name(photos, codes)
        matched.append(found.select(*_COLUMNS, "row"))
    if not any(part.height for part in matched):
        raise InputError(f"{path.name} matches no labelled photo with a coded {field.name}.")
    photos = pl.concat(matched)
    misses = rows.join(photos, "row", "anti")["row"].unique().sort()
    notes = []
    if len(misses):
        notes.append(
            f"Of {counted(rows['row'].n_unique(), 'coded row')} in {path.name}, {len(misses):,} "
            f"match no labelled photo and are left out; the first is row {misses[0]}."
        )
    if sample.skipped.height:
        file, reason = sample.skipped.select("file", "reason").row(0)
        notes.append(f"{counted(sample.skipped.height, 'row')} cannot be read. {file}: {reason}.")
    photos = photos.unique("id", keep="first", maintain_order=True)
    return Sample(_in_one_spelling(photos, field), " ".join(notes), len(misses))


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


def _by_time(photos: pl.DataFrame, codes: pl.DataFrame, wearer: Wearer) -> pl.DataFrame:
    codes = sources.localise(codes, wearer.clock.zone).select(
        "time", "row", "coded", ends=pl.col("time") + pl.duration(seconds=pl.col("span").clip(1))
    )
    matched = photos.sort("time").join_asof(codes.sort("time"), on="time")
    return matched.filter(pl.col("time") < pl.col("ends"))


def _by_name(photos: pl.DataFrame, codes: pl.DataFrame) -> pl.DataFrame:
    """Coders write a whole path or a bare name. A name that several photos have says too little."""
    codes = codes.select("row", "coded", name=_PATH, typed="photo")
    if (twice := codes.filter(pl.col("coded").n_unique().over("name") > 1)).height:
        raise InputError(f"{twice['typed'][0]} is coded in two ways.")
    spellings = (_PATH, _PATH.str.split("/").list.last())
    names = pl.concat(photos.with_columns(name=name) for name in spellings).unique(["id", "name"])
    matched = names.join(codes, "name").sort("instant", "name")
    if (shared := matched.filter(pl.col("id").n_unique().over("name") > 1)).height:
        raise InputError(
            f"Several photos are called {shared['typed'][0]}. Code by path or by time."
        )
    return matched


def _in_one_spelling(photos: pl.DataFrame, field: Field) -> pl.DataFrame:
    """That of the study, where it has the label."""
    common = sources.unify_labels([*photos["model"], *photos["coded"]], field.name)
    in_study = {common[label]: label for label in photos["model"].unique().sort()}
    spelling = {label: in_study.get(shared, shared) for label, shared in common.items()}
    return photos.with_columns(pl.col("model", "coded").replace(spelling))
