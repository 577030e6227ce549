"""Work on many wearers with every core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from multiprocessing.connection import Connection, wait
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
_ONE_THREAD = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@contextmanager
def in_processes(work: Callable[[T], R], items: Sequence[T]) -> Iterator[Iterator[R]]:
    """What `work` gives for each item, in order. It must write nothing: it can be cut short."""
    if not _is_worth_it(items):
        yield map(work, items)
        return

    # Unlike multiprocessing, it does not run the user's script again in each process.
    import loky

    count = min(pl.thread_pool_size(), _MOST_PROCESSES)
    theirs, ours = multiprocessing.Pipe(duplex=False)
    executor = loky.ProcessPoolExecutor(
        count, initializer=_follow_the_run, initargs=(theirs,), env=_ONE_THREAD
    )
    try:
        with theirs, ours, executor, closing(executor.map(work, items)) as results:
            yield results
    except loky.BrokenProcessPool as error:
        raise OutOfMemoryError(f"Out of memory, it seems: a worker was ended. {WAY_OUT}") from error


def on_all_cores(
    store: Store, read: Callable[[Store, T], R], items: Sequence[T]
) -> AbstractContextManager[Iterator[R]]:
    """Like `Store.side_by_side`, but `in_processes` if there are many items."""
    if store.in_transaction or not _is_worth_it(items):
        return store.side_by_side(read, items)
    return in_processes(partial(_apart, store.folder, read), items)


def _is_worth_it(items: Sequence[object]) -> bool:
    may_start_any = not multiprocessing.current_process().daemon  # As in the user's own Pool.
    return len(items) >= FEWEST_FOR_PROCESSES and pl.thread_pool_size() > 1 and may_start_any


def _follow_the_run(pipe: Connection) -> None:
    """Leave Ctrl-C to the run, and end if it is killed, which closes its end of the pipe."""

    def end_with_it() -> None:
        wait([pipe])
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_it, daemon=True).start()


def _apart(folder: Path, read: Callable[[Store, T], R], item: T) -> R:
    with open_store(folder) as store, threadpool_limits(1):
        return read(store, item)
