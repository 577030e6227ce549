"""A table about the very time of a wearer's photos holds a person's codes for those photos.

Such rows add no worn time and no company. They are found whenever the study is read, so it makes
no difference whether the photos or the table came first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

import polars as pl

from dayprint.sources import localise
from dayprint.sources.entries import number_entries
from dayprint.sources.tables.coding import PHOTO_NAME
from dayprint.store import CLOCK, Wearer
from dayprint.timeline import OXFORD_EXPORT, day_of

CODE_COLUMNS = ("id", "source", "file", "photo", "span", "time_source", "summer_shift", *CLOCK)
NEAREST_PHOTO = timedelta(seconds=60)
"""How far a single time may lie from its photo, since spreadsheets drop the seconds."""
SAME_NAME_WITHIN = timedelta(hours=15)
"""Cameras use a name again, so it counts only this near to a row's time."""
_IS_EXPORTED = pl.col("time_source").eq_missing(OXFORD_EXPORT)


@dataclass(frozen=True)
class TableCodes:
    rows: pl.DataFrame
    """The rows that are codes, each with its `entry` and its own wall-clock `time`."""
    meetings: pl.DataFrame
    """The `id` of a photo and a `row` that lies on it, the most telling first."""

    @property
    def pairs(self) -> pl.DataFrame:
        """The first meeting of each photo that has a code."""
        return self.meetings.unique("id", keep="first", maintain_order=True)

    def given(self, labels: Sequence[str]) -> pl.DataFrame:
        """The `id` and `labels` of each coded photo. Each field may have a diary of its own."""
        met = self.meetings.join(self.rows.select("row", *labels), "row", maintain_order="left")
        return met.group_by("id").agg(pl.col(labels).drop_nulls().first())


def find_codes(
    everything: pl.DataFrame, wearer: Wearer, labels: Sequence[str], day_start_hour: int
) -> TableCodes:
    """`everything` has a wearer's photos and rows, with `time`, CODE_COLUMNS and the `labels`.

    If any entry of a table meets a photo, all its entries that reach that day are codes.
    """
    day = day_of(pl.col("time"), day_start_hour)
    has_file = pl.col("file").is_not_null()
    # An export is about photos. On a day without them, a table's single times stand in for them.
    stands_in = (pl.col("span") == 0) & _IS_EXPORTED.any() & ~has_file.any().over(day)
    is_photo = has_file | stands_in
    photos, rows = everything.filter(is_photo), everything.filter(~is_photo)
    if photos.is_empty() or rows.is_empty():
        no_pairs = pl.DataFrame(schema={"id": pl.Int64, "row": pl.Int64})
        return TableCodes(rows.clear().with_columns(entry=0), no_pairs)
    photos = photos.select("id", "time", "summer_shift", name=PHOTO_NAME).sort("time", "name")
    rows = _on_their_clock(rows, photos, wearer)
    photos, rows = photos.drop("summer_shift"), number_entries(rows, labels, "time")
    rows = rows.with_columns(name=PHOTO_NAME, row="id")
    by_name = _by_name(photos, rows)
    # Where a table has the photos' own names, a row that names another is not its neighbour's.
    goes_by_name = pl.col("row").is_in(by_name["row"].implode()).any().over("source")
    timed = rows.filter(pl.col("name").is_null() | ~goes_by_name)
    pairs = pl.concat(
        [
            by_name,
            _by_single_time(photos, timed.filter(span=0)),
            _within_each_diary(photos, timed.filter(pl.col("span") > 0)),
        ]
    )
    meets_a_photo = pl.col("row").is_in(pairs["row"].implode())
    rows = rows.with_columns(is_on_coded_day=meets_a_photo.any().over("source", day))
    codes = rows.filter(pl.col("is_on_coded_day").any().over("source", "entry"))
    return TableCodes(codes, pairs)


def _on_their_clock(rows: pl.DataFrame, photos: pl.DataFrame, wearer: Wearer) -> pl.DataFrame:
    """A shift corrects the camera's clock, and a person goes by the true one.

    But a table that has the camera's own times, or that meets photos only if shifted, is shifted.
    The Oxford browser always has the camera's, and no summer time that the camera left out.
    """
    rows = localise(rows.with_columns(shifted="time"), wearer.clock.zone)
    if photos["summer_shift"].abs().max():
        as_written = pl.col("time") - pl.duration(seconds="summer_shift")
        written = photos.select("summer_shift", shifted=as_written).sort("shifted")
        rows = rows.drop("summer_shift").sort("shifted")
        rows = rows.join_asof(written, on="shifted", strategy="nearest")
        left_out = pl.duration(seconds=pl.col("summer_shift") * _IS_EXPORTED)
        rows = rows.with_columns(pl.col("time", "shifted") + left_out)
    if not wearer.clock.shifts:
        return rows

    def meets(time: str, unit: str) -> pl.Expr:
        return pl.col(time).dt.truncate(unit).is_in(photos["time"].dt.truncate(unit).implode())

    is_single, date = pl.col("span") == 0, pl.col("time").dt.date()
    hits, shifted_hits = ((is_single & meets(time, "1s")).sum() for time in ("time", "shifted"))
    meets_only_shifted = meets("shifted", "1m").any() & ~meets("time", "1m").any()
    is_cameras = _IS_EXPORTED | ((shifted_hits > hits) | meets_only_shifted).over("source", date)
    return rows.with_columns(time=pl.when(is_cameras).then("shifted").otherwise("time"))


def _by_name(photos: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    apart = (pl.col("time") - pl.col("time_right")).abs()
    named = rows.select("row", "name", "time").sort("time")
    nearest = named.join_asof(
        photos, on="time", by="name", strategy="nearest", coalesce=False, check_sortedness=False
    )
    return nearest.filter(apart < SAME_NAME_WITHIN).sort(apart).select("id", "row")


def _by_single_time(photos: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Rows of one time go to that minute's photos in order, and any others to the nearest."""
    minute = pl.col("time").dt.truncate("1m")
    nth = pl.int_range(pl.len()).over("time")
    rows = rows.select("row", "time", nth=nth)
    exact = photos.with_columns(nth=nth).join(rows, ["time", "nth"])
    rows, photos = rows.join(exact, "row", "anti"), photos.join(exact, "id", "anti")
    in_minute = photos.with_columns(time=minute).sort("time", maintain_order=True)
    in_minute = in_minute.with_columns(nth=nth).join(rows, ["time", "nth"])
    nearest = (
        rows.join(in_minute, "row", "anti")
        .sort("time")
        .join_asof(photos.sort("time"), on="time", strategy="nearest", tolerance=NEAREST_PHOTO)
        .drop_nulls("id")
    )
    return pl.concat(part.select("id", "row") for part in (exact, in_minute, nearest))


def _within_each_diary(photos: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Where several cover a photo, the row that began last comes first."""
    met = pl.concat(within_entries(photos, one) for one in rows.partition_by("source") or [rows])
    begun = met.join(rows.select("row", "time"), "row")
    return begun.sort("time", "row", descending=True).select("id", "row")


def within_entries(photos: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """The `id` of each photo that lies in the `span` of a `row`. Both are in order of `time`."""
    ends = pl.col("time") + pl.duration(microseconds=(pl.col("span") * 1e6).round())
    latest = photos.join_asof(rows.select("row", "time", ends=ends), on="time")
    return latest.filter(pl.col("time") < pl.col("ends")).select("id", "row")
