"""Rows that were forgotten under a wrong date stay forgotten when the date is mended."""

from collections.abc import Sequence

import polars as pl

from dayprint.stages.ingest.keys import is_forgotten, row_keys
from dayprint.stages.ingest.tables.versions import SWAPPED, Comparison
from dayprint.store import Store, Wearer

_STAMP = pl.col("stamp")


def keep_forgotten_out(
    store: Store,
    wearer: Wearer,
    rows: pl.DataFrame,
    earlier: pl.DataFrame,
    labels: Sequence[str],
    *,
    is_same_file: bool,
) -> pl.DataFrame:
    """The table's `rows`, less those that were forgotten under the date that they had `earlier`."""
    arriving, absent = rows.filter(pl.col("id").is_null()), earlier.join(rows, "id", "anti")
    if arriving.is_empty() or store.forgotten.marks().is_empty():
        return rows
    if is_same_file:
        was = SWAPPED
    elif absent.is_empty():
        return rows
    else:
        moved = (
            arriving.select(_STAMP.min().dt.date()).item()
            - absent.select(_STAMP.min().dt.date()).item()
        )
        was = _STAMP - moved
    as_before = arriving.with_columns(stamp=was).drop_nulls("stamp")
    as_before = as_before.with_columns(mark=row_keys(as_before, wearer, pl.lit(0)))
    is_out = pl.col("key").is_in(
        as_before.filter(is_forgotten(store, wearer, as_before))["key"].implode()
    )
    kept = rows.filter(~is_out)
    if kept.height == rows.height:
        return rows
    if not is_same_file and Comparison(kept, earlier, labels).redated().is_empty():
        return rows  # It is another day, which happens to have rows at those times.
    store.forgotten.add_marks(row_keys(rows.filter(is_out), wearer, pl.lit(0)))
    store.forgotten.add_gaps_after(wearer, rows.sort("stamp").filter(~is_out & is_out.shift(-1)))
    return kept
