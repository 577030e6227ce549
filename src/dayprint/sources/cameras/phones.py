"""Phones: EXIF first. Without it `IMG_20230526_211114` is local, `PXL_20230526_200122948` UTC."""

import re

from dayprint.sources.shots import DATE_DIGITS, TIME_DIGITS, Capture, Shot

_LOCAL = re.compile(rf"IMG_?{DATE_DIGITS}_?{TIME_DIGITS}", re.IGNORECASE)
_UTC = re.compile(rf"PXL_{DATE_DIGITS}_{TIME_DIGITS}", re.IGNORECASE)


def read(shot: Shot) -> Capture | None:
    named = shot.named_time(_UTC, is_utc=True) or shot.named_time(_LOCAL)
    return Capture(shot.embedded.device or "Phone", shot.embedded.stamp or named) if named else None
