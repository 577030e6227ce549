"""Measure the image model's mean face, on which `basic` centres its descriptors.

Portraits and wearable photos count equally. Those of the real day are left out.
"""

import numpy as np

from benchmarks.faces_samples import boxes_of, labelled_pictures, make_encoder, match
from dayprint.vision.faces import FaceFinder
from dayprint.vision.faces.descriptors import MEAN_FACE, embed_face
from dayprint.vision.faces.detection import Detection


def main() -> None:
    encoder = make_encoder()
    finder = FaceFinder(None, None, None, encoder)
    means = []
    for name, wanted in (
        ("lfw", lambda path: path.stem == "00" and int(path.parent.name[-1]) % 2 == 0),
        ("face-tracks", lambda path: path.parent.name not in ("1", "2") and int(path.stem) % 2),
    ):
        vectors = []
        for picture, _, labelled in labelled_pictures(name):
            boxes = boxes_of(finder.find(picture) if wanted(picture.path) else [])
            for box, person in zip(boxes, match(boxes, labelled), strict=True):
                if person:
                    vectors.append(embed_face(encoder, picture.pixels, Detection(box, 1.0)))
        print(f"{name}: {len(vectors)} faces")
        means.append(np.mean(vectors, axis=0))
    np.save(MEAN_FACE, np.mean(means, axis=0))


if __name__ == "__main__":
    main()
