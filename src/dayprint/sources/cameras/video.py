"""Video: every frame of a time-lapse, such as a Brinno's, or one every 30 s of real time.

A container's own creation time is not used: cameras write the start or the end there, in UTC
or not, and nothing in it tells a time-lapse from real time.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import islice
from pathlib import Path, PurePosixPath

from dayprint.errors import UnreadablePhotoError
from dayprint.sources.cameras.generic import time_in_name
from dayprint.sources.files import VIDEO_SUFFIXES, suffix_of
from dayprint.sources.shots import Capture, Source, Stamp

SECONDS_BETWEEN_SAMPLES = 30
MAX_FRAMES = 1_000_000
_LONGEST_INTERVAL = 86400
_BRINNO = re.compile(r"(?<![A-Z])TLC_?\d", re.IGNORECASE)


def frames(source: Source, path: Path) -> Iterator[tuple[float, Capture]]:
    """The seconds into the video of each frame to be used, and when that frame was taken."""
    start, interval = _start(source, path), source.hints.video_interval
    if interval is None and _BRINNO.search(path.stem):
        raise UnreadablePhotoError("a time-lapse needs --video-interval SECONDS between its frames")
    if interval is not None and not 0 < interval <= _LONGEST_INTERVAL:
        raise UnreadablePhotoError("--video-interval must be above 0 and at most 86400 seconds")
    positions = _positions(path, every_frame=interval is not None)
    for index, position in enumerate(positions):
        since_start = timedelta(seconds=index * (interval or SECONDS_BETWEEN_SAMPLES))
        stamp = replace(start, time=start.time + since_start)
        yield position, Capture("time-lapse video" if interval else "video", stamp)


def _start(source: Source, path: Path) -> Stamp:
    named, given = time_in_name(path.stem), source.hints.video_start
    if given is None:
        if named:
            return named
        raise UnreadablePhotoError(
            "a video needs --video-start TIME, and a time-lapse also --video-interval SECONDS"
        )
    videos, unnamed = source.once(_count_videos, source.folder)
    if named and videos > 1:
        return named
    if unnamed > 1:
        raise UnreadablePhotoError(
            "one --video-start cannot time several videos; "
            "put each one's start in its name, like 20260302_081500.mp4"
        )
    return Stamp(given, "given start")


def _count_videos(source: Source, _: Path) -> tuple[int, int]:
    names = [PurePosixPath(file).stem for file in source.files if suffix_of(file) in VIDEO_SUFFIXES]
    return len(names), sum(time_in_name(name) is None for name in names)


def _positions(path: Path, *, every_frame: bool) -> list[float]:
    try:
        import av
    except ImportError:
        raise UnreadablePhotoError("video needs dayprint's extra called video") from None
    try:
        with av.open(path, metadata_errors="replace") as container:
            if not container.streams.video:
                raise UnreadablePhotoError("the video has no pictures")
            stream = container.streams.video[0]
            tick, first = float(stream.time_base or 0), stream.start_time or 0
            # The last frame begins one frame before the end, and nothing later can be shown.
            last = (stream.duration or 0) * tick - 1 / float(stream.average_rate or 1)
            if every_frame or last < 0:
                packets = (p for p in container.demux(stream) if p.size and not p.is_discard)
                ticks = ((p.dts if p.pts is None else p.pts) or 0 for p in packets)
                shown = sorted({(at - first) * tick for at in islice(ticks, MAX_FRAMES + 1)})
                last = shown[-1] if shown else -1
    except av.FFmpegError:
        raise UnreadablePhotoError("the video is damaged or cut short") from None
    count = len(shown) if every_frame else int(last // SECONDS_BETWEEN_SAMPLES) + 1
    if not 0 < count <= MAX_FRAMES:
        raise UnreadablePhotoError(f"a video must give from 1 to {MAX_FRAMES:,} frames")
    return shown if every_frame else [float(n * SECONDS_BETWEEN_SAMPLES) for n in range(count)]
