"""GoPro: `100GOPRO/G0010001.JPG`, timed by EXIF."""

import re

from dayprint.sources.shots import Capture, Shot

_NAME = re.compile(r"G(\d{3}|OPR|P[A-Z]{2})\d{4}", re.IGNORECASE)


def read(shot: Shot) -> Capture | None:
    stamp = shot.embedded.stamp
    return Capture("GoPro", stamp) if stamp and _NAME.fullmatch(shot.path.stem) else None
