"""Read a table's file, and share its rows out among its wearers."""

import hashlib
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import polars as pl

from dayprint import sources
from dayprint.errors import InputError
from dayprint.stages.ingest import whose
from dayprint.stages.ingest.options import SourceOptions
from dayprint.stages.ingest.parts import Imported, Part, add_parts
from dayprint.stages.ingest.tables.changes import table_changes
from dayprint.store import Source, Store
from dayprint.text import folded


def add_table_file(store: Store, path: Path, options: SourceOptions) -> Imported:
    @cache
    def zone_of(name: str | None) -> str | None:
        if name and options.wearer and folded(name) != folded(options.wearer):
            return None  # Their rows are not taken.
        wearer = whose.wearer_called(store, name or whose.given_name(options), options)
        is_one_of_many = name is not None and not options.wearer
        return whose.with_clock(wearer, options, among_many=is_one_of_many).clock.zone

    table = sources.read_label_table(
        path,
        date_order=options.date_order,
        date=options.hints.date,
        zone_of=zone_of,
        fields=store.state.fields,
        declared=store.state.declared_labels,
    )
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(str(options.hints.date).encode())  # With another --date, it is another day's.
    return add_table(store, Source(str(path), digest=digest.hexdigest()[:16]), table, options)


def add_table(
    store: Store, source: Source, table: sources.LabelTable, options: SourceOptions
) -> Imported:
    if options.cohort and "wearer" not in table.rows:
        raise InputError("With --cohort, a table needs a wearer column.")
    part = partial(table_changes, source=source, replaces_all=options.replace)
    if "wearer" not in table.rows:
        imported = add_parts(store, {None: partial(part, table=table)}, options)
    else:
        shares = {rows["wearer"][0]: rows for rows in table.rows.partition_by("wearer")}
        parts: dict[str | None, Part] = {}
        for name in whose.chosen_names(list(shares), options):
            # A row that names none of them is listed under each, since it may be anybody's.
            skipped = table.skipped.filter(pl.col("wearer").eq(name) | pl.col("wearer").is_null())
            parts[name] = partial(part, table=replace(table, rows=shares[name], skipped=skipped))
        imported = add_parts(store, parts, options)
        lost = table.skipped.drop_nulls("wearer").join(table.rows, "wearer", "anti")
        for row in lost.sort("wearer", "file").unique("wearer", keep="first").to_dicts():
            imported.notes.append(
                "No row of {wearer}'s can be used. {file}: {reason}.".format(**row)
            )
    imported.notes += _about_other_wearers(store, source, table, options)
    if table.ignored:
        imported.notes.append(f"These columns are not used: {', '.join(table.ignored[:20])}.")
    return imported


def _about_other_wearers(
    store: Store, source: Source, table: sources.LabelTable, options: SourceOptions
) -> list[str]:
    """Rows that were first run under a mistaken name stay under it, and must not go unnoticed."""
    theirs = {one.name: store.sources.of(one) for one in store.wearers.all()}
    if "wearer" in table.rows:
        named = {folded(name) for name in table.rows["wearer"].unique()}
        had_it = [name for name in theirs if any(one.path == source.path for one in theirs[name])]
        others = [name for name in had_it if folded(name) not in named]
    else:
        had_it = [
            name for name in theirs if any(one.digest == source.digest for one in theirs[name])
        ]
        others = [name for name in had_it if folded(name) != folded(options.wearer or name)]
    if not others:
        return []
    return [
        f"The study also keeps rows from {source.path} under {', '.join(others[:20])}. If that was "
        "a slip, `dayprint forget --everything --wearer NAME` removes a wearer, and keeps "
        "those times closed to that name's tables."
    ]
