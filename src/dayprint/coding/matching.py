"""Find the photo, or the photos, that each row of a table of codes is about."""

from difflib import SequenceMatcher

import polars as pl

from dayprint import sources
from dayprint.errors import InputError
from dayprint.stages.read.table_codes import NEAREST_PHOTO, SAME_NAME_WITHIN, within_entries

_PATH = sources.comparable_names(pl.col("photo"))
_PAIRS = {"id": pl.Int64, "entry": pl.Int64}
_ROWS_IN_STEP = 3
"""This many rows in a row do not have the times of the draw by chance."""


def match_rows(photos: pl.DataFrame, rows: pl.DataFrame, codes: list[str]) -> pl.DataFrame:
    """The `id` of each photo that is meant, with the `entry` that means it.

    `photos` are one wearer's, in order, with `id`, `photo`, `time`, and the `round` and `turn` of
    those that were drawn. `rows` are in the file's order, with `entry`, `photo`, `time`, `span`
    and the `codes`.
    """
    photos = photos.with_row_index("place").with_columns(pl.col("time").dt.truncate("1s"))
    lasting, single = rows.filter(pl.col("span") > 0), rows.filter(pl.col("span").fill_null(0) == 0)
    named = _by_name(photos, single)
    # Where a table has the photos' own names, a row that names another is not its neighbour's.
    timed = single.drop_nulls("time")
    if named.height:
        timed = timed.filter(pl.col("photo").is_null())
    spanned = within_entries(photos.sort("time"), lasting.with_columns(row="entry").sort("time"))
    parts = [named, _by_time(photos, timed, codes), spanned.rename({"row": "entry"})]
    return pl.concat(part.select(*_PAIRS).cast(pl.Schema(_PAIRS)) for part in parts)


def _by_name(photos: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """Coders write a whole path or a bare name. Of several such photos, the time says which."""
    name = sources.PHOTO_NAME
    rows = rows.drop_nulls("photo").select("entry", typed="photo", at="time", path=_PATH, name=name)
    found = rows.join(photos.select("id", "time", own=_PATH, name=name), "name")
    path, own, apart = "/" + pl.col("path"), "/" + pl.col("own"), pl.col("time") - pl.col("at")
    found = found.filter(
        path.str.ends_with(own) | own.str.ends_with(path),
        (apart.abs() < SAME_NAME_WITHIN).fill_null(True),
    )
    for is_likelier in (apart.abs() < NEAREST_PHOTO, path == own):
        fits = is_likelier.fill_null(False)
        found = found.filter(fits | ~fits.any().over("entry"))
    if (shared := found.filter(pl.len().over("entry") > 1).sort("entry")).height:
        raise InputError(
            f"Several photos are called {shared['typed'][0]}. Code by path or by time."
        )
    return found


def _by_time(photos: pl.DataFrame, rows: pl.DataFrame, codes: list[str]) -> pl.DataFrame:
    """A row means a photo of its second or, where a spreadsheet dropped those, of its minute."""
    unit = "1s" if (rows["time"].dt.second() > 0).any() else "1m"
    moment = pl.col("time").dt.truncate(unit)
    rows = rows.select("entry", "time", moment=moment, codes=pl.struct(codes))
    photos = photos.with_columns(moment=moment)
    drawn = photos.drop_nulls("round").sort("round", "turn")
    found = _as_drawn(drawn, rows)
    is_sample = rows.join(drawn, "moment", "semi").height * 2 > rows.height
    rest, free = rows.join(found, "entry", "anti"), photos.join(found, "id", "anti")
    parts = [found, _paired(free.sort("place"), rest.sort("entry"), is_sample=is_sample)]

    missed = rows.join(photos, "moment", "anti")
    if missed.height * 2 >= rows.height:  # Or else these are photos' own times, and some are gone.
        nearest = missed.sort("time").join_asof(
            photos.sort("time"), on="time", strategy="nearest", tolerance=NEAREST_PHOTO
        )
        nearest = nearest.drop_nulls("id").join(pl.concat(parts), "id", "anti")
        parts.append(nearest.sort("entry").unique("id", keep="first").select(*_PAIRS))
    return pl.concat(parts)


def _as_drawn(drawn: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """A sample sheet lists its photos in the order of the draw, which tells a minute's apart."""
    ours, theirs = (part["moment"].to_physical().to_list() for part in (drawn, rows))
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    ids, entries = drawn["id"].to_list(), rows["entry"].to_list()
    pairs = [
        (ids[block.a + step], entries[block.b + step])
        for block in blocks
        if block.size >= min(_ROWS_IN_STEP, rows.height)
        for step in range(block.size)
    ]
    return pl.DataFrame(pairs, _PAIRS, orient="row")


def _paired(photos: pl.DataFrame, rows: pl.DataFrame, *, is_sample: bool) -> pl.DataFrame:
    """The rows of one moment go to its photos in order.

    A sample's go to those that were drawn, and are left out where they could be mixed up.
    """
    photos = photos.join(rows.group_by("moment").len("rows"), "moment", maintain_order="left")
    if is_sample:
        is_drawn = pl.col("round").is_not_null()
        drawn = is_drawn.sum().over("moment")
        is_of_the_draw = photos.filter(drawn >= pl.col("rows"))["moment"].implode()
        is_clear = pl.col("codes").n_unique().over("moment") == 1
        rows = rows.filter(is_clear | ~pl.col("moment").is_in(is_of_the_draw))
        photos = photos.filter((drawn < pl.col("rows")) | (is_drawn & (drawn == pl.col("rows"))))
    nth = pl.int_range(pl.len()).over("moment")
    last = photos.group_by("moment").agg(last=pl.len().cast(pl.Int64) - 1)
    # With more rows than photos, the last photo is coded twice, which must then be in one way.
    rows = rows.with_columns(nth=nth).join(last, "moment")
    rows = rows.with_columns(nth=pl.min_horizontal("nth", "last"))
    return rows.join(photos.with_columns(nth=nth), ["moment", "nth"]).select(*_PAIRS)
