"""What would be lost by making several people one."""

from dataclasses import dataclass

import polars as pl

from dayprint.social.identity.decisions import COMPANY
from dayprint.text import folded

_MARK_FOR = {"picture": "not a person", "mirror": "wearer"}


@dataclass(frozen=True)
class Conflicts:
    """Of each, only one can stay. Each is empty where there is nothing to choose."""

    names: tuple[str, ...]
    marks: tuple[str, ...]
    """`company` comes first."""


def find_conflicts(people: pl.DataFrame) -> Conflicts:
    """`people` are their rows of the `people` table."""
    names = {folded(name): name for name in people["name"].drop_nulls()}
    marks = set(people.filter("decided")["status"])
    companions = people.filter(status=COMPANY)
    if companions.height and not marks:
        # These statuses go by a share of the sightings, so the larger part would decide them.
        unreal = people.filter(pl.col("status").is_in(list(_MARK_FOR)))
        if unreal["sightings"].sum() >= companions["sightings"].sum():
            marks = {_MARK_FOR[status] for status in unreal["status"]}
    if companions.height:
        marks.add(COMPANY)
    return Conflicts(
        tuple(names.values()) if len(names) > 1 else (),
        tuple(sorted(marks)) if len(marks) > 1 else (),
    )
