"""What every operation shares: the study's folder, its lock, and keeping results current."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

import polars as pl

from dayprint import survey
from dayprint.errors import BusyError
from dayprint.fields import Fields
from dayprint.memory import plain_memory_faults
from dayprint.progress import Progress
from dayprint.stages.analyse import (
    COHORT_TABLES,
    before_corrections,
    cohort_tables,
    earlier_locations,
    estimate_tables,
    locations,
    read_analysed_timeline,
    read_table,
    refresh,
)
from dayprint.stages.assign import assign_people
from dayprint.stages.publish import finish_deletions, is_published, publish
from dayprint.stages.read import read_days
from dayprint.store import Store, open_store
from dayprint.vision.weights import ModelFiles

T = TypeVar("T")

_FRAMES_KEPT = 32
_ANALYSIS_SECONDS = 30
_TURN_SECONDS = 3
"""How long a writer waits for another process, which may be an app that is only publishing."""


@dataclass
class Workspace:
    folder: Path
    models: ModelFiles
    progress: Progress
    publish_changes: bool
    lock: threading.RLock = field(default_factory=threading.RLock)
    """Threads of one process wait their turn; another process is told that the study is busy."""
    _changing: threading.RLock = field(default_factory=threading.RLock)
    """Taken after `lock`, and let go while analysing, since a correction waits only for this."""
    _is_analysing: bool = False
    _frames: dict[object, tuple[list[Path], pl.DataFrame]] = field(default_factory=dict)
    """The latest that were read, each with the results that it came from."""

    @contextmanager
    def reading(self) -> Iterator[Store]:
        with plain_memory_faults(), open_store(self.folder) as store:
            yield store

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[Store]:
        with (
            self.lock,
            self._changing,
            plain_memory_faults(),
            open_store(self.folder, write=True, create=create, patience=_TURN_SECONDS) as store,
        ):
            finish_deletions(store)
            yield store

    @contextmanager
    def editing(self) -> Iterator[Store]:
        """One transaction, after which the later stages follow what it changed."""
        with self.writing() as store:
            with store.transaction():
                yield store
            self.follow(store)

    @contextmanager
    def answering(self) -> Iterator[Store]:
        """One transaction for answers, which need not wait while others label or publish."""
        if not self.publish_changes:
            with open_store(self.folder, answer=True) as store, store.transaction():
                # A scrub puts a copy in the database's place, and the answer would be lost.
                if not store.state.is_scrub_due:
                    yield store
                    return
        with self.editing() as store:
            yield store

    @contextmanager
    def correcting(self) -> Iterator[Store]:
        """Like `editing`, for corrections alone. It need not wait for another thread's analysis."""
        if self.publish_changes:
            with self.editing() as store:
                yield store
            return
        with (
            self._changing,
            open_store(
                self.folder, write=True, has_lock=self._is_analysing, patience=_TURN_SECONDS
            ) as store,
            store.transaction(),
        ):
            yield store

    def follow(self, store: Store) -> None:
        if finish_deletions(store):
            self._frames = {}
        read_days(store)
        assign_people(store)
        if self.publish_changes:
            publish(store, self.progress)

    def publish(self) -> None:
        with self.writing() as store:
            if not is_published(store):
                read_days(store)
                assign_people(store)
                with self._analysing():
                    publish(store, self.progress)

    def table(self, name: str, wearer: str | None = None, *, wait: bool = True) -> pl.DataFrame:
        if name == "profiles" and wearer is not None:  # A rank means something only among all.
            with self.reading() as store:
                return self.table(name).filter(wearer=store.wearers.one(wearer).name)
        if name in COHORT_TABLES:
            return self.from_results(partial(self._of_the_cohort, name, wearer), None, wait=wait)
        if name in survey.TABLES:  # These follow each answer, so they are not remembered.
            return self.from_results(partial(self._of_the_sample, name, wearer), wearer, wait=wait)

        def read(places: list[Path], fields: Fields) -> pl.DataFrame:
            return self._remembered(
                (name, wearer), places, lambda: read_table(places, name, fields)
            )

        return self.from_results(read, wearer, wait=wait)

    def timeline(self, wearer: str, *, wait: bool) -> pl.DataFrame:
        def read(places: list[Path], _: Fields) -> pl.DataFrame:
            return self._remembered(wearer, places, lambda: read_analysed_timeline(places[0]))

        return self.from_results(read, wearer, wait=wait)

    def from_results(
        self, read: Callable[[list[Path], Fields], T], wearer: str | None, *, wait: bool = True
    ) -> T:
        """What `read` makes of the results that are `current`."""
        try:
            return read(*self.current(wearer, wait=wait))
        except FileNotFoundError:  # A writer replaced the results just as we came to read them.
            with self.lock:
                return read(*self.current(wearer, wait=wait))

    def is_analysed(self, wearer: str | None) -> bool:
        with self.reading() as store:
            return all(one.exists() for one in locations(store, store.wearers.chosen(wearer)))

    def current(self, wearer: str | None, *, wait: bool = True) -> tuple[list[Path], Fields]:
        """Where the results of one wearer, or of all, lie. Hold `lock` while reading them.

        Without `wait`, they may lack the latest corrections.
        """
        with self.reading() as store:
            chosen, fields = store.wearers.chosen(wearer), store.state.fields
            uncorrected, is_scrub_due = before_corrections(store, chosen), store.state.is_scrub_due
            places = locations(store, chosen) if wait else uncorrected
        if is_scrub_due:  # What was forgotten must not outlast a crash, whoever comes next.
            with self.writing():
                pass
        if all(place.exists() for place in places):
            return places, fields
        # An app that is analysing its corrections will soon be done, and is worth waiting for.
        patience = _ANALYSIS_SECONDS if all(place.exists() for place in uncorrected) else 0
        try:
            with (
                self.lock,
                self._changing,
                plain_memory_faults(),
                open_store(self.folder, lock=True, patience=patience) as store,
                self._analysing(),
            ):
                refresh(store, self.progress)
        except BusyError:
            # While another process labels, the results from before it began are the best there are.
            earlier = earlier_locations(self.folder, chosen)
            if len(earlier) != len(chosen):
                raise
            return earlier, fields
        return self.current(wearer, wait=wait)

    @contextmanager
    def _analysing(self) -> Iterator[None]:
        """Results that miss a correction made meanwhile are named by the revision before it."""
        self._is_analysing = True
        self._changing.release()
        try:
            yield
        finally:
            self._changing.acquire()
            self._is_analysing = False

    def _of_the_cohort(
        self, name: str, wearer: str | None, places: list[Path], fields: Fields
    ) -> pl.DataFrame:
        def read() -> pl.DataFrame:
            with self.reading() as store:
                return cohort_tables(store, partial(read_table, places, fields=fields), wearer)[
                    name
                ]

        return self._remembered((name, wearer), places, read)

    def _of_the_sample(
        self, name: str, wearer: str | None, places: list[Path], _: Fields
    ) -> pl.DataFrame:
        with self.reading() as store:
            return estimate_tables(store, store.wearers.chosen(wearer), places)[name]

    def _remembered(
        self, key: object, places: list[Path], read: Callable[[], pl.DataFrame]
    ) -> pl.DataFrame:
        known = self._frames.get(key)
        if known is None or known[0] != places:
            known = places, read()
            self._frames = dict(list(self._frames.items())[-_FRAMES_KEPT:]) | {key: known}
        return known[1].clone()
