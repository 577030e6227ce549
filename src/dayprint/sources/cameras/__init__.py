"""The registry of cameras. Each module's `read` answers for its own photos, and None for others."""

from collections.abc import Callable

from dayprint.errors import UnreadablePhotoError
from dayprint.sources.cameras import (
    autographer,
    edub,
    generic,
    gopro,
    insta360,
    narrative_clip1,
    narrative_clip2,
    narrative_uploader,
    phones,
    ray_ban_meta,
    sensecam,
    vicon_revue,
)
from dayprint.sources.cameras.generic import UNKNOWN
from dayprint.sources.shots import Capture, Shot

__all__ = ["CAMERAS", "UNKNOWN", "recognise"]

# The first answer holds, so a more particular name goes before one that would also match it.
CAMERAS: list[Callable[[Shot], Capture | None]] = [
    autographer.read,
    narrative_clip2.read,
    narrative_clip1.read,
    vicon_revue.read,
    sensecam.read,
    gopro.read,
    ray_ban_meta.read,
    insta360.read,
    phones.read,
    narrative_uploader.read,
    edub.read,
    generic.read,
]


def recognise(shot: Shot) -> Capture:
    for read in CAMERAS:
        if capture := read(shot):
            return capture
    raise UnreadablePhotoError(
        "no capture time in its EXIF, XMP, name or camera log; "
        "if the files' modification times are right, give --use-mtime"
    )
