"""Label distributions as vectors: how any group of observations is compared with another."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy

from dayprint.routines.arrays import Floats, Ints, unit
from dayprint.routines.words import NO_OBJECTS

MOST_LABELS = 1000
"""Per kind. Rarer labels than these, as in a free-text diary, are like nothing else."""

KINSHIP = 0.2
"""How alike two labels of one family are, against 1 for the same label."""

_ACTIVITY_FAMILIES = {
    "travel": ("public transport", "driving", "plane"),
    "on foot or bicycle": ("walking outdoor", "walking indoor", "biking"),
    "meals": ("drinking together", "drinking/eating alone", "eating together"),
    "company": ("socializing", "talking", "meeting", "attending a seminar"),
    "housework": ("cleaning and chores", "cooking"),
    "leisure": ("TV", "resting", "reading", "mobile"),
}
_FAMILY_OF = {name: family for family, names in _ACTIVITY_FAMILIES.items() for name in names}


@dataclass(frozen=True)
class LabelMixes:
    labels: pl.DataFrame
    """A row a column of `marks`: its `kind`, its `name`, and whether it is a `family`."""
    marks: "scipy.sparse.csr_array"
    """A row an observation, with a 1 for each of its labels."""
    emphasis: Floats
    weight: Floats
    """Each observation's minutes."""

    def minutes(self, group: Ints) -> Floats:
        """The minutes in each group. Here and below, `group` numbers each observation's from 0."""
        return np.asarray(np.bincount(group, self.weight), dtype=float)

    def shares(self, group: Ints) -> "scipy.sparse.csr_array":
        """The share of each group's time that has each label."""
        part = self.weight / self.minutes(group)[group]
        return scipy.sparse.csr_array((part, (group, np.arange(len(group))))) @ self.marks

    def vectors(self, group: Ints) -> Floats:
        """Unit vectors, a row a group, whose dot product is 1 for the same mix of labels.

        Each kind has an equal say.
        """
        vectors = self.shares(group).astype(np.float32).toarray() * self.emphasis
        for kind in self.labels["kind"].unique():
            columns = (self.labels["kind"] == kind).to_numpy()
            vectors[:, columns] = unit(vectors[:, columns])
        return unit(vectors)


def build_mixes(observations: pl.DataFrame) -> LabelMixes:
    objects = pl.col("objects").list.unique()
    sources = [
        ("activity", False, pl.col("activity")),
        ("activity", True, pl.col("activity").replace_strict(_FAMILY_OF, default=None)),
        ("scene", False, pl.col("scene")),
        ("scene", True, pl.col("place")),
        ("objects", False, pl.when(objects.list.len() == 0).then([NO_OBJECTS]).otherwise(objects)),
    ]
    labels, marks = [], []
    for kind, family, source in sources:
        seen = observations.select(name=source).with_row_index("observation")
        if kind == "objects":
            seen = seen.explode("name", empty_as_null=True)
        counts = seen["name"].drop_nulls().value_counts()
        names = counts.sort("count", "name", descending=[True, False]).head(MOST_LABELS)
        pairs = seen.join(names.with_row_index("label"), on="name")
        where = pairs["observation"].to_numpy(), pairs["label"].to_numpy()
        shape = observations.height, names.height
        marks.append(scipy.sparse.csr_array((np.ones(pairs.height), where), shape=shape))
        labels.append(names.with_columns(kind=pl.lit(kind), family=family))

    # As in text search, an object that is nearly always in view says little.
    telling = (1 + observations.height / pl.col("count")).log().clip(upper_bound=3) / 3
    emphasis = (
        pl.when("family")
        .then((KINSHIP / (1 - KINSHIP)) ** 0.5)
        .when(pl.col("kind") != "objects")
        .then(1)
        .when(pl.col("name") == NO_OBJECTS)
        .then(0.25)
        .otherwise(telling)
    )
    table = pl.concat(labels)
    return LabelMixes(
        table.select("kind", "name", "family"),
        scipy.sparse.hstack(marks, format="csr"),
        table.select(emphasis.cast(pl.Float32)).to_series().to_numpy(),
        observations["weight"].to_numpy() / 60_000,
    )
