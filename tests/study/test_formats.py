"""Files other than JPEG, through the whole job."""

import av
import numpy as np
import pillow_heif
from photo_days import MORNING, view
from PIL import Image

from dayprint import Study


def test_each_picture_format_is_labelled(tmp_path):
    pillow_heif.register_heif_opener()
    (tmp_path / "photos").mkdir()
    for minute, suffix in enumerate(["png", "webp", "heic", "avif", "tiff"]):
        view("chelsea", minute).save(
            tmp_path / "photos" / f"IMG_20260302_09{minute:02d}00.{suffix}"
        )
    Image.new("1", (9_000, 9_000)).save(tmp_path / "photos" / "IMG_20260302_100000.png")
    study = Study(tmp_path / "study")
    assert "80 megapixels" in study.run(tmp_path / "photos", faces="off").skipped["reason"].item()
    assert study.table("photos")["objects"].list.contains("cat").to_list() == [True] * 5


def test_a_time_lapse_gives_each_frame_its_own_time_and_labels(tmp_path):
    (tmp_path / "card").mkdir()
    with av.open(tmp_path / "card" / "lapse.mp4", "w") as video:
        stream = video.add_stream("mpeg4", rate=30, width=320, height=240, bit_rate=8_000_000)
        for name in ("coffee", "chelsea", "coffee"):
            frame = av.VideoFrame.from_ndarray(np.asarray(view(name, 0).resize((320, 240))))
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
    study = Study(tmp_path / "study")
    study.run(tmp_path / "card", video_start=MORNING, video_interval=60, faces="off")
    photos = study.table("photos")
    assert photos["time"].dt.minute().to_list() == [0, 1, 2]
    assert photos["objects"].list.contains("cat").to_list() == [False, True, False]
    assert study.run(tmp_path / "card").added == 0
