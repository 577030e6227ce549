"""What the report says of the people whom a wearer met."""

import polars as pl

from dayprint.report.wearer import Row, Wearer

MOST_PEOPLE = 18
_FACES = 4


def person_cards(wearer: Wearer) -> list[Row]:
    """The longest companions, each with `pictures` of their clearest faces."""
    people = wearer.companions.head(MOST_PEOPLE)
    # The best face of each day comes first, so that a wrong grouping across days shows.
    faces = (
        wearer.tables["faces"]
        .filter(pl.col("person").is_in(people["person"].implode()))
        .sort(-pl.col("score") * pl.col("h").sqrt(), "time", "face")
        .sort(pl.int_range(pl.len()).over("person", "day"), maintain_order=True)
        .group_by("person", maintain_order=True)
        .agg(pl.col("face").head(_FACES))
    )
    chosen = dict(faces.iter_rows())
    return [
        row | {"pictures": list(filter(None, map(wearer.picture, chosen.get(row["person"], []))))}
        for row in people.iter_rows(named=True)
    ]


def not_company(wearer: Wearer) -> list[tuple[str, int]]:
    """How many were seen without an interaction, by status."""
    others = wearer.tables["people"].filter(interactions=0)
    return others.group_by("status").len().sort("len", "status", descending=[True, False]).rows()
