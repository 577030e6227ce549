"""Which face model a study takes, of those at hand."""

import pytest
from huggingface_hub import constants

from dayprint.vision.recipe import ModelChoice, Recipe, choose_recipe
from dayprint.vision.weights import ModelFiles

INT8BQ = "fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee"
FULL_PRECISION = "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79"


def at_hand(folder, *keys):
    for key in ("yunet", *keys):
        file = ModelFiles().local(key) or pytest.skip(f"DAYPRINT_MODELS has no {key}")
        (folder / file.name).symlink_to(file)
    return ModelFiles(folder)


@pytest.mark.parametrize(("keys", "best"), [(["sface"], "sface"), (["sface", "intel"], "intel")])
def test_auto_takes_the_best_at_hand(tmp_path, keys, best):
    assert choose_recipe(None, at_hand(tmp_path, *keys), ModelChoice()).faces == best


def test_a_study_keeps_sface_when_a_better_model_comes(tmp_path):
    files = at_hand(tmp_path, "sface", "intel")
    begun = choose_recipe(None, files, ModelChoice("sface"))
    assert begun.checksums["sface"] == INT8BQ
    assert choose_recipe(begun, files, ModelChoice("auto")) == begun


def test_a_study_begun_with_the_full_precision_file_looks_for_that_one(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    files = at_hand(tmp_path, "sface")
    begun = Recipe("int8", "sface", {"sface": FULL_PRECISION})
    assert choose_recipe(begun, files, ModelChoice("sface")) == begun
    assert files.local("sface", FULL_PRECISION) is None
    (theirs := tmp_path / "face_recognition_sface_2021dec.onnx").touch()
    assert files.local("sface", FULL_PRECISION) == theirs
    assert files.local("sface").name == "face_recognition_sface_2021dec_int8bq.onnx"
