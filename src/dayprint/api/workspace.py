"""What every operation shares: the study's folder, its lock, and keeping results current."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from dayprint.api.progress import Progress
from dayprint.api.publishing import publish
from dayprint.api.results import location, read_table, refresh
from dayprint.api.settings import stored_settings
from dayprint.errors import BusyError
from dayprint.study.deletion import finish_deletions, scrub_is_due
from dayprint.study.store import Store, open_store
from dayprint.study.wearers import Wearer, all_wearers, the_wearer, touch
from dayprint.vision.weights import ModelFiles

_FRAMES_KEPT = 32


@dataclass
class Workspace:
    folder: Path
    models: ModelFiles
    progress: Progress
    publish_changes: bool
    lock: threading.RLock = field(default_factory=threading.RLock)
    """Threads of one process wait their turn; another process is told that the study is busy."""
    _frames: dict[tuple[str, str | None], tuple[tuple[Path, ...], pl.DataFrame]] = field(
        default_factory=dict
    )

    @contextmanager
    def reading(self) -> Iterator[Store]:
        with open_store(self.folder) as store:
            yield store

    @contextmanager
    def writing(self, *, create: bool = False) -> Iterator[Store]:
        with self.lock, open_store(self.folder, write=True, create=create) as store:
            finish_deletions(store)
            yield store

    @contextmanager
    def changing(
        self, wearer: str | None, *, only_decisions: bool = False
    ) -> Iterator[tuple[Store, Wearer]]:
        """One transaction on one wearer, whose results then follow."""
        with self.writing() as store:
            refresh(store, stored_settings(store), self.progress)
            with store.transaction():
                chosen = the_wearer(store, wearer)
                yield store, chosen
                if not only_decisions:  # Those are tracked apart, so that routines are not redone.
                    touch(store, chosen.id)
            self.changed(store)

    def changed(self, store: Store) -> None:
        if self.publish_changes:
            publish(store, stored_settings(store), self.progress)

    def table(self, name: str, wearer: str | None = None) -> pl.DataFrame:
        try:
            return self._remembered(name, wearer)
        except FileNotFoundError:  # A writer replaced the results just as we came to read them.
            with self.lock:
                return self._remembered(name, wearer)

    def _remembered(self, name: str, wearer: str | None) -> pl.DataFrame:
        places = tuple(self.current(wearer))
        known = self._frames.get((name, wearer))
        if known is None or known[0] != places:
            known = places, read_table(places, name)
            recent = list(self._frames.items())[-_FRAMES_KEPT:]
            self._frames = dict(recent) | {(name, wearer): known}
        return known[1].clone()

    def current(self, wearer: str | None) -> list[Path]:
        """Where the results of one wearer, or of all, lie. Hold `lock` while reading them."""
        with self.reading() as store:
            chosen = all_wearers(store) if wearer is None else [the_wearer(store, wearer)]
            settings = stored_settings(store)
            places = [location(store, one, settings) for one in chosen]
            scrub_due = scrub_is_due(store)
        if not scrub_due and all(place.exists() for place in places):
            return places
        try:
            with self.writing() as store:
                refresh(store, stored_settings(store), self.progress)
        except BusyError:
            # While another process labels, the results from before it began are the best there are.
            earlier = [old for one in chosen for old in places[0].parent.glob(f"{one.id}-*")]
            if scrub_due or len(earlier) != len(chosen):
                raise
            return earlier
        return self.current(wearer)
