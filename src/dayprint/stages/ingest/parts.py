"""Add each wearer's part of a source, and let their clock and their review follow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import polars as pl

from dayprint.errors import InputError
from dayprint.stages.ingest import whose
from dayprint.stages.ingest.changes import Changes, Judge, apply
from dayprint.stages.ingest.kinship import judge
from dayprint.stages.ingest.odd_clocks import doubt_clock, set_aside_by_time
from dayprint.stages.ingest.options import SourceOptions
from dayprint.store import Store, Wearer, Which

Part = Callable[[Store, Wearer, Judge], Changes]
"""Reads one wearer's share of a source."""


@dataclass
class Imported:
    added: int = 0
    forgotten: int = 0
    """Those left out because they were forgotten earlier."""
    notes: list[str] = field(default_factory=list)
    """What the user should know, once the import has gone through."""
    in_place: set[int] = field(default_factory=set)
    """The ids of wearers of whom no photo can be missing."""


def add_parts(store: Store, parts: Mapping[str | None, Part], options: SourceOptions) -> Imported:
    """`parts` go by the wearer whom the source names, or by None if it names nobody."""
    imported, faults, unchanged = Imported(), [], store.wearers.all()
    for named, part in parts.items():
        name = named or whose.given_name(options)
        before = whose.wearer_called(store, name, options)
        wearer = whose.with_clock(before, options, among_many=len(parts) > 1)
        must_show_whose = name is None and before.id != 0
        rule = partial(judge, wearer=wearer, options=options, must_show_whose=must_show_whose)
        with store.attempt() as take_back:
            wearer = store.wearers.save(wearer)
            changes = part(store, wearer, rule)
            apply(store, wearer, changes)
            follow_clock(store, before, wearer, options, has_new=changes.new.height > 0)
            imported.forgotten += changes.forgotten
            if fault := _nothing_usable(store, wearer, changes):
                take_back()
                faults += [] if changes.forgotten else [fault]
                continue
        imported.added += changes.new.height
        imported.notes += changes.notes
        imported.in_place |= {wearer.id} if changes.has_every_file else set()
        imported.notes += doubt_clock(store, wearer) if "file" in changes.new else []
    if len(faults) == len(parts):
        raise InputError(faults[0])
    if store.wearers.all() != unchanged:
        whose.refuse_shared_photos(store)
    return replace(imported, notes=imported.notes + faults)


def follow_clock(
    store: Store, before: Wearer, wearer: Wearer, options: SourceOptions, *, has_new: bool = False
) -> None:
    """Which photos are in the study, and which of them wait for review, may now have changed."""
    if has_new or before.clock != wearer.clock:
        set_aside_by_time(store, wearer)
        store.wearers.touch(wearer)
    # Also those that an earlier run, without --review, had not yet come to.
    if options.review and store.photos.hold(wearer):
        store.wearers.touch(wearer)


def _nothing_usable(store: Store, wearer: Wearer, changes: Changes) -> str | None:
    keys = pl.concat([changes.known, changes.new["key"]])
    stored = store.photos.read(wearer, Which.LEFT_OUT, "key", "set_aside").drop_nulls("set_aside")
    reasons = stored.filter(pl.col("key").is_in(keys.implode()))["set_aside"]
    if len(reasons) < len(keys):
        return None
    commonest = pl.concat([changes.skipped["reason"], reasons]).mode().min()
    return f"Nothing in {changes.source.path} can be used for {wearer.name}: {commonest!s}."
