"""The stamps that dayprint 0.1 gave, which read plain times only, and Insta360's names first.

Studies know a photo by its content and that stamp. If a better reading changed the key, a stored
photo would be doubled and a forgotten one would return.
"""

from dataclasses import replace

from dayprint.errors import UnreadablePhotoError
from dayprint.sources.cameras import insta360, recognise
from dayprint.sources.shots import Shot
from dayprint.sources.stamps import Stamp, plain_time_in_name


def earlier_stamp(shot: Shot, stamp: Stamp) -> Stamp | None:
    """For a photo that now has `stamp`. None if it had no time, unless by --use-mtime."""
    own, plain = shot.embedded.stamp, shot.embedded.plain_stamp
    if own and (not plain or own.time != plain.time):
        try:
            stamp = recognise(replace(shot, embedded=replace(shot.embedded, stamp=plain))).stamp
        except UnreadablePhotoError:
            return None
    stamp = insta360.named_time(shot) or stamp
    return stamp if stamp.is_plain else plain or plain_time_in_name(shot.path.stem)
