"""From embeddings to a scene, an activity and the objects in view, by likeness to prompts."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from dayprint.fields import ACTIVITY, SCENE
from dayprint.vocabulary import ACTIVITIES, OBJECTS, SCENES, SETTING_OF
from dayprint.vocabulary.looks import LOOKS

Floats = NDArray[np.float32]

PROMPT_EMBEDDINGS = Path(__file__).parent / "measured" / "prompt_embeddings.npz"
LOGIT_SCALE = 112.67
"""The model's own, from a cosine to a logit."""
OBJECT_THRESHOLD = 0.195

# COCO's commonest classes sit beside larger things, which take most of the probability.
_EASILY_OUTSHONE = np.isin(
    OBJECTS,
    [
        *("person", "chair", "car", "dining table", "cup", "bottle"),
        *("bowl", "handbag", "truck", "bench", "backpack", "book"),
    ],
)
# Without these to choose from, a window of empty sky would have to be a kite or a person.
_BACKGROUNDS = (
    *("the sky", "a wall", "a ceiling", "a floor", "a building", "a tree", "a road"),
    *("grass", "the sea", "a window", "a door", "the sun", "a lamp", "a blur"),
)
_INDOOR = np.array([SETTING_OF[scene] == "indoor" for scene in SCENES])
_QUALIFIERS = (
    *("indoor", "outdoor", "natural", "urban", "public", "cultivated", "wild", "broadleaf"),
    *("sand", "baseball", "football", "hockey", "soccer"),
)


def prompts() -> dict[str, dict[str, list[str]]]:
    """The sentences for each of our own labels, by kind of label."""
    return {
        SCENE.name: {scene: [f"this is a photo of {_one(_in_words(scene))}."] for scene in SCENES},
        ACTIVITY.name: {
            activity: [f"a first-person photo of {look}." for look in looks]
            for activity, looks in ACTIVITIES.items()
        },
        "objects": {name: _looks(_one(name)) for name in OBJECTS},
        "background": {name: _looks(name) for name in _BACKGROUNDS},
        "looks": {look: [f"this is a photo of {look}."] for look in LOOKS},
    }


def embed_prompts(sentences: Iterable[Sequence[str]], encode: Callable[[str], Floats]) -> Floats:
    """A unit vector for each label: the mean of its sentences'."""
    means = np.stack([np.mean([encode(one) for one in group], axis=0) for group in sentences])
    return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True), np.float32)


def best_labels(kind: str, embeddings: Floats) -> list[str]:
    """For each row, the likeliest of our own labels for a field that has `prompts`."""
    if kind != SCENE.name:
        labels = list(_prompts_of(kind))
        return [labels[index] for index in (embeddings @ embedded(kind).T).argmax(axis=1)]
    # All scenes together tell indoors from outdoors better than the likeliest one does.
    probabilities = scene_probabilities(embeddings)
    indoors = probabilities[:, _INDOOR].sum(axis=1, keepdims=True) > 0.5
    return [SCENES[index] for index in (probabilities * (indoors == _INDOOR)).argmax(axis=1)]


def scene_probabilities(embeddings: Floats) -> Floats:
    return softmax(LOGIT_SCALE * embeddings @ embedded("scene").T)


def object_probabilities(embeddings: Floats) -> Floats:
    """A row for each embedding, and a column for each of OBJECTS. Backgrounds have the rest."""
    choices = np.vstack([embedded("objects"), embedded("background")])
    return softmax(LOGIT_SCALE / 2 * embeddings @ choices.T)[:, : len(OBJECTS)]


def object_scores(with_windows: Floats) -> Floats:
    """For each of OBJECTS, its probability in the whole picture plus that in its best window."""
    probabilities = object_probabilities(with_windows)
    scores = probabilities[0] + probabilities[1:].max(axis=0)
    return np.asarray(np.where(_EASILY_OUTSHONE, 1.5 * scores, scores), np.float32)


def objects_in(with_windows: Floats) -> list[str]:
    present = np.flatnonzero(object_scores(with_windows) > OBJECT_THRESHOLD)
    return sorted(OBJECTS[index] for index in present)


@cache
def embedded(kind: str) -> Floats:
    """A row for each label of one kind in `prompts`."""
    with np.load(PROMPT_EMBEDDINGS) as stored:
        return np.asarray(stored[kind], np.float32)


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True), np.float32)


@cache
def _prompts_of(kind: str) -> dict[str, list[str]]:
    return prompts()[kind]


def _in_words(scene: str) -> str:
    name, _, qualifier = scene.replace("_", " ").partition("/")
    return f"{qualifier} {name}" if qualifier in _QUALIFIERS else f"{name} {qualifier}".strip()


def _one(thing: str) -> str:
    return f"{'an' if thing[0] in 'aeiou' else 'a'} {thing}"


def _looks(thing: str) -> list[str]:
    """Several wordings of `a cup`, since a window shows it small, partial and out of focus."""
    return [
        thing.partition(" ")[2],
        f"this is a photo of {thing}.",
        f"a low resolution photo of {thing}.",
        f"there is {thing} in the scene.",
    ]
