"""A wearer's timeline: photos, the labels of their events over those, and people's over all."""

import polars as pl

from dayprint.fields import ACTIVITY, PEOPLE, given
from dayprint.reading import MEALS
from dayprint.stages.cores import on_all_cores
from dayprint.stages.read.corrected import in_one_spelling, with_corrections
from dayprint.stages.read.events import current_readings, stored_readings, with_readings
from dayprint.stages.read.meanings import with_dictionaries, without_unobserved
from dayprint.stages.read.neighbours import compare_neighbours
from dayprint.stages.read.photos import read_photos
from dayprint.store import Store, Wearer, Which
from dayprint.text import digest
from dayprint.version import __version__


def read_days(store: Store) -> None:
    """Store all that is read from embeddings, for each wearer whose photos have changed."""
    basis = _basis(store)
    stale = [wearer for wearer in store.wearers.all() if wearer.read != basis]
    for wearer in stale:
        store.photos.update(compare_neighbours(store, wearer))
    pictured = [wearer for wearer in stale if store.photos.any(wearer, Which.SKETCHED)]
    with on_all_cores(store, _read_again, pictured) as each:
        for outdated, fresh in each:
            with store.transaction():
                store.readings.drop(outdated)
                store.readings.save(fresh)
    if stale:
        with store.transaction():
            for wearer in stale:
                store.wearers.note_read(wearer, basis)


def read_timeline(store: Store, wearer: Wearer) -> pl.DataFrame:
    """The frame of `build_timeline`, with the columns that the `photos` table adds to it.

    `first_<field>` is the label before any person's, and `corrected_<field>` is the person's.
    `read_<field>` is dayprint's own label, whatever a scheme or a person says. Meals are not yet
    named by their company, and `read_meal` keeps them as they are here.
    A photo is `read_pending` if a quick run skimmed it, and none that was read stands in for it.
    """
    all_fields, photos = store.state.fields, read_photos(store, wearer)
    readings = stored_readings(store, wearer)
    as_events = store.state.settings.days.reading == "events"
    if not as_events:
        readings = readings.clear()
    elif wearer.read != _basis(store):  # After an interruption or a migration, until the next run.
        readings = current_readings(store, wearer, photos, readings)
    photos = with_readings(photos, readings, all_fields)
    is_meal = pl.col(ACTIVITY.name).is_in(MEALS) & pl.col("confidence").is_not_null()
    photos = photos.with_columns(
        *(pl.col(one.name).alias(f"first_{one.name}") for one in all_fields),
        read_meal=pl.when(is_meal).then(ACTIVITY.name),
        read_confidence="confidence",
        read_pending=pl.col("skimmed") & pl.col("confidence").is_null() & as_events,
    )
    photos = in_one_spelling(with_corrections(photos, all_fields), (*given(all_fields), PEOPLE))
    return without_unobserved(with_dictionaries(photos, all_fields), all_fields)


def _read_again(store: Store, wearer: Wearer) -> tuple[pl.Series, pl.DataFrame]:
    """The ids of the photos that no longer have a reading, and the readings that are new."""
    stored = stored_readings(store, wearer)
    current = current_readings(store, wearer, read_photos(store, wearer), stored)
    return stored.join(current, "id", "anti")["id"], current.join(stored, ["id", "basis"], "anti")


def _basis(store: Store) -> str:
    """All but a wearer's photos and the schemes that decides how their days are read."""
    return digest(__version__, store.state.settings.days.day_start_hour)
