"""What only neighbouring pictures can tell: whether the camera lay `still`, and the `change`.

With these stored, no result needs the embeddings, which can then be erased.
"""

import numpy as np
import polars as pl

from dayprint.routines import view_change
from dayprint.store import CLOCK, Store, Wearer, Which
from dayprint.timeline import build_timeline
from dayprint.vision.quality import lying_still

_COLUMNS = {"id": pl.Int64, "still": pl.Boolean, "change": pl.Float64}


def compare_neighbours(store: Store, wearer: Wearer) -> pl.DataFrame:
    """The `id`, `still` and `change` of the photos of each day that has new ones."""
    compared = [pl.DataFrame(schema=_COLUMNS)]
    if store.photos.count(wearer, Which.NOT_COMPARED):
        names = ("id", "photo", "key", "change", "skimmed", *CLOCK)
        photos = store.photos.read(wearer, Which.SKETCHED, *names)
        photos = build_timeline(wearer.timed(photos).sort("photo", "key"))
        for day in photos.filter(pl.col("change").has_nulls().over("day")).partition_by("day"):
            ids, seconds = day["id"], day["instant"].dt.epoch("ms").to_numpy() / 1000
            still = lying_still(store.embeddings.sketches(ids), seconds)
            change, is_read = np.zeros(len(ids)), ~day["skimmed"].to_numpy()
            if is_read.any():
                embeddings = store.embeddings.read(ids.filter(is_read))
                change[is_read] = view_change(embeddings, seconds[is_read])
            compared.append(pl.DataFrame({"id": ids, "still": still, "change": change}, _COLUMNS))
    return pl.concat(compared)
