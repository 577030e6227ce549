"""Mixes of labels as vectors: how any group of observations is compared with another.

The weights were set by judgement on simulated wearers, with the four real label tables in view.
"""

from dataclasses import dataclass

import numpy as np
import polars as pl
import scipy

from dayprint.fields import ACTIVITY, OBJECTS, PLACE, SCENE
from dayprint.routines.arrays import Floats, Ints
from dayprint.routines.observed.observations import WEIGHT_A_MINUTE
from dayprint.routines.words import NO_OBJECTS
from dayprint.vectors import unit

MOST_LABELS = 1000
"""Per kind. Rarer labels than these, as in a free-text diary, are like nothing else."""

KINSHIP = 0.2
"""How alike two labels of one family are, against 1 for the same label."""
NO_OBJECTS_EMPHASIS = 0.25
FULL_RARITY = 3
"""The rarity, log(1 + observations ÷ sightings), from which an object has its full say."""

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
    """How much each label counts."""
    weight: Floats
    """Each observation's minutes."""

    def minutes(self, group: Ints) -> Floats:
        """The minutes in each group. Here and below, `group` numbers each observation's from 0."""
        return np.asarray(np.bincount(group, self.weight), dtype=float)

    def shares(self, group: Ints) -> "scipy.sparse.csr_array":
        """The share of each group's time that has each label."""
        part = self.weight / self.minutes(group)[group]
        groups_by_observations = scipy.sparse.csr_array((part, (group, np.arange(len(group)))))
        return groups_by_observations @ self.marks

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
    activity, objects = pl.col(ACTIVITY.name), pl.col(OBJECTS.name).list.unique()
    objects_or_none = pl.when(objects.list.len() == 0).then([NO_OBJECTS]).otherwise(objects)
    # Each is a field, whether these are the families of its labels, and where to read them.
    sources = [
        (ACTIVITY, False, activity),
        (ACTIVITY, True, activity.replace_strict(_FAMILY_OF, default=None)),
        (SCENE, False, pl.col(SCENE.name)),
        (SCENE, True, pl.col(PLACE.name)),
        (OBJECTS, False, objects_or_none),
    ]
    labels, marks = [], []
    for field, family, source in sources:
        seen = observations.select(name=source).with_row_index("observation")
        if field.is_list:
            seen = seen.explode("name", empty_as_null=True)
        counts = seen["name"].drop_nulls().value_counts()
        commonest = counts.sort("count", "name", descending=[True, False]).head(MOST_LABELS)
        pairs = seen.join(commonest.with_row_index("label"), on="name")
        where = pairs["observation"].to_numpy(), pairs["label"].to_numpy()
        shape = observations.height, commonest.height
        marks.append(scipy.sparse.csr_array((np.ones(pairs.height), where), shape=shape))
        labels.append(commonest.with_columns(kind=pl.lit(field.name), family=family))

    table = pl.concat(labels)
    return LabelMixes(
        labels=table.select("kind", "name", "family"),
        marks=scipy.sparse.hstack(marks, format="csr"),
        emphasis=table.select(_emphasis(observations.height)).to_series().to_numpy(),
        weight=observations["weight"].to_numpy() / WEIGHT_A_MINUTE,
    )


def _emphasis(observations: int) -> pl.Expr:
    # As in text search, an object that is nearly always in view says little.
    rarity = (1 + observations / pl.col("count")).log()
    # With this length along their family's axis, two of its labels have a cosine of KINSHIP.
    of_a_family = (KINSHIP / (1 - KINSHIP)) ** 0.5
    return (
        pl.when("family")
        .then(of_a_family)
        .when(pl.col("kind") != OBJECTS.name)
        .then(1)
        .when(pl.col("name") == NO_OBJECTS)
        .then(NO_OBJECTS_EMPHASIS)
        .otherwise(rarity.clip(upper_bound=FULL_RARITY) / FULL_RARITY)
        .cast(pl.Float32)
    )
