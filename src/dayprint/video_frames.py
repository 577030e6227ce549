"""The frame at a given second of a video, exactly, whatever its container makes of a seek.

Each thread keeps its place in the video that it last read. Frames that are asked for in order
therefore cost one pass, however far apart the key frames lie.
"""

import math
import threading
import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, dropwhile
from pathlib import Path
from typing import Any

import av
from av.video import VideoFrame, VideoStream
from av.video.frame import PictureType

Packets = Iterator["av.Packet[Any]"]
Landmark = tuple[int | None, int]
FileState = tuple[Path, int, int]
Timed = Iterator[tuple[int, VideoFrame]]
"""Frames in the order shown, each with its time in the stream's ticks."""

MPG = "mpeg"
_per_thread = threading.local()


def open_video(path: Path) -> "Video":
    """This thread's reader of `path`. It closes when the thread ends, or reads another video."""
    status = path.stat()
    state = (path, status.st_size, status.st_mtime_ns)
    if getattr(_per_thread, "state", None) != state:
        _per_thread.video, _per_thread.state = Video(state), state
    video: Video = _per_thread.video
    return video


class Video:
    def __init__(self, file: FileState) -> None:
        self._file = file
        self._open()
        self._frames: Timed = iter(())
        self._last: tuple[int, VideoFrame] | None = None
        self._last_target = self._last_key = self._key_distance = 0

    def __del__(self) -> None:
        if hasattr(self, "_container"):
            self._container.close()

    def frame_at(self, second: float) -> VideoFrame:
        """The first frame at or after `second`. Raises EOFError if there is none."""
        target = self._start + round(second / self._tick)
        last, self._last = self._last, None
        # A seek has to decode from a key frame, so reading on is cheaper over such a distance.
        if last and self._last_target <= target <= last[0] + self._key_distance:
            with suppress(av.FFmpegError):  # Damage on the way may lie before a key frame.
                return self._read_on(chain([last], self._frames), target)
        self._frames = self._seek(target)
        return self._read_on(self._frames, target)

    def _open(self) -> None:
        self._container = av.open(self._file[0])
        self.stream = self._container.streams.video[0]
        self._tick = float(self.stream.time_base or 1)
        self._start = self.stream.start_time or 0

    def _read_on(self, frames: Timed, target: int) -> VideoFrame:
        for time, frame in frames:
            if frame.key_frame:
                self._last_key = time
            self._key_distance = max(self._key_distance, time - self._last_key)
            if time >= target:
                self._last, self._last_target = (time, frame), target
                return frame
        raise EOFError

    def _seek(self, target: int) -> Timed:
        """Frames from `target` or before. MTS and MPG land anywhere, so step back until it fits."""
        back = 0
        while target - back > self._start:
            # Where seeking fails, reading from the start still works.
            with suppress(av.FFmpegError):
                self._container.seek(target - back, stream=self.stream)
                frames = self._decode(_from_key_frame(self._packets(), target))
                if (first := next(frames, None)) and first[0] <= target:
                    self._last_key = first[0]
                    return chain([first], frames)
            back = 2 * back or math.ceil(1 / self._tick)
        self._container.close()
        self._open()
        self._last_key = self._start
        return self._decode(self._packets())

    def _packets(self) -> Packets:
        packets = self._container.demux(self.stream)
        if self._container.format.name == MPG:
            return _restamped(packets, *_mpg_index(self._file))
        return packets

    def _decode(self, packets: Packets) -> Timed:
        container, codec = self._container.format.name, self.stream.codec_context.name
        by_order = container == MPG or (container == "avi" and codec in ("h264", "hevc"))
        frames = (_timed_by_order if by_order else _timed_by_stamp)(self.stream, packets)
        # B-frames that are shown before the first key frame rest on frames that were never read.
        return dropwhile(lambda timed: timed[1].pict_type == PictureType.B, frames)


def stamp_of(packet: "av.Packet[Any]") -> int | None:
    return packet.dts if packet.pts is None else packet.pts


def mpg_times(stream: VideoStream, stamps: list[int | None]) -> list[int]:
    """When each frame is shown. MPG stamps blocks of bytes, so frames may lack or share a stamp."""
    distinct = sorted({stamp for stamp in stamps if stamp is not None})
    if len(distinct) == len(stamps):
        return distinct
    rate = stream.codec_context.framerate or stream.guessed_rate or 1
    step = 1 / (rate * (stream.time_base or 1))
    return [(stream.start_time or 0) + round(n * step) for n in range(len(stamps))]


@lru_cache(maxsize=2)
def _mpg_index(file: FileState) -> tuple[list[int], dict[Landmark, int]]:
    """The frames' times, and the numbers of the frames that can be known again after a seek."""
    stamps: list[int | None] = []
    numbers = {}
    with av.open(file[0]) as container:
        stream = container.streams.video[0]
        for packet in filter(lambda packet: packet.size, container.demux(stream)):
            if packet.pos is not None or not stamps:
                numbers[_landmark(packet)] = len(stamps)
            stamps.append(stamp_of(packet))
        return mpg_times(stream, stamps), numbers


def _landmark(packet: "av.Packet[Any]") -> Landmark:
    # Just after a seek, a frame may be given its neighbour's place, so the content counts too.
    return packet.pos, zlib.crc32(bytes(packet))


def _restamped(packets: Packets, times: list[int], numbers: dict[Landmark, int]) -> Packets:
    number = None
    for packet in packets:
        number = numbers.get(_landmark(packet)) if number is None else number + 1
        if number is not None:
            packet.pts = packet.dts = times[min(number, len(times) - 1)]
            yield packet


def _from_key_frame(packets: Packets, target: int) -> Packets:
    """What follows a seek, from the first key frame on. Nothing, if that lies past `target`."""
    for packet in packets:
        if packet.dts is not None and packet.dts > target:
            break
        if packet.is_keyframe:
            yield packet
            yield from packets


def _timed_by_stamp(stream: VideoStream, packets: Packets) -> Timed:
    for packet in packets:
        for frame in stream.decode(packet):
            yield frame.pts or 0, frame


def _timed_by_order(stream: VideoStream, packets: Packets) -> Timed:
    """For stamps that run in the order stored: the nth frame shown belongs at the nth stamp."""
    stamps: deque[int] = deque()
    for packet in packets:
        frames = stream.decode(packet)
        if packet.size:
            stamps.append(stamp_of(packet) or 0)
        # The decoder holds back this many frames until the end. Any more, it has dropped.
        held = stream.codec_context.reorder_depth if packet.size else 0
        while len(stamps) > held + len(frames):
            stamps.popleft()
        for frame in frames[: len(stamps)]:
            yield stamps.popleft(), frame
