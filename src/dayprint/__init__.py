"""Routines and social life from wearable-camera photos. Begin with `dayprint.Study`."""

from typing import TYPE_CHECKING, Any

from dayprint.api.progress import Progress
from dayprint.errors import BusyError, DayprintError, InputError

if TYPE_CHECKING:
    from dayprint.api.study import Study

__version__ = "0.1.0"
__all__ = ["BusyError", "DayprintError", "InputError", "Progress", "Study", "__version__"]


def __getattr__(name: str) -> Any:
    # The libraries behind Study take a second to load, which `dayprint --help` should not wait for.
    if name == "Study":
        from dayprint.api.study import Study

        return Study
    raise AttributeError(f"module 'dayprint' has no attribute {name!r}")
