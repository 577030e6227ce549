from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from photo_days import view

from dayprint.vision import labels
from dayprint.vision.encoder import ImageEncoder, TextEncoder, shrink
from dayprint.vision.weights import MODEL_FILES, ModelFiles

PICTURES = {name: np.asarray(view(name, 0)) for name in ("coffee", "chelsea", "astronaut")}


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


@pytest.mark.parametrize(("precision", "least"), [("int8", 0.985), ("int8-merged", 0.93)])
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


def test_both_towers_match_transformers(exact, text):
    reason = "opt-in: pip install torch transformers"
    torch = pytest.importorskip("torch", reason=reason)
    transformers = pytest.importorskip("transformers", reason=reason)
    repository = MODEL_FILES["siglip"].repository
    model = transformers.AutoModel.from_pretrained(repository)
    given = transformers.AutoProcessor.from_pretrained(repository)(
        text=["a cup of coffee"],
        images=[shrink(PICTURES["coffee"])],
        padding="max_length",
        max_length=64,
        return_tensors="pt",
    )
    with torch.no_grad():
        theirs = model(**given)
    assert exact["coffee"][0] == pytest.approx(theirs.image_embeds[0].numpy(), abs=1e-4)
    assert text("a cup of coffee") == pytest.approx(theirs.text_embeds[0].numpy(), abs=1e-4)
    assert pytest.approx(model.logit_scale.exp().item(), abs=0.01) == labels.LOGIT_SCALE
