"""The real detectors and descriptors, on scikit-image's astronaut and on the public data."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image
from skimage import data as samples

from benchmarks import faces as benchmark
from benchmarks.faces_samples import NO_FACE, boxes_of, load, make_encoder, make_finder
from dayprint.errors import InputError
from dayprint.pictures import Picture, decode
from dayprint.vision.faces import FaceFinder
from dayprint.vision.faces.descriptors import ALIGNMENTS, align, aligned_descriptor
from dayprint.vision.faces.detection import Detection, overlaps
from dayprint.vision.faces.yunet import YuNet
from dayprint.vision.weights import ModelFiles

ASTRONAUT = samples.astronaut()
HER_FACE = np.array([178, 65, 92, 110])


def picture(rgb):
    return Picture(np.ascontiguousarray(rgb), rgb.shape[1], rgb.shape[0], Path("unread.jpg"))


def model_file(key):
    return ModelFiles().local(key) or pytest.skip(f"DAYPRINT_MODELS has no {key}")


@pytest.fixture(scope="module")
def intel_finder():
    return FaceFinder(model_file("yunet"), "intel", model_file("intel"))


@pytest.fixture(scope="module")
def sface_finder():
    return FaceFinder(model_file("yunet"), "sface", model_file("sface"))


@pytest.fixture(scope="module")
def basic_finder():
    return make_finder("basic")


@pytest.fixture(params=["sface", "intel", "basic"])
def mode(request):
    return request.param


@pytest.fixture
def finder(request, mode):
    return request.getfixturevalue(f"{mode}_finder")


@pytest.mark.parametrize("rgb", [ASTRONAUT, ASTRONAUT[:301, 50:467]])
def test_yunet_is_read_as_opencv_reads_it(rgb):
    file = model_file("yunet")
    theirs = cv2.FaceDetectorYN.create(str(file), "", rgb.shape[1::-1], 0.6)
    _, (expected,) = theirs.detect(np.ascontiguousarray(rgb[..., ::-1]))
    (ours,) = YuNet(file).detect_at(rgb, 640, 0.6)
    assert [*ours.xywh, *ours.landmarks.ravel(), ours.score] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("alignment", ALIGNMENTS.values())
@pytest.mark.parametrize("turn", [1, 0.6 + 0.3j, 3 - 1j])
def test_alignment_brings_the_landmarks_to_the_template(alignment, turn):
    points = np.array(alignment.template) @ [1, 1j] * turn + (150 + 200j)
    landmarks = np.column_stack([points.real, points.imag])
    columns, rows = np.meshgrid(np.arange(720), np.arange(720))
    ramps = np.uint8(np.dstack([columns, rows, rows]) / 3)  # Each pixel's colour is its place.
    aligned = align(ramps, landmarks, alignment)
    shown = [aligned[round(y), round(x), :2] * 3.0 + 1 for x, y in alignment.template]
    assert np.abs(shown - landmarks).max() < 4


def test_sface_gives_what_opencv_s_own_runtime_gives():
    """The values are `cv2.FaceRecognizerSF.feature`'s for ASTRONAUT[62:174, 168:280]."""
    alignment = ALIGNMENTS["sface"]
    face = Detection(HER_FACE, 0.9, np.add(alignment.template, [168, 62]))
    vector = aligned_descriptor(alignment, model_file("sface"))(ASTRONAUT, face)
    expected = [0.302, -0.202, -0.38, 1.452, 0.294, -1.25, 1.312, 0.554]
    assert vector[:8] == pytest.approx(expected, abs=0.005)
    assert (len(vector), np.linalg.norm(vector)) == (128, pytest.approx(9.553, abs=0.005))


def test_a_face_is_found_as_surely_in_an_underexposed_photo():
    detector = YuNet(model_file("yunet"))
    small = ASTRONAUT[::4, ::4]
    (lit,), (dark,) = (detector.detect_at(np.uint8(small * gain), 320, 0.6) for gain in (1, 0.1))
    assert dark.score == pytest.approx(lit.score, abs=0.03)


@pytest.mark.parametrize(
    ("mode", "size", "cut"), [("sface", 128, 0.64), ("intel", 256, 0.68), ("basic", 768, 0.46)]
)
def test_a_face_is_found_and_known_again(finder, size, cut):
    (face,) = pickle.loads(pickle.dumps(finder.find(picture(ASTRONAUT))))
    (again,) = finder.find(picture(np.uint8(ASTRONAUT[20:400, 400:40:-1] * 0.7)))
    assert overlaps(boxes_of([face]), HER_FACE).item() > 0.6
    assert (face.crop.shape, face.descriptor.dtype) == ((96, 96, 3), np.float16)
    a, b = (np.float32(one.descriptor[:size]) for one in (face, again))
    assert a @ b / np.linalg.norm(a) / np.linalg.norm(b) > 1 - cut
    assert np.linalg.norm(face.descriptor[size:]) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("rgb", [samples.coffee(), ASTRONAUT[:1, :1], ASTRONAUT[100:102]])
def test_a_picture_without_a_face_has_none(finder, rgb):
    assert finder.find(picture(rgb)) == []


def test_threads_do_not_disturb_each_other(finder):
    pictures = [picture(ASTRONAUT[: 300 + 40 * n, 30 * n :]) for n in range(3)]

    def find(one):
        return [(face.x, face.score, face.descriptor.tobytes()) for face in finder.find(one)]

    one_by_one = [find(one) for one in pictures]
    assert [len(faces) for faces in one_by_one] == [1, 1, 1]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(find, pictures)) == one_by_one


def test_a_small_face_is_boxed_and_described_from_the_upright_original(intel_finder, tmp_path):
    wide = np.full((1600, 2400, 3), 128, np.uint8)
    wide[600:1112, 1500:2012] = ASTRONAUT
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(wide)).save(tmp_path / "a.jpg", exif=exif, quality=95)
    (face,) = intel_finder.find(decode(tmp_path / "a.jpg", longest=448))
    assert overlaps(boxes_of([face]), HER_FACE + np.array([1500, 600, 0, 0])).item() > 0.6
    assert face.sharpness == pytest.approx(
        intel_finder.find(picture(ASTRONAUT))[0].sharpness, rel=0.3
    )


def test_every_face_of_a_crowd_is_found(intel_finder):
    crowd = np.tile(ASTRONAUT[20:220:4, 130:330:4], (10, 12, 1))
    assert len(intel_finder.find(picture(crowd))) == 120


@pytest.mark.parametrize("detector", ["yunet", None])
def test_counting_keeps_nothing_that_identifies(detector):
    finder = FaceFinder(detector and model_file(detector), None, None, make_encoder())
    (face,) = finder.find(picture(ASTRONAUT))
    assert (face.descriptor, face.crop) == (None, None)


def test_boxes_for_blurring_cover_the_face():
    finder = FaceFinder(model_file("yunet"), None)
    assert overlaps(np.array(finder.find_boxes(ASTRONAUT)), HER_FACE).max() > 0.6


def test_half_a_model_gets_one_clear_message(tmp_path):
    weights = tmp_path / model_file("intel").name
    weights.write_bytes(model_file("intel").read_bytes())
    with pytest.raises(InputError, match=r"0095\.xml is missing or damaged"):
        FaceFinder(model_file("yunet"), "intel", weights)


@pytest.mark.parametrize("mode", ["sface", "intel"])
def test_on_the_real_day_the_default_halves_plain_linkage_s_error(data, mode, finder):
    day = load("narrative-day", finder)
    plain, tracks = (benchmark.score("day", day, mode, how)[2] for how in ("plain", "tracks"))
    assert 1 - tracks < min((1 - plain) / 2, 0.1)
    assert benchmark.people_met(day, mode) == pytest.approx(6, abs=1)
    found = day.faces.with_columns(found=benchmark.group(day, mode, "tracks"))
    pairs = found.filter(found["truth"] != NO_FACE).select("found", "truth").drop_nulls().unique()
    assert pairs["found"].is_unique().all()
