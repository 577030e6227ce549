"""Narrative Clip 2: `event_<serial>_<seq>_20260302T081530Z.jpg` is UTC."""

import re

from dayprint.sources.shots import DATE_DIGITS, TIME_DIGITS, Capture, Shot

_NAME = re.compile(rf"event_.+_{DATE_DIGITS}T{TIME_DIGITS}Z", re.IGNORECASE)


def read(shot: Shot) -> Capture | None:
    stamp = shot.named_time(_NAME, is_utc=True)
    return Capture("Narrative Clip 2", stamp) if stamp else None
