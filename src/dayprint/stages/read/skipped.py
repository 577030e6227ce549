"""Every file and row of a wearer's that no result uses, and why."""

import polars as pl

from dayprint import fields
from dayprint.stages.read.table_codes import CODE_COLUMNS, find_codes
from dayprint.store import Store, Wearer, Which

_NO_PHOTO = "its table codes that day's photos, and none was taken then"


def skipped_files(store: Store, wearer: Wearer) -> pl.DataFrame:
    """`wearer`, `file` and `reason`."""
    left_out = store.photos.read(wearer, Which.LEFT_OUT, "photo", "stamp", "set_aside", "problem")
    parts = [
        store.sources.skipped(wearer).select("file", "reason").unique(maintain_order=True),
        left_out.select(_named("stamp"), reason=pl.coalesce("set_aside", "problem")),
    ]
    if store.photos.count(wearer, Which.TABLE_ROWS) and store.photos.count(
        wearer, Which.FILES_OR_EXPORTED
    ):
        parts.append(_codes_without_photos(store, wearer))
    skipped = pl.concat(parts).sort("file", maintain_order=True)
    return skipped.select(pl.lit(wearer.name).alias("wearer"), pl.all())


def _codes_without_photos(store: Store, wearer: Wearer) -> pl.DataFrame:
    """Each single time, and each whole entry of a diary."""
    labels = fields.given(store.state.fields)
    everything = store.photos.read(wearer, Which.IN_STUDY, *CODE_COLUMNS, labels=labels)
    hour = store.state.settings.days.day_start_hour
    codes = find_codes(wearer.timed(everything), wearer, fields.names(labels), hour)
    is_used = pl.col("id").is_in(codes.meetings["row"].implode())
    unused_entry = ~is_used.any().over("entry") & pl.col("entry").is_first_distinct()
    unused = codes.rows.filter(pl.when(pl.col("span") > 0).then(unused_entry).otherwise(~is_used))
    return unused.select(_named("time"), reason=pl.lit(_NO_PHOTO))


def _named(time: str) -> pl.Expr:
    return pl.coalesce("photo", pl.col(time).dt.to_string("row at %FT%T")).alias("file")
