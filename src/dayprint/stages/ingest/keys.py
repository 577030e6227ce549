"""How photos and rows are known again, and how forgotten ones are kept out."""

import hashlib
from collections.abc import Iterable

import polars as pl

from dayprint.store import CLOCK, Range, Store, Wearer
from dayprint.text import folded

AS_WRITTEN = pl.col("stamp") - pl.duration(seconds="summer_shift")
"""A stored photo's stamp, as its file gives it."""
MOMENT = ("stamp", "stated_offset")
"""What the rows of a table that have one time share."""


def keyed_photos(photos: pl.DataFrame) -> pl.DataFrame:
    """A photo's `key` is its content and time. Its `mark` omits the date, which --date sets."""
    # Untimed are also those that go by their mtime, which copying changes.
    stamp = pl.when(~pl.col("earlier_untimed")).then(pl.coalesce("earlier_stamp", "stamp"))

    def hashed(layout: str) -> pl.Series:
        text = pl.col("digest") + stamp.dt.to_string(layout).fill_null("")
        return hashes(photos.select(text).to_series())

    keyed = photos.with_columns(key=hashed("%F %T"), mark=hashed("%T"))
    return keyed.drop("digest", "earlier_stamp", "earlier_untimed")


def row_keys(rows: pl.DataFrame, wearer: Wearer, place: pl.Expr) -> pl.Series:
    """A hash of each row's wearer, its time, and its `place` among the rows of that time."""
    parts = rows.with_columns(place=place, microseconds=pl.col("stamp").dt.epoch("us"))
    name = folded(wearer.name)
    return hashes(
        f"{name}|{stamp}|{offset}|{number}"
        for stamp, offset, number in parts["microseconds", "stated_offset", "place"].iter_rows()
    )


def marks_to_keep(going: pl.DataFrame, wearer: Wearer, *, wearer_stays: bool) -> pl.Series:
    """What, besides their own `mark`, keeps these stored photos and rows from coming back."""
    marks = [
        _personal_marks(going.drop_nulls("set_aside"), wearer),
        row_keys(going.filter(pl.col("file").is_null()), wearer, pl.lit(0)),
    ]
    if wearer_stays:
        taken = going.drop_nulls("file")
        marks += [_second_marks(taken.select(AS_WRITTEN), wearer), _file_marks(taken, wearer)]
    return pl.concat(marks)


def is_forgotten(store: Store, wearer: Wearer, arrivals: pl.DataFrame) -> pl.Series:
    """Ask only about what the study does not have: what stayed beside the forgotten, stays."""
    return is_marked(store, wearer, arrivals) | in_closed_range(store, wearer, arrivals)


def is_marked(store: Store, wearer: Wearer, arrivals: pl.DataFrame) -> pl.Series:
    """Whether each was forgotten itself, or has the very time of something that was."""
    marked = pl.repeat(False, arrivals.height, eager=True)
    if len(marks := store.forgotten.marks()):
        theirs = [_second_marks(arrivals, wearer)] if "file" in arrivals else []
        if "mark" in arrivals:
            theirs += [arrivals["mark"], _personal_marks(arrivals, wearer)]
        for one in theirs:
            marked |= one.is_in(marks.implode())
    return marked


def without_forgotten_names(store: Store, wearer: Wearer, skipped: pl.DataFrame) -> pl.DataFrame:
    """A skipped file's name tells when it was taken, so it goes with that time."""
    timed = with_known_time(skipped, wearer)
    # A forgotten photo that needs --date is skipped in a run without it.
    untimed = skipped.filter(pl.col("stamp").is_null())
    was_forgotten = _file_marks(untimed, wearer).is_in(store.forgotten.marks().implode())
    going = timed.filter(is_forgotten(store, wearer, timed)).vstack(untimed.filter(was_forgotten))
    return skipped.join(going, "file", "anti", maintain_order="left")


def with_known_time(skipped: pl.DataFrame, wearer: Wearer) -> pl.DataFrame:
    timed = skipped.drop_nulls("stamp")
    return timed if wearer.clock.zone else timed.filter(~pl.col("stamp_is_utc"))


def in_closed_range(store: Store, wearer: Wearer, arrivals: pl.DataFrame) -> pl.Series:
    times = arrivals.select(CLOCK)
    now = wearer.timed(times)["time"]
    inside = pl.repeat(False, arrivals.height, eager=True)
    for closed in store.forgotten.ranges(wearer):
        inside |= _within(now, closed.unseen)
        if closed.seen:
            is_same_clock = closed.clock == wearer.clock or not closed.clock.can_time(times)
            then = now if is_same_clock else closed.clock.timed(times)["time"]
            inside |= _within(then, closed.seen)
    return inside


def _within(times: pl.Series, ranges: list[Range]) -> pl.Series:
    inside = pl.repeat(False, len(times), eager=True)
    for first, last in ranges:
        inside |= times.is_between(first, last)
    return inside


def _second_marks(photos: pl.DataFrame, wearer: Wearer) -> pl.Series:
    """Marks that also match a resized or retagged copy of one of this wearer's photos."""
    return hashes(f"{wearer.id}|{second}" for second in photos["stamp"].dt.epoch("s"))


def _file_marks(photos: pl.DataFrame, wearer: Wearer) -> pl.Series:
    return hashes(f"{wearer.id}|file|{file}" for file in photos["file"])


def _personal_marks(photos: pl.DataFrame, wearer: Wearer) -> pl.Series:
    """Marks for photos outside this wearer's window, which may rightly be somebody else's."""
    name = folded(wearer.name)
    return hashes(f"{name}|{mark}" for mark in photos["mark"])


def hashes(texts: Iterable[str]) -> pl.Series:
    return pl.Series([hashlib.sha256(t.encode()).hexdigest()[:16] for t in texts], dtype=pl.String)
