"""Insta360: `IMG_20260302_081530_00_012.jpg` is local."""

import re

from dayprint.sources.shots import DATE_DIGITS, TIME_DIGITS, Capture, Shot

_NAME = re.compile(rf"IMG_{DATE_DIGITS}_{TIME_DIGITS}_\d\d_\d{{3,}}", re.IGNORECASE)


def read(shot: Shot) -> Capture | None:
    stamp = shot.named_time(_NAME)
    return Capture("Insta360", stamp) if stamp else None
