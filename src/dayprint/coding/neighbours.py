"""The photos that were taken just before and after another, which tell a coder what went on."""

import polars as pl

from dayprint.store import CLOCK, PhotoState, Store, Wearer, Which
from dayprint.timeline import LONGEST_WORN_GAP, in_true_order

EACH_SIDE = 3
NONE_AROUND = pl.DataFrame(schema={"of": pl.String, "key": pl.String, "seconds": pl.Int64})


class Neighbours:
    """Reading a long record takes a while, so its order is kept until the photos change."""

    def __init__(self) -> None:
        self._orders: dict[str, tuple[tuple[int, int], pl.DataFrame]] = {}

    def around(self, store: Store, wearer: Wearer, keys: pl.Series) -> pl.DataFrame:
        """For each of `keys`, as `of`: each neighbour's `key`, and how many `seconds` later it is.

        They come in order, with the photo itself. A row of a label table has none, not even that.
        """
        ordered = self._in_order(store, wearer)
        steps = pl.int_ranges(pl.col("place") - EACH_SIDE, pl.col("place") + EACH_SIDE + 1)
        near = (
            ordered.filter(pl.col("key").is_in(keys.implode()))
            .select(of="key", since="instant", place=steps)
            .explode("place")
            .join(ordered, "place", maintain_order="left")
            .select("of", "key", seconds=(pl.col("instant") - pl.col("since")).dt.total_seconds())
        )
        return near.filter(pl.col("seconds").abs() <= LONGEST_WORN_GAP)

    def _in_order(self, store: Store, wearer: Wearer) -> pl.DataFrame:
        basis, known = (wearer.id, wearer.revision), self._orders.get(wearer.name)
        if known is None or known[0] != basis:
            photos = store.photos.read(
                wearer, Which.FILES_IN_STUDY, "key", "photo", "state", *CLOCK
            )
            # One that is not labelled yet is held for the wearer's review, or may still be.
            labelled = photos.filter(state=PhotoState.DONE).sort("photo", "key")
            ordered = in_true_order(wearer.timed(labelled))
            known = basis, ordered.select("key", "instant", place=pl.int_range(pl.len()))
            self._orders[wearer.name] = known
        return known[1]
