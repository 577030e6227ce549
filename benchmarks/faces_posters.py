"""Simulated posters against living people: `python -m benchmarks.faces_posters [MODE]`.

A poster is a portrait from LFW, photographed eight times from different places and in changing
light. The living are the people of the wearable tracks.
"""

import sys
from datetime import datetime, timedelta

import cv2
import numpy as np
import polars as pl

from benchmarks.faces_samples import BOX, data_folder, find_in, labelled_pictures, make_finder
from dayprint.pictures import Picture, decode
from dayprint.social import SocialSettings, describe_social, identify_people

POSTERS, VIEWS = 20, 8


def posters():
    rng = np.random.default_rng(0)
    corners = np.array([[0, 0], [250, 0], [250, 250], [0, 250]], np.float32)
    for day, path in enumerate(sorted((data_folder() / "lfw").glob("*/00.jpg"))[:POSTERS]):
        for minute in range(VIEWS):
            seen = (
                corners * rng.uniform(0.5, 1) + rng.uniform(30, 230, 2) + rng.normal(0, 7, (4, 2))
            )
            view = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
            rgb = cv2.warpPerspective(decode(path).pixels, view, (512, 512), borderValue=[150] * 3)
            rgb = cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.3, 1.2)) * rng.uniform(0.6, 1.1)
            rgb = (rgb + rng.normal(0, 2, rgb.shape)).clip(0, 255).astype(np.uint8)
            time = datetime(2015, 6, 1, 8) + timedelta(days=day, minutes=minute)
            yield Picture(rgb, 512, 512, path), time, pl.DataFrame(schema=[*BOX, "person"])


def main(descriptor: str = "intel") -> None:
    finder = make_finder(descriptor)
    for name, pictures in (("posters", posters()), ("living", labelled_pictures("face-tracks"))):
        sample = find_in(pictures, finder)
        people = identify_people(sample.faces, sample.descriptors, descriptor, SocialSettings())
        statuses = describe_social(sample.photos, sample.faces, people)["people"]["status"]
        counted = describe_social(sample.photos, sample.faces)["company"]["day"].n_unique()
        print(name, dict(statuses.value_counts().sort("status").rows()))
        print(
            f"  by counting alone: company on {counted} of {sample.photos['day'].n_unique()} days"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
