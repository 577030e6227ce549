"""Match the photos that researchers coded with those of the study."""

from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.api.clock import timed
from dayprint.api.schemes import declared_labels, field_named
from dayprint.errors import InputError
from dayprint.study.photos import CLOCK, embedded, read_photos
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer, all_wearers, the_wearer
from dayprint.timeline import build_timeline


def coded_photos(
    store: Store, path: Path | None, field: str, wearer: str | None, order: sources.DateOrder | None
) -> pl.DataFrame:
    """The `id`, `wearer`, `day`, uncorrected `model` label and `coded` label of each coded photo.

    Without a `path`, the sample is the corrections made in the study.
    """
    if path is None:
        chosen = [the_wearer(store, wearer)] if wearer else all_wearers(store)
        found = [_photos(store, one, field).rename({"corrected": "coded"}) for one in chosen]
    else:
        sample = sources.read_coded_sample(
            path,
            field_named(field),
            date_order=order,
            declared=declared_labels(store),
            zone_of=lambda name: the_wearer(store, name or wearer).zone,
        ).rows
        shares = sample.partition_by("wearer") if "wearer" in sample else [sample]
        found = [
            _match(
                store,
                the_wearer(store, rows["wearer"][0] if "wearer" in rows else wearer),
                rows,
                field,
            )
            for rows in shares
        ]
    columns = ("id", "wearer", "day", "model", "coded")
    coded = [frame.drop_nulls("coded").select(columns) for frame in found]
    if not any(frame.height for frame in coded):
        where = f"{path.name} matches" if path else "Corrections cover"
        raise InputError(f"{where} no labelled photo of the study with a coded {field}.")
    photos = pl.concat(coded)
    common = sources.unify_labels([*photos["model"], *photos["coded"]], field)
    in_study = {common[label]: label for label in photos["model"].unique().sort()}
    spelling = {label: in_study.get(shared, shared) for label, shared in common.items()}
    return photos.with_columns(pl.col("model", "coded").replace(spelling))


def _photos(store: Store, wearer: Wearer, field: str) -> pl.DataFrame:
    photos = read_photos(store, wearer.id, "id", "photo", field, f"corrected_{field}", *CLOCK)
    photos = photos.filter(pl.col("id").is_in(embedded(store, wearer.id).implode()))
    photos = photos.rename({field: "model", f"corrected_{field}": "corrected"})
    return build_timeline(timed(photos, wearer)).with_columns(wearer=pl.lit(wearer.name))


def _match(store: Store, wearer: Wearer, rows: pl.DataFrame, field: str) -> pl.DataFrame:
    photos = _photos(store, wearer, field)
    if "stamp" in rows:
        codes = sources.localise(rows, wearer.zone).select(
            "time", coded=field, ends=pl.col("time") + pl.duration(seconds=pl.col("span").clip(1))
        )
        matched = photos.sort("time").join_asof(codes.sort("time"), on="time")
        return matched.filter(pl.col("time") < pl.col("ends"))
    # Coders write a whole path or a bare name. A name that several photos have says too little.
    path = sources.comparable_names(pl.col("photo"))
    codes = rows.select(path, coded=field).drop_nulls().unique()
    if (twice := codes.filter(pl.col("photo").is_duplicated())).height:
        raise InputError(f"{twice['photo'].min()!s} is coded in two ways.")
    names = pl.concat(
        [photos.with_columns(path), photos.with_columns(path.str.split("/").list.last())]
    )
    matched = names.unique(["id", "photo"]).join(codes, "photo").sort("instant", "photo")
    if (shared := matched.filter(pl.col("photo").is_duplicated())).height:
        raise InputError(
            f"Several photos are called {shared['photo'][0]}. Code by path or by time."
        )
    return matched.unique("id", keep="first", maintain_order=True)
