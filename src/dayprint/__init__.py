"""Routines and social life from wearable-camera photos. Begin with `dayprint.Study`."""

from typing import TYPE_CHECKING, Any

from dayprint.errors import BusyError, CodedAlreadyError, DayprintError, InputError
from dayprint.progress import Progress
from dayprint.version import __version__

if TYPE_CHECKING:
    from dayprint.study import Study

__all__ = [
    "BusyError",
    "CodedAlreadyError",
    "DayprintError",
    "InputError",
    "Progress",
    "Study",
    "__version__",
]


def __getattr__(name: str) -> Any:
    # The libraries behind Study take a second to load, which `dayprint --help` should not wait for.
    if name == "Study":
        from dayprint.study import Study

        return Study
    raise AttributeError(f"module 'dayprint' has no attribute {name!r}")
