"""Days as time-use researchers know them: minutes per label, and sequences of states."""

import polars as pl

from dayprint.routines.observed.observations import MINUTES_A_DAY, clock
from dayprint.routines.tables import MISSING
from dayprint.routines.words import NO_OBJECTS

# A scene outside Places365 has no coarse place, and so is its own.
PLACE = pl.coalesce("place", "scene")


def states(groups: pl.DataFrame) -> dict[str, pl.Expr]:
    """The ways to give a summarised group one label, most telling first."""
    known = {"activity": pl.col("activity"), "place": PLACE}
    known = {kind: state for kind, state in known.items() if groups.select(state.count()).item()}
    objects = pl.col("objects")
    main_object = pl.when(objects.is_not_null()).then(objects.list.first().fill_null(NO_OBJECTS))
    return known or {"object": main_object}


def count_minutes(photos: pl.DataFrame) -> pl.DataFrame:
    """Minutes by day and label. Within a kind they add up to the day's worn time."""
    return (
        photos.filter("usable")
        .select("day", "seconds", "activity", "setting", place=PLACE)
        .unpivot(index=["day", "seconds"], variable_name="kind", value_name="label")
        .group_by("day", "kind", "label")
        .agg(minutes=pl.col("seconds").sum() / 60)
        .filter(pl.col("label").count().over("kind") > 0)
        .sort("day", "kind", "label", nulls_last=True)
    )


def widen(
    days: pl.Series, slots: pl.DataFrame, state: pl.Expr, slot_minutes: int, day_start_hour: int
) -> pl.DataFrame:
    """A row a day and a column a slot, right round the clock so that wearers can be stacked."""
    starts = pl.select(clock(pl.int_range(0, MINUTES_A_DAY, slot_minutes), day_start_hour))
    wide = slots.select("day", "start", state=state).pivot(
        "start", on_columns=starts.to_series(), index="day", values="state"
    )
    rows = days.to_frame().join(wide, on="day", how="full", coalesce=True)
    return rows.with_columns(pl.exclude("day").fill_null(MISSING)).sort("day")
