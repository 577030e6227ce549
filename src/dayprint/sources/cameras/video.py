"""Video: every frame of a time-lapse, such as a Brinno's, or one every 30 s of real time.

A container's own creation time is not used: cameras write the start or the end there, in UTC
or not, and nothing in it tells a time-lapse from real time.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from dayprint.errors import UnreadablePhotoError
from dayprint.sources.files import VIDEO_SUFFIXES, suffix_of
from dayprint.sources.shots import Capture, OpenFolder
from dayprint.sources.stamps import Stamp, plain_time_in_name, time_in_name, unread_in_name

SECONDS_BETWEEN_SAMPLES = 30
MAX_FRAMES = 1_000_000
_LONGEST_INTERVAL = 86400
_MOST_REORDERED = 32
_BRINNO = re.compile(r"(?<![A-Z])TLC_?\d", re.IGNORECASE)


NameReader = Callable[[str], Stamp | None]


class Frame(NamedTuple):
    second: float
    """What the frame is named after, and known by."""
    position: float
    """Where to find it: the same, but for an AVI whose clock begins a frame early."""
    capture: Capture
    earlier: Stamp | None
    """See `earlier.py`."""


class _Timing(NamedTuple):
    """In seconds on the container's clock."""

    shown: list[float]
    """Of every frame, where they were all read. Otherwise of the first few."""
    stamped: list[float]
    """The distinct stamps as they stand, which is what dayprint 0.1 counted frames by."""
    length: float
    """From the first frame to the last."""


def frames(source: OpenFolder, path: Path) -> Iterator[Frame]:
    """Each frame to be used, and when it was taken."""
    start, interval = start_of(source, path), source.hints.video_interval
    if interval is None and _BRINNO.search(path.stem):
        raise UnreadablePhotoError("a time-lapse needs --video-interval SECONDS between its frames")
    if interval is not None and not 0 < interval <= _LONGEST_INTERVAL:
        raise UnreadablePhotoError("--video-interval must be above 0 and at most 86400 seconds")
    earlier_start = None
    with suppress(UnreadablePhotoError):
        earlier_start = start_of(source, path, plain_time_in_name)
    timing = _timing(path, every_frame=interval is not None)
    lead_in = 0 if interval else max(timing.shown[0], 0)
    count = len(timing.shown) if interval else _samples_within(timing.length)
    if count > MAX_FRAMES:
        raise UnreadablePhotoError(f"a video must give from 1 to {MAX_FRAMES:,} frames")
    earlier_numbers = {second: n for n, second in enumerate(timing.stamped)} if interval else {}
    step = interval or SECONDS_BETWEEN_SAMPLES
    for number in range(count):
        second = timing.shown[number] if interval else float(number * step)
        capture = Capture("time-lapse video" if interval else "video", _later(start, number * step))
        earlier_seconds = earlier_numbers.get(second, number) * step
        earlier = earlier_start and _later(earlier_start, earlier_seconds)
        yield Frame(second, second + lead_in, capture, earlier)


def start_of(source: OpenFolder, path: Path, read_name: NameReader = time_in_name) -> Stamp:
    named, given = read_name(path.stem), source.hints.video_start
    if given is None:
        if named:
            return named
        unread = unread_in_name(path.stem)
        raise UnreadablePhotoError(
            (f"{unread}, which is no date and time: " if unread else "")
            + "a video needs --video-start TIME, and a time-lapse also --video-interval SECONDS"
        )
    names = source.once(_video_names, source.folder)
    if named and len(names) > 1:
        return named
    if len(list(islice((name for name in names if not read_name(name)), 2))) > 1:
        raise UnreadablePhotoError(
            "one --video-start cannot time several videos; "
            "put each one's start in its name, like 20260302_081500.mp4"
        )
    return Stamp(given, "given start")


def _video_names(source: OpenFolder, _: Path) -> list[str]:
    return [PurePosixPath(file).stem for file in source.files if suffix_of(file) in VIDEO_SUFFIXES]


def _later(start: Stamp, seconds: float) -> Stamp:
    return replace(start, time=start.time + timedelta(seconds=seconds))


def _samples_within(seconds: float) -> int:
    return int(max(round(seconds, 6), 0) // SECONDS_BETWEEN_SAMPLES) + 1


def _timing(path: Path, *, every_frame: bool) -> _Timing:
    try:
        import av

        from dayprint.video_frames import MPG, mpg_times, stamp_of
    except ImportError:
        raise UnreadablePhotoError("video needs dayprint's extra called video") from None
    try:
        with av.open(path) as container:
            if not container.streams.video:
                raise UnreadablePhotoError("the video has no pictures")
            stream = container.streams.video[0]
            if stream.codec_context is None:
                raise UnreadablePhotoError("the video is damaged, or in a coding that is not known")
            tick, first = float(stream.time_base or 0), stream.start_time or 0
            # The last frame begins one frame before the end, and nothing later can be shown.
            last = (stream.duration or 0) * tick - 1 / float(stream.average_rate or 1)
            is_mpg = container.format.name == MPG  # Its duration is only a guess.
            read_all = every_frame or last < 0 or is_mpg
            packets = (p for p in container.demux(stream) if p.size and not p.is_discard)
            wanted = MAX_FRAMES + 1 if read_all else _MOST_REORDERED
            stamps = [stamp_of(packet) for packet in islice(packets, wanted)]
            stamped = sorted({stamp or 0 for stamp in stamps})
            times = mpg_times(stream, stamps) if is_mpg else stamped
    except (av.FFmpegError, IndexError) as error:  # Garbled packets name streams that are not.
        raise UnreadablePhotoError("the video is damaged or cut short") from error
    if not times:
        raise UnreadablePhotoError("the video has no pictures")
    shown = [(time - first) * tick for time in times]
    length = max(last, shown[-1] - max(shown[0], 0))
    return _Timing(shown, [(time - first) * tick for time in stamped], length)
