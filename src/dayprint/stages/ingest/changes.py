"""What one source changes for one wearer, and storing that."""

from collections.abc import Callable
from dataclasses import dataclass, field

import polars as pl

from dayprint.stages.ingest.kinship import Kinship, Resemblance
from dayprint.store import Source, Store, Wearer

Judge = Callable[[Resemblance], Kinship]


def _no_rows() -> pl.DataFrame:
    return pl.DataFrame(schema={"id": pl.Int64})


@dataclass(frozen=True)
class Changes:
    source: Source
    """The earlier one if this is that one corrected, and else a new one."""
    new: pl.DataFrame
    known: pl.Series
    """The keys of the stored photos or rows that the source has too."""
    gone: pl.Series
    """Ids."""
    skipped: pl.DataFrame
    forgotten: int
    """How many it has that were left out because they were forgotten."""
    updated: pl.DataFrame = field(default_factory=_no_rows)
    """The `id` and the new columns of stored photos."""
    relabelled: pl.DataFrame = field(default_factory=_no_rows)
    """The `id` and the new labels of stored rows."""
    adopted: pl.DataFrame = field(default_factory=_no_rows)
    """The `id` of those that come to this source from another."""
    notes: list[str] = field(default_factory=list)
    has_every_file: bool = False
    """Whether all of the wearer's photos were just seen in their place."""


def apply(store: Store, wearer: Wearer, changes: Changes) -> None:
    source = store.sources.save(wearer, changes.source)
    if len(changes.gone) and "file" in changes.new:
        store.deletions.require_scrub(changes.gone)  # They may have had thumbnails.
    store.photos.drop(changes.gone)
    store.photos.update(changes.adopted.with_columns(source=source.id))
    if changes.updated.height:
        store.photos.update(changes.updated)
    store.labels.set(changes.relabelled)
    store.photos.add(wearer, changes.new.with_columns(source=source.id))
    skips_others = store.sources.list_skipped(source, changes.skipped)
    parts = (
        changes.new,
        changes.gone.to_frame(),
        changes.updated,
        changes.relabelled,
        changes.adopted,
    )
    if skips_others or source != changes.source or not all(part.is_empty() for part in parts):
        store.wearers.touch(wearer)
    store.sources.drop_empty(wearer)
