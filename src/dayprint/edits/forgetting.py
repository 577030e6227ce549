"""Work out what a request to forget covers, and carry it out."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PurePosixPath

import polars as pl

from dayprint import social
from dayprint.edits.closed_ranges import range_to_close
from dayprint.edits.forgetting_people import Traces, trace_person
from dayprint.edits.forgotten import Forgotten, left_out_among, pattern_names_within
from dayprint.edits.people import open_to_revision, revise
from dayprint.edits.selection import select_photos, with_their_codes
from dayprint.errors import InputError
from dayprint.schema import TIME
from dayprint.sources.stamps import time_in_name
from dayprint.stages.ingest import missing_photos
from dayprint.stages.ingest.keys import in_closed_range, marks_to_keep, with_known_time
from dayprint.stages.ingest.mentions import marks_of_photos
from dayprint.store import ClosedRange, Range, Store, Wearer


@dataclass(frozen=True)
class Request:
    """Exactly one of the first five is given."""

    between: Range | None = None
    keys: Iterable[str] | None = None
    person: str | None = None
    missing: bool = False
    everything: bool = False
    interactions: bool | None = None
    """Whether those of the `person` go whole."""

    @property
    def kind(self) -> str:
        """As the log of deletions has it."""
        given = {
            "time": self.between is not None,
            "photos": self.keys is not None,
            "person": self.person is not None,
            "missing": self.missing,
            "wearer": self.everything,
        }
        if sum(given.values()) != 1:
            raise InputError(
                "Say what to forget, with one of --from and --to, --person, --missing "
                "and --everything."
            )
        if self.interactions is not None and self.person is None:
            raise InputError("--interactions and --faces-only go with --person.")
        return max(given, key=given.__getitem__)


def forget(store: Store, wearer: Wearer, request: Request, *, dry_run: bool) -> Forgotten:
    kind = request.kind
    decisions, all_faces = open_to_revision(store, wearer)
    photos, traces = select_photos(store, wearer, request.between, request.keys), None
    if request.person is not None:
        decided, is_whole = (decisions, all_faces), request.interactions is not False
        traces = trace_person(store, wearer, request.person, photos, decided, interactions=is_whole)
        if not dry_run:
            traces.summary.require_choice(request.interactions)
    photos = _choose(store, wearer, request, photos, traces)
    going = photos.filter("chosen")
    faces = all_faces.join(going, left_on="photo_id", right_on="id", how="semi")
    left = social.without_faces(
        set(faces["face"]), traces.decisions if traces else decisions, all_faces
    )
    shown = going.filter(~pl.col("is_code"))
    closed = request.between and range_to_close(wearer, request.between, shown["time"])
    left_out = left_out_among(store, wearer, shown["id"])
    pattern_names = pattern_names_within(store, wearer, going["id"])
    if not dry_run:
        with store.transaction():
            _keep_out(store, wearer, photos, request, closed)
            revise(store, wearer, left, all_faces)
            if traces:
                traces.remove_name(store, wearer, going)
            store.deletions.forget_photos(wearer, going["id"])
            store.deletions.add_to_log(kind, shown.height)
            _unlist_skipped(store, wearer, going)
            store.sources.drop_empty(wearer)
            if request.everything:
                store.wearers.delete(wearer)
    first, last = shown.select(pl.col("time").min(), last=pl.col("time").max()).row(0)
    return Forgotten(
        wearer.name,
        photos=shown.height,
        faces=faces.height,
        first=first,
        last=last,
        codes=going.height - shown.height,
        closed=request.between,
        unseen=closed.unseen_length if closed else timedelta(),
        decisions=len(decisions) - len(left),
        person=traces.summary if traces else None,
        rows=shown["file"].null_count(),
        left_out=left_out,
        pattern_names=pattern_names,
    )


def _choose(
    store: Store, wearer: Wearer, request: Request, photos: pl.DataFrame, traces: Traces | None
) -> pl.DataFrame:
    if request.everything:
        photos = photos.with_columns(chosen=True)
    elif request.missing or traces:
        ids = traces.ids if traces else missing_photos(store, wearer)
        if ids.is_empty():
            raise InputError(f"No photo of {wearer.name}'s is missing from a folder that is there.")
        photos = photos.with_columns(chosen=pl.col("id").is_in(ids.implode()))
    # A range says itself which of an entry's minutes go.
    return with_their_codes(store, wearer, photos, whole_entries=request.between is None)


def _keep_out(
    store: Store, wearer: Wearer, photos: pl.DataFrame, request: Request, closed: ClosedRange | None
) -> None:
    """See that no import brings the chosen back, and that no result bridges their time."""
    chosen, wearer_stays = pl.col("chosen"), not request.everything
    going = photos.filter(chosen)
    store.forgotten.add_marks(marks_to_keep(going, wearer, wearer_stays=wearer_stays))
    if wearer_stays:
        store.forgotten.add_marks(marks_of_photos(wearer, photos))
    in_study = photos.filter(pl.col("set_aside").is_null(), ~pl.col("is_code"))
    # Where another photo of the very same time stays, that time is still observed.
    times = in_study.filter(pl.col("time").is_last_distinct()).with_columns(
        in_study.group_by("time", maintain_order=True).agg(chosen.all())["chosen"]
    )
    store.forgotten.add_gaps_after(wearer, times.filter(~chosen & chosen.shift(-1)))
    if closed:
        store.forgotten.close(wearer, closed)


def _unlist_skipped(store: Store, wearer: Wearer, going: pl.DataFrame) -> None:
    """The name of a damaged file, or of a copy, tells of forgotten time too."""
    skipped = store.sources.skipped(wearer)
    named = [time_in_name(PurePosixPath(file).stem) for file in skipped["file"]]
    skipped = skipped.with_columns(
        pl.col("stamp").fill_null(pl.Series([one and one.time for one in named], dtype=TIME)),
        pl.col("stamp_is_utc").fill_null(False),
    )
    timed = with_known_time(skipped, wearer)
    has_their_time = timed["stamp"].is_in(going["stamp"].implode())
    store.sources.unlist_skipped(
        timed["id"].filter(has_their_time | in_closed_range(store, wearer, timed))
    )
