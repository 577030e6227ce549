"""Any other camera: EXIF or XMP, or else a full date and time in the name."""

import re
from dataclasses import replace

from dayprint.sources.shots import Capture, Shot, Stamp, offset_seconds

UNKNOWN = "unknown"

_NAME = re.compile(
    r"(?<!\d)(\d{4})[-_.]?(\d\d)[-_.]?(\d\d)[-_ T]?(\d\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)"
    r"(?:\.?\d{3})?(?!\d)(?:(Z\b|Z_|[-_ ]?UTC)|(\+\d\d:?\d\d))?",
    re.IGNORECASE,
)


def read(shot: Shot) -> Capture | None:
    stamp = shot.embedded.stamp or time_in_name(shot.path.stem)
    return Capture(shot.embedded.device or UNKNOWN, stamp) if stamp else None


def time_in_name(name: str) -> Stamp | None:
    """Local, unless the name says UTC or is a Pixel phone's."""
    if not (found := _NAME.search(name)):
        return None
    stamp = Stamp.from_digits(found, "name", is_utc=bool(found[7]) or "PXL_" in name.upper())
    return replace(stamp, offset=offset_seconds(found[8] or "")) if stamp else None
