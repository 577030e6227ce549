"""The first rung: from one wearer's timed photos to days, worn time and slots.

Every later rung takes the frame that `build_timeline` returns, sorted by `instant`:

- `id`: the photo's number in the study. It depends on the order of import, so no result may.
- `time`: the wall clock. `instant`: a clock that never jumps, for order and durations.
- `day`: the date on which the wearer's day began. `minute`: minutes since that beginning.
- `since`, `until`, `seconds`: the worn time that the photo stands for; none if it is not `usable`.
- `span`: the seconds that a diary row states from its time on; 0 for a photo.
- `stretch`: a number that goes up across forgotten time, which no row of a result may span.
- `faces`, and a column for each label field: null where unknown or unusable.
- `change`: how much the view differs before and after the photo; null without pictures.
- `event`, `confidence`: where the day was read as events, the photo's; and else null.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

import polars as pl

from dayprint.fields import BEGINS, CONTINUES, EDGE, FIELDS, Fields, given, names
from dayprint.schema import TIME, UTC_TIME

LONGEST_WORN_GAP = 15 * 60
DAY_START_HOUR = 4
MINUTES_A_DAY = 24 * 60
OF_ROWS = TABLE, OXFORD_EXPORT = ("table", "Oxford export")
"""The `time_source` of a row that has no file."""
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")

_OPTIONAL = {
    "utc_offset": pl.lit(None, pl.Int32),
    "usable": pl.lit(True),
    "span": pl.lit(0.0),
    "faces": pl.lit(None, pl.Int32),
    "change": pl.lit(None, pl.Float64),
    "event": pl.lit(None, pl.Int32),
    "confidence": pl.lit(None, pl.Float64),
    f"corrected_{EDGE.name}": pl.lit(None, pl.String),
}
_FOLLOWS_A_LONG_GAP = pl.col("instant").diff() > pl.duration(seconds=LONGEST_WORN_GAP)
_BEGINS_A_WEARING = _FOLLOWS_A_LONG_GAP | (pl.col("day") != pl.col("day").shift())
WEARING = _BEGINS_A_WEARING.fill_null(False).cum_sum()
"""Among usable photos, a number shared by those of one day with no long gap between.

A photo is read and judged in the light of its whole wearing, also across a few forgotten ones.
"""
RUN = (_BEGINS_A_WEARING | (pl.col("stretch").diff() != 0)).fill_null(False).cum_sum()
"""Likewise, but cut at forgotten time too, as whatever is reported must be."""
_CLOCK_TIMES = [f"{hour:02d}:{minute:02d}" for hour in range(24) for minute in range(60)]
_ROUNDING = timedelta(microseconds=2)
"""The most by which the two rounded halves of one gap can miss each other."""


def build_timeline(
    photos: pl.DataFrame,
    *,
    day_start_hour: int = DAY_START_HOUR,
    unobserved: Sequence[tuple[datetime, datetime]] = (),
    fields: Fields = FIELDS,
) -> pl.DataFrame:
    """Order `photos`, which need only `time`, and share the worn time out among them.

    `unobserved` holds wall-clock ranges that were forgotten or not worn. A gap that touches one
    is not worn time, however short.
    """
    photos = photos if "id" in photos else photos.with_row_index("id")
    optional = _OPTIONAL | {field.name: pl.lit(None, field.dtype) for field in given(fields)}
    photos = photos.with_columns(
        pl.col("id").cast(pl.Int64),
        pl.col("time").cast(TIME),
        *(value.alias(name) for name, value in optional.items() if name not in photos),
    )
    looked_up = [
        field.looked_up(pl.col(field.follows)).alias(field.name)
        for field in fields
        if field.follows
    ]
    return (
        in_true_order(photos)
        .with_columns(
            pl.when("usable").then(pl.col(*names(given(fields)), "faces")).name.keep(),
            day=day_of(pl.col("time"), day_start_hour),
            stretch=_stretch(unobserved),
        )
        .with_columns(*looked_up, minute=minute_of_day("time", day_start_hour))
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


def worn_spells(photos: pl.DataFrame) -> pl.DataFrame:
    """One row for each unbroken spell of worn time within a day.

    A change of the clock begins a new one, so that each lasts from its `start` to its `end`.
    """
    to_wall_clock = pl.col("time") - pl.col("instant")
    start, end = pl.col("since") + to_wall_clock, pl.col("until") + to_wall_clock
    is_same_day = pl.col("day") == pl.col("day").shift()
    joins_the_last = is_same_day & ((start - end.shift()).abs() <= _ROUNDING)
    return (
        photos.filter("usable")
        .select(
            "day",
            "seconds",
            "utc_offset",
            start=start,
            end=end,
            spell=(~joins_the_last).fill_null(True).cum_sum(),
        )
        .group_by("day", "spell", maintain_order=True)
        .agg(
            pl.col("start").first(),
            pl.col("end").last(),
            minutes=pl.col("seconds").sum() / 60,
            start_utc=in_utc("start").first(),
            end_utc=in_utc("end").last(),
        )
        .drop("spell")
    )


@dataclass(frozen=True)
class SlotGrid:
    """Every day cut into slots of `minutes`, which are numbered from 0 at its beginning."""

    minutes: int
    day_start_hour: int = DAY_START_HOUR

    def place(self, photos: pl.DataFrame) -> pl.DataFrame:
        """Give each row, by its `day` and `time`, its `slot` and that slot's bounds.

        - `start_minute`, `end_minute`: in minutes since the day began.
        - `slot_start`, `slot_end`: as on a clock, such as 08:30.
        - `slot_time`: its start with the date.
        """
        slot = (minute_of_day("time", self.day_start_hour) // self.minutes).cast(pl.Int64)
        start, end = pl.col("slot") * self.minutes, (pl.col("slot") + 1) * self.minutes
        return photos.with_columns(slot=slot).with_columns(
            start_minute=start,
            end_minute=end,
            slot_start=clock(start, self.day_start_hour),
            slot_end=clock(end, self.day_start_hour),
            slot_time=_start_of_day(self.day_start_hour) + pl.duration(minutes=start),
        )

    def starts(self) -> pl.Series:
        """The `slot_start` of every slot of a day."""
        minutes = pl.int_range(0, MINUTES_A_DAY, self.minutes)
        return pl.select(clock(minutes, self.day_start_hour)).to_series()

    def covering(self, first_minute: float, last_minute: float) -> range:
        """The slots that this part of a day overlaps."""
        return range(math.floor(first_minute / self.minutes), math.ceil(last_minute / self.minutes))


def with_edges(is_cut: pl.Expr) -> pl.Expr:
    """A number that goes up at each cut between events, once a person has had their say.

    They can always split. Photos that were read are joined by giving them the same labels.
    """
    edge = pl.col(f"corrected_{EDGE.name}")
    is_joined = edge.eq_missing(CONTINUES) & pl.col("confidence").is_null()
    return ((is_cut.fill_null(False) & ~is_joined) | edge.eq_missing(BEGINS)).cum_sum()


def day_of(time: pl.Expr, day_start_hour: int = DAY_START_HOUR) -> pl.Expr:
    """The date on which the wearer's day began."""
    return (time - pl.duration(hours=day_start_hour)).dt.date()


def minute_of_day(column: str, day_start_hour: int) -> pl.Expr:
    """A wall-clock time, in minutes since its row's `day` began."""
    return (pl.col(column) - _start_of_day(day_start_hour)).dt.total_seconds() / 60


def clock(minute: pl.Expr, day_start_hour: int) -> pl.Expr:
    """Minutes since the day began, as a time such as 08:30."""
    since_midnight = (minute.cast(pl.Int64) + day_start_hour * 60) % MINUTES_A_DAY
    # Looking a time up is far quicker than formatting it for each photo.
    return pl.lit(pl.Series(_CLOCK_TIMES)).gather(since_midnight)


def in_utc(column: str) -> pl.Expr:
    """A wall-clock time in UTC, by its row's `utc_offset`; null without one."""
    return (pl.col(column) - pl.duration(seconds="utc_offset")).cast(UTC_TIME)


def _start_of_day(day_start_hour: int) -> pl.Expr:
    return pl.col("day").cast(TIME) + pl.duration(hours=day_start_hour)


def in_true_order(photos: pl.DataFrame) -> pl.DataFrame:
    # A photo without an offset borrows its neighbour's, or it would land hours away from it.
    offset = pl.col("utc_offset").forward_fill().backward_fill().fill_null(0)
    return (
        photos.sort("time", maintain_order=True)
        .with_columns(instant=pl.col("time") - pl.duration(seconds=offset))
        .sort("instant", maintain_order=True)
    )


def _stretch(unobserved: Sequence[tuple[datetime, datetime]]) -> pl.Expr:
    starts = pl.Series(sorted(start for start, _ in unobserved), dtype=TIME)
    return pl.lit(starts).search_sorted(pl.col("time"), side="right").rle_id().cast(pl.Int32)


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
