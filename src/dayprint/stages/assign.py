"""Stage 4: give each face its person. Ids are stored, so that they last from run to run."""

from dataclasses import asdict
from typing import Any

import polars as pl

from dayprint import social
from dayprint.errors import InputError
from dayprint.settings import Settings
from dayprint.stages.read import read_days, read_photos
from dayprint.store import Store, Wearer
from dayprint.text import digest


def assign_people(store: Store) -> None:
    """For each wearer whose photos, settings or decisions have changed since."""
    if store.state.is_interrupted:
        return  # Ids given out on half a run's photos would differ from those of an unbroken run.
    for wearer in store.wearers.all():
        if wearer.assigned != (basis := _basis(store, wearer)):
            with store.transaction():
                store.wearers.note_assigned(wearer, basis, _assign(store, wearer))


def require_people(store: Store) -> None:
    """See that each face's person is stored, before anything is done that rests on it."""
    if store.state.is_interrupted:
        raise InputError(
            "A run was interrupted. Finish it with `dayprint run` first.",
            plain="Labelling was interrupted. People can be changed once it has been finished.",
        )
    read_days(store)
    assign_people(store)


def faces_of(store: Store, wearer: Wearer, timeline: pl.DataFrame) -> pl.DataFrame:
    """The faces in a wearer's timeline, as `dayprint.social` wants them."""
    shown = timeline.drop_nulls("faces").select(
        "time", "instant", "day", "width", "height", photo_id="id"
    )
    return store.faces.read(wearer).join(shown, "photo_id").sort("instant", "x", "y", "face")


def people_of(store: Store, wearer: Wearer, faces: pl.DataFrame) -> social.People | None:
    """As stored or, if that is out of date, worked out afresh. None if faces are not told apart."""
    recipe = store.state.recipe
    if recipe is None or recipe.descriptor is None:
        return None
    is_current = wearer.assigned == _basis(store, wearer)
    return social.identify_people(
        faces,
        None if is_current else store.faces.descriptors(faces["face"]),
        recipe.descriptor,
        store.state.settings.social,
        list(store.decisions.of(wearer).values()),
        wearer.people_issued,
    )


def how_grouped(store: Store) -> dict[str, Any] | None:
    """The `grouping` and `cut` that made the groups, and the user's `corrections` of them."""
    state = store.state
    if state.recipe is None or state.recipe.descriptor is None:
        return None
    then = Settings.from_stored(state.settings_at_erasure) if state.is_erased else state.settings
    made = (one for wearer in store.wearers.all() for one in store.decisions.of(wearer).values())
    corrections = sum(one.kind in ("merge", "split", "move") for one in made)
    return {"grouping": then.social.grouping, "cut": then.social.cut, "corrections": corrections}


def _assign(store: Store, wearer: Wearer) -> int:
    """Say how many ids have then been given out."""
    if not store.faces.any(wearer):
        return wearer.people_issued
    faces = faces_of(store, wearer, read_photos(store, wearer))
    if (people := people_of(store, wearer, faces)) is None:
        return wearer.people_issued
    kept = ["face", *social.KEPT]
    store.faces.assign(people.faces.select(kept).join(faces, kept, "anti", nulls_equal=True))
    return people.issued


def _basis(store: Store, wearer: Wearer) -> str:
    """All but the photos themselves that decides who is who."""
    settings, recipe = store.state.settings, store.state.recipe
    return digest(
        asdict(settings.social),
        settings.days.day_start_hour,
        recipe and asdict(recipe),
        store.decisions.numbers(wearer),
    )
