"""Where photos are labelled. Each place gives an executor, and how many jobs keep it busy."""

from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from dayprint.errors import DayprintError, InputError
from dayprint.progress import Progress
from dayprint.vision.runtime import cores


@contextmanager
def on_this_computer() -> Iterator[tuple[Executor, int]]:
    from threadpoolctl import threadpool_limits

    executor = ThreadPoolExecutor(cores() + 1)  # One more fills the waits for the disk and the GIL.
    try:
        with threadpool_limits(1):  # Each core has a photo, so NumPy's threads only get in the way.
            yield executor, 4 * cores()
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def on_cluster(address: str, progress: Progress) -> Iterator[tuple[Executor, int]]:
    try:
        import distributed
    except ImportError:
        raise InputError('--cluster needs the "cluster" extra: pip install ".[cluster]"') from None
    try:
        client = distributed.Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise DayprintError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        if not client.nthreads():
            progress.note("Waiting for the cluster's first worker.")
            client.wait_for_workers(1)
        try:
            yield client.get_executor(pure=False), max(256, 4 * sum(client.nthreads().values()))
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise DayprintError(f"The cluster failed: {error}. Run again to carry on.") from error
