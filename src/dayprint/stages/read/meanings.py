"""What a label implies: its coarse label in a dictionary, or that nothing was observed."""

import polars as pl

from dayprint import sources
from dayprint.fields import PEOPLE, Field, Fields, is_not_observed, names

NOT_OBSERVED = "coded as not observed"
"""Why such a photo is `unusable`."""
UNLABELLED = "unlabelled"
"""Stands, in a sample, for the coarse label of a code that the dictionary lacks."""


def coarse_labels(field: Field, fine: pl.Series) -> pl.Series:
    """Null for a code that the field's dictionary lacks. What was not observed stays so."""
    by_key = {sources.label_key(code): label for code, label in field.lookup.items()}
    coarse = {
        code: code if is_not_observed(code) else by_key.get(sources.label_key(code))
        for code in fine.drop_nulls().unique()
    }
    return fine.replace_strict(coarse, default=None, return_dtype=pl.String).cast(pl.String)


def coarse_codes(field: Field, fine: pl.Series) -> pl.Series:
    """For a sample. A code that the dictionary lacks is still an answer: none of its labels."""
    coarse = coarse_labels(field, fine)
    return coarse.set(coarse.is_null() & fine.is_not_null(), UNLABELLED)


def with_dictionaries(photos: pl.DataFrame, fields: Fields) -> pl.DataFrame:
    """Give a timeline's coarse fields their labels, from its fine ones as they are now."""
    for field in fields:
        if field.coarsens:
            photos = _coarsened(photos, field, field.coarsens)
    return photos


def with_coarse_answers(answers: pl.DataFrame, fields: Fields) -> pl.DataFrame:
    """Whoever gives a fine code has given its coarse one too, unless they gave another."""
    parts = [answers]
    for field in (one for one in fields if one.coarsens):
        fine = answers.filter(field=field.coarsens)
        coarse = coarse_codes(field, fine["label"])
        parts.append(fine.with_columns(coarse, field=pl.lit(field.name)))
    return pl.concat(parts).unique(["id", "field", "coder"], keep="first", maintain_order=True)


def without_unobserved(photos: pl.DataFrame, fields: Fields) -> pl.DataFrame:
    """A photo that any field codes as not observed is unusable, like a dark one.

    The time that its neighbours stand for is their own, so nothing of theirs changes.
    """
    unseen = {
        one.name: codes
        for one in fields
        if not one.is_list
        if (codes := [*filter(is_not_observed, photos[one.name].drop_nulls().unique())])
    }
    if not unseen:
        return photos
    is_unseen = pl.any_horizontal(pl.col(name).is_in(codes) for name, codes in unseen.items())
    is_unseen = is_unseen.fill_null(False)
    told = [*names(fields), PEOPLE.name, "faces", "confidence", "person_near"]
    told += [f"photo_{one.name}" for one in fields] + [one.origin for one in fields]
    return photos.with_columns(
        pl.when(~is_unseen).then(pl.col([name for name in told if name in photos])),
        pl.when(is_unseen).then("instant").otherwise("since").alias("since"),
        pl.when(is_unseen).then("instant").otherwise("until").alias("until"),
        seconds=pl.col("seconds") * ~is_unseen,
        usable=pl.col("usable") & ~is_unseen,
        unusable=pl.when(is_unseen).then(pl.lit(NOT_OBSERVED)).otherwise("unusable"),
    )


def _coarsened(photos: pl.DataFrame, field: Field, fine: str) -> pl.DataFrame:
    """A person's coarse code comes first, then their fine one, and then a table's coarse one."""

    def of(prefix: str) -> pl.Expr:
        return pl.lit(coarse_labels(field, photos[f"{prefix}{fine}"]))

    name = field.name
    of_table = pl.when(pl.col("file").is_null()).then(f"first_{name}")
    first = pl.coalesce(of_table, of("first_"))
    corrected = pl.coalesce(f"corrected_{name}", of("corrected_"))
    label = pl.coalesce(corrected, pl.when(pl.col(f"corrected_{fine}").is_null()).then(first))
    uncorrected = pl.when(pl.col("file").is_null()).then(pl.lit("table")).otherwise(pl.lit("model"))
    origin = pl.when(corrected.is_not_null()).then(pl.lit("person")).otherwise(uncorrected)
    return photos.with_columns(
        label.alias(name),
        first.alias(f"first_{name}"),
        corrected.alias(f"corrected_{name}"),
        of("photo_").alias(f"photo_{name}"),
        pl.when(label.is_not_null()).then(origin).alias(field.origin),
    )
