"""Find each row of a table among the rows that the wearer has."""

from collections.abc import Sequence

import polars as pl

from dayprint import sources
from dayprint.fields import PEOPLE
from dayprint.stages.ingest.keys import MOMENT, is_forgotten, row_keys
from dayprint.stages.ingest.mentions import mentions_forgotten
from dayprint.store import CLOCK, Store, Wearer

TELLING = ("photo", PEOPLE.name)
"""What tells two rows of one time apart, even after their other labels are edited."""


def pair_rows(
    store: Store, wearer: Wearer, rows: pl.DataFrame, stored: pl.DataFrame, values: Sequence[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Rows of one time pair off by their `values`, so that no edit can swap them.

    Gives the `rows` less the forgotten, each with the `id` of the stored row that it is, if any;
    and the `stored`, of which one `is_spared` if it may be among those that were left out.
    """
    rows = _spelled_as_stored(rows, stored, wearer)
    keys = row_keys(rows, wearer, pl.col("repeat"))
    rows = rows.with_columns(key=keys, mark=keys, id=pl.lit(None, pl.Int64))
    rows = rows.with_columns(is_closed=is_forgotten(store, wearer, rows))
    rows = rows.with_columns(pl.col("is_closed").any().over(MOMENT))
    rows = rows.filter(~mentions_forgotten(store, wearer, rows))
    if stored.height:
        rows = _paired(rows, stored, values, among=pl.lit(True))
        # Beside a forgotten row, only one that is beyond doubt may take a stored row's place.
        telling = [name for name in TELLING if name in values]
        is_alone = pl.struct(*MOMENT, *telling).is_unique()
        tells = pl.any_horizontal(False, *(has_content(name) for name in telling))
        rows = _paired(rows, stored, telling, among=~pl.col("is_closed") | (is_alone & tells))
        rows = _paired(rows, stored, [], among=~pl.col("is_closed"))
    is_left_out = pl.col("is_closed") & pl.col("id").is_null()
    beside = stored.join(rows.filter(is_left_out), MOMENT, "semi", nulls_equal=True)
    spared = beside.join(rows, "id", "anti")["id"]
    rows = _with_free_keys(rows.filter(~is_left_out), stored, wearer)
    stored = stored.with_columns(is_spared=pl.col("id").is_in(spared.implode()))
    return rows.drop("is_closed", "repeat"), stored


def _spelled_as_stored(rows: pl.DataFrame, stored: pl.DataFrame, wearer: Wearer) -> pl.DataFrame:
    """In a known zone, 09:00, 09:00+01:00 and 08:00Z may all be the time of one stored row."""
    is_bare = pl.col("stated_offset").is_null() & ~pl.col("stamp_is_utc")
    both = pl.concat(part.select(CLOCK) for part in (rows, stored))
    if wearer.clock.zone is None or stored.is_empty() or both.select(is_bare.all()).item():
        return rows
    instant = ["time", "utc_offset"]
    theirs = sources.localise(stored.select(CLOCK), wearer.clock.zone).unique(instant, keep="first")
    ours = sources.localise(rows, wearer.clock.zone).with_row_index()
    respelled = ours.select("index", *instant).join(theirs, instant).select("index", *CLOCK)
    return rows.with_row_index().update(respelled, on="index", include_nulls=True).drop("index")


def _paired(
    rows: pl.DataFrame, stored: pl.DataFrame, values: Sequence[str], among: pl.Expr
) -> pl.DataFrame:
    """Give an `id` to those unpaired rows that have a free stored row of their time and values."""
    same, rows = [*MOMENT, *values], rows.with_row_index()
    free = stored.join(rows, "id", "anti", maintain_order="left")
    wanting = rows.filter(among & pl.col("id").is_null()).drop("id")
    pairs = _numbered(wanting, same).join(_numbered(free, same), [*same, "nth"], nulls_equal=True)
    return rows.update(pairs.select("index", "id"), on="index").drop("index")


def _numbered(rows: pl.DataFrame, same: list[str]) -> pl.DataFrame:
    if not rows.select(pl.struct(MOMENT).is_duplicated().any()).item():
        return rows.with_columns(nth=pl.lit(0, pl.Int64))
    return rows.with_columns(nth=pl.int_range(pl.len()).over(same))


def has_content(name: str) -> pl.Expr:
    length = pl.col(name).list.len() if name == PEOPLE.name else pl.col(name).str.len_bytes()
    return length.fill_null(0) > 0


def _with_free_keys(rows: pl.DataFrame, stored: pl.DataFrame, wearer: Wearer) -> pl.DataFrame:
    """A row that is added before another of its time would get the key which that one has."""
    taken = pl.col("id").is_null() & pl.col("key").is_in(stored["key"].implode())
    rows = rows.with_row_index()
    while (clashing := rows.filter(taken)).height:
        clashing = clashing.with_columns(pl.col("repeat") + rows.height)
        keys = row_keys(clashing, wearer, pl.col("repeat"))
        rows = rows.update(clashing.select("index", "repeat", key=keys, mark=keys), on="index")
    return rows.drop("index")
