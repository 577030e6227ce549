from datetime import datetime
from fractions import Fraction

import numpy as np
import pytest

from dayprint.pictures import decode
from dayprint.sources import Hints, read_captures

av = pytest.importorskip("av")
START = datetime(2026, 3, 2, 8, 15)


@pytest.fixture
def video(tmp_path):
    """Write a video whose frame n shows n in binary, as eight stripes."""

    def write(name, frames, rate, codec="mpeg4"):
        with av.open(tmp_path / name, "w") as container:
            stream = container.add_stream(codec, rate=rate, width=64, height=48)
            stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
            for n in range(frames):
                stripes = 255 * np.unpackbits(np.uint8([n])).repeat(8)
                pixels = np.tile(stripes[:, None], (48, 1, 3))
                container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
            container.mux(stream.encode())
        return tmp_path / name

    return write


def numbers_of(path, seconds):
    stripes = [decode(path, frame=second).pixels[24, 4::8, 0] > 127 for second in seconds]
    return np.packbits(stripes).tolist()


@pytest.mark.parametrize(
    ("name", "codec"),
    [("TLC00001.AVI", "mjpeg"), ("a.mp4", "libx264"), ("a.mkv", "mpeg4"), ("a.avi", "mpeg4")],
)
def test_a_time_lapse_gives_every_frame(video, read, name, codec):
    path = video(name, 12, rate=30, codec=codec)
    photos = read(video_start=START, video_interval=20).photos
    assert (photos["stamp"] - START).dt.total_seconds().to_list() == list(range(0, 240, 20))
    assert photos["digest"].n_unique() == photos["photo"].n_unique() == 12
    assert numbers_of(path, photos["frame"]) == list(range(12))


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv"])
def test_real_time_video_is_sampled_twice_a_minute(video, read, name):
    path = video(name, 65, rate=1)
    photos = read(video_start=START).photos
    assert photos["photo"].to_list() == [f"{name}#t={second}" for second in (0, 30, 60)]
    assert photos["stamp"][-1] == datetime(2026, 3, 2, 8, 16)
    assert numbers_of(path, photos["frame"]) == [0, 30, 60]


def test_no_sample_lies_past_the_last_frame(video, read):
    video("clip.mp4", 23, rate=Fraction(3, 4))  # The last frame is shown from 29.3 to 30.7 s.
    assert read(video_start=START).photos["frame"].to_list() == [0]


def test_several_videos_are_timed_by_their_names(tmp_path, video, clock):
    video("VID_20260301_120000.mp4", 2, rate=1)
    video("a.mp4", 2, rate=1)
    assert clock(video_start=START) == ["2026-03-01 12:00:00", "2026-03-02 08:15:00"]
    video("b.mp4", 2, rate=1)
    alone = read_captures(tmp_path, ["a.mp4"], Hints(video_start=START))
    assert "several videos" in alone.skipped["reason"].item()


@pytest.mark.parametrize(
    ("hints", "reason"),
    [
        ({"video_interval": 30}, "--video-start"),
        ({"video_start": START}, "--video-interval"),
        ({"video_start": START, "video_interval": 0}, "above 0"),
    ],
)
def test_a_video_that_cannot_be_timed_names_the_flag(video, read, hints, reason):
    video("TLC00001.AVI", 2, rate=30)
    assert reason in read(**hints).skipped["reason"].item()


def test_a_broken_video_is_skipped(text, read):
    text("a.mp4", "not a video")
    assert "damaged" in read(video_start=START).skipped["reason"].item()
