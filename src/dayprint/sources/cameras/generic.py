"""Any other camera: EXIF or XMP, or else a full date and time in the name."""

from dayprint.sources.shots import Capture, Shot
from dayprint.sources.stamps import time_in_name

UNKNOWN = "unknown"


def read(shot: Shot) -> Capture | None:
    stamp = shot.embedded.stamp or time_in_name(shot.path.stem)
    return Capture(shot.embedded.device or UNKNOWN, stamp) if stamp else None
