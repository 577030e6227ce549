"""Pairs of people who may be one, for the user to decide on."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.social.identity.calibration import CALIBRATIONS
from dayprint.social.identity.decisions import People
from dayprint.social.identity.vectors import Floats
from dayprint.text import folded
from dayprint.vectors import unit

_SCHEMA = {"person_a": pl.String, "person_b": pl.String, "similarity": pl.Float64}
_MOST_PEOPLE = 4000  # Those seen least hardly move a count.
BEYOND_THE_CUT = 0.12
"""How much farther apart than the cut a suggested pair may be. No benchmark scores this."""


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
    candidates = (
        seen.join(real, "person")
        .group_by("person", "name")
        .agg(pl.col("row").sort(), size=pl.len())
        .sort("size", "person", descending=[True, False])
        .head(_MOST_PEOPLE)
        .with_row_index("index")
    )
    if descriptors is None or candidates.height < 2:
        return pl.DataFrame(schema=_SCHEMA)
    calibration = CALIBRATIONS[descriptor_name]
    vectors = descriptors[:, : calibration.face_length]
    centres = np.stack(
        [
            unit(vectors[rows].astype(np.float32)).mean(axis=0)
            for rows in candidates["row"].to_list()
        ]
    )
    similarity = np.triu(centres @ centres.T, 1)
    _rule_out(similarity, candidates, seen, people)

    first, second = np.nonzero(similarity > 1 - calibration.cut - BEYOND_THE_CUT)
    best = np.argsort(-similarity[first, second], kind="stable")[:limit]
    first, second = first[best], second[best]
    ids = candidates["person"]
    return pl.DataFrame([ids[first], ids[second], pl.Series(similarity[first, second])], _SCHEMA)


def _rule_out(
    similarity: Floats, candidates: pl.DataFrame, seen: pl.DataFrame, people: People
) -> None:
    """Set to 0 the pairs that are known to be two people."""
    seen = seen.join(candidates.select("person", "index"), "person")
    for shared in ("photo_id", "group"):  # Only the user puts one group's faces into two people.
        sharing = seen.select(shared, "index").unique()
        pairs = sharing.join(sharing, shared)
        similarity[pairs["index"].to_numpy(), pairs["index_right"].to_numpy()] = 0
    index = dict(candidates.select("person", "index").iter_rows())
    for one, other in people.apart:
        if one in index and other in index:
            similarity[index[one], index[other]] = similarity[index[other], index[one]] = 0
    named = candidates.drop_nulls("name")
    indices = named["index"].to_numpy()
    names = np.array([folded(name) for name in named["name"]])
    similarity[np.ix_(indices, indices)] *= names == names[:, None]
