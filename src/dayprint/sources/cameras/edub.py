"""The EDUB data sets: `HHMMSS.jpg`, with the clock taken as named."""

from dayprint.sources.cameras.clock_names import named_clock
from dayprint.sources.shots import Capture, Shot


def read(shot: Shot) -> Capture | None:
    # Six digits are weak evidence beside a capture time in the photo itself.
    stamp = None if shot.embedded.stamp else named_clock(shot, is_utc=False)
    return Capture("EDUB", stamp) if stamp else None
