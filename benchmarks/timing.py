"""Time a whole process, start-up included. Needs a POSIX system."""

import os
import subprocess
import sys
import time


def timed(module, *arguments):
    """Seconds on the clock, and peak memory in GB, of `python -m module arguments`."""
    began = time.perf_counter()
    command = [sys.executable, "-m", module, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - began, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
