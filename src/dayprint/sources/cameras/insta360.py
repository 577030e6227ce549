"""Insta360: EXIF first, since a series can share the time in `IMG_20260302_081530_00_012.jpg`."""

import re

from dayprint.sources.shots import DATE_DIGITS, TIME_DIGITS, Capture, Shot
from dayprint.sources.stamps import Stamp

_NAME = re.compile(rf"IMG_{DATE_DIGITS}_{TIME_DIGITS}_\d\d_\d{{3,}}", re.IGNORECASE)


def read(shot: Shot) -> Capture | None:
    named = named_time(shot)
    return Capture("Insta360", shot.embedded.stamp or named) if named else None


def named_time(shot: Shot) -> Stamp | None:
    return shot.named_time(_NAME)
