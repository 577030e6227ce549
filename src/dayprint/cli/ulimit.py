"""Working under `ulimit -v` or `-d`, which login nodes and some batch systems set.

Native code that is refused memory aborts, and nothing inside a process can catch that. So the
work is done by a child, and its parent says what became of it.
"""

import atexit
import mmap
import os
import signal
import sys

from dayprint.memory import MB, WAY_OUT, OutOfMemoryError

# Measured on a table of two rows, and rounded up. With less, the libraries hang or abort.
_LEAST_ADDRESS_SPACE, _LEAST_DATA = 800 * MB, 350 * MB
_SPARING = {
    # Each idle thread reserves tens of megabytes, which count against the limit.
    "OPENBLAS_NUM_THREADS": "1",
    "_RJEM_MALLOC_CONF": "background_thread:false",
    # Polars hangs if it runs out of memory while it writes a backtrace.
    "RUST_BACKTRACE": "0",
}
_M_ARENA_MAX, _PR_SET_PDEATHSIG = -8, 1


def work_within_ulimit() -> None:
    """Returns in the process that should do the work. Without a limit, that is this one."""
    if sys.platform != "linux":
        return
    import resource

    needs = {resource.RLIMIT_AS: _LEAST_ADDRESS_SPACE, resource.RLIMIT_DATA: _LEAST_DATA}
    limits = [(resource.getrlimit(kind)[0], least) for kind, least in needs.items()]
    limits = [(limit, least) for limit, least in limits if limit != resource.RLIM_INFINITY]
    for limit, least in limits:
        if limit < least:
            raise OutOfMemoryError(
                f"Out of memory: `ulimit` allows {limit // MB} MB, and starting takes "
                f"{least // MB} MB. Raise the limit."
            )
    if limits:
        os.environ.update(_SPARING)
        _continue_as_child()


def _continue_as_child() -> None:
    import ctypes

    awaited = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGCHLD}
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    ended_in_python = mmap.mmap(-1, 1)  # Shared with the child.
    if not (child := os.fork()):
        atexit.register(ended_in_python.write_byte, True)
        libc = ctypes.CDLL(None)
        libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        if hasattr(libc, "mallopt"):  # glibc, where each thread would reserve a heap of 64 MB.
            libc.mallopt(_M_ARENA_MAX, 2)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        return
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        received = signal.sigwaitinfo(awaited)
        # What the terminal sends has no sender, and has reached the child already.
        if received.si_signo != signal.SIGCHLD and received.si_pid:
            os.kill(child, received.si_signo)
    status = os.waitstatus_to_exitcode(ended[1])
    # OpenBLAS and the loader exit, where others abort.
    if status in (-signal.SIGABRT, -signal.SIGSEGV) or (status > 0 and not ended_in_python[0]):
        raise OutOfMemoryError(
            f"Out of memory, it seems: a library gave up under `ulimit`. {WAY_OUT}"
        )
    sys.exit(status if status >= 0 else 128 - status)
