"""From a diary's entries, each with a `stamp` and a `length`, to rows of a minute at most."""

from collections.abc import Callable, Collection

import polars as pl

from dayprint.sources.tables.summer_time import on_wall_clock

_STEP = 60
_OF_THE_ENTRY = ("row", "wearer", "stamp_is_utc", "stated_offset", "offset", "zone")


def in_minutes(
    entries: pl.DataFrame, lists: Collection[str], check_rows: Callable[[int], None]
) -> pl.DataFrame:
    """Rows whose `span`s add up to the time covered, so that slots and days can share it out.

    Of the struct `labels`, those named in `lists` are lists joined with `|`. `check_rows` is told
    the size of each expansion before it is made.
    """
    entries = entries.select(*_OF_THE_ENTRY, "labels", "stamp", "length")
    lasts = pl.col("length") > pl.duration(seconds=0)
    pieces = _without_overlaps(entries.filter(lasts), lists, check_rows)
    pieces = pl.concat([pieces, entries.filter(~lasts)])
    seconds = pl.col("length").dt.total_microseconds() / 1e6
    steps = (seconds / _STEP).ceil().cast(pl.Int64).clip(1)
    check_rows(pieces.select(steps.sum()).item())
    elapsed = pl.col("step") * _STEP
    return (
        pieces.with_columns(step=pl.int_ranges(steps))
        .explode("step")
        .with_columns(
            stamp=pl.col("stamp") + pl.duration(seconds=elapsed),
            span=(seconds - elapsed).clip(upper_bound=_STEP),
        )
        .pipe(on_wall_clock)
    )


def _without_overlaps(
    entries: pl.DataFrame, lists: Collection[str], check_rows: Callable[[int], None]
) -> pl.DataFrame:
    """Cut entries at each other's ends, and make one row of the pieces that coincide.

    A meeting inside a day's work is the more telling entry, so the latest to begin gives each
    single label. Lists add up.
    """
    offset = pl.duration(seconds="offset")
    opens = pl.col("stamp") - offset
    timed = entries.with_columns(opens=opens, closes=opens + pl.col("length"))
    cuts = (
        pl.concat(timed.select("wearer", cut=end) for end in ("opens", "closes"))
        .unique()
        .sort("wearer", "cut")
        .with_row_index("piece")
    )
    for end, name in (("opens", "first"), ("closes", "last")):
        numbered = cuts.rename({"cut": end, "piece": name})
        timed = timed.join(numbered, on=["wearer", end], nulls_equal=True)
    check_rows(timed.select((pl.col("last") - pl.col("first")).cast(pl.Int64).sum()).item())

    labels = [pl.col("labels").struct[name] for name in entries["labels"].struct.fields]
    merged = [
        _added_up(label) if label.meta.output_name() in lists else label.drop_nulls().last()
        for label in labels
    ]
    by_precedence = timed.sort("opens", -pl.col("length"), "stamp", "stated_offset", *labels)
    pieces = (
        by_precedence.with_columns(piece=pl.int_ranges("first", "last", dtype=pl.UInt32))
        .explode("piece")
        .group_by("piece")
        .agg(pl.col(_OF_THE_ENTRY).last(), labels=pl.struct(merged))
    )
    cut, piece = pl.lit(cuts["cut"]), pl.col("piece")
    return pieces.with_columns(
        stamp=cut.gather(piece) + offset, length=cut.gather(piece + 1) - cut.gather(piece)
    ).select(entries.columns)


def _added_up(lists: pl.Expr) -> pl.Expr:
    """All the labels. Where there are none, the latest entry says whether that is known."""
    labels = lists.str.join("|").str.split("|").list.unique().list.sort()
    joined = labels.list.join("|").str.strip_chars("|")
    return pl.when((joined != "") | lists.last().is_not_null()).then(joined)
