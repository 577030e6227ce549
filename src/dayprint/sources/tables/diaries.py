"""From a diary's entries, each with a `stamp` and a `length`, to rows of a minute at most."""

from collections.abc import Callable

import polars as pl

_STEP = 60


def in_minutes(entries: pl.DataFrame, check_rows: Callable[[int], None]) -> pl.DataFrame:
    """Rows whose `span`s add up to the time covered, so that slots and days can share it out.

    `check_rows` is told the size of each expansion before it is made.
    """
    lasts = pl.col("length") > pl.duration(seconds=0)
    pieces = _without_overlaps(entries.filter(lasts), check_rows)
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
    )


def _without_overlaps(entries: pl.DataFrame, check_rows: Callable[[int], None]) -> pl.DataFrame:
    """Cut entries at each other's ends, and make one row of the pieces that coincide.

    A meeting inside a day's work is the more telling entry, so the latest to begin gives the scene
    and the activity. Objects and people add up.
    """
    wearer = pl.col("wearer") if "wearer" in entries else pl.lit("")
    offset = pl.duration(seconds=pl.col("stated_offset").fill_null(0))
    opens = pl.col("stamp") - offset
    timed = entries.with_columns(who=wearer, opens=opens, closes=opens + pl.col("length"))
    cuts = (
        pl.concat(timed.select("who", cut=end) for end in ("opens", "closes"))
        .unique()
        .sort("who", "cut")
        .with_row_index("piece")
    )
    for end, name in (("opens", "first"), ("closes", "last")):
        timed = timed.join(cuts.rename({"cut": end, "piece": name}), on=["who", end])
    check_rows(timed.select((pl.col("last") - pl.col("first")).cast(pl.Int64).sum()).item())

    def merged(name: str) -> pl.Expr:
        if name in ("objects", "people"):
            labels = pl.col(name).str.join("|").str.split("|")
            return labels.list.unique().list.sort().list.join("|").str.strip_chars("|")
        return pl.col(name).drop_nulls().last()

    by_precedence = timed.sort("opens", -pl.col("length"), *entries.columns)
    pieces = (
        by_precedence.with_columns(piece=pl.int_ranges("first", "last", dtype=pl.UInt32))
        .explode("piece")
        .group_by("piece")
        .agg(merged(name) for name in entries.columns)
    )
    cut, piece = pl.lit(cuts["cut"]), pl.col("piece")
    return pieces.with_columns(
        stamp=cut.gather(piece) + offset, length=cut.gather(piece + 1) - cut.gather(piece)
    ).select(entries.columns)
