"""Which id each cluster of a new grouping inherits, or is issued."""

from typing import Any

import polars as pl

from dayprint.social.identity.decisions import person_id
from dayprint.social.identity.replay import Replay

MOSTLY = 0.5


def look_up(column: str, ids: dict[Any, Any]) -> pl.Expr:
    return pl.col(column).replace_strict(ids, default=None, return_dtype=pl.String)


def give_ids(faces: pl.DataFrame, issued: int, said: Replay) -> tuple[pl.DataFrame, int]:
    """Give each face its cluster's id, unless it `stays` with someone whom the user decided on.

    A cluster `is_claimed` if its id is such a person's.
    """
    ids = _inherited_ids(faces, said)
    inherited = look_up("cluster", ids)
    is_claimed = inherited.is_in(faces.filter("anchored")["group"].unique().implode())
    is_with_them = pl.col("decided").any().over("cluster", "person") & pl.col("group").is_not_null()
    stays = pl.col("anchored") | (pl.col("group") == inherited) | (is_claimed & is_with_them)
    faces = faces.with_columns(stays=stays.fill_null(False), is_claimed=is_claimed.fill_null(False))
    for cluster in faces.filter(~pl.col("stays"))["cluster"].drop_nulls():
        if cluster not in ids:
            issued += 1
            ids[cluster] = person_id(issued)
    return faces.with_columns(
        group=pl.when("stays").then("group").otherwise(look_up("cluster", ids)),
        follows=pl.when("stays").then("follows"),
    ), issued


def _inherited_ids(faces: pl.DataFrame, said: Replay) -> dict[int, str]:
    """An id claims the cluster that has most of its faces, and a cluster takes its largest claim.

    Of someone whom the user decided on, only the anchored faces make a claim, so that whatever
    another grouping added to them is let go again. Their main cluster is theirs before any other
    claim, unless they were dismissed: a few such faces must not take a companion with them.
    """
    anchored, size = pl.col("anchored"), pl.col("size")
    is_decided_on = pl.col("group").is_in(faces.filter(anchored)["group"].unique().implode())
    dismissed = [person for person in said.marks if said.is_dismissed(person)]
    parts = (
        faces.drop_nulls("cluster")
        .with_columns(
            cluster_size=pl.len().over("cluster"), claim=pl.len().over("cluster", "group")
        )
        .filter(anchored == is_decided_on)
        .group_by("cluster", "group", pl.when(anchored).then("person"), maintain_order=True)
        .agg(pl.first("anchored", "cluster_size", "claim"), size=pl.len())
        .sort(size, descending=True, maintain_order=True)
    )
    has_most = pl.struct("group", "person").is_first_distinct()
    fills_it = anchored & (size >= MOSTLY * pl.col("cluster_size"))
    is_main = anchored & pl.col("person").is_first_distinct() & ~pl.col("person").is_in(dismissed)
    claims = (
        parts.with_columns(is_main=is_main)
        .filter(has_most | fills_it)
        .sort("is_main", "claim", descending=True, maintain_order=True)
    )
    return dict(claims.unique("cluster", keep="first").select("cluster", "group").iter_rows())
