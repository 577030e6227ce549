"""The events that a timeline's labels amount to. No embedding is needed."""

import polars as pl

from dayprint.fields import OF_AN_EVENT, names
from dayprint.timeline import RUN, with_edges


def find_events(photos: pl.DataFrame) -> pl.DataFrame:
    """Number each day's `event`s from 1, and give each the mean of its photos' `confidence`.

    `photos` is a timeline with the columns of `read_day`, and any corrections on top, which thus
    split an event. A row that was not read, such as a label table's, is in none.
    """
    alike = pl.struct("run", *names(OF_AN_EVENT), split=with_edges(pl.repeat(False, pl.len())))
    events = (
        photos.filter("usable", pl.col("confidence").is_not_null())
        .with_columns(run=RUN)
        .with_columns(event=(alike.rle_id().over("day") + 1).cast(pl.Int32))
        .select("id", "event", pl.col("confidence").mean().over("day", "event").round(3))
    )
    return photos.drop("event", "confidence").join(events, "id", "left", maintain_order="left")
