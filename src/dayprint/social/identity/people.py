"""From groups of faces to people: ids that last, with the user's decisions on top.

A face's `cluster` is what this run's grouping found. Its `group` is the id that the cluster
inherits or is issued, and its `person` is that id after the user's merges and moves.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint.social.identity.calibration import CALIBRATIONS
from dayprint.social.identity.decisions import KEPT, Decision, People, person_id, person_number
from dayprint.social.identity.grouping import group_faces
from dayprint.social.identity.vectors import UNGROUPED, Floats, read_descriptors, row_dots
from dayprint.social.settings import SocialSettings

_TIME_TO_CHANGE = pl.duration(minutes=1)  # Nobody changes between frames of a video.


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
    faces = _with_anchors(faces, decisions)
    # A split names its new person itself, so that the id comes back whenever it is replayed.
    issued = max([issued, *(person_number(one.person) for one in decisions)])
    if descriptors is not None and faces.height:
        calibration = CALIBRATIONS[descriptor_name]
        described = read_descriptors(descriptors, calibration)
        clusters = group_faces(faces, described, calibration, settings)
        faces = faces.with_columns(cluster=pl.Series(clusters).replace(UNGROUPED, None))
        faces, issued = _inherit_ids(faces, issued)
        faces = _take_sides(_replay(faces, decisions), described.face)
        change = _change_since_earlier(faces, described.face)
        faces = faces.with_columns(variation=change / calibration.picture_distance)
    faces = _replay(faces, decisions)
    return People(faces.select("face", *KEPT), _names_and_marks(faces, decisions), issued)


def _with_anchors(faces: pl.DataFrame, decisions: Sequence[Decision]) -> pl.DataFrame:
    """Give each `anchored` face the group that its earliest decision remembers.

    A face is `decided` if it is anchored or was moved.
    """
    anchors: dict[str, str] = {}
    moved: set[str] = set()
    for one in reversed(decisions):
        anchors.update(one.anchors)
        moved.update(one.faces)
    missing = {name: pl.lit(None) for name in KEPT if name not in faces}
    faces = faces.with_columns(**missing).cast(pl.Schema(KEPT))
    anchor = _look_up("face", anchors)
    return faces.with_columns(
        group=pl.coalesce(anchor, "group"),
        anchored=anchor.is_not_null(),
        decided=anchor.is_not_null() | pl.col("face").is_in(moved),
    )


def _look_up(column: str, ids: dict[Any, str]) -> pl.Expr:
    return pl.col(column).replace_strict(ids, default=None, return_dtype=pl.String)


def _inherit_ids(faces: pl.DataFrame, issued: int) -> tuple[pl.DataFrame, int]:
    """An id goes to the cluster that has most of its faces, and a cluster takes its commonest.

    An id that the user has decided on also goes to any cluster that is mostly theirs.
    """
    largest_first = (
        faces.drop_nulls(["cluster", "group"])
        .group_by("cluster", "group", maintain_order=True)
        .len()
        .sort("len", descending=True, maintain_order=True)
    )
    most_of_the_id = pl.col("group").is_first_distinct()
    most_of_the_cluster = pl.col("cluster").is_first_distinct()
    decided_on = pl.col("group").is_in(faces.filter("anchored")["group"].unique().implode())
    claims = largest_first.filter(most_of_the_id | (decided_on & most_of_the_cluster))
    inherited = claims.unique("cluster", keep="first")
    ids = dict(inherited.select("cluster", "group").iter_rows())
    for cluster in faces.filter(~pl.col("anchored"))["cluster"].drop_nulls():
        if cluster not in ids:
            issued += 1
            ids[cluster] = person_id(issued)
    group = pl.when("anchored").then("group").otherwise(_look_up("cluster", ids))
    return faces.with_columns(group=group), issued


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
    person = pl.coalesce(_look_up("face", moved), pl.col("group").replace(owner))
    return faces.with_columns(person=person)


def _take_sides(faces: pl.DataFrame, vectors: Floats) -> pl.DataFrame:
    """Where a cluster holds people whom the user told apart, its other faces join the likeliest."""
    faces_by_row = faces.with_row_index("row")
    decided_rows = dict(faces_by_row.filter("decided").group_by("person").agg("row").iter_rows())
    person = faces["person"].to_numpy()
    group = faces["group"].to_numpy().copy()
    is_contested = pl.col("person").n_unique().over("cluster") > 1
    for cluster in faces_by_row.drop_nulls("cluster").filter(is_contested).partition_by("cluster"):
        free = cluster.filter(~pl.col("decided"))["row"].to_numpy()
        # The free faces of a cluster all have one person, the cluster's own.
        if not len(free) or person[free[0]] not in decided_rows:
            continue
        sides = cluster["person"].unique().sort().to_numpy()
        centres = np.stack([vectors[decided_rows[side]].mean(axis=0) for side in sides])
        likeliest = sides[(vectors[free] @ centres.T).argmax(axis=1)]
        group[free] = np.where(likeliest == person[free], group[free], likeliest)
    return faces.with_columns(group=pl.Series(group.tolist(), dtype=pl.String))


def _change_since_earlier(faces: pl.DataFrame, vectors: Floats) -> pl.Series:
    """Each face's cosine distance from its cluster's last that is `_TIME_TO_CHANGE` older."""
    grouped = faces.select("cluster", "instant").with_row_index("row").drop_nulls()
    pairs = grouped.with_columns(pl.col("instant") - _TIME_TO_CHANGE).join_asof(
        grouped.rename({"row": "earlier"}), on="instant", by="cluster", check_sortedness=False
    )
    rows, earlier = pairs.select("row", "earlier").drop_nulls().to_numpy().T
    distances = np.full(faces.height, np.nan)
    distances[rows] = 1 - row_dots(vectors[rows], vectors[earlier])
    return pl.Series(distances.round(4), nan_to_null=True)


def _names_and_marks(faces: pl.DataFrame, decisions: Sequence[Decision]) -> pl.DataFrame:
    names: dict[str, str | None] = {}
    marks: dict[str, str | None] = {}
    for one in decisions:
        if one.kind == "name":
            names[one.person] = one.value
        elif one.kind == "mark":
            marks[one.person] = one.value
        elif one.kind == "merge" and one.value:
            names[one.person] = names.get(one.person) or names.get(one.value)
            marks[one.person] = marks.get(one.person) or marks.get(one.value)
    ids = sorted(faces["person"].drop_nulls().unique(), key=person_number)
    return pl.DataFrame(
        [(id_, names.get(id_), marks.get(id_)) for id_ in ids],
        schema=dict.fromkeys(("person", "name", "status"), pl.String),
        orient="row",
    )
