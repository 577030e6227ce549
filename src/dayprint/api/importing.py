"""Add a source to the study, all of it or none: whose it is, and what is refused."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.api import arrivals
from dayprint.api.arrivals import Arrivals
from dayprint.api.clock import set_aside_by_time, with_clock
from dayprint.api.import_options import Import
from dayprint.api.moments import IN_STUDY
from dayprint.api.progress import Progress
from dayprint.api.schemes import declared_labels
from dayprint.errors import InputError
from dayprint.study import wearers
from dayprint.study.deletion import clear_demo, schedule_scrub
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer

DEFAULT_WEARER = "wearer"
LONGEST_NAME = 200


Part = tuple[str | None, str, Callable[[Wearer], Arrivals]]
"""One wearer's share of a source: their name if it gives one, its path, and how to read it."""


def add_source(store: Store, source: Path, how: Import, progress: Progress) -> Counter[str]:
    """Count the rows that were `new`, `changed`, and left out as `forgotten`."""
    source = source.expanduser().resolve()
    if _has_category(str(source), "Cs"):
        raise InputError(f"The path {str(source)!r} has bytes that are not text. Rename it.")
    if store.setting("simulated"):
        progress.note("Your data takes the place of the demo's simulated wearers.")
        clear_demo(store)
    if sources.is_label_table(source):
        table = sources.read_label_table(
            source,
            date_order=how.date_order,
            date=how.hints.date,
            declared=declared_labels(store),
            zone_of=partial(_zone_of, store, how),
        )
        return add_table(store, str(source), table, how, progress)
    if store.setting("erased"):
        raise InputError("This study's pictures were erased, so it takes no more photos.")
    folders = sources.wearer_folders(source) if how.cohort else {None: source}
    read = partial(arrivals.from_folder, store, hints=how.hints, progress=progress)
    parts = [(name, str(path), partial(read, folder=path)) for name, path in folders.items()]
    return _add(store, parts, how, progress)


def add_table(
    store: Store, path: str, table: sources.LabelTable, how: Import, progress: Progress
) -> Counter[str]:
    if how.cohort and "wearer" not in table.rows:
        raise InputError("With --cohort, a table needs a wearer column.")
    if table.ignored:
        progress.note(f"These columns are not used: {', '.join(table.ignored[:20])}.")
    shares = table.rows.partition_by("wearer") if "wearer" in table.rows else [table.rows]
    named = table.rows["wearer"].unique().to_list() if "wearer" in table.rows else []
    astray = ~pl.col("wearer").is_in(named).fill_null(False)
    parts: list[Part] = []
    for rows in shares:
        name = rows["wearer"][0] if "wearer" in rows else None
        # Rows of no wearer who has others are listed once, with the first.
        skipped = table.skipped.filter(pl.col("wearer").eq_missing(name) | (astray & (not parts)))
        share = replace(table, rows=rows, skipped=skipped.select("file", "reason"))
        parts.append((name, path, partial(arrivals.from_table, store, path=path, table=share)))
    return _add(store, parts, how, progress)


def _zone_of(store: Store, how: Import, name: str | None) -> str | None:
    """The zone that the wearer will have once the source is added."""
    if name is None and how.roster and len(how.roster) == 1:
        name = how.wearer or next(iter(how.roster))
    wearer = _wearer_for(store, name or how.wearer, how)
    windows = {wearers.folded(one): window for one, window in (how.roster or {}).items()}
    zone = None if name and wearer.clock.get("zone_from_roster") else how.zone
    return with_clock(wearer, zone, (), windows.get(wearers.folded(wearer.name))).zone


def set_clocks(store: Store, how: Import) -> None:
    """Apply a zone, shifts or a roster to wearers who are in the study already."""
    chosen = []
    if how.wearer or how.zone or how.shifts:
        chosen = [wearers.the_wearer(store, how.wearer)]
    elif how.roster:
        chosen = wearers.all_wearers(store)
    for before in chosen:
        _settle(store, before, wearers.save_wearer(store, _clocked(before, how, among_many=False)))
    _refuse_shared_photos(store)


def _add(store: Store, parts: Sequence[Part], how: Import, progress: Progress) -> Counter[str]:
    counts, faults = Counter[str](), []
    parts = list(_chosen(parts, how))
    for name, path, read in parts:
        before = _wearer_for(store, name, how)
        wearer = _clocked(before, how, among_many=len(parts) > 1)
        if not (before.id or how.roster) and any(
            "worn" in one.clock for one in wearers.all_wearers(store)
        ):
            raise InputError(f"This study goes by a roster. Give --roster for {before.name} too.")
        found = read(wearer)
        if len(found.gone):
            progress.note(f"No longer in {path}, and so dropped: {len(found.gone):,}.")
        counts.update(new=found.new.height, changed=found.changed.height, forgotten=found.forgotten)
        if name is None and not found.related and _has_photos(store, before):
            raise InputError(
                f"Nothing shows that {path} is {before.name}'s, whom the study already has. "
                f"Say whose it is: --wearer {before.name}, or --wearer with another name."
            )
        store.execute("SAVEPOINT part")
        wearer = _store(store, wearers.save_wearer(store, wearer), path, found, how)
        _settle(store, before, wearer)
        if fault := _nothing_usable(store, wearer, path, found):
            store.execute("ROLLBACK TO part")
            faults += [] if found.forgotten else [fault]
        store.execute("RELEASE part")
    if len(faults) == len(parts):
        raise InputError(faults[0])
    for fault in faults:
        progress.note(fault)
    wearers.drop_empty_sources(store)
    _refuse_shared_photos(store)
    return counts


def _chosen(parts: Sequence[Part], how: Import) -> Iterator[Part]:
    names = Counter(wearers.folded(name) for name, _, _ in parts if name)
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(f"Two wearers are called {twice[0]!r}, but for case or spacing.")
    if how.wearer and names and wearers.folded(how.wearer) not in names:
        raise InputError(
            f"The source names its own wearers, and {how.wearer!r} is not one of them."
        )
    if how.shifts and len(parts) > 1 and not how.wearer:
        raise InputError("--shift corrects one wearer's clock. Name them with --wearer.")
    lone_rostered = next(iter(how.roster)) if how.roster and len(how.roster) == 1 else None
    for name, path, read in parts:
        if name is None:
            yield how.wearer or lone_rostered, path, read
        elif not how.wearer or wearers.folded(name) == wearers.folded(how.wearer):
            yield name, path, read


def _wearer_for(store: Store, name: str | None, how: Import) -> Wearer:
    if name is None:
        if wearers.all_wearers(store):
            return wearers.the_wearer(store, None)
        if how.roster:
            raise InputError("The roster has several wearers. Give --wearer, or --cohort.")
        return Wearer(DEFAULT_WEARER)
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or _has_category(name, "Cc", "Cs"):
        raise InputError(f"A wearer's name needs 1 to {LONGEST_NAME} printable characters.")
    return wearers.find_wearer(store, name) or Wearer(name)


def _has_category(text: str, *categories: str) -> bool:
    """Cc is a control character; Cs stands for a byte that is not text."""
    return any(unicodedata.category(letter) in categories for letter in text)


def _clocked(wearer: Wearer, how: Import, *, among_many: bool) -> Wearer:
    windows = {wearers.folded(name): window for name, window in (how.roster or {}).items()}
    window = windows.get(wearers.folded(wearer.name))
    if how.roster and not window:
        raise InputError(f"{wearer.name} is not in the roster. Add a row for them.")
    # A cohort's --tz is for those to whom no roster has given a zone.
    zone = None if among_many and wearer.clock.get("zone_from_roster") else how.zone
    return with_clock(wearer, zone, how.shifts, window)


def _store(store: Store, wearer: Wearer, path: str, found: Arrivals, how: Import) -> Wearer:
    date = str(how.hints.date) if how.hints.date and found.new.height else None
    source = wearers.save_source(store, wearer.id, path, date)
    store.delete("photos", found.gone)
    store.update("photos", found.changed.with_columns(source=source))
    store.insert("photos", found.new.with_columns(wearer=wearer.id, source=source))
    if len(found.gone) and "file" in found.new:
        schedule_scrub(store)  # They may have had thumbnails.
    if how.hold:  # Also those that an earlier run, without --review, had not yet come to.
        store.execute(
            "UPDATE photos SET state = 'held' WHERE source = ? AND state = 'new'", (source,)
        )
    listed = store.frame(found.skipped.schema, "skipped WHERE source = ? ORDER BY rowid", source)
    store.execute("DELETE FROM skipped WHERE source = ?", (source,))
    store.insert("skipped", found.skipped.with_columns(source=source))
    if (
        found.new.height
        or found.changed.height
        or len(found.gone)
        or not listed.equals(found.skipped)
    ):
        wearers.touch(store, wearer.id)
    return wearers.the_wearer(store, wearer.name)


def _settle(store: Store, before: Wearer, after: Wearer) -> None:
    if before != after:
        set_aside_by_time(store, after)
        wearers.touch(store, after.id)


def _has_photos(store: Store, wearer: Wearer) -> bool:
    return bool(store.value(f"SELECT 1 FROM photos WHERE wearer = ? AND {IN_STUDY}", wearer.id))


def _nothing_usable(store: Store, wearer: Wearer, path: str, found: Arrivals) -> str | None:
    source, _ = wearers.sources_of(store, wearer.id)[path]
    reasons = store.frame({"set_aside": pl.String}, "photos WHERE source = ?", source).to_series()
    if reasons.has_nulls():
        return None
    commonest = pl.concat([found.skipped["reason"], reasons]).mode().min()
    return f"Nothing in {path} can be used for {wearer.name}: {commonest!s}."


def _refuse_shared_photos(store: Store) -> None:
    if len(wearers.all_wearers(store)) < 2:
        return
    shared = "SELECT key FROM photos GROUP BY key HAVING count(*) > 1"
    clash = store.execute(
        "SELECT min(photo), min(name), max(name) FROM photos JOIN wearers ON wearer = wearers.id "
        f"WHERE key IN ({shared}) AND set_aside IS NULL GROUP BY key HAVING count(*) > 1"
    ).fetchone()
    if clash:
        raise InputError(
            "{} would belong to both {} and {}. If they shared a camera, give a --roster that "
            "says who had it when.".format(*clash)
        )
    # A corrected roster hands photos over. What was made of them does not stay with the first.
    handed_over = (
        f"SELECT id FROM photos AS old WHERE key IN ({shared}) AND set_aside IS NOT NULL AND "
        "state = 'done' AND EXISTS (SELECT 1 FROM photos WHERE key = old.key AND set_aside IS NULL)"
    )
    for table in ("views", "faces"):
        store.execute(f"DELETE FROM {table} WHERE photo IN ({handed_over})")
    unlabelled = "state = 'new', change = NULL, width = NULL"
    store.execute(f"UPDATE photos SET {unlabelled} WHERE id IN ({handed_over})")
