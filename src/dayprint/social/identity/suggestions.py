"""Pairs of people who may be one, for the user to settle."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.social.identity.decisions import People
from dayprint.social.identity.vectors import SCALES, unit

_SCHEMA = {"person_a": pl.String, "person_b": pl.String, "similarity": pl.Float64}
_MOST_PEOPLE = 4000  # Those seen least hardly move a count.
_LENIENCE = 0.12


def suggest_merges(
    faces: pl.DataFrame,
    descriptors: NDArray[Any] | None,
    descriptor_name: str,
    people: People,
    limit: int = 20,
) -> pl.DataFrame:
    """`person_a`, `person_b` and their `similarity`, likeliest first; `person_a` has more faces.

    Never two who share a photo, have different names, or were told apart by the user, and nobody
    who is marked as not a person. Without descriptors there are no suggestions.
    """
    real = people.people.filter(pl.col("status").ne_missing("not a person"))
    seen = faces.select("face", "photo_id").with_row_index("row").join(people.faces, "face")
    groups = (
        seen.join(real, "person")
        .group_by("person", "name")
        .agg(pl.col("row").sort(), size=pl.len())
        .sort("size", "person", descending=[True, False])
        .head(_MOST_PEOPLE)
        .with_row_index("index")
    )
    if descriptors is None or groups.height < 2:
        return pl.DataFrame(schema=_SCHEMA)
    scale = SCALES[descriptor_name]
    vectors = descriptors[:, : scale.size]
    centres = np.stack([unit(vectors[rows]).mean(axis=0) for rows in groups["row"].to_list()])
    similarity = np.triu(centres @ centres.T, 1)

    seen = seen.join(groups.select("person", "index"), "person")
    for key in ("photo_id", "group"):  # Only the user puts one group's faces into two people.
        sharing = seen.select(key, "index").unique()
        a, b = sharing.join(sharing, key).select("index", "index_right").to_numpy().T
        similarity[a, b] = 0
    named = groups.drop_nulls("name").select("index", pl.col("name").str.to_lowercase())
    names = named["name"].to_numpy()
    similarity[np.ix_(named["index"].to_numpy(), named["index"].to_numpy())] *= (
        names == names[:, None]
    )

    a, b = np.nonzero(similarity > 1 - scale.cut - _LENIENCE)
    best = np.argsort(-similarity[a, b], kind="stable")[:limit]
    a, b, ids = a[best], b[best], groups["person"]
    return pl.DataFrame([ids[a], ids[b], pl.Series(similarity[a, b])], schema=_SCHEMA)
