"""Where photos are labelled: in this computer's threads, or on a cluster's workers."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from dayprint.errors import DayprintError, InputError
from dayprint.progress import Progress
from dayprint.vision.runtime import cores


@dataclass(frozen=True)
class Workers:
    executor: Executor
    width: int
    """How many jobs keep them busy."""
    wait_for_one: Callable[[], None] = lambda: None
    """Is called when no result has come for a while."""


@contextmanager
def on_this_computer() -> Iterator[Workers]:
    from threadpoolctl import threadpool_limits

    executor = ThreadPoolExecutor(cores() + 1)  # One more fills the waits for the disk and the GIL.
    try:
        with threadpool_limits(1):  # Each core has a photo, so NumPy's threads only get in the way.
            yield Workers(executor, 4 * cores())
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def on_cluster(address: str, progress: Progress) -> Iterator[Workers]:
    try:
        import distributed
    except ImportError:
        raise InputError('--cluster needs the "cluster" extra: pip install ".[cluster]"') from None
    try:
        client = distributed.Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise DayprintError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        _wait_for_a_worker(client, progress, "Waiting for the cluster's first worker.")
        width = max(256, 4 * sum(client.nthreads().values()))
        gone = (
            "The cluster has no worker left. Start another and the run carries on, or press Ctrl+C "
            "and run again later: what is labelled is kept."
        )
        try:
            yield Workers(
                client.get_executor(pure=False),
                width,
                lambda: _wait_for_a_worker(client, progress, gone),
            )
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise DayprintError(f"The cluster failed: {error}. Run again to carry on.") from error


def _wait_for_a_worker(client: Any, progress: Progress, why: str) -> None:
    try:
        if not client.nthreads():
            progress.note(why)
            client.wait_for_workers(1)
    except OSError as error:
        raise DayprintError(f"The scheduler is gone: {error}. Run again to carry on.") from error
