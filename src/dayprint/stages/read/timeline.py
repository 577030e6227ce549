"""A wearer's timeline: photos, the labels of their events over those, and people's over all."""

import polars as pl

from dayprint import fields, sources
from dayprint.fields import ACTIVITY, PEOPLE, PLACE, Field, Fields
from dayprint.stages.read.events import event_fields, read_stale_days, with_readings
from dayprint.stages.read.meanings import with_dictionaries, without_unobserved
from dayprint.stages.read.neighbours import compare_neighbours
from dayprint.stages.read.photos import read_photos
from dayprint.store import Store, Wearer, Which
from dayprint.text import digest
from dayprint.version import __version__


def read_days(store: Store) -> None:
    """Store all that is read from embeddings, for each wearer whose photos have changed."""
    basis = _basis(store)
    for wearer in store.wearers.all():
        if wearer.read != basis:
            with store.transaction():
                store.photos.update(compare_neighbours(store, wearer))
                if store.photos.count(wearer, Which.EMBEDDED):
                    stored = store.readings.of(wearer, event_fields(store.state.fields))
                    photos = read_photos(store, wearer)
                    store.readings.save(read_stale_days(store, wearer, photos, stored))
                store.wearers.note_read(wearer, basis)


def read_timeline(store: Store, wearer: Wearer) -> pl.DataFrame:
    """The frame of `build_timeline`, with the columns that the `photos` table adds to it.

    `first_<field>` is the label before any person's, and `corrected_<field>` is the person's.
    Meals are not yet named by their company: `read_activity` keeps them as they are here.
    """
    all_fields, photos = store.state.fields, read_photos(store, wearer)
    readings = store.readings.of(wearer, event_fields(all_fields))
    if store.state.settings.days.reading == "photo":
        readings = readings.clear()
    elif wearer.read != _basis(store):  # After an interruption or a migration, until the next run.
        fresh = read_stale_days(store, wearer, photos, readings)
        readings = pl.concat([readings.join(fresh, "id", "anti"), fresh])
    photos = with_readings(photos, readings, all_fields)
    photos = photos.with_columns(read_activity=ACTIVITY.name, read_place=PLACE.name)
    photos = with_dictionaries(_with_corrections(photos, all_fields), all_fields)
    return without_unobserved(photos, all_fields)


def _basis(store: Store) -> str:
    """All but a wearer's photos and the schemes that decides how their days are read."""
    return digest(__version__, store.state.settings.days.day_start_hour)


def _with_corrections(photos: pl.DataFrame, all_fields: Fields) -> pl.DataFrame:
    """They never feed back into the reading, so they split an event and change no other photo."""
    labels = fields.given(all_fields)
    photos = photos.with_columns(
        pl.when("usable").then(pl.col(f"corrected_{one.name}")) for one in labels
    )
    is_sure = (
        pl.col(f"corrected_{ACTIVITY.name}").is_not_null() & pl.col("confidence").is_not_null()
    )
    photos = photos.with_columns(
        *(pl.col(one.name).alias(f"first_{one.name}") for one in labels),
        *(_corrected(one) for one in all_fields),
        *(_origin(one).alias(one.origin) for one in labels),
        confidence=pl.when(is_sure).then(1.0).otherwise("confidence"),
    )
    return photos.with_columns(_in_one_spelling(photos, one) for one in (*labels, PEOPLE))


def _corrected(field: Field) -> pl.Expr:
    correction = pl.col(f"corrected_{field.follows or field.name}")
    label = field.looked_up(correction) if field.follows else correction
    return pl.when(correction.is_null()).then(field.name).otherwise(label).alias(field.name)


def _origin(field: Field) -> pl.Expr:
    uncorrected = pl.when(pl.col("file").is_null()).then(pl.lit("table")).otherwise(pl.lit("model"))
    return (
        pl.when(pl.col(f"corrected_{field.name}").is_not_null())
        .then(pl.lit("person"))
        .when(pl.col(field.name).is_not_null())
        .then(uncorrected)
    )


def _in_one_spelling(photos: pl.DataFrame, field: Field) -> pl.Expr:
    """Two tables, or a table and a correction, may spell one label differently."""
    column, labels = pl.col(field.name), photos[field.name]
    labels = (labels.explode() if field.is_list else labels).drop_nulls().unique()
    spelling = {a: b for a, b in sources.unify_labels(labels, field.name).items() if a != b}
    if not spelling:
        return column
    if field.is_list:
        return column.list.eval(pl.element().replace(spelling))
    return column.replace(spelling)
