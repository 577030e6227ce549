"""Narrative's later uploader, and the LSC data: `20231228_075951_000.jpg` is UTC."""

import re

from dayprint.sources.cameras.narrative_clip1 import sidecar_orientation
from dayprint.sources.shots import DATE_DIGITS, TIME_DIGITS, Capture, Shot

_NAME = re.compile(rf"(?<!\d){DATE_DIGITS}_{TIME_DIGITS}_\d{{3}}(?!\d)")
_MAKER = re.compile("narrative|memoto", re.IGNORECASE)


def read(shot: Shot) -> Capture | None:
    stamp, own = shot.named_time(_NAME, is_utc=True), shot.embedded
    # Samsung phones name the shots of a burst in the same way, in local time.
    if not stamp or (own.stamp and own.device and not _MAKER.search(own.device)):
        return None
    return Capture("Narrative Clip", stamp, sidecar_orientation(shot))
