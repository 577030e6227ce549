"""`study.corrections`: code photos and events by hand, one step at a time, and undo the steps."""

import dataclasses
import datetime as dt
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

import polars as pl

from dayprint.edits import events
from dayprint.edits.corrections import (
    Change,
    Correction,
    field_called,
    refuse_to_replace,
    tidied,
)
from dayprint.edits.selection import When, time_range
from dayprint.errors import BusyError, InputError, UnknownPhotoError
from dayprint.fields import ACTIVITY, EDGE, OBJECTS, names
from dayprint.stages.analyse.day import Day, corrected_day
from dayprint.stages.read.corrected import with_latest_corrections
from dayprint.stages.read.meanings import without_unobserved
from dayprint.store import Changes, Store, Wearer
from dayprint.workspace import Workspace

__all__ = ["Corrections", "Day"]


class Corrections:
    """No step waits for the analysis of an earlier one, unless the study publishes each change.

    Photos are given by `keys` from the `photos` table, or as a range from `start` to `end`. Those
    that are dark, held or not labelled yet are left out. With `replace=False`, a step that would
    replace a person's label raises `CodedAlreadyError`, which says what those are.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._last_day: tuple[object, Day] | None = None
        """With what it rests on. Each step begins with the day that the one before it left."""

    def day(self, day: dt.date, *, wearer: str | None = None) -> Day:
        """A day's `photos`, `events` and `slots`, with every correction so far."""
        whose = self._wearer(wearer)
        basis = (whose.revision, day, self._workspace.current(whose.name, wait=False)[0])
        known = self._last_day
        if known is None or known[0] != basis:
            known = self._last_day = basis, self._read_day(whose, day)
        return known[1]

    def photos(self, keys: Iterable[str], *, wearer: str | None = None) -> pl.DataFrame:
        """These photos in order of time, with their labels after every correction so far."""
        whose = self._wearer(wearer)
        photos = _chosen(self._workspace.timeline(whose.name, wait=False), whose, None, keys)
        with self._workspace.reading() as store:
            fields = store.state.fields
            return without_unobserved(with_latest_corrections(store, photos, fields), fields)

    def label(
        self,
        labels: Mapping[str, Correction],
        start: When | None = None,
        end: When | None = None,
        *,
        keys: Iterable[str] | None = None,
        wearer: str | None = None,
        replace: bool = True,
    ) -> Change:
        """Set the `labels`, by field. None takes a correction back."""
        with self._choosing(wearer, start, end, keys, labels) as (store, whose, photos):
            fields = [field_called(name, store.state.fields) for name in labels or [""]]
            given = {one: tidied(one, labels[one.name]) for one in fields}
            changes = {
                one: photos.filter(pl.col("usable") | (label is None)).select(
                    "id", label=pl.lit(label, one.dtype)
                )
                for one, label in given.items()
            }
            if any(label is not None for label in given.values()):
                return _make(store, whose, "label", photos, changes, replace)
            if not replace:
                refuse_to_replace(store, photos, changes)
            return _take_back(store, whose, photos, changes)

    def take_back(
        self,
        start: When | None = None,
        end: When | None = None,
        *,
        keys: Iterable[str] | None = None,
        wearer: str | None = None,
        dry_run: bool = False,
    ) -> Change:
        """Remove every correction, split and join. It counts the photos that had any."""
        with self._choosing(wearer, start, end, keys) as (store, whose, photos):
            fields = (*store.state.fields, EDGE)
            changes = {one: photos.select("id", label=pl.lit(None, one.dtype)) for one in fields}
            return _take_back(store, whose, photos, changes, dry_run)

    def confirm(
        self, keys: Iterable[str], *, field: str = ACTIVITY.name, wearer: str | None = None
    ) -> Change:
        """Say that these photos' labels are right. They then count as a person's, and stay."""
        with self._choosing(wearer, None, None, keys) as (store, whose, photos):
            chosen = field_called(field, store.state.fields)
            photos = photos.filter(~pl.col("usable") | pl.col(field).is_not_null())
            if photos.is_empty():
                raise InputError(f"There is no {field} to confirm here. Give one.")
            changes = {chosen: photos.filter("usable").select("id", label=field)}
            return _make(store, whose, "confirm", photos, changes)

    def toggle_object(self, keys: Iterable[str], name: str, *, wearer: str | None = None) -> Change:
        """Add an object to these photos' others or, if they all have it, take it away."""
        with self._choosing(wearer, None, None, keys) as (store, whose, photos):
            had = pl.col(OBJECTS.name).fill_null([])
            toggled = pl.lit(tidied(OBJECTS, name), OBJECTS.dtype)
            without = had.list.set_difference(toggled)
            all_have_it = (without.list.len() < had.list.len()).all()
            label = pl.when(all_have_it).then(without).otherwise(had.list.set_union(toggled))
            rows = photos.filter("usable").select("id", label=label.list.sort())
            return _make(store, whose, "label", photos, {OBJECTS: rows})

    def split(self, key: str, *, wearer: str | None = None) -> Change:
        """Begin a new event at this photo. No label changes."""
        return self._change_events("split", key, wearer, lambda day: events.split(day, key))

    def join(self, key: str, *, wearer: str | None = None, replace: bool = True) -> Change:
        """Join this photo's event to the one before, whose labels it takes.

        If only this event has been coded, the earlier one takes its labels instead.
        """
        return self._change_events("join", key, wearer, lambda day: events.join(day, key), replace)

    def move_start(self, key: str, by: int, *, wearer: str | None = None) -> Change:
        """Begin this photo's event `by` so many photos later, or earlier if that is negative.

        The photos that change their event take its labels.
        """
        return self._change_events("move", key, wearer, lambda day: events.move_start(day, key, by))

    def last(self, *, wearer: str | None = None) -> Change | None:
        """The step that `undo` would undo."""
        whose = self._wearer(wearer)
        with self._workspace.reading() as store:
            step = store.corrections.last_step(whose)
        if step is None:
            return None
        timeline = self._workspace.timeline(whose.name, wait=False)
        photos = timeline.select("id", "key", "time").filter(pl.col("id").is_in(step.ids.implode()))
        return dataclasses.replace(
            Change.of(step.kind, sorted(step.fields), photos), number=step.number
        )

    def undo(self, number: int | None = None, *, wearer: str | None = None) -> Change:
        """Undo the wearer's last step, whenever it was made. With a `number`, only that one."""
        whose, change = self._wearer(wearer), self.last(wearer=wearer)
        with self._workspace.correcting() as store:
            if change is None or (step := store.corrections.last_step(whose)) is None:
                raise InputError("There is no correction to undo.")
            if step.number != change.number or number not in (None, step.number):
                raise InputError("The corrections have changed meanwhile, so nothing was undone.")
            store.corrections.undo(whose, step)
        return change

    def _read_day(self, wearer: Wearer, day: dt.date) -> Day:
        for wait in (False, True):
            timeline = self._workspace.timeline(wearer.name, wait=wait)
            with self._workspace.reading() as store:
                if found := corrected_day(store, timeline, day):
                    return found
        raise BusyError("This day is being changed elsewhere. Try again in a moment.")

    def _wearer(self, name: str | None) -> Wearer:
        with self._workspace.reading() as store:
            return store.wearers.one(name)

    @contextmanager
    def _choosing(
        self,
        wearer: str | None,
        start: When | None,
        end: When | None,
        keys: Iterable[str] | None,
        recoded: Collection[str] = (),
    ) -> Iterator[tuple[Store, Wearer, pl.DataFrame]]:
        """A photo that is coded as not observed is usable only for the field that says so."""
        whose, between = self._wearer(wearer), time_range(start, end)
        photos = _chosen(self._workspace.timeline(whose.name, wait=False), whose, between, keys)
        with self._workspace.correcting() as store:
            fields = store.state.fields
            others = tuple(one for one in fields if not {one.name, one.coarsens} & {*recoded})
            photos = with_latest_corrections(store, photos, fields)
            yield store, whose, without_unobserved(photos, others)

    def _change_events(
        self,
        kind: str,
        key: str,
        wearer: str | None,
        plan: Callable[[Day], events.Plan],
        replace: bool = True,
    ) -> Change:
        whose = self._wearer(wearer)
        photo = _chosen(self._workspace.timeline(whose.name, wait=False), whose, None, [key])
        photos, changes = plan(self.day(photo["day"][0], wearer=wearer))
        with self._workspace.correcting() as store:
            return _make(store, whose, kind, photos, changes, replace)


def _chosen(
    timeline: pl.DataFrame,
    wearer: Wearer,
    between: tuple[dt.datetime, dt.datetime] | None,
    keys: Iterable[str] | None,
) -> pl.DataFrame:
    wanted = set(() if keys is None else keys)
    in_range = pl.col("time").is_between(*between) if between else pl.lit(False)
    photos = timeline.filter(in_range | pl.col("key").is_in(list(wanted)))
    if unknown := wanted.difference(photos["key"]):
        raise UnknownPhotoError(f"{wearer.name} has no photo with the key {min(unknown)!r}.")
    if photos.is_empty():
        raise InputError(f"{wearer.name} has no photos there.")
    return photos


def _make(
    store: Store,
    wearer: Wearer,
    kind: str,
    photos: pl.DataFrame,
    changes: Changes,
    replace: bool = True,
) -> Change:
    if not replace:
        refuse_to_replace(store, photos, changes)
    store.corrections.save(wearer, kind, changes)
    reasons = photos["unusable"].drop_nulls().value_counts().sort("unusable")
    change = Change.of(kind, names(changes), photos.filter("usable"))
    return dataclasses.replace(change, left_out=dict(reasons.rows()))


def _take_back(
    store: Store, wearer: Wearer, photos: pl.DataFrame, changes: Changes, dry_run: bool = False
) -> Change:
    stored = store.corrections.of(photos["id"], list(changes))
    had_any = stored.filter(pl.any_horizontal(pl.exclude("id").is_not_null()))
    if not dry_run:
        store.corrections.save(wearer, "take back", changes)
    return Change.of(
        "take back", names(changes), photos.join(had_any, "id", "semi", maintain_order="left")
    )
