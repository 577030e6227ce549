"""From groups of faces to people: ids that last, with the user's decisions on top."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.social.identity.decisions import KEPT, Decision, People, person_id
from dayprint.social.identity.grouping import group_faces
from dayprint.social.identity.vectors import SCALES, Vectors, read_descriptors
from dayprint.social.settings import SocialSettings


def identify_people(
    faces: pl.DataFrame,
    descriptors: NDArray[Any] | None,
    descriptor_name: str,
    settings: SocialSettings,
    decisions: Sequence[Decision] = (),
    issued: int = 0,
) -> People:
    """Say who each of one wearer's `faces` is. They come in order of `instant`.

    `faces` carries the `KEPT` columns from the last call, null for new faces. Once `descriptors`
    are erased, those stand in for them, and decisions can still be made and undone.
    """
    anchors = {face: group for one in reversed(decisions) for face, group in one.anchors.items()}
    moved = {face for one in decisions for face in one.faces}
    faces = faces.with_columns(
        **{name: pl.lit(None, dtype) for name, dtype in KEPT.items() if name not in faces}
    ).cast(pl.Schema(KEPT))
    anchor = pl.col("face").replace_strict(anchors, default=None, return_dtype=pl.String)
    faces = faces.with_columns(
        group=pl.coalesce(anchor, "group"),
        anchored=anchor.is_not_null(),
        settled=anchor.is_not_null() | pl.col("face").is_in(moved),
    )
    # A split names its new person itself, so that the id comes back whenever it is replayed.
    issued = max([issued, *(int(one.person[1:]) for one in decisions)])
    if descriptors is not None and faces.height:
        scale = SCALES[descriptor_name]
        looks = read_descriptors(descriptors, scale)
        clusters, vectors = group_faces(faces, looks, scale, settings), looks.face
        faces = faces.with_columns(cluster=pl.Series(clusters).replace(-1, None))
        faces, issued = _inherit_ids(faces, issued)
        faces = _take_sides(_replay(faces, decisions), vectors)
        faces = faces.with_columns(variation=_variation(faces, vectors) / scale.still)
    faces = _replay(faces, decisions)
    return People(faces.select("face", *KEPT), _names_and_marks(faces, decisions), issued)


def _inherit_ids(faces: pl.DataFrame, issued: int) -> tuple[pl.DataFrame, int]:
    """An id goes to the cluster that has most of its faces, and a cluster takes its commonest.

    An id that the user has decided on also goes to any cluster that is mostly theirs.
    """
    decided = faces.filter("anchored")["group"].unique().implode()
    inherited = (
        faces.drop_nulls(["cluster", "group"])
        .group_by("cluster", "group", maintain_order=True)
        .len()
        .sort("len", descending=True, maintain_order=True)
        .filter(
            pl.col("group").is_first_distinct()
            | (pl.col("group").is_in(decided) & pl.col("cluster").is_first_distinct())
        )
        .unique("cluster", keep="first")
    )
    ids = dict(inherited.select("cluster", "group").iter_rows())
    for cluster in faces.filter(~pl.col("anchored"))["cluster"].drop_nulls():
        if cluster not in ids:
            issued += 1
            ids[cluster] = person_id(issued)
    own = pl.col("cluster").replace_strict(ids, default=None, return_dtype=pl.String)
    return faces.with_columns(group=pl.when("anchored").then("group").otherwise(own)), issued


def _replay(faces: pl.DataFrame, decisions: Sequence[Decision]) -> pl.DataFrame:
    """Set `person` from `group`. Going backwards, each id's final owner is already known."""
    owner: dict[str, str] = {}
    moved: dict[str, str] = {}
    for one in reversed(decisions):
        final = owner.get(one.person, one.person)
        if one.kind == "merge" and one.value:
            owner[one.value] = final
        for face in one.faces:
            moved.setdefault(face, final)
    by_face = pl.col("face").replace_strict(moved, default=None, return_dtype=pl.String)
    return faces.with_columns(person=pl.coalesce(by_face, pl.col("group").replace(owner)))


def _take_sides(faces: pl.DataFrame, vectors: Vectors) -> pl.DataFrame:
    """Where a cluster holds people whom the user told apart, its other faces join the likeliest."""
    rows = faces.with_row_index("row")
    settled = dict(rows.filter("settled").group_by("person").agg("row").iter_rows())
    person, group = faces["person"].to_numpy(), faces["group"].to_numpy().copy()
    contested = rows.drop_nulls("cluster").filter(pl.col("person").n_unique().over("cluster") > 1)
    for cluster in contested.partition_by("cluster"):
        free = cluster.filter(~pl.col("settled"))["row"].to_numpy()
        if len(free) and person[free[0]] in settled:
            sides = cluster["person"].unique().sort().to_numpy()
            centres = np.stack([vectors[settled[side]].mean(axis=0) for side in sides])
            chosen = sides[(vectors[free] @ centres.T).argmax(axis=1)]
            group[free] = np.where(chosen == person[free], group[free], chosen)
    return faces.with_columns(group=pl.Series(group.tolist(), dtype=pl.String))


def _variation(faces: pl.DataFrame, vectors: Vectors) -> pl.Series:
    """From a sighting at least a minute before, since nobody changes between frames of a video."""
    rows = faces.select("cluster", "instant").with_row_index("row").drop_nulls()
    pairs = rows.with_columns(pl.col("instant") - pl.duration(minutes=1)).join_asof(
        rows.rename({"row": "before"}), on="instant", by="cluster", check_sortedness=False
    )
    row, before = pairs.select("row", "before").drop_nulls().to_numpy().T
    distances = np.full(faces.height, np.nan)
    distances[row] = 1 - np.einsum("ij,ij->i", vectors[row], vectors[before])
    return pl.Series(distances.round(4), nan_to_null=True)


def _names_and_marks(faces: pl.DataFrame, decisions: Sequence[Decision]) -> pl.DataFrame:
    said: dict[str, dict[str, str | None]] = {"name": {}, "mark": {}}
    for one in decisions:
        if one.kind in said:
            said[one.kind][one.person] = one.value
        elif one.kind == "merge" and one.value:
            for values in said.values():
                values[one.person] = values.get(one.person) or values.get(one.value)
    ids = sorted(faces["person"].drop_nulls().unique(), key=lambda id_: (len(id_), id_))
    return pl.DataFrame(
        [(id_, said["name"].get(id_), said["mark"].get(id_)) for id_ in ids],
        schema=dict.fromkeys(("person", "name", "status"), pl.String),
        orient="row",
    )
