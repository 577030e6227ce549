"""A wearer's photos in order, each with its own labels, and its worn time."""

import polars as pl

from dayprint import fields, sources
from dayprint.fields import EDGE, PEOPLE
from dayprint.stages.read.neighbours import compare_neighbours
from dayprint.stages.read.table_codes import CODE_COLUMNS, find_codes
from dayprint.store import PhotoState, Range, Store, Wearer, Which
from dayprint.timeline import build_timeline

_READ = (
    *CODE_COLUMNS,
    *("key", "camera", "state", "width", "height"),
    *("unusable", "still", "change", "faces", "face_models", "skimmed"),
)


def read_photos(store: Store, wearer: Wearer) -> pl.DataFrame:
    """The frame of `build_timeline`, with each label of a person's as `corrected_<field>`."""
    all_fields, recipe = store.state.fields, store.state.recipe
    labels, hour = fields.given(all_fields), store.state.settings.days.day_start_hour
    photos = store.photos.read(
        wearer, Which.IN_STUDY, *_READ, labels=(*labels, PEOPLE), corrections=(*all_fields, EDGE)
    )
    # Only after an interruption is there anything to compare here.
    photos = photos.update(compare_neighbours(store, wearer), on="id")
    photos = _with_table_codes(wearer.timed(photos), wearer, labels, hour)

    unusable = pl.coalesce(
        "unusable",
        pl.when("still").then(pl.lit("lying still")),
        pl.when(pl.col("state") != PhotoState.DONE).then(pl.lit("not labelled yet")),
    )
    has_current_faces = pl.col("face_models") == pl.lit(recipe and recipe.face_models, pl.String)
    photos = photos.with_columns(
        unusable=unusable,
        usable=unusable.is_null(),
        labelled=pl.col("state") == PhotoState.DONE,
        faces=pl.when(has_current_faces).then("faces"),
    )
    return build_timeline(
        # Photos of the same second go by name, never by the order in which they were imported.
        photos.sort("photo", "key"),
        day_start_hour=hour,
        unobserved=_unobserved(store, wearer),
        fields=all_fields,
    )


def _with_table_codes(
    photos: pl.DataFrame, wearer: Wearer, labels: fields.Fields, day_start_hour: int
) -> pl.DataFrame:
    """Rows that are codes give their labels to photos, unless those were corrected, and go."""
    names = fields.names(labels)
    codes = find_codes(photos, wearer, names, day_start_hour)
    if codes.rows.is_empty():
        return photos
    given = codes.given(names)
    return (
        photos.join(codes.rows, "id", "anti")
        .join(given, "id", "left", suffix="_coded")
        .with_columns(pl.coalesce(f"corrected_{name}", f"{name}_coded") for name in names)
        .select(*photos.columns, *(f"{name}_coded" for name in names))
    )


def _unobserved(store: Store, wearer: Wearer) -> list[Range]:
    """The times that no result may cover: forgotten, or not worn by the roster."""
    window = wearer.clock.window or sources.Window()
    ends = [end for _, end in window.worn if not any(a <= end < b for a, b in window.worn)]
    instants = [*wearer.timed(store.forgotten.gaps(wearer))["time"], *ends]
    ranges = [*((at, at) for at in instants), *window.not_worn]
    for closed in store.forgotten.ranges(wearer):
        ranges += closed.unseen
        if closed.clock == wearer.clock:  # On another clock, the gaps say where its photos were.
            ranges += closed.seen or []
    return ranges
