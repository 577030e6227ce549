"""Lay people's labels over a timeline's first ones. They never feed back into the reading."""

from functools import cache

import polars as pl

from dayprint import sources
from dayprint.fields import ACTIVITY, EDGE, PLACE, SETTING, Field, Fields
from dayprint.stages.read.meanings import NOT_OBSERVED, with_dictionaries
from dayprint.store import Store
from dayprint.vocabulary.situations import SITUATIONS

_SITES = {(one.place, one.setting) for one in SITUATIONS}
_ONLY_SETTING = {
    place: setting
    for place, setting in _SITES
    if sum((place, other) in _SITES for other in SETTING.known) == 1
}
"""A home is indoors, but a restaurant may have a terrace."""


def with_corrections(photos: pl.DataFrame, fields: Fields) -> pl.DataFrame:
    """Each field and its origin, from `first_<field>` and `corrected_<field>`."""
    is_sure = _correction(ACTIVITY).is_not_null() & pl.col("read_confidence").is_not_null()
    return (
        photos.with_columns(pl.when("usable").then(_correction(one)) for one in (*fields, EDGE))
        .with_columns(_label(one).alias(one.name) for one in fields)
        .with_columns(
            *(_origin(one).alias(one.origin) for one in fields),
            confidence=pl.when(is_sure).then(1.0).otherwise("read_confidence"),
        )
    )


def with_latest_corrections(store: Store, photos: pl.DataFrame, fields: Fields) -> pl.DataFrame:
    """Some rows of a timeline that was read earlier, with the corrections that are stored now.

    Those that were coded as not observed are usable again, until `without_unobserved` has its turn.
    """
    was_unseen = pl.col("unusable").eq_missing(NOT_OBSERVED)
    photos = photos.with_columns(
        pl.col("usable") | was_unseen, pl.when(~was_unseen).then("unusable")
    )
    stored = store.corrections.of(photos["id"], (*fields, EDGE))
    photos = photos.drop(stored.columns[1:]).join(stored, "id", maintain_order="left")
    over_codes = [
        pl.coalesce(_correction(one), f"{one.name}_coded")
        for one in fields
        if f"{one.name}_coded" in photos
    ]
    return with_dictionaries(with_corrections(photos.with_columns(over_codes), fields), fields)


def in_one_spelling(photos: pl.DataFrame, fields: Fields) -> pl.DataFrame:
    """Two tables, or a table and a correction, may spell one label differently."""
    respelt = []
    for field in fields:
        column, labels = pl.col(field.name), photos[field.name]
        labels = (labels.explode() if field.is_list else labels).drop_nulls().unique()
        if set(labels) <= set(field.known):
            continue
        spelling = {a: b for a, b in sources.unify_labels(labels, field.name).items() if a != b}
        if spelling and field.is_list:
            respelt.append(column.list.eval(pl.element().replace(spelling)))
        elif spelling:
            respelt.append(column.replace(spelling))
    return photos.with_columns(respelt)


def _correction(field: Field) -> pl.Expr:
    return pl.col(f"corrected_{field.name}")


@cache
def _label(field: Field) -> pl.Expr:
    """A field's own correction comes first, and then what follows from another's."""
    label = pl.col(f"first_{field.name}")
    if field.follows:
        leader = pl.col(f"corrected_{field.follows}")
        label = pl.when(leader.is_null()).then(label).otherwise(field.looked_up(leader))
    return pl.coalesce(_correction(field), *_implied(field), label)


def _implied(field: Field) -> list[pl.Expr]:
    if field != SETTING:
        return []
    return [_correction(PLACE).replace_strict(_ONLY_SETTING, default=None, return_dtype=pl.String)]


@cache
def _origin(field: Field) -> pl.Expr:
    said = [_correction(field).is_not_null(), *(one.is_not_null() for one in _implied(field))]
    if field.follows:
        said.append(field.looked_up(pl.col(f"corrected_{field.follows}")).is_not_null())
    uncorrected = pl.when(pl.col("file").is_null()).then(pl.lit("table")).otherwise(pl.lit("model"))
    origin = pl.when(pl.any_horizontal(said)).then(pl.lit("person")).otherwise(uncorrected)
    return pl.when(pl.col(field.name).is_not_null()).then(origin)
