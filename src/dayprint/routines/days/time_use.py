"""Days as time-use researchers know them: minutes per label, and sequences of states."""

import polars as pl

from dayprint.fields import ACTIVITY, OBJECTS, PLACE, SCENE, Field, Fields
from dayprint.routines.tables import MISSING
from dayprint.routines.words import NO_OBJECTS
from dayprint.schema import Tables
from dayprint.timeline import WEARING, SlotGrid


def count_minutes(observations: pl.DataFrame, fields: Fields) -> pl.DataFrame:
    """Minutes and bouts by day and label. Within a kind, minutes add up to the worn time."""
    kinds = [
        observations.select("day", "seconds", wearing=WEARING, label=timed_label(field))
        .with_columns(bout=pl.struct("wearing", "label").rle_id())
        .group_by("day", "label")
        .agg(minutes=pl.col("seconds").sum() / 60, bouts=pl.col("bout").n_unique())
        .with_columns(kind=pl.lit(field.name))
        for field in fields
        if field.is_timed
    ]
    has_any_label = pl.col("label").count().over("kind") > 0
    return pl.concat(kinds).filter(has_any_label).sort("day", "kind", "label", nulls_last=True)


def states(groups: pl.DataFrame) -> dict[str, pl.Expr]:
    """The ways to give a summarised group one label, most telling first."""
    known = {
        field.name: timed_label(field)
        for field in (ACTIVITY, PLACE)
        if groups.select(timed_label(field).count()).item()
    }
    objects = pl.col(OBJECTS.name)
    main_object = pl.when(objects.is_not_null()).then(objects.list.first().fill_null(NO_OBJECTS))
    return known or {"object": main_object}


def find_sequences(days: pl.Series, slots: pl.DataFrame, grid: SlotGrid) -> Tables:
    most_telling, *_ = states(slots).values()
    pattern = pl.format("P{}", pl.col("pattern").fill_null(0))
    return {
        "sequences": _widen(days, slots, most_telling, grid),
        "pattern_sequences": _widen(days, slots, pattern, grid),
    }


def timed_label(field: Field) -> pl.Expr:
    """What time use counts. A scene outside Places365 has no coarse place, and so is its own."""
    return pl.coalesce(PLACE.name, SCENE.name) if field == PLACE else pl.col(field.name)


def _widen(days: pl.Series, slots: pl.DataFrame, state: pl.Expr, grid: SlotGrid) -> pl.DataFrame:
    """A row a day and a column a slot, right round the clock so that wearers can be stacked."""
    wide = slots.select("day", "start", state=state).pivot(
        "start", on_columns=grid.starts(), index="day", values="state"
    )
    rows = days.to_frame().join(wide, on="day", how="full", coalesce=True)
    return rows.with_columns(pl.exclude("day").fill_null(MISSING)).sort("day")
