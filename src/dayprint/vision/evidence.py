"""What one photo says, on its own, of the activity, the place and the people around."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from dayprint.fields import ACTIVITY, PLACE, SCENE
from dayprint.vision.labels import Floats, embedded, softmax
from dayprint.vocabulary import PLACE_OF, SCENES, SETTING_OF
from dayprint.vocabulary.looks import ACTIVITY_LOOKS, EMPTY_LOOKS, LOOKS, PERSON_LOOKS, PLACE_LOOKS
from dayprint.vocabulary.scenes import EVERYDAY_SCENES

MEAN_PHOTO = Path(__file__).parent / "measured" / "mean_photo.npy"

SHARPNESS = 70
"""From a cosine to a log-likelihood. The model's own scale trusts a worn camera's photo too far."""
CENTRING = 0.5
"""The share of a prompt's likeness to the mean photo that is put down to its wording."""
RARE_SCENE = 0.05
"""How likely a scene is beforehand, beside an everyday one."""
SCENE_SHARE = 0.3
"""Of a place's looks, the share that the names of its scenes make up."""

_INDOOR = np.array([SETTING_OF[scene] == "indoor" for scene in SCENES])
_SCENE_PRIOR = np.array(
    [0 if scene == "sky" else 1 if scene in EVERYDAY_SCENES else RARE_SCENE for scene in SCENES],
    np.float32,
)


def weigh(embeddings: Floats) -> pl.DataFrame:
    """A row for each embedding, which depends on no other.

    - `activity`, `place`: how well the photo fits each of ACTIVITY_LOOKS and of PLACE_LOOKS, in
      their order and on one scale.
    - `scene`: the probability of each of SCENES. `indoor`: that of being indoors.
    - `say`: 0 for a photo of sky, ceiling or cloth, and 1 for one that shows something.
    - `person_near`: the probability that somebody is right beside the wearer.
    """
    prompts = np.vstack([embedded("looks"), embedded(SCENE.name)])
    fits = softmax(likeness(embeddings, prompts))
    looks, scenes = fits[:, : len(LOOKS)], fits[:, len(LOOKS) :]

    activity = looks @ _mixtures(*ACTIVITY_LOOKS.values())
    place = (1 - SCENE_SHARE) * (looks @ _mixtures(*PLACE_LOOKS.values()))
    place += SCENE_SHARE * (scenes @ _scene_mixtures())
    something = activity.mean(axis=1) + place.mean(axis=1)
    nothing = (looks @ _mixtures(EMPTY_LOOKS)).ravel()
    near, not_near = (looks @ _mixtures(*PERSON_LOOKS.values())).T
    likely_scenes = scenes * _SCENE_PRIOR
    return pl.DataFrame(
        {
            ACTIVITY.name: activity,
            PLACE.name: place,
            SCENE.name: likely_scenes / likely_scenes.sum(axis=1, keepdims=True),
            "indoor": scenes @ _INDOOR / scenes.sum(axis=1),
            "say": something / (something + nothing / 2),
            "person_near": near / (near + not_near),
        }
    )


def likeness(embeddings: Floats, prompts: Floats) -> Floats:
    """The log-likelihood of each photo under each prompt, ours or a study's own vocabulary's."""
    # Over a day, a prompt that is a little like every photo would beat all others.
    centred = embeddings.astype(np.float32) - CENTRING * np.load(MEAN_PHOTO).astype(np.float32)
    return np.asarray(SHARPNESS * centred @ prompts.T, np.float32)


@cache
def _mixtures(*labels: Sequence[str]) -> Floats:
    """A column for each label, which takes the mean over its looks, so that more is not better."""
    return _shares(np.isin(LOOKS, looks) for looks in labels)


@cache
def _scene_mixtures() -> Floats:
    return _shares(
        _SCENE_PRIOR * [(SETTING_OF[scene], PLACE_OF[scene]) == place for scene in SCENES]
        for place in PLACE_LOOKS
    )


def _shares(columns: Iterable[ArrayLike]) -> Floats:
    weights = np.column_stack(list(columns)).astype(np.float32)
    # A place with only a few rare scenes must not make them as likely as everyday ones.
    return np.asarray(weights / weights.sum(axis=0).clip(min=3))
