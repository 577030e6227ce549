"""Companions are there between their sightings too: through a sitting, and on the way."""

import polars as pl

from dayprint.social.settings import SocialSettings
from dayprint.social.together.interactions import minutes
from dayprint.social.together.sittings import ROWS
from dayprint.social.together.statuses import FEWEST_SIGHTINGS

LONGEST_UNSEEN = 4
"""At one table or on one journey, in multiples of `gap_minutes`."""


def find_presence(
    sightings: pl.DataFrame, photos: pl.DataFrame, shared: pl.DataFrame, settings: SocialSettings
) -> pl.DataFrame:
    """Each `person` and the `id` of each photo during which they are there, seen or not.

    `sightings` have `id`, `person` and `met`. `photos` are those of `read_occasions`, and `shared`
    those of `find_shared_spells`.
    """
    seen = sightings.select("id", "person", "met").join(photos.select("id", "row"), "id")
    seated = _with(seen, _through_spells(seen, shared, settings.gap_minutes))
    present = _with(seated, _between(seated, photos, LONGEST_UNSEEN * settings.gap_minutes))
    return present.join(photos.select("row", "id"), "row").select("id", "person")


def _through_spells(seen: pl.DataFrame, shared: pl.DataFrame, gap_minutes: float) -> pl.DataFrame:
    """Whoever is seen repeatedly has the whole spell, but for ends at which only others are."""
    spells = shared.select(
        "row",
        "spell",
        "instant",
        opens=pl.min("row").over("spell"),
        closes=pl.max("row").over("spell"),
    )
    arrives, leaves = pl.col("arrives"), pl.col("leaves")
    is_among_the_first = minutes(arrives - arrives.min().over("spell")) <= gap_minutes
    is_among_the_last = minutes(leaves.max().over("spell") - leaves) <= gap_minutes
    return (
        seen.join(spells, "row")
        .group_by("spell", "person")
        .agg(
            pl.first("opens", "closes"),
            first=pl.min("row"),
            last=pl.max("row"),
            arrives=pl.min("instant"),
            leaves=pl.max("instant"),
            repeatedly=pl.col("met").any() | (pl.len() >= FEWEST_SIGHTINGS),
        )
        .filter("repeatedly")
        .select(
            "person",
            first=pl.when(is_among_the_first).then("opens").otherwise("first"),
            last=pl.when(is_among_the_last).then("closes").otherwise("last"),
        )
    )


def _between(present: pl.DataFrame, photos: pl.DataFrame, longest: float) -> pl.DataFrame:
    """Who is there before and after stayed at the table, or came along to another place."""

    def same(column: str) -> pl.Expr:
        return pl.col(column) == pl.col(column).shift()

    stays = ~pl.col("is_travel")
    only_travel = pl.col("stays_so_far").diff() - stays == 0
    # Whoever is at home before and after an errand has not been on it.
    came_back = same("read_place") & stays & stays.shift()
    one_table = same("event") & (pl.col("occasion") == "table")
    return (
        present.join(photos.with_columns(stays_so_far=stays.cum_sum()), "row")
        .sort("person", "row")
        .with_columns(first=pl.col("row").shift(), last="row")
        .filter(
            same("person") & same("wearing"),
            pl.col("row").diff() > 1,
            minutes(pl.col("instant").diff()) <= longest,
            one_table | (only_travel & ~came_back),
        )
    )


def _with(present: pl.DataFrame, spans: pl.DataFrame) -> pl.DataFrame:
    """Add each row from a span's `first` to its `last`."""
    rows = spans.select("person", row=ROWS)
    return pl.concat([present.select("person", "row"), rows.explode("row")]).unique()
