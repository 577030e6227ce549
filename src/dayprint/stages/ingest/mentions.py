"""A table's rows that tell of a forgotten person or photo stay out, however they are edited.

Each mark holds for one date, since cameras use a name again and so may a diary.
"""

import polars as pl

from dayprint import sources
from dayprint.fields import PEOPLE
from dayprint.sources.tables.coding import PHOTO_NAME
from dayprint.stages.ingest.keys import hashes
from dayprint.store import Store, Wearer

_TIME = pl.col("time")
_SECOND = _TIME.dt.to_string("%T")


def marks_of_person(wearer: Wearer, person: str, rows: pl.DataFrame) -> pl.Series:
    """`rows` are the stored ones that name them."""
    dated = sources.localise(rows, wearer.clock.zone)
    return _marks(wearer, dated, "person", pl.lit(sources.label_key(person))).unique()


def marks_of_photos(wearer: Wearer, photos: pl.DataFrame) -> pl.Series:
    """The names and times of the `chosen` `photos`, unless one that stays has them too."""

    def marks(some: pl.DataFrame) -> pl.Series:
        named, taken = some.drop_nulls("photo"), some.drop_nulls("file")
        by_name = _marks(wearer, named, "photo", PHOTO_NAME)
        return pl.concat([by_name, _marks(wearer, taken, "second", _SECOND)])

    photos = photos.filter(pl.col("chosen").any().over(_TIME.dt.date()))
    going = marks(photos.filter("chosen"))
    staying = marks(photos.filter(~pl.col("chosen"), ~pl.col("is_code")))
    return going.filter(~going.is_in(staying.implode()))


def mentions_forgotten(store: Store, wearer: Wearer, rows: pl.DataFrame) -> pl.Series:
    if (forgotten := store.forgotten.marks()).is_empty():
        return pl.repeat(False, rows.height, eager=True)
    rows = sources.localise(rows, wearer.clock.zone).with_row_index()
    mentions = [(rows.filter(span=0), "second", _SECOND)]
    if "photo" in rows:
        mentions.append((rows.drop_nulls("photo"), "photo", PHOTO_NAME))
    if PEOPLE.name in rows:
        named = rows.explode(PEOPLE.name).drop_nulls(PEOPLE.name)
        keys = {name: sources.label_key(name) for name in named[PEOPLE.name].unique()}
        mentions.append((named, "person", pl.col(PEOPLE.name).replace(keys)))
    found = pl.concat(
        some["index"].filter(_marks(wearer, some, kind, what).is_in(forgotten.implode()))
        for some, kind, what in mentions
    )
    return rows["index"].is_in(found.implode())


def _marks(wearer: Wearer, rows: pl.DataFrame, kind: str, what: pl.Expr) -> pl.Series:
    dated = rows.with_columns(date=_TIME.dt.to_string("%F"), what=what)["date", "what"]
    return hashes(f"{wearer.id}|{kind}|{date}|{one}" for date, one in dated.iter_rows())
