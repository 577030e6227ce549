"""Narrative Clip 1, early uploader: `YYYY/MM/DD/HHMMSS.jpg` beside a `meta` folder is UTC."""

import json
import math

from dayprint.sources.cameras.clock_names import named_clock
from dayprint.sources.shots import MAX_SIDECAR_BYTES, Capture, Shot


def read(shot: Shot) -> Capture | None:
    if "meta" not in shot.source.names(shot.folder):
        return None
    stamp = named_clock(shot, is_utc=True)
    return Capture("Narrative Clip", stamp, sidecar_orientation(shot)) if stamp else None


def sidecar_orientation(shot: Shot) -> int | None:
    """Which way up the clip was worn, unless the photo has been given an orientation since."""
    meta = shot.source.child(shot.folder, "meta")
    sidecar = meta and shot.source.child(meta, f"{shot.path.stem}.json")
    if not sidecar or shot.embedded.has_orientation:
        return None
    try:
        with sidecar.open("rb") as file:
            x, y, _ = json.loads(file.read(MAX_SIDECAR_BYTES))["acc_data"]["samples"][0]
        angle = math.degrees(math.atan2(y, -x))
    except (OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return None  # A photo on its side is worth more than none.
    if math.isnan(angle) or x == y == 0:
        return None
    if abs(angle) <= 45:
        return 1
    if abs(angle) > 135:
        return 3
    return 6 if angle > 0 else 8
