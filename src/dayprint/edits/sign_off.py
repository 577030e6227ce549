"""A wearer's sign-off, which releases held photos to the models."""

from collections.abc import Iterable

import polars as pl

from dayprint.store import Store, Wearer, Which


def reviewable(store: Store, wearer: Wearer) -> pl.DataFrame:
    """The `id` and `key` of the held photos that the wearer can be shown."""
    return store.photos.read(wearer, Which.REVIEWABLE, "id", "key")


def sign_off(store: Store, wearer: Wearer, shown: Iterable[str] | None) -> int:
    """Release those that can be shown and, if their keys are given, were. Say how many."""
    released = reviewable(store, wearer)
    if shown is not None:
        released = released.filter(pl.col("key").is_in(list(shown)))
    store.photos.approve(released["id"])
    store.wearers.note_signed_off(wearer)
    store.wearers.touch_results(wearer)
    return released.height
