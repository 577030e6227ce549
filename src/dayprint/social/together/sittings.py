"""The parts of each sitting in which somebody is with the wearer, whether or not a face shows."""

from datetime import timedelta

import polars as pl

from dayprint.social.settings import SocialSettings
from dayprint.social.together import occasions
from dayprint.social.together.interactions import minutes
from dayprint.social.together.statuses import FEWEST_SIGHTINGS

NEARBY = timedelta(minutes=5)
LEAST_SHARE = 0.2
"""Of the photos `NEARBY`. Rarer signs are of a waiter, a passer-by or the wearer's own hands."""
ROWS = pl.int_ranges("first", pl.col("last") + 1, dtype=pl.UInt32)
"""Each `row` from a span's `first` to its `last`."""


def find_shared_spells(photos: pl.DataFrame, settings: SocialSettings) -> pl.DataFrame:
    """Those of `read_occasions` that are in company, each with the number of its `spell`.

    `photos` also say whether each shows a `face` that is believed, one that is `ruled_out`, a
    `companion`, and one who is `met`, in that their sightings alone make an interaction.
    """
    in_mirror = occasions.IN_A_MIRROR_SCENE.fill_null(False)
    could_be = ~pl.col("ruled_out") & ~in_mirror
    is_sure = pl.col("person_near") >= occasions.SURE
    seated = (
        photos.filter("is_seated")
        .with_row_index("nth")
        .with_columns(sign=could_be & (pl.col("face") | pl.col("shows_somebody")))
        .with_columns(sign=pl.col("companion") | (pl.col("sign") & _are_many_nearby("sign")))
        .with_columns(sure=pl.col("sign") & is_sure)
    )
    is_after_a_break = (pl.col("row").diff() > 1) & (
        minutes(pl.col("instant").diff()) > settings.gap_minutes
    )
    begins_spell = is_after_a_break | (pl.col("sitting") != pl.col("sitting").shift())
    spells = (
        seated.filter(pl.col("sign") | _is_within_patience(settings.gap_minutes))
        .group_by(spell=begins_spell.fill_null(True).cum_sum(), maintain_order=True)
        .agg(
            pl.first("wearing"),
            first=pl.min("row"),
            last=pl.max("row"),
            begins=pl.min("instant"),
            ends=pl.max("instant"),
            is_shared=_is_shared(settings.min_minutes),
        )
        .filter("is_shared")
    )
    margin = min(NEARBY, timedelta(minutes=settings.gap_minutes))
    rows = _widened(spells, photos.filter(could_be, is_sure), margin).select("spell", row=ROWS)
    return photos.join(rows.explode("row"), "row", maintain_order="left")


def _widened(spells: pl.DataFrame, sure: pl.DataFrame, margin: timedelta) -> pl.DataFrame:
    """People meet and part on their feet, and an event's edge may be read a little off."""
    sure = sure.select("wearing", "instant", "row")
    earliest = spells.with_columns(pl.col("begins") - margin).join_asof(
        sure,
        left_on="begins",
        right_on="instant",
        by="wearing",
        strategy="forward",
        check_sortedness=False,
    )
    latest = spells.with_columns(pl.col("ends") + margin).join_asof(
        sure, left_on="ends", right_on="instant", by="wearing", check_sortedness=False
    )
    return spells.with_columns(
        first=pl.min_horizontal("first", earliest["row"]),
        last=pl.max_horizontal("last", latest["row"]),
    )


def _are_many_nearby(column: str) -> pl.Expr:
    instant, row = pl.col("instant"), pl.col("nth")
    first = pl.max_horizontal(instant.search_sorted(instant - NEARBY), row.min().over("sitting"))
    last = instant.search_sorted(instant + NEARBY, side="right") - 1
    last = pl.min_horizontal(last, row.max().over("sitting"))
    so_far = pl.col(column).cum_sum()
    count = so_far.gather(last) - so_far.gather(first) + pl.col(column).gather(first)
    return (count > 1) & (count >= LEAST_SHARE * (last - first + 1))


def _is_within_patience(gap_minutes: float) -> pl.Expr:
    """Whether the wait from sign to sign, or between one and the event's edge, is short enough."""
    instant, of_signs = pl.col("instant"), pl.when("sign").then("instant")
    before = of_signs.forward_fill().fill_null(instant.first())
    after = of_signs.backward_fill().fill_null(instant.last())
    is_short = minutes(after - before) <= pl.col("patience") * gap_minutes
    return (is_short & pl.col("sign").any()).over("event")


def _is_shared(min_minutes: float) -> pl.Expr:
    sure = pl.col("instant").filter("sure")
    lasts = (sure.len() >= FEWEST_SIGHTINGS) & (minutes(sure.max() - sure.min()) >= min_minutes)
    # A poster or a reflection also looks like somebody in the photos where its face was missed.
    ruled_out = pl.col("ruled_out").sum()
    is_explained = (ruled_out >= FEWEST_SIGHTINGS) & (ruled_out >= pl.col("face").sum())
    return pl.col("met").any() | (lasts & ~is_explained)
