"""Ray-Ban Meta: `photo-477_singular_display_fullPicture.jpeg`, timed by EXIF."""

from dayprint.sources.shots import Capture, Shot


def read(shot: Shot) -> Capture | None:
    stamp = shot.embedded.stamp
    is_ours = "_singular_display_fullpicture" in shot.path.stem.lower()
    return Capture("Ray-Ban Meta", stamp) if stamp and is_ours else None
