import threading
from datetime import datetime
from fractions import Fraction

import numpy as np
import pytest

from dayprint.errors import UnreadablePhotoError
from dayprint.pictures import decode
from dayprint.sources import Hints, read_captures

av = pytest.importorskip("av")
START = datetime(2026, 3, 2, 8, 15)


@pytest.fixture
def video(tmp_path):
    """Write a video whose frame n shows n in binary, as sixteen stripes."""

    def write(name, frames, rate, codec="mpeg4", options=None):
        with av.open(tmp_path / name, "w") as container:
            stream = container.add_stream(codec, rate=rate, width=128, height=48, options=options)
            stream.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
            for n in range(frames):
                stripes = 255 * np.unpackbits(np.uint8(divmod(n, 256))).repeat(8)
                pixels = np.tile(stripes[:, None], (48, 1, 3))
                container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))
            container.mux(stream.encode())
        return tmp_path / name

    return write


def numbers_of(path, seconds):
    stripes = [decode(path, frame=second).pixels[24, 4::8, 0] > 127 for second in seconds]
    return np.packbits(stripes).view(">u2").tolist()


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


def x264(key_frames, more=""):
    return "libx264", {"x264-params": f"keyint={key_frames}:scenecut=0:b-adapt=0:bframes=3{more}"}


def mpeg(codec, key_frames):
    return codec, {"g": str(key_frames), "bf": "2", "sc_threshold": "1000000000"}


@pytest.mark.parametrize(
    ("name", "coding"),
    [
        *((f"a.{kind}", x264(100)) for kind in ("avi", "mts", "mpg", "mp4", "mkv")),
        *((f"a.{kind}", x264(12, ":open-gop=1")) for kind in ("avi", "mts", "mpg", "mp4")),
        ("a.mts", mpeg("mpeg2video", 12)),
        ("a.mpg", mpeg("mpeg2video", 12)),
        ("a.mpg", mpeg("mpeg1video", 120)),
        ("a.avi", mpeg("mpeg4", 12)),
        ("a.wmv", ("wmv2", {})),
    ],
)
def test_a_seek_lands_on_the_exact_frame(video, read, name, coding):
    path = video(name, 1501, 25, *coding)
    assert numbers_of(path, read(video_start=START).photos["frame"]) == [0, 750, 1500]
    positions = read(video_start=START, video_interval=1).photos["frame"]
    assert len(positions) == 1501
    wanted = [*np.random.default_rng(0).integers(0, 1501, 60).tolist(), *range(130), 1500, 1500, 0]
    assert numbers_of(path, positions[wanted]) == wanted


def test_frames_keep_the_names_and_keys_that_studies_know_them_by(video, read):
    video("a.avi", 751, 25, *x264(100))  # Its first frame is stamped 0.04 s.
    assert read(video_start=START).photos["photo"].to_list() == ["a.avi#t=0", "a.avi#t=30"]
    photos = read(video_start=START, video_interval=1).photos
    assert photos["photo"].head(2).to_list() == ["a.avi#t=0.04", "a.avi#t=0.08"]
    assert photos["earlier_stamp"].is_null().all()


@pytest.mark.parametrize("name", ["a.mp4", "a.mts", "a.avi", "a.mpg"])
def test_one_key_frame_does_not_make_reading_quadratic(video, read, monkeypatch, name):
    from dayprint.video_frames import Video

    path, decoded, real = video(name, 600, 25, *x264(1000)), [], Video._decode
    monkeypatch.setattr(Video, "_decode", lambda *a: (decoded.append(1) or f for f in real(*a)))
    positions = read(video_start=START, video_interval=1).photos["frame"]
    assert numbers_of(path, positions[::3]) == list(range(0, 600, 3))
    assert len(decoded) < 3 * 600  # From the key frame each time, it would be 60,000.


def test_a_video_is_closed_when_its_thread_ends(video):
    psutil, path = pytest.importorskip("psutil"), video("a.mp4", 5, rate=1)
    thread = threading.Thread(target=numbers_of, args=(path, [0, 1]))
    thread.start()
    thread.join()
    assert str(path) not in [file.path for file in psutil.Process().open_files()]


def test_a_frame_past_the_end_is_unreadable_and_spoils_no_other(video):
    path = video("a.mp4", 5, rate=1)
    with pytest.raises(UnreadablePhotoError, match="cut short"):
        numbers_of(path, [3, 9])
    assert numbers_of(path, [4]) == [4]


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


def test_a_video_in_an_unknown_coding_is_skipped(video, read):
    path = video("a.avi", 2, rate=1)
    path.write_bytes(path.read_bytes().replace(b"FMP4", b"????"))
    assert "not known" in read(video_start=START).skipped["reason"].item()


def test_a_broken_video_is_skipped(text, read):
    text("a.mp4", "not a video")
    assert "damaged" in read(video_start=START).skipped["reason"].item()


def test_a_title_that_is_not_utf_8_does_no_harm(video, read):
    path = video("a.avi", 2, rate=1)
    path.write_bytes(path.read_bytes().replace(b"Lavf", b"Caf\xe9"))
    photos = read(video_start=START, video_interval=20).photos
    assert numbers_of(path, photos["frame"]) == [0, 1]
