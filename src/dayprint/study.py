"""`dayprint.Study`: all that the command and the app can do, from Python."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import EllipsisType
from typing import Any

import polars as pl

from dayprint.coding.codes import Codes
from dayprint.edits import closed_ranges, forgetting, pattern_names, sign_off
from dayprint.edits.correcting import Corrections
from dayprint.edits.corrections import Correction
from dayprint.edits.forgotten import Forgotten
from dayprint.edits.people import PeopleEditor
from dayprint.edits.selection import When, time_range
from dayprint.fields import ACTIVITY, OBJECTS, PLACE, SCENE, SETTING
from dayprint.names import person_meant
from dayprint.pictures import Pixels
from dayprint.progress import Progress
from dayprint.search import Search, in_order, photo_filter
from dayprint.sharing import epochs, export, originals
from dayprint.sources import ClockKind, DateOrder
from dayprint.stages import run
from dayprint.stages.assign import require_people
from dayprint.stages.ingest import SourceOptions
from dayprint.stages.publish import is_published, provenance
from dayprint.stages.summaries import Preview, Summary, overview
from dayprint.store import Range, is_study, open_store
from dayprint.store import folder as files
from dayprint.vision.recipe import ModelChoice
from dayprint.vision.weights import ModelFiles
from dayprint.workspace import Workspace


class Study:
    """A study's folder. Nothing is read or made until a method is called.

    `wearer` may be left out wherever the study has only one. Times are the wearer's wall clock.

    Args:
        folder: Where the study is, or will be.
        models: A folder that is searched for model files before the hub.
        progress: Is told of long jobs, and of what the user should know.
        publish_changes: If false, corrections show in `table` at once, but reach the CSV files and
            the report only on `publish`. That is quicker for many in a row.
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
        self._progress = progress or Progress()
        self._models = ModelFiles(Path(models) if models else None, self._progress.note)
        self._workspace = Workspace(self.folder, self._models, self._progress, publish_changes)
        self._search = Search(self._workspace)
        self.people = PeopleEditor(self._workspace)
        self.corrections = Corrections(self._workspace)
        self.codes = Codes(self._workspace)

    def run(
        self,
        source: str | Path | None = None,
        *,
        wearer: str | None = None,
        tz: str | None = None,
        date: dt.date | str | None = None,
        cohort: bool = False,
        roster: str | Path | None = None,
        review: bool = False,
        shifts: Sequence[str] = (),
        clock: ClockKind | None = None,
        date_order: DateOrder | None = None,
        use_mtime: bool = False,
        video_start: dt.datetime | str | None = None,
        video_interval: float | None = None,
        replace: bool = False,
        add: bool = False,
        routines: str | None = None,
        settings: Mapping[str, Any] | None = None,
        faces: str | None = None,
        precision: str | None = None,
        device: str = "cpu",
        cluster: str | None = None,
        quick: bool = False,
    ) -> Summary:
        """Add what is new, analyse, and write the tables and the report.

        Args:
            source: A folder of photos, or a label table. Without one, the study is analysed
                again, or an interrupted run carries on.
            wearer: Whose it is.
            tz: The wearer's zone, such as "Europe/Paris". Times in UTC need it.
            date: The date of photos or rows that have only a time of day.
            cohort: Whether each subfolder is one wearer.
            roster: A table of who had the camera when.
            review: Make thumbnails only, and label nothing until the wearer signs off.
            shifts: Corrections of a wrong clock, such as ["2026-03-29..2026-04-05=+1h"].
            clock: "fixed" if the camera's clock ignores summer time, and else "adjusted".
            date_order: "dmy" or "mdy": how a table means 01/02/2026.
            use_mtime: Use a file's modification time where it has no other.
            video_start: When a video's first frame was taken.
            video_interval: The seconds between the frames of a time-lapse.
            replace: The table corrects an earlier one, and all that it no longer has goes.
            add: The table adds to earlier ones, and nothing goes.
            routines: "robust", "paper" or "dbscan". The study remembers it.
            settings: Such as {"slot_minutes": 15}. The study remembers them.
            faces: "auto", "sface", "intel", "basic", "count" or "off". The study remembers it.
            precision: "int8-merged", "int8" or "fp32". The first labelled photo fixes it.
            device: "cpu", "cuda", "intel-gpu" or "onnxruntime".
            cluster: The address of a Dask scheduler on which to label.
            quick: Give the image model only some photos. A later run without it reads the rest.
        """
        options = SourceOptions.checked(
            wearer=wearer,
            tz=tz,
            date=date,
            cohort=cohort,
            roster=roster,
            review=review,
            shifts=shifts,
            clock=clock,
            date_order=date_order,
            use_mtime=use_mtime,
            video_start=video_start,
            video_interval=video_interval,
            replace=replace,
            add=add,
        )
        choice = ModelChoice(faces, precision, device, quick)
        changes = {**(settings or {}), **({"method": routines} if routines else {})}
        # A study that this run would have begun is removed again if its source is refused.
        with self._workspace.writing(create=source is not None) as store:
            imported = run.begin(store, _path(source), options, changes, choice, self._progress)
        with self._workspace.writing() as store:
            return run.finish(store, imported, self._models, choice, cluster, self._progress)

    def preview(
        self,
        source: str | Path | None = None,
        *,
        wearer: str | None = None,
        tz: str | None = None,
        date: dt.date | str | None = None,
        cohort: bool = False,
        roster: str | Path | None = None,
        review: bool = False,
        shifts: Sequence[str] = (),
        clock: ClockKind | None = None,
        date_order: DateOrder | None = None,
        use_mtime: bool = False,
        video_start: dt.datetime | str | None = None,
        video_interval: float | None = None,
        replace: bool = False,
        add: bool = False,
        settings: Mapping[str, Any] | None = None,
    ) -> Preview:
        """What `run` would find with these arguments, with no model loaded and nothing stored."""
        options = SourceOptions.checked(
            wearer=wearer,
            tz=tz,
            date=date,
            cohort=cohort,
            roster=roster,
            review=review,
            shifts=shifts,
            clock=clock,
            date_order=date_order,
            use_mtime=use_mtime,
            video_start=video_start,
            video_interval=video_interval,
            replace=replace,
            add=add,
        )
        exists = is_study(self.folder)
        with (
            self._workspace.lock,
            open_store(self.folder, write=exists, create=source is not None) as store,
        ):
            return run.preview(store, _path(source), options, settings or {}, self._progress)

    def demo(self) -> Summary:
        """Fill a new study with three simulated wearers, and analyse them like any others."""
        with self._workspace.writing(create=True) as store:
            imported = run.begin_demo(store)
            return run.finish(store, imported, self._models, ModelChoice(), None, self._progress)

    def table(self, name: str, *, wearer: str | None = None, wait: bool = True) -> pl.DataFrame:
        """One of the tables in `tables/`, up to date.

        Args:
            name: Such as "photos" or "patterns".
            wearer: Whose rows; by default, everyone's. Their "comparisons" are of their days alone.
            wait: If false, it may lack the latest corrections, rather than wait for their analysis.
        """
        return self._workspace.table(name, wearer, wait=wait)

    def is_analysed(self, *, wearer: str | None = None) -> bool:
        """Whether the tables are up to date already, so that `table` need not wait."""
        return self._workspace.is_analysed(wearer)

    def wearers(self, *, wait: bool = True) -> pl.DataFrame:
        """A row for each wearer, with their counts, and how many photos are `held` for review.

        Args:
            wait: As for `table`.
        """
        with self._workspace.reading() as store:
            return overview(store, lambda name: self.table(name, wait=wait))

    def provenance(self) -> dict[str, Any]:
        """The contents of `provenance.json`: versions, models, settings, clocks and deletions."""
        with self._workspace.reading() as store:
            return provenance(store)

    def is_published(self) -> bool:
        """Whether the CSV files and the report are all there, and show the study as it is."""
        with self._workspace.reading() as store:
            return is_published(store)

    def publish(self) -> Path:
        """Bring the CSV files and the report up to date, and give the report's path."""
        self._workspace.publish()
        return self.folder / files.REPORT

    def thumbnail(self, key: str) -> Path | None:
        """The small picture of a photo, by its `key`, or of a face, by its id."""
        path = self.folder / files.thumbnail(key)
        return path if files.KEY.fullmatch(key) and path.exists() else None

    def picture(self, key: str, *, longest: int = 1024) -> Pixels:
        """A photo read from its source, as upright RGB.

        Args:
            key: From the `photos` table.
            longest: Its longer side has at least this many pixels, if the original does.
        """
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
        wait: bool = True,
    ) -> pl.DataFrame:
        """Rows of `photos` with a `score`, best first. With filters alone, in order of time.

        Args:
            text: Such as "eating with someone".
            like: In place of `text`: a picture's path or bytes, or a photo's or a `search_key`.
            wearer: Whose photos; by default, everyone's.
            day: Only this day's.
            hours: Only those from the first time of day to the second.
            person: Only those with this person, by id, name or first name.
            pattern: Only those in this pattern, by number.
            limit: The most rows to give.
            wait: As for `table`.
        """
        keys = None
        if person or pattern is not None:  # These numbers mean something only within a wearer.
            with self._workspace.reading() as store:
                wearer = store.wearers.one(wearer).name
        if person:
            person = person_meant(self.table("people", wearer=wearer, wait=wait), person) or person
            keys = self.table("faces", wearer=wearer, wait=wait).filter(person=person)["key"]
        keep = photo_filter(day, hours, pattern, keys)
        if (day or hours or person or pattern is not None) and not (like or (text or "").strip()):
            return in_order(self.table("photos", wearer=wearer, wait=wait).filter(keep), limit)
        return self._search.find(text, like, wearer, keep, limit, wait=wait)

    def search_key(self, picture: str | Path | bytes) -> str:
        """A key that stands for a picture as `like`. It is kept in this object, and never stored.

        Args:
            picture: Its path or its bytes.
        """
        return self._search.remember(picture)

    def correct(
        self,
        start: When | None = None,
        end: When | None = None,
        *,
        keys: Iterable[str] | None = None,
        wearer: str | None = None,
        scene: str | EllipsisType | None = ...,
        activity: str | EllipsisType | None = ...,
        objects: Correction | EllipsisType = ...,
        place: str | EllipsisType | None = ...,
        setting: str | EllipsisType | None = ...,
        **own_fields: Correction,
    ) -> int:
        """Set labels, and give the number of photos. None takes a correction back.

        Photos that are dark, held or not labelled yet are left out, and are not counted.
        `corrections.undo` brings back what this replaces.

        Args:
            start: The first time of a range. A date alone stands for the whole of that date.
            end: Its last time, which is included.
            keys: In place of a range: photos, by their keys.
            wearer: Whose.
            scene: Left out, it stays as it is, like each of the others.
            activity: One of dayprint's, or any other.
            objects: A list.
            place: Unless it is given, it follows the scene.
            setting: "indoor" or "outdoor". Unless it is given, it follows the place or the scene.
            **own_fields: Those that the study has added, such as `posture="sitting"`.
        """
        ours = {SCENE: scene, ACTIVITY: activity, OBJECTS: objects, PLACE: place, SETTING: setting}
        given = {field.name: label for field, label in ours.items()} | own_fields
        labels = {name: label for name, label in given.items() if label is not ...}
        return self.corrections.label(labels, start, end, keys=keys, wearer=wearer).photos

    def name_pattern(self, pattern: int, name: str | None, *, wearer: str | None = None) -> None:
        """The name follows the habit when days are added and patterns are numbered anew.

        Args:
            pattern: Its number in the `patterns` table.
            name: None gives it dayprint's name again.
            wearer: Whose.
        """
        with self._workspace.editing() as store:
            pattern_names.name_pattern(
                store, store.wearers.one(wearer), pattern, name, self._progress
            )

    def awaiting_review(self, *, wearer: str | None = None) -> list[str]:
        """The keys of the held photos that have a thumbnail, and so can be shown to the wearer."""
        with self._workspace.reading() as store:
            return sign_off.reviewable(store, store.wearers.one(wearer))["key"].to_list()

    def sign_off(self, *, wearer: str | None = None, shown: Iterable[str] | None = None) -> int:
        """Record a wearer's review, and say how many photos it releases to the next run.

        Args:
            wearer: Who signs.
            shown: The keys of the photos that they saw; by default, all of `awaiting_review`.
                Any others stay held.
        """
        with self._workspace.editing() as store:
            return sign_off.sign_off(store, store.wearers.one(wearer), shown)

    def forget(
        self,
        start: When | None = None,
        end: When | None = None,
        *,
        keys: Iterable[str] | None = None,
        person: str | None = None,
        interactions: bool | None = None,
        missing: bool = False,
        everything: bool = False,
        wearer: str | None = None,
        dry_run: bool = False,
    ) -> Forgotten:
        """Remove one of these from the study, for good and without asking. Originals stay.

        Args:
            start: The first time of a range, which is then closed to imports too.
            end: Its last time, which is included. A date alone stands for the whole of that date.
            keys: Photos, by their keys.
            person: An id or a name: every photo or row with this person, and their name.
            interactions: Whether all other photos within the person's interactions go too. It
                must be given if there are any. A dry run without it counts them in.
            missing: The photos that are gone from a source folder which is still there.
            everything: The whole wearer.
            wearer: Whose.
            dry_run: Only say what would go.
        """
        request = forgetting.Request(
            time_range(start, end), keys, person, missing, everything, interactions
        )
        with self._workspace.writing() as store:
            if person:
                require_people(store)
            gone = forgetting.forget(store, store.wearers.one(wearer), request, dry_run=dry_run)
            if not dry_run:
                self._workspace.follow(store)
            return gone

    def closed_ranges(self, *, wearer: str | None = None) -> pl.DataFrame:
        """The forgotten ranges, each with its `number`, `start`, `end` and `hours_unseen`."""
        with self._workspace.reading() as store:
            return closed_ranges.list_closed(store, wearer)

    def reopen(self, number: int, *, dry_run: bool = False) -> list[Range]:
        """Let imports fill the parts of a closed range that the study never saw, and give those.

        Args:
            number: From `closed_ranges`.
            dry_run: Only give the parts.
        """
        with self._workspace.reading() if dry_run else self._workspace.editing() as store:
            return closed_ranges.reopen(store, number, dry_run=dry_run)

    def erase_pictures(self) -> None:
        """At a study's end: delete thumbnails, embeddings and descriptors. The numbers stay."""
        with self._workspace.editing() as store:
            require_people(store)
            store.deletions.erase_pictures()

    def export(self, out: str | Path, *, thumbnails: bool = False) -> dict[str, str]:
        """Write a report and tables that can be shared, and give each wearer's pseudonym.

        Args:
            out: A new or empty folder.
            thumbnails: Add the pictures that the report shows, with faces blurred.
        """
        with self._workspace.writing() as store:
            return export.export(
                store, Path(out), self._models, self._progress, thumbnails=thumbnails
            )

    def epochs(
        self, out: str | Path, *, seconds: int = 30, wearer: str | None = None, split: bool = False
    ) -> Path:
        """Write labels and company on a regular clock, and give the file's path. It is private.

        Args:
            out: A new .csv or .parquet file, or else a new or empty folder for `epochs.csv`.
            seconds: The length of an epoch, which must divide an hour.
            wearer: Whose; by default, everyone's.
            split: Give an epoch in which anything changes a row for each part, not one label.
        """
        with self._workspace.writing() as store:
            return epochs.write_epochs(store, Path(out), wearer, seconds, split, self._progress)

    def copy_photos(self, out: str | Path, *, wearer: str | None = None) -> int:
        """Copy a wearer's approved originals, look for them there from now on, and say how many.

        Args:
            out: A new or empty folder.
            wearer: Whose.
        """
        with self._workspace.writing() as store:
            return originals.copy_photos(
                store, store.wearers.one(wearer), Path(out), self._progress
            )


def _path(source: str | Path | None) -> Path | None:
    return None if source is None else Path(source)
