"""The first rung: from one wearer's timed photos to days and worn time.

Every later rung takes the frame that `build_timeline` returns, sorted by `instant`:

- `id`: the photo's number in the study. It depends on the order of import, so no result may.
- `time`: the wall clock. `instant`: a clock that never jumps, for order and durations.
- `day`: the date on which the wearer's day began. `minute`: minutes since that beginning.
- `since`, `until`, `seconds`: the worn time that the photo stands for; none if it is not `usable`.
- `span`: the seconds that a diary row states from its time on; 0 for a photo.
- `stretch`: a number that goes up across forgotten time, which nothing may bridge.
- `scene`, `place`, `setting`, `activity`, `objects`, `faces`: null where unknown or unusable.
- `change`: how much the view differs before and after the photo; null without pictures.
"""

from collections.abc import Sequence
from datetime import datetime

import polars as pl

from dayprint import vocabulary
from dayprint.schema import TIME

LONGEST_WORN_GAP = 15 * 60
DAY_START_HOUR = 4

_OPTIONAL = {
    "utc_offset": pl.lit(None, pl.Int32),
    "usable": pl.lit(True),
    "span": pl.lit(0.0),
    "scene": pl.lit(None, pl.String),
    "activity": pl.lit(None, pl.String),
    "objects": pl.lit(None, pl.List(pl.String)),
    "faces": pl.lit(None, pl.Int32),
    "change": pl.lit(None, pl.Float64),
}


def build_timeline(
    photos: pl.DataFrame,
    *,
    day_start_hour: int = DAY_START_HOUR,
    unobserved: Sequence[tuple[datetime, datetime]] = (),
) -> pl.DataFrame:
    """Order `photos`, which need only `time`, and share the worn time out among them.

    `unobserved` holds wall-clock ranges that were forgotten or not worn. A gap that touches one
    is not worn time, however short.
    """
    photos = photos if "id" in photos else photos.with_row_index("id")
    photos = photos.with_columns(
        pl.col("id").cast(pl.Int64),
        pl.col("time").cast(TIME),
        **{name: value for name, value in _OPTIONAL.items() if name not in photos},
    )
    labels = ["scene", "activity", "objects", "faces"]
    since_day_start = pl.col("time") - pl.duration(hours=day_start_hour)
    return (
        _in_true_order(photos)
        .with_columns(
            pl.when("usable").then(pl.col(labels)).name.keep(),
            day=since_day_start.dt.date(),
            minute=(since_day_start - since_day_start.dt.truncate("1d")).dt.total_seconds() / 60,
            stretch=_stretch(unobserved),
        )
        .with_columns(
            place=pl.col("scene").replace_strict(vocabulary.PLACE_OF, default=None),
            setting=pl.col("scene").replace_strict(vocabulary.SETTING_OF, default=None),
        )
        .pipe(_share_worn_time)
    )


def worn_days(photos: pl.DataFrame, valid_hours: float = 4.0) -> pl.DataFrame:
    """One row a day: `day`, `photos`, `minutes_worn` and `valid`."""
    return (
        photos.group_by("day", maintain_order=True)
        .agg(photos=pl.len(), minutes_worn=pl.col("seconds").sum() / 60)
        .with_columns(valid=pl.col("minutes_worn").round(6) >= valid_hours * 60)
        .sort("day")
    )


def _in_true_order(photos: pl.DataFrame) -> pl.DataFrame:
    # A photo without an offset borrows its neighbour's, or it would land hours away from it.
    offset = pl.col("utc_offset").forward_fill().backward_fill().fill_null(0)
    return (
        photos.sort("time", maintain_order=True)
        .with_columns(instant=pl.col("time") - pl.duration(seconds=offset))
        .sort("instant", maintain_order=True)
    )


def _stretch(unobserved: Sequence[tuple[datetime, datetime]]) -> pl.Expr:
    starts = pl.Series(sorted(start for start, _ in unobserved), dtype=TIME)
    return pl.lit(starts).search_sorted(pl.col("time"), side="right").cast(pl.Int32)


def _share_worn_time(photos: pl.DataFrame) -> pl.DataFrame:
    instant, span, usable = pl.col("instant"), pl.col("span"), pl.col("usable")
    gap = (instant.shift(-1) - instant).dt.total_microseconds() / 1e6
    joined = (gap <= LONGEST_WORN_GAP) & (pl.col("stretch").shift(-1) == pl.col("stretch"))
    half = pl.when(joined).then(gap / 2).otherwise(0.0)
    # A diary states its own durations, cut short only where another row begins.
    after = pl.when(span > 0).then(pl.min_horizontal(span, gap)).otherwise(half)
    before = pl.when((span > 0) | (span.shift() > 0)).then(0.0).otherwise(half.shift())
    before, after = before.fill_null(0.0) * usable, after * usable
    return photos.with_columns(
        since=instant - pl.duration(microseconds=(before * 1e6).round()),
        until=instant + pl.duration(microseconds=(after * 1e6).round()),
        seconds=before + after,
    )
