"""What a label table changes for one wearer."""

from dataclasses import replace

import polars as pl

from dayprint import sources
from dayprint.errors import InputError
from dayprint.stages.ingest.changes import Changes, Judge
from dayprint.stages.ingest.keys import without_forgotten_names
from dayprint.stages.ingest.kinship import Kinship, in_words
from dayprint.stages.ingest.tables.match import NOT_LABELS, TIMING, Match
from dayprint.store import CLOCK, PhotoState, Source, Store, Wearer, Which
from dayprint.text import counted
from dayprint.timeline import LONGEST_WORN_GAP, OXFORD_EXPORT

_SEVERAL_FILES = ""
"""The digest of a source that also keeps rows from an earlier state of its file."""


def table_changes(
    store: Store,
    wearer: Wearer,
    judge: Judge,
    *,
    table: sources.LabelTable,
    source: Source,
    replaces_all: bool,
) -> Changes:
    """`source` has the table's path and digest. `replaces_all` is the flag --replace."""
    match = Match(store, wearer, _as_stored(table.rows), source, table.kind)
    source, absent = replace(source, columns=match.columns), match.comparison.absent
    changed, going, adopted, emptied = (
        match.changed,
        absent.clear(),
        absent.clear(),
        tuple[str, ...](),
    )
    if judge(match.evidence()) is Kinship.CORRECTED and match.is_related:
        going = absent if replaces_all else match.lacks
        if not replaces_all:
            _refuse_to_drop_answers(store, wearer, going, source)
        source = _successor(match.like, source, absent.join(going, "id", "anti"))
        adopted = match.paired.filter(
            pl.col("source").is_in(match.kin), pl.col("source") != source.id
        )
        if match.lacks_columns and (match.is_same_place or replaces_all):
            emptied = match.lacks_columns
            nulls = [pl.lit(None, match.paired[name].dtype).alias(name) for name in emptied]
            changed = match.rows.drop_nulls("id").with_columns(nulls)
    said = [*match.columns, *emptied]
    new = match.rows.filter(pl.col("id").is_null()).drop("id")
    return Changes(
        source,
        new=new.with_columns(state=pl.lit(PhotoState.DONE), time_source=pl.lit(table.kind)),
        known=match.paired["key"],
        gone=going["id"],
        skipped=without_forgotten_names(store, wearer, table.skipped),
        forgotten=table.rows.height - match.rows.height,
        updated=changed.select("id", *TIMING, *(name for name in said if name in NOT_LABELS)),
        relabelled=changed.select("id", *(name for name in said if name not in NOT_LABELS)),
        adopted=adopted.select("id"),
        notes=_notes(match, emptied, going) + _about_worn_time(store, wearer, table),
    )


def _refuse_to_drop_answers(
    store: Store, wearer: Wearer, going: pl.DataFrame, source: Source
) -> None:
    """Unlike the rows, no file brings them back."""
    if lost := store.answers.of(wearer).join(going, "id", "semi").height:
        raise InputError(
            f"No longer in {source.path}: {in_words(going['stamp'], 'row')} of {wearer.name}, with "
            f"{counted(lost, 'answer')} of coders. Give --replace to drop all that the file no "
            "longer has, or --add to keep everything."
        )


def _as_stored(rows: pl.DataFrame) -> pl.DataFrame:
    if "usable" in rows:
        rows = rows.with_columns(unusable=pl.when(~pl.col("usable")).then(pl.lit("marked so")))
    if rows["photo"].is_null().all():  # It must not take away the names that another table gave.
        rows = rows.drop("photo")
    return rows.drop("wearer", "usable", strict=False)


def _successor(like: Source, source: Source, staying: pl.DataFrame) -> Source:
    """The table takes the earlier one's place, unless rows of another file would stay under it."""
    if like.id not in staying["source"]:
        return replace(source, id=like.id)
    if like.path == source.path:
        return replace(source, id=like.id, digest=_SEVERAL_FILES)
    return source


def _about_worn_time(store: Store, wearer: Wearer, table: sources.LabelTable) -> list[str]:
    if table.kind != OXFORD_EXPORT:
        return []
    stored = store.photos.read(wearer, Which.IN_STUDY, "span", *CLOCK)
    known = wearer.timed(stored.filter(span=0))["time"]
    first, last = wearer.timed(table.rows)["time"].sort()[[0, -1]]
    if known.is_between(first, last).any():
        return []
    return [
        f"{wearer.name}'s worn time cannot be told from this export, since an episode runs on "
        "while the camera is off. Its minutes are taken as stated, and may be far too many. Run "
        "the photos too, or a list of their names, and only their time will count."
    ]


def _notes(match: Match, emptied: tuple[str, ...], going: pl.DataFrame) -> list[str]:
    path, notes = match.source.path, []
    if match.changed.height:
        notes.append(f"{path} gives other labels to {counted(match.changed.height, 'row')}.")
    lost = [f"its {name}" for name in emptied]
    lost += [in_words(going["stamp"], "row")] if going.height else []
    if lost:
        notes.append(f"No longer in {path}, and so dropped: {'; '.join(lost)}.")

    kept = match.comparison.absent.join(going, "id", "anti")
    kept = kept.filter(pl.col("is_covered") | (pl.col("source") == match.like.id))
    if kept.height and match.is_same_place:
        notes.append(
            f"No longer in {path}, but kept: {in_words(kept['stamp'], 'row')}. "
            "With --replace, all that the file no longer has would go."
        )
    elif (twins := match.comparison.redated().join(kept, "id", "semi")).height:
        notes.append(
            f"{path} repeats under other dates {in_words(twins['stamp'], 'row')}. Both are kept; "
            "if those dates were a slip, `dayprint forget` removes them."
        )
    elif (beside := kept.filter("is_covered")).height and match.is_related:
        notes.append(
            f"Not in {path}, but kept from {match.like.path}: {in_words(beside['stamp'], 'row')}. "
            "With --replace, all that it lacks would go."
        )
    gaps = match.rows["stamp"].sort().diff().dt.total_seconds().drop_nulls()
    if len(gaps) and match.rows["span"].max() == 0 and (gaps > LONGEST_WORN_GAP).all():
        notes.append(
            f"The times in {path} are over {LONGEST_WORN_GAP // 60} minutes apart, and so give no "
            "worn time. If it is a diary, give it a start and an end column."
        )
    return notes
