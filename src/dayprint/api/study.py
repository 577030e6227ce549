"""`dayprint.Study`: all that the command and the app can do, from Python."""

import datetime as dt
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from dayprint import sources
from dayprint.api import corrections, export, forgetting, originals, running
from dayprint.api.codes import Codes
from dayprint.api.import_options import Import
from dayprint.api.importing import add_table
from dayprint.api.people import People
from dayprint.api.progress import Progress
from dayprint.api.publishing import is_published, provenance, publish
from dayprint.api.results import settle_people
from dayprint.api.search import Search, photo_filter
from dayprint.api.selection import When, time_range
from dayprint.api.settings import stored_settings
from dayprint.api.workspace import Workspace
from dayprint.errors import InputError
from dayprint.pictures import Pixels
from dayprint.study import folder as files
from dayprint.study.deletion import erase_pictures, finish_deletions, read_log
from dayprint.study.wearers import all_wearers, the_wearer
from dayprint.vision.recipe import ModelChoice
from dayprint.vision.weights import ModelFiles


class Study:
    """A study's folder. Nothing is read or made until a method is called.

    `wearer` may be left out wherever the study has only one. `models` is a folder searched for
    model files before the hub. With `publish_changes` off, corrections show in `table` at once,
    but reach the CSV files and the report only on `publish`, which is quicker for many in a row.
    """

    def __init__(
        self,
        folder: str | Path = "dayprint-study",
        *,
        models: str | Path | None = None,
        progress: Progress | None = None,
        publish_changes: bool = True,
    ) -> None:
        self.folder = Path(folder).expanduser().absolute()
        progress = progress or Progress()
        model_files = ModelFiles(Path(models) if models else None, progress.note)
        self._workspace = Workspace(self.folder, model_files, progress, publish_changes)
        self._search = Search(self._workspace)
        self.people = People(self._workspace)
        self.codes = Codes(self._workspace)

    def run(
        self,
        source: str | Path | None = None,
        *,
        routines: str | None = None,
        faces: str | None = None,
        precision: str | None = None,
        device: str = "cpu",
        cluster: str | None = None,
        settings: dict[str, Any] | None = None,
        **about_source: Any,
    ) -> running.Summary:
        """Add what is new in a folder or label table, analyse, and write tables and report.

        `about_source` takes the arguments of `Import.of`: `wearer`, `tz`, `date`, `cohort`,
        `roster` and so on. The study remembers `routines`, `faces` and `settings`.
        """
        changes = (settings or {}) | ({"method": routines} if routines else {})
        choice, how = ModelChoice(faces, precision, device), Import.of(**about_source)
        return running.run(self._workspace, _path(source), how, choice, cluster, changes)

    def preview(self, source: str | Path | None = None, **about_source: Any) -> running.Preview:
        """What `run` would find, with no model loaded and nothing stored."""
        return running.preview(self._workspace, _path(source), Import.of(**about_source))

    def demo(self) -> running.Summary:
        """Fill a new study with three simulated wearers, and analyse them like any others."""
        from dayprint.simulation import demo_cohort

        rows = (
            demo_cohort()
            .rename({"time": "stamp"})
            .with_columns(stamp_is_utc=False, stated_offset=pl.lit(None, pl.Int32), repeat=0)
        )
        table = sources.LabelTable(rows, pl.DataFrame(schema=sources.SKIPPED), [])
        with self._workspace.writing(create=True) as store, store.transaction():
            if (all_wearers(store) or read_log(store).height) and not store.setting("simulated"):
                raise InputError(
                    f"{self.folder} holds a real study. Give the demo another --study."
                )
            store.remember("simulated", True)
            counts = add_table(store, "simulation", table, Import(), self._workspace.progress)
        return replace(self.run(), added=counts["new"])

    def table(self, name: str, *, wearer: str | None = None) -> pl.DataFrame:
        """One of the tables in `tables/`, such as `photos` or `patterns`, up to date."""
        return self._workspace.table(name, wearer)

    def wearers(self) -> pl.DataFrame:
        """A row for each wearer, with their counts, and how many photos are `held` for review."""
        with self._workspace.reading() as store:
            return running.overview(store, self.table)

    def provenance(self) -> dict[str, Any]:
        with self._workspace.reading() as store:
            return provenance(store, stored_settings(store))

    def publish(self) -> Path:
        """Bring the CSV files and the report up to date, and give the report's path."""
        with self._workspace.writing() as store:
            if not is_published(store, settings := stored_settings(store)):
                publish(store, settings, self._workspace.progress)
        return self.folder / files.REPORT

    def thumbnail(self, key: str) -> Path | None:
        """The small picture of a photo, by its `key`, or of a face, by its id."""
        path = self.folder / files.thumbnail(key)
        return path if files.KEY.fullmatch(key) and path.exists() else None

    def picture(self, key: str, *, longest: int = 1024) -> Pixels:
        """A photo read from its source, as upright RGB."""
        with self._workspace.reading() as store:
            return originals.read_original(store, key, longest).pixels

    def search(
        self,
        text: str | None = None,
        *,
        like: str | Path | bytes | None = None,
        wearer: str | None = None,
        day: dt.date | None = None,
        hours: tuple[dt.time, dt.time] | None = None,
        person: str | None = None,
        pattern: int | None = None,
        limit: int = 20,
    ) -> pl.DataFrame:
        """Rows of `photos` with a `score`, best first. `like` is a file, its bytes or a key."""
        keys = None
        if person or pattern is not None:  # These numbers mean something only within a wearer.
            with self._workspace.reading() as store:
                wearer = the_wearer(store, wearer).name
        if person:
            keys = self.table("faces", wearer=wearer).filter(person=person.strip().upper())["key"]
        return self._search.find(text, like, wearer, photo_filter(day, hours, pattern, keys), limit)

    def correct(
        self,
        start: When | None = None,
        end: When | None = None,
        *,
        keys: Iterable[str] | None = None,
        wearer: str | None = None,
        **labels: str | Sequence[str] | None,
    ) -> int:
        """Set `scene`, `activity` or `objects` over a time range, or for photos by `keys`.

        None takes a correction back. Gives the number of photos.
        """
        with self._workspace.changing(wearer) as (store, chosen):
            return corrections.correct_labels(store, chosen, time_range(start, end), keys, labels)

    def name_pattern(self, pattern: int, name: str | None, *, wearer: str | None = None) -> None:
        """The name follows the habit when days are added and patterns are numbered anew."""
        with self._workspace.changing(wearer) as (store, chosen):
            corrections.name_pattern(store, chosen, pattern, name)

    def sign_off(self, *, wearer: str | None = None) -> None:
        """Record that the wearer has reviewed their photos. The next run labels those left."""
        with self._workspace.changing(wearer) as (store, chosen):
            corrections.sign_off(store, chosen)

    def forget(
        self,
        start: When | None = None,
        end: When | None = None,
        *,
        keys: Iterable[str] | None = None,
        person: str | None = None,
        everything: bool = False,
        wearer: str | None = None,
        dry_run: bool = False,
    ) -> forgetting.Forgotten:
        """Remove a time range, photos, a person or the whole wearer from the study, for good.

        It does not ask: `dry_run` says what would go. The original photos are not touched.
        """
        with self._workspace.writing() as store:
            if person:
                settle_people(store, self._workspace.progress)
            chosen, between = the_wearer(store, wearer), time_range(start, end)
            gone = forgetting.forget(store, chosen, between, keys, person, everything, dry_run)
            if finish_deletions(store):
                self._search.clear()
                self._workspace.changed(store)
            return gone

    def erase_pictures(self) -> None:
        """At a study's end: delete thumbnails, embeddings and descriptors. The numbers stay."""
        with self._workspace.writing() as store:
            settle_people(store, self._workspace.progress)
            erase_pictures(store)
            finish_deletions(store)
            self._search.clear()
            self._workspace.changed(store)

    def export(self, out: str | Path, *, thumbnails: bool = False) -> dict[str, str]:
        """Write a shareable report and tables into a new folder. Gives wearers' pseudonyms."""
        with self._workspace.writing() as store:
            return export.export(self._workspace, store, Path(out), thumbnails)

    def copy_photos(self, out: str | Path, *, wearer: str | None = None) -> int:
        """Copy the wearer's approved originals into a new folder, and say how many."""
        with self._workspace.writing() as store:
            return originals.copy_photos(
                store, the_wearer(store, wearer), Path(out), self._workspace.progress
            )


def _path(source: str | Path | None) -> Path | None:
    return None if source is None else Path(source)
