"""Array types, and small steps from frames to arrays."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
Mask = NDArray[np.bool_]


@contextmanager
def one_thread() -> Iterator[None]:
    """For many small products of matrices, between which NumPy's threads would only spin."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def number_groups(frame: pl.DataFrame, *keys: pl.Expr | str) -> Ints:
    """Number the distinct values of `keys` from 0, in sorted order."""
    return frame.select(pl.struct(keys).rank("dense").cast(pl.Int64) - 1).to_series().to_numpy()


def first_of_each(frame: pl.DataFrame, group: Ints) -> pl.DataFrame:
    """The first row of each group, in order of the groups' numbers."""
    _, first_rows = np.unique(group, return_index=True)
    return frame[first_rows]
