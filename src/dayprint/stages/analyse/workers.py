"""Work on many wearers with every core."""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

import polars as pl
from threadpoolctl import threadpool_limits

from dayprint.memory import WAY_OUT, OutOfMemoryError
from dayprint.store import Store, open_store

T = TypeVar("T")
R = TypeVar("R")

FEWEST_FOR_PROCESSES = 16
"""Threads share Python's lock, and so under two cores. But a process takes a second to start."""
_MOST_PROCESSES = 8
"""Each holds a wearer in memory."""
_IDLE_SECONDS = 5
"""After which a process ends, also if the one that started it was killed."""
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@contextmanager
def on_all_cores(
    store: Store, read: Callable[[Store, T], R], items: Sequence[T]
) -> Iterator[Iterator[R]]:
    """Like `Store.side_by_side`. `read` must write nothing, since it can outlive a killed run."""
    processes = min(pl.thread_pool_size(), _MOST_PROCESSES)
    if len(items) < FEWEST_FOR_PROCESSES or processes < 2 or store.in_transaction:
        with store.side_by_side(read, items) as results:
            yield results
        return

    # Unlike multiprocessing, it does not run the user's script again in each process.
    import loky

    deaf_to_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_IGN)
    executor = loky.ProcessPoolExecutor(
        processes, timeout=_IDLE_SECONDS, initializer=deaf_to_ctrl_c, env=_ONE_THREAD
    )
    try:
        with executor, closing(executor.map(partial(_apart, store.folder, read), items)) as results:
            yield results
    except loky.BrokenProcessPool as error:
        raise OutOfMemoryError(f"Out of memory, it seems: a worker was ended. {WAY_OUT}") from error


def _apart(folder: Path, read: Callable[[Store, T], R], item: T) -> R:
    with open_store(folder) as store, threadpool_limits(1):
        return read(store, item)
