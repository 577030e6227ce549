"""Remake the activation ranges, prompt embeddings and mean photo in `dayprint/vision/measured`.

    python -m tools.measure_model ranges    # needs DAYPRINT_TEST_DATA
    python -m tools.measure_model prompts   # after any change to a prompt or a vocabulary
    python -m tools.measure_model mean      # needs DAYPRINT_TEST_DATA

Each changes what new photos are labelled, so note it in the changelog.
"""

import os
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from dayprint.pictures import decode
from dayprint.vision import encoder, evidence, labels
from dayprint.vision.layers import Layers
from dayprint.vision.runtime import compile_model
from dayprint.vision.siglip import image_graph
from dayprint.vision.weights import ModelFiles

# Every how many photos to take of each set. No set on which labels are scored is among them.
CALIBRATION = {
    "wider/*.jpg": 1,
    "face-tracks/*/*.jpg": 4,
    "metadata/ianare/*.jpg": 1,
    "cfp/*/*.jpg": 50,
}


def measure_ranges():
    """The lowest, highest and mean value of each channel that enters a matrix product."""
    data = Path(os.environ["DAYPRINT_TEST_DATA"])
    model = compile_model(
        image_graph(Layers(ModelFiles().get("siglip"), "vision", tapped=True), {})
    )
    seen = defaultdict(list)
    for pattern, step in CALIBRATION.items():
        for path in sorted(data.glob(pattern))[::step]:
            outputs = model(encoder.shrink(decode(path).pixels)[None])
            del outputs["embeddings"]
            for layer, (values,) in outputs.items():
                seen[layer].append([values.min(axis=0), values.max(axis=0), values.mean(axis=0)])
    ranges = {}
    for layer, photos in seen.items():
        lows, highs, means = np.swapaxes(photos, 0, 1)
        ranges[layer] = np.float16([lows.min(axis=0), highs.max(axis=0), means.mean(axis=0)])
    np.savez_compressed(encoder.RANGES, **ranges)


def measure_prompts():
    """What the text tower gives for our own labels, which would cost each new user a minute."""
    encode = encoder.TextEncoder(ModelFiles())
    embedded = {
        kind: np.float16(labels.embed_prompts(sentences.values(), encode))
        for kind, sentences in labels.prompts().items()
    }
    np.savez_compressed(labels.PROMPT_EMBEDDINGS, **embedded)


def measure_mean():
    """The mean embedding of assorted photos, none of them from a worn camera."""
    data = Path(os.environ["DAYPRINT_TEST_DATA"])
    encode = encoder.ImageEncoder(ModelFiles(), "fp32")
    paths = sorted([*data.glob("coco/*.jpg"), *data.glob("wider/*.jpg")])
    mean = np.mean([encode(decode(path).pixels) for path in paths], axis=0)
    np.save(evidence.MEAN_PHOTO, np.float16(mean))


if __name__ == "__main__":
    {"ranges": measure_ranges, "prompts": measure_prompts, "mean": measure_mean}[sys.argv[1]]()
