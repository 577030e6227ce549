"""A stored wearer's clock: their zone, shifts, roster window and forgotten time."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

import polars as pl

from dayprint import sources
from dayprint.errors import ZoneNeededError
from dayprint.schema import TIME
from dayprint.study.photos import CLOCK, COLUMNS, read_photos
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer

Range = tuple[datetime, datetime]
OUTSIDE_WINDOW = "outside the wearer's window in the roster"
RESET_CLOCK = "dated by a clock that was reset; move it to its true date with --shift"


def with_clock(
    wearer: Wearer,
    zone: str | None,
    shifts: Sequence[sources.ClockShift],
    window: sources.Window | None,
) -> Wearer:
    """The wearer with whatever of these is given. Shifts add to those they have."""
    clock = dict(wearer.clock)
    given = [[str(shift.first), str(shift.last), shift.seconds] for shift in shifts]
    if given:
        clock["shifts"] = [old for old in clock.get("shifts", []) if old not in given] + given
    if window:
        clock["zone_from_roster"] = window.zone is not None
        for name, ranges in (("worn", window.worn), ("not_worn", window.not_worn)):
            clock[name] = [[start.isoformat(), end.isoformat()] for start, end in ranges]
    return replace(wearer, clock=clock, zone=(window and window.zone) or zone or wearer.zone)


def timed(frame: pl.DataFrame, wearer: Wearer) -> pl.DataFrame:
    """Add the wall-clock `time` and the `utc_offset` to rows that have the CLOCK columns."""
    shifts = [
        sources.ClockShift(date.fromisoformat(first), date.fromisoformat(last), seconds)
        for first, last, seconds in wearer.clock.get("shifts", [])
    ]
    try:
        return sources.localise(frame, wearer.zone, shifts)
    except ZoneNeededError as error:
        raise ZoneNeededError(f"{wearer.name}: {error}") from None


def set_aside_by_time(store: Store, wearer: Wearer) -> None:
    """Work out afresh which photos their time keeps out."""
    photos = timed(read_photos(store, wearer.id, "id", "file", "set_aside", *CLOCK), wearer)
    # A table's dates are its author's, even when they are made up and begin on New Year's Day.
    taken = photos.drop_nulls("file")
    reset = taken.filter(sources.reset_clock(taken["time"]))["id"]
    reason = (
        pl.when(pl.col("id").is_in(reset.implode()))
        .then(pl.lit(RESET_CLOCK))
        .when(~_window(wearer).admits(pl.col("time")))
        .then(pl.lit(OUTSIDE_WINDOW))
    )
    changed = photos.with_columns(reason=reason).filter(
        pl.col("reason").ne_missing(pl.col("set_aside"))
    )
    store.update("photos", changed.select("id", set_aside="reason"))


def forgotten_ranges(store: Store, wearer: Wearer) -> list[Range]:
    columns = {"first": TIME, "last": TIME}
    return list(store.frame(columns, "forgotten_ranges WHERE wearer = ?", wearer.id).iter_rows())


def unobserved(store: Store, wearer: Wearer) -> list[Range]:
    """The times that no result may bridge: forgotten, or not worn by the roster."""
    gaps = store.frame({name: COLUMNS[name] for name in CLOCK}, "gaps WHERE wearer = ?", wearer.id)
    window = _window(wearer)
    ends = [end for _, end in window.worn if not any(a <= end < b for a, b in window.worn)]
    moments = [*timed(gaps, wearer)["time"], *ends]
    return [*((at, at) for at in moments), *window.not_worn, *forgotten_ranges(store, wearer)]


def _window(wearer: Wearer) -> sources.Window:
    def ranges(name: str) -> list[Range]:
        return [
            (datetime.fromisoformat(a), datetime.fromisoformat(b)) for a, b in wearer.clock[name]
        ]

    if "worn" not in wearer.clock:
        return sources.Window()
    return sources.Window(wearer.zone, ranges("worn"), ranges("not_worn"))
