"""Patterns are found afresh each time, so a user's name for one must find it again."""

import polars as pl

from dayprint.fields import ACTIVITY, SCENE
from dayprint.schema import Tables

LEAST_SHARE = 0.25
"""Of the photos that were named, in the pattern. Set by judgement."""
LEAST_SHARE_BY_OBJECTS = 0.5
"""The same, for a pattern with no activity or scene to be known by."""


def known_by(pattern: dict[str, object]) -> str | None:
    """The field whose label says which habit a row of `patterns` is."""
    return next((one.name for one in (ACTIVITY, SCENE) if pattern[one.name] is not None), None)


def match_names(given: pl.DataFrame, patterns: pl.DataFrame, photos: pl.DataFrame) -> pl.DataFrame:
    """Each `naming` and its `name`, with a row for each `pattern` that bears it; null for none.

    `given` is as the store has it. A pattern must hold enough of the photos that were named, and
    have the label that most of them have now: what merely took over the hour is another habit.
    """
    labelled = photos.select("id", "pattern", "seconds", ACTIVITY.name, SCENE.name)
    namings = given.join(labelled, "id", "left").partition_by("name", "naming", as_dict=True)
    claims = []
    for (name, naming), named in namings.items():
        for pattern in patterns.iter_rows(named=True):
            held, field = (named["pattern"] == pattern["pattern"]).sum(), known_by(pattern)
            least = LEAST_SHARE if field else LEAST_SHARE_BY_OBJECTS
            if held >= least * named.height and (
                not field or _main(named, field) == pattern[field]
            ):
                claims.append((held, name, naming, pattern["pattern"]))
    # Where two habits have become one pattern, it keeps the name of the larger.
    bearers = {pattern: (name, naming) for _, name, naming, pattern in sorted(claims)}
    borne = [(*naming, pattern) for pattern, naming in bearers.items()]
    lost = [(*naming, None) for naming in namings if naming not in bearers.values()]
    schema = {"name": pl.String, "naming": pl.Int64, "pattern": pl.Int32}
    names = pl.DataFrame([*borne, *lost], schema, orient="row")
    return names.sort("pattern", "naming", nulls_last=True)


def named_patterns(given: pl.DataFrame, patterns: pl.DataFrame, photos: pl.DataFrame) -> Tables:
    """The tables `patterns`, with the user's names, and `pattern_names`."""
    names = match_names(given, patterns, photos)
    borne = names.drop_nulls("pattern")
    own = pl.col("pattern").replace_strict(borne["pattern"], borne["name"], default=None)
    return {
        "patterns": patterns.with_columns(name=pl.coalesce(own.cast(pl.String), "description")),
        "pattern_names": names,
    }


def about_lost_names(pattern_names: pl.DataFrame) -> list[str]:
    lost = pattern_names.filter(pl.col("pattern").is_null())
    return [
        f"The pattern of {wearer} that was named “{name}” is no longer found. The name returns "
        "if the pattern does, or can be given to another."
        for wearer, name in lost.select("wearer", "name").iter_rows()
    ]


def _main(photos: pl.DataFrame, field: str) -> str | None:
    seconds = photos.drop_nulls(field).group_by(field).agg(pl.sum("seconds"))
    ranked = seconds.sort("seconds", field, descending=[True, False])
    return ranked[field][0] if ranked.height else None
