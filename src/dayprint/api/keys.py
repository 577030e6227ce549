"""How photos and rows are known again, and how forgotten ones are kept out."""

import hashlib
from collections.abc import Iterable

import polars as pl

from dayprint.api.clock import forgotten_ranges, timed
from dayprint.study.store import Store
from dayprint.study.wearers import Wearer, folded


def keyed_photos(photos: pl.DataFrame) -> pl.DataFrame:
    """A photo's `key` is its content and time. Its `mark` omits the date, which --date sets."""
    # Untimed are also those that go by their mtime, which copying changes.
    stamp = pl.when(~pl.col("earlier_untimed")).then(pl.coalesce("earlier_stamp", "stamp"))

    def hashed(layout: str) -> pl.Series:
        text = pl.col("digest") + stamp.dt.to_string(layout).fill_null("")
        return _hashes(photos.select(text).to_series())

    keyed = photos.with_columns(key=hashed("%F %T"), mark=hashed("%T"))
    return keyed.drop("digest", "earlier_stamp", "earlier_untimed")


def keyed_rows(rows: pl.DataFrame, wearer: Wearer) -> pl.DataFrame:
    """A table's row is known by its wearer, its time, and its place among rows of that time."""
    identity = rows.select(pl.col("stamp").dt.epoch("us"), "stated_offset", "repeat").iter_rows()
    name = folded(wearer.name)
    keys = _hashes(f"{name}|{stamp}|{offset}|{repeat}" for stamp, offset, repeat in identity)
    return rows.with_columns(key=keys, mark=keys).drop("repeat")


def moment_marks(photos: pl.DataFrame, wearer: Wearer) -> pl.Series:
    """Marks that also match a resized or retagged copy of one of this wearer's photos."""
    return _hashes(f"{wearer.id}|{second}" for second in photos["stamp"].dt.epoch("s"))


def personal_marks(photos: pl.DataFrame, wearer: Wearer) -> pl.Series:
    """Marks for photos outside this wearer's window, which may rightly be somebody else's."""
    name = folded(wearer.name)
    return _hashes(f"{name}|{mark}" for mark in photos["mark"])


def without_forgotten(store: Store, wearer: Wearer, rows: pl.DataFrame) -> pl.DataFrame:
    marks = store.frame({"mark": pl.String}, "forgotten_marks")["mark"].implode()
    reasons = [pl.col("time").is_between(*ends) for ends in forgotten_ranges(store, wearer)]
    reasons.append(pl.col("mark").is_in(marks))
    if "file" in rows:
        reasons.append(pl.lit(moment_marks(rows, wearer)).is_in(marks))
    if marks.list.len().item():
        reasons.append(pl.lit(personal_marks(rows, wearer)).is_in(marks))
    return timed(rows, wearer).filter(~pl.any_horizontal(reasons)).select(rows.columns)


def _hashes(texts: Iterable[str]) -> pl.Series:
    return pl.Series([hashlib.sha256(t.encode()).hexdigest()[:16] for t in texts], dtype=pl.String)
