"""What a folder of photos changes for one wearer."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.errors import InputError
from dayprint.progress import Progress
from dayprint.stages.ingest.changes import Changes, Judge
from dayprint.stages.ingest.folders.cards import PLACE, SKIPPED, Card, read_card
from dayprint.stages.ingest.folders.missing import about_missing, missing_photos
from dayprint.stages.ingest.folders.summer_time import skipped_with_summer_time, with_summer_time
from dayprint.stages.ingest.keys import in_closed_range, without_forgotten_names
from dayprint.stages.ingest.kinship import HALF, Kinship, Resemblance, in_words, is_recognised
from dayprint.store import CLOCK, PhotoState, Source, Store, Wearer, Which

_NAMESAKE = "the study has another photo of this name and time"
_STORED = ("id", "source", "key", "state", "approved", "summer_shift", *CLOCK, *PLACE)


def folder_changes(
    store: Store,
    wearer: Wearer,
    judge: Judge,
    *,
    folder: Path,
    listings: Iterator[pl.DataFrame],
    hints: sources.Hints,
    progress: Progress,
) -> Changes:
    """The next of the `listings` is this folder's, from `sources.find_files`."""
    files = _files_in(store, wearer, folder, listings)
    path, earlier = str(folder), {one.id: one for one in store.sources.of(wearer)}
    here = [one.id for one in earlier.values() if one.path == path]
    may_be_as_stored = len(here) == 1 and not (hints.date or hints.video_start)
    if may_be_as_stored and (nothing := _no_changes(store, wearer, earlier[here[0]], files)):
        return nothing

    stored = store.photos.read(wearer, Which.FILES, *_STORED)
    stored = stored.with_columns(is_here=pl.col("source").is_in(here))
    card = read_card(store, wearer, stored, files, folder, hints, progress)

    likest, agreement = _most_alike(stored, card)
    if agreement >= HALF and card.new.is_empty() and card.namesakes.is_empty():
        agreement = 1.0  # All that it holds is theirs, and it has only been thinned out.
    elif card.known.height == 1:
        agreement = min(agreement, HALF)  # It may have been left on the card.
    like = earlier.get(likest, Source(""))
    is_same_place, is_known = like.path == path, is_recognised(agreement, wearer)
    if is_same_place and card.new.is_empty():
        _check_date(like, hints.date, stored)
    absent = stored.filter(source=likest).join(card.known, "id", "anti")
    absent = absent.join(card.namesakes, "id", "anti")
    # A labelled photo outlasts its file. One that waits goes with it, if nothing else has changed.
    was_thinned_out = is_same_place and is_known and card.new.is_empty()
    going = absent.filter(pl.col("state") != PhotoState.DONE) if was_thinned_out else absent.clear()

    evidence = Resemblance(
        path,
        adds=card.new.height,
        alters=card.namesakes.height,
        agreement=agreement,
        is_same_place=is_same_place,
        lacks=going["stamp"],
    )
    source = Source(path)
    if judge(evidence) is Kinship.MORE:
        going = going.clear()
    elif is_same_place or absent.is_empty():
        source = replace(like, path=path)
    if hints.date and card.new.height:
        source = replace(source, date=str(hints.date))
    editable = stored if is_known else stored.filter("is_here")
    changes = _changes(store, wearer, source, card, stored, editable, going)
    if hints.video_start and card.new.is_empty() and hints.video_start not in stored["stamp"]:
        changes.notes.append("--video-start times only a new video. --shift moves a stored one.")
    return changes


def _files_in(
    store: Store, wearer: Wearer, folder: Path, listings: Iterator[pl.DataFrame]
) -> pl.DataFrame:
    try:
        return next(listings)
    except InputError as error:
        if folder.is_dir() and (missing := len(missing_photos(store, wearer))):
            raise InputError(f"{error} {about_missing(wearer, missing)}") from None
        raise


def _no_changes(store: Store, wearer: Wearer, card: Source, files: pl.DataFrame) -> Changes | None:
    """If the `files` are all of the wearer's, untouched, as in most folders of a cohort."""
    stored = store.photos.read(wearer, Which.FILES, "source", "key", *files.columns)
    if (
        not stored.drop("key")
        .sort("file")
        .equals(files.select(pl.lit(card.id).alias("source"), "*"))
    ):
        return None
    skipped, gone = store.sources.skipped(wearer).clear(), pl.Series("id", dtype=pl.Int64)
    return Changes(card, stored.clear(), stored["key"], gone, skipped, 0, has_every_file=True)


def _changes(
    store: Store,
    wearer: Wearer,
    source: Source,
    card: Card,
    stored: pl.DataFrame,
    editable: pl.DataFrame,
    going: pl.DataFrame,
) -> Changes:
    """A namesake of one of the `editable` photos is that photo, tagged, rotated or mended."""
    edited = card.namesakes.join(editable.select("id", "state", "approved"), "id")
    strangers = card.namesakes.join(edited, "id", "anti").with_columns(reason=pl.lit(_NAMESAKE))
    known = pl.concat([card.known, edited.filter(state=PhotoState.DONE).select(card.known.columns)])
    # One that has no labels to keep is taken anew. If it was for review, it is so again.
    redone = edited.filter(pl.col("state") != PhotoState.DONE).with_columns(
        state=pl.when("approved").then(pl.lit(PhotoState.HELD)).otherwise("state")
    )
    theirs = stored.join(known, "id", "semi")
    # One that joins photos which await review was not seen either.
    state = PhotoState.HELD if PhotoState.HELD in theirs["state"] else PhotoState.NEW
    new = card.new.with_columns(state=pl.lit(state))
    new = with_summer_time(pl.concat([new, redone.select(new.columns)]), stored, wearer)
    skipped = pl.concat([card.skipped, strangers.select(SKIPPED)])
    skipped = skipped_with_summer_time(skipped, [stored, new], wearer)
    is_closed = in_closed_range(store, wearer, new)
    notes = []
    if going.height:
        dropped = in_words(going["stamp"], "unlabelled photo")
        notes.append(f"No longer in {source.path}, and so dropped: {dropped}.")
    return Changes(
        source,
        new=new.filter(~is_closed),
        known=theirs["key"],
        gone=pl.concat([going["id"], redone["id"]]),
        skipped=without_forgotten_names(store, wearer, skipped),
        forgotten=card.forgotten + int(is_closed.sum()),
        updated=known.join(stored, known.columns, "anti"),
        adopted=theirs.filter(pl.col("source") != source.id).select("id"),
        notes=notes,
    )


def _most_alike(stored: pl.DataFrame, card: Card) -> tuple[int, float]:
    """The source of which the folder holds the largest share, under the same paths, and that share.

    The path of the folder itself is no evidence: each participant's card appears in one place.
    """
    path = pl.col("photo").str.to_lowercase()
    repeated = pl.concat(
        [
            card.known.select("id", path, weight=1.0),
            card.namesakes.select("id", path, weight=0.5),
        ]
    )
    weight = pl.col("weight")
    shares = (
        stored.with_columns(path)
        .join(repeated, ["id", "photo"], "left")
        .with_columns(pl.when((weight == 1) | pl.col("is_here")).then(weight).otherwise(0.0))
        .group_by("is_here", "source")
        .agg(share=weight.fill_null(0).mean())
        .sort("share", "is_here", "source")
    )
    return (shares["source"][-1], shares["share"][-1]) if shares.height else (0, 0.0)


def _check_date(source: Source, date: dt.date | None, stored: pl.DataFrame) -> None:
    """Another --date for a folder with nothing new is an attempt to move its photos."""
    if not (source.date and date) or date in stored["stamp"].dt.date():
        return
    if days := (date - dt.date.fromisoformat(source.date)).days:
        raise InputError(
            f"These photos are in the study already, dated {source.date}. To move them to "
            f"{date}, leave out --date and give --shift {source.date}={days:+}d."
        )
