"""How right the labels are, at each precision and by `transformers` (where it is installed).

python -m benchmarks.labels [PRECISION ...]
"""

import importlib.util
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import polars as pl
from PIL import Image

from benchmarks.stock import transformers_model
from dayprint.pictures import decode
from dayprint.vision import labels
from dayprint.vision.encoder import PRECISIONS, ImageEncoder
from dayprint.vision.runtime import cores
from dayprint.vision.weights import ModelFiles
from dayprint.vocabulary import OBJECTS, SETTING_OF

# The Places365 names that count as right for each SUN class.
SUN = {
    "art_gallery": "art_gallery museum/indoor",
    "computer_room": "computer_room",
    "garden": "botanical_garden formal_garden japanese_garden roof_garden topiary_garden "
    "vegetable_garden zen_garden",
    "ice_skating": "ice_skating_rink/indoor ice_skating_rink/outdoor",
    "library": "library/indoor library/outdoor",
    "mountain": "mountain mountain_path mountain_snowy",
    "ocean": "beach coast ocean wave",
}


def scene_accuracy(embed, data):
    paths = sorted(data.glob("sun/*/*.jpg"))
    scenes = labels.best_labels("scene", embed(paths)[:, 0])
    return np.mean(
        [s in SUN[path.parent.name].split() for s, path in zip(scenes, paths, strict=True)]
    )


def setting_accuracy(embed, data):
    """Balanced: the mean of the recalls of indoor and of outdoor."""
    truth = pl.read_csv(data / "narrative-day/indoor.csv")
    embeddings = embed([data / "narrative-day/photos" / name for name in truth["photo"]])
    found = pl.Series(
        [SETTING_OF[scene] for scene in labels.best_labels("scene", embeddings[:, 0])]
    )
    right = truth.with_columns(right=found == truth["label"])
    return right.group_by("label").agg(pl.mean("right"))["right"].mean()


def object_f1(embed, data):
    """Micro-F1 at the shipped threshold, and with each half scored at the other half's best."""
    truth = pl.read_csv(data / "coco/objects.csv").fill_null("")
    present = np.array([np.isin(OBJECTS, names.split("|")) for names in truth["objects"]])
    embeddings = embed([data / "coco" / name for name in truth["photo"]])
    scores = np.stack([labels.object_scores(windows) for windows in embeddings])

    def f1(found, wanted):
        return 2 * (found & wanted).sum() / (found.sum() + wanted.sum())

    crossed, halves = np.zeros_like(present), (slice(0, None, 2), slice(1, None, 2))
    for chosen_on, scored_on in (halves, halves[::-1]):
        best = max(
            np.arange(0.1, 0.4, 0.01), key=lambda t: f1(scores[chosen_on] > t, present[chosen_on])
        )
        crossed[scored_on] = scores[scored_on] > best
    return f1(scores > labels.OBJECT_THRESHOLD, present), f1(crossed, present)


def main():
    data = Path(os.environ["DAYPRINT_TEST_DATA"])
    print("| Model | Scene | Indoor or outdoor | Objects | Objects, threshold held out |")
    for precision in sys.argv[1:] or PRECISIONS:
        encoder = ImageEncoder(ModelFiles(), precision)

        def embed(paths, encoder=encoder):
            with ThreadPoolExecutor(cores()) as pool:
                return np.stack(
                    list(pool.map(lambda p: encoder.with_windows(decode(p).pixels), paths))
                )

        figures = (
            scene_accuracy(embed, data),
            setting_accuracy(embed, data),
            *object_f1(embed, data),
        )
        print(
            f"| {precision} |", " | ".join(f"{figure:.3f}" for figure in figures), "|", flush=True
        )
    if not sys.argv[1:] and importlib.util.find_spec("transformers"):
        model = transformers_model()

        def embed(paths):
            return np.stack([model([Image.open(path).convert("RGB")]) for path in paths])

        print(f"| transformers | {scene_accuracy(embed, data):.3f} | | | |")


if __name__ == "__main__":
    main()
