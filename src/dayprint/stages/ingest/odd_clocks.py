"""Photos whose time keeps them out of the study, and clocks that cannot be right."""

import polars as pl

from dayprint import sources
from dayprint.sources.clock import factory_date
from dayprint.stages.ingest.folders.summer_time import doubt_stored_times
from dayprint.stages.ingest.kinship import in_words
from dayprint.store import CLOCK, Store, Wearer, Which

OUTSIDE_WINDOW = "outside the wearer's window in the roster"
RESET_CLOCK = "dated by a clock that was reset; move it to its true date with --shift"
MOST_IN_A_SECOND = 10
"""A phone's burst reaches this; a wearable camera takes two at most."""


def set_aside_by_time(store: Store, wearer: Wearer) -> None:
    """Work out afresh which photos their time keeps out."""
    photos = wearer.timed(store.photos.read(wearer, Which.ALL, "id", "file", "set_aside", *CLOCK))
    # A table's dates are its author's, even when they are made up and begin on New Year's Day.
    taken = photos.drop_nulls("file")
    reset = taken.filter(sources.reset_clock(taken["time"]))["id"]
    reason = (
        pl.when(pl.col("id").is_in(reset.implode()))
        .then(pl.lit(RESET_CLOCK))
        .when(~wearer.clock.admits(pl.col("time")))
        .then(pl.lit(OUTSIDE_WINDOW))
    )
    changed = photos.with_columns(reason=reason).filter(
        pl.col("reason").ne_missing(pl.col("set_aside"))
    )
    store.photos.update(changed.select("id", set_aside="reason"))


def doubt_clock(store: Store, wearer: Wearer) -> list[str]:
    """A sentence on each sign that the clock was wrong for photos that are in the study."""
    photos = store.photos.read(wearer, Which.FILES_IN_STUDY, "summer_shift", *CLOCK)
    doubts, photos = doubt_stored_times(photos, wearer), wearer.timed(photos)
    crowded = photos.filter(pl.len().over(pl.col("time").dt.truncate("1s")) > MOST_IN_A_SECOND)
    if crowded.height:
        doubts.append(
            f"{wearer.name}'s clock cannot be right: over {MOST_IN_A_SECOND} photos share one "
            f"second ({in_words(crowded['time'], 'photo')}), and so stand for no worn time. "
            "--shift corrects a clock that ran; if it stood still, the photos need their true "
            "times in their names or EXIF."
        )
    unshifted = photos.filter(~wearer.clock.is_shifted(pl.col("stamp")))["time"]
    if len(early := unshifted.filter(factory_date(unshifted))):
        first, last = early.sort().gather([0, -1])
        doubts.append(
            f"{wearer.name}'s clock may never have been set: it begins at a factory date "
            f"({in_words(early, 'photo')}). Move them to their true time with "
            f"--shift {first:%F}..{last:%F}=+AMOUNT, or keep them with =0."
        )
    return doubts
