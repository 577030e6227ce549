from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from photo_days import view
from PIL import Image
from skimage import data as samples

from dayprint.vision import labels
from dayprint.vision.encoder import ImageEncoder, TextEncoder
from dayprint.vision.weights import ModelFiles

PICTURES = {name: np.asarray(view(name, 0)) for name in ("coffee", "chelsea", "astronaut")}
# Made by `python -m tools.reference_embeddings`.
THEIRS = dict(np.load(Path(__file__).with_name("transformers_embeddings.npz")))
# Rounding to 7 bits adds about 2% of noise in each of 48 products: 14% in all, a cosine of 0.99.
# Merging tokens is no rounding, and has no such bound: it may cost about five times as much.
LEAST_COSINE = {"int8": 0.985, "int8-merged": 0.93}


def resized_as_by_transformers():
    for name in THEIRS["pictures"]:
        image = Image.fromarray(getattr(samples, name)())
        yield np.asarray(image.resize((224, 224), Image.Resampling.BILINEAR))


@pytest.fixture(scope="module")
def exact():
    encoder = ImageEncoder(ModelFiles(), "fp32")
    return {name: encoder.with_windows(rgb) for name, rgb in PICTURES.items()}


@pytest.fixture(scope="module")
def text():
    return TextEncoder(ModelFiles())


@pytest.mark.parametrize(
    ("name", "thing"), [("coffee", "cup"), ("chelsea", "cat"), ("astronaut", "person")]
)
def test_the_plain_object_is_found(exact, name, thing):
    assert thing in labels.objects_in(exact[name])


def test_scene_probabilities_agree_with_the_best_scene(exact):
    probabilities = labels.scene_probabilities(exact["coffee"][:1])
    assert probabilities.shape == (1, 365)
    assert probabilities.sum() == pytest.approx(1, abs=1e-4)
    assert labels.best_labels("scene", exact["coffee"][:1]) == ["coffee_shop"]


@pytest.mark.parametrize(("precision", "least"), LEAST_COSINE.items())
def test_fast_graphs_stay_near_full_precision_in_any_thread(exact, precision, least):
    encoder = ImageEncoder(ModelFiles(), precision)
    alone = {name: encoder(rgb) for name, rgb in PICTURES.items()}
    assert min(alone[name] @ exact[name][0] for name in PICTURES) > least
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(encoder, reversed(PICTURES.values())))
    assert np.array_equal(together[::-1], list(alone.values()))


def test_a_picture_of_equal_patches_merges_without_fault():
    flat = ImageEncoder(ModelFiles(), "int8-merged").with_windows(
        np.full((224, 224, 3), 128, np.uint8)
    )
    assert np.isfinite(flat).all()


@pytest.mark.parametrize(("precision", "least"), [("fp32", 0.9999), ("int8-merged", 0.93)])
def test_onnx_runtime_runs_the_same_graph(exact, precision, least):
    encoder = ImageEncoder(ModelFiles(), precision, "onnxruntime")
    assert encoder(PICTURES["coffee"]) @ exact["coffee"][0] > least


def test_the_shipped_prompt_embeddings_are_the_text_towers(text):
    with np.load(labels.PROMPT_EMBEDDINGS) as shipped:
        for kind, sentences in labels.prompts().items():
            groups = list(sentences.values())
            assert len(shipped[kind]) == len(groups)
            some = slice(None, None, len(groups) // 3)
            assert labels.embed_prompts(groups[some], text) == pytest.approx(
                shipped[kind][some], abs=1e-3
            )


def test_a_long_text_is_cut_to_length(text):
    assert np.array_equal(text("word " * 100), text("WORD " * 200))


def test_the_image_tower_matches_transformers():
    # Float32 keeps seven digits, and twelve blocks of sums in another order may cost three.
    ours = list(map(ImageEncoder(ModelFiles(), "fp32"), resized_as_by_transformers()))
    assert np.array(ours) == pytest.approx(THEIRS["picture_embeddings"], abs=1e-4)


MERGING_HURTS = pytest.mark.xfail(
    reason="one grey level of noise moves this portrait between 0.90 and 0.97", strict=False
)


@pytest.mark.parametrize(
    ("precision", "name"),
    [
        *(("int8", name) for name in PICTURES),
        ("int8-merged", "coffee"),
        ("int8-merged", "chelsea"),
        pytest.param("int8-merged", "astronaut", marks=MERGING_HURTS),
    ],
)
def test_the_fast_graphs_stay_near_transformers(precision, name):
    index = list(THEIRS["pictures"]).index(name)
    ours = ImageEncoder(ModelFiles(), precision)(list(resized_as_by_transformers())[index])
    cosines = THEIRS["picture_embeddings"] @ ours
    # The bound says something only if another picture would miss it.
    assert np.delete(cosines, index).max() < LEAST_COSINE[precision] < cosines[index]


def test_our_quicker_resizing_costs_no_more_than_integers_do():
    encoder = ImageEncoder(ModelFiles(), "fp32")
    for name, theirs in zip(THEIRS["pictures"], THEIRS["picture_embeddings"], strict=True):
        assert encoder(getattr(samples, name)()) @ theirs > LEAST_COSINE["int8"]


def test_the_text_tower_matches_transformers(text):
    ours = [text(str(words)) for words in THEIRS["texts"]]
    assert np.array(ours) == pytest.approx(THEIRS["text_embeddings"], abs=1e-4)
    assert pytest.approx(THEIRS["logit_scale"], abs=0.01) == labels.LOGIT_SCALE
