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
from dayprint.social.identity.decisions import KEPT, Decision, People, person_number
from dayprint.social.identity.grouping import group_faces
from dayprint.social.identity.ids import MOSTLY, give_ids, look_up
from dayprint.social.identity.replay import Replay
from dayprint.social.identity.vectors import UNGROUPED, Floats, Rows, read_descriptors, row_dots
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
    said = Replay(faces.clear(), decisions)
    if descriptors is not None and faces.height:
        calibration = CALIBRATIONS[descriptor_name]
        described = read_descriptors(descriptors, calibration)
        clusters = group_faces(faces, described, calibration, settings)
        faces = faces.with_columns(cluster=pl.Series(clusters).replace(UNGROUPED, None))
        faces, issued = give_ids(_with_people(faces, decisions), issued, said)
        faces = _take_sides(faces, decisions, described.face)
        change = _change_since_earlier(faces, described.face)
        faces = faces.with_columns(variation=change / calibration.picture_distance)
    faces = _with_people(faces, decisions)
    people = pl.DataFrame(
        [
            (id_, said.names.get(id_), said.marks.get(id_))
            for id_ in sorted(faces["person"].drop_nulls().unique(), key=person_number)
        ],
        schema=dict.fromkeys(("person", "name", "status"), pl.String),
        orient="row",
    )
    return People(faces.select("face", *KEPT), people, issued, said.told_apart())


def _with_anchors(faces: pl.DataFrame, decisions: Sequence[Decision]) -> pl.DataFrame:
    """Give each `anchored` face the group that its earliest decision remembers.

    A face is `decided` if it is anchored or was moved.
    """
    anchors: dict[str, str] = {}
    moved: set[str] = set()
    for one in reversed(decisions):
        anchors.update((face, group) for face, group in one.anchors.items() if group)
        moved.update(one.faces)
    missing = {name: pl.lit(None) for name in KEPT if name not in faces}
    faces = faces.with_columns(**missing).cast(pl.Schema(KEPT))
    anchor = look_up("face", anchors)
    return faces.with_columns(
        group=pl.coalesce(anchor, "group"),
        anchored=anchor.is_not_null(),
        decided=anchor.is_not_null() | pl.col("face").is_in(moved),
    )


def _with_people(faces: pl.DataFrame, decisions: Sequence[Decision]) -> pl.DataFrame:
    """Set `person` from `group` and `follows`, and number the last `move` that took each face."""
    spoken_of = list({person for one in decisions for person in one.people})
    may_change = (
        pl.col("decided") | pl.col("follows").is_not_null() | pl.col("group").is_in(spoken_of)
    )
    replay = Replay(faces.filter(may_change), decisions)
    return faces.with_columns(
        person=pl.coalesce(look_up("face", replay.person), "group"),
        move=pl.col("face").replace_strict(replay.last_move, default=None, return_dtype=pl.Int64),
    )


def _take_sides(
    faces: pl.DataFrame, decisions: Sequence[Decision], vectors: Floats
) -> pl.DataFrame:
    """Where a cluster is claimed, or mostly of faces that were moved, its newcomers join a person.

    A newcomer takes the group of the likeliest part of that person, and follows it if it was
    moved, so that undoing any decision takes the newcomer back too. `faces` still have the
    `person` that they had before this grouping.
    """
    # Faces that were moved before they had a group have no id with which to claim their cluster.
    gained = faces.filter("decided", ~pl.col("anchored"))["person"].unique().implode()
    is_mostly_moved = pl.col("person").is_in(gained).mean().over("cluster") >= MOSTLY
    is_settled = pl.col("stays") | pl.col("decided")
    faces = faces.with_columns(row=pl.int_range(pl.len()), is_settled=is_settled)
    contested = faces.drop_nulls("cluster").filter(
        pl.col("is_claimed") | is_mostly_moved, ~is_settled.all().over("cluster")
    )
    if contested.is_empty():
        return faces
    settled = _with_people(faces, decisions).filter("is_settled")
    rows_of = dict(settled.group_by("person").agg("row").iter_rows())
    parts = (
        settled.join(contested, "cluster", "semi")
        .sort("decided", "row", descending=[True, False])
        .group_by("cluster", "person", "group", "move", maintain_order=True)
        .agg("row", pl.col("face").first())
        .with_columns(follows=pl.when(pl.col("move").is_not_null()).then("face"))
        .partition_by("cluster", as_dict=True)
    )
    newcomers = contested.filter(~is_settled).partition_by("cluster", as_dict=True)
    joined = [
        _join_parts(newcomers[cluster]["row"].to_numpy(), theirs, rows_of, vectors)
        for cluster, theirs in parts.items()
    ]
    return faces.update(pl.concat(joined), on="row") if joined else faces


def _join_parts(
    rows: Rows, parts: pl.DataFrame, rows_of: dict[str, list[int]], vectors: Floats
) -> pl.DataFrame:
    """The `group` and `follows` for each of `rows`. Whole people are the surer guide."""

    def likeness(sides: list[list[int]]) -> Floats:
        centres: Floats = np.stack([vectors[side].mean(axis=0) for side in sides])
        return vectors[rows] @ centres.T

    people = parts["person"].unique(maintain_order=True).to_numpy()
    likeliest = people[likeness([rows_of[one] for one in people]).argmax(axis=1)]
    is_theirs = likeliest[:, None] == parts["person"].to_numpy()
    best: Rows = np.where(is_theirs, likeness(parts["row"].to_list()), -np.inf).argmax(axis=1)
    return parts.select("group", "follows")[best].with_columns(row=rows)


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
