"""Simulated embeddings, made from the prompts of what a photo would show."""

import numpy as np

from dayprint.vision.evidence import MEAN_PHOTO
from dayprint.vision.labels import embedded
from dayprint.vocabulary.looks import LOOKS

DESK = "a desk with a computer monitor and keyboard"
MEAL = "a bowl of food and a spoon"
STREET = "walking along a city street"
CEILING = "a ceiling with a lamp"
FRIEND = "a person sitting across the table"


def embeddings_of(looks, random):
    prompts = embedded("looks")[[LOOKS.index(look) for look in looks]]
    vectors = 0.5 * np.load(MEAN_PHOTO) + 0.2 * prompts + random.normal(0, 0.01, prompts.shape)
    return np.float16(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
