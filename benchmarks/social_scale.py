"""Group 100,000 simulated faces: `python -m benchmarks.social_scale [visits|shuffled|strangers]`.

In `visits`, people stay for a while and a fifth of the faces are strangers seen once. The other
two are the worst cases: 2,000 people in random order, and nobody ever seen twice.
"""

import resource
import sys
import time
from datetime import datetime

import numpy as np
import polars as pl

from benchmarks.faces_samples import bcubed
from dayprint.social import SocialSettings, describe_social, identify_people, suggest_merges
from dayprint.timeline import build_timeline

FACES, PEOPLE, A_DAY = 100_000, 2000, 1000
FACE_AXES, OUTFIT_AXES = 256, 147


def simulate(case: str, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    stranger = PEOPLE + np.arange(FACES)
    visitor = np.repeat(rng.zipf(1.3, FACES // 20) % PEOPLE, 20)
    who = {
        "visits": np.where(rng.random(FACES) < 0.2, stranger, visitor),
        "shuffled": rng.integers(PEOPLE, size=FACES),
        "strangers": stranger,
    }[case]
    # As with the Intel model, two faces of one person have a cosine of about 0.6.
    descriptors = np.zeros((FACES, FACE_AXES + OUTFIT_AXES), np.float16)
    descriptors[:, :FACE_AXES] = rng.standard_normal((who.max() + 1, FACE_AXES), np.float32)[who]
    descriptors[:, :FACE_AXES] += 0.8 * rng.standard_normal((FACES, FACE_AXES), np.float32)
    return who, descriptors


def main(case: str = "visits") -> None:
    rng = np.random.default_rng(0)
    who, descriptors = simulate(case, rng)
    number = pl.int_range(FACES)
    since_start = pl.duration(days=number // A_DAY, seconds=30 * (number % A_DAY))
    photos = build_timeline(pl.select(time=datetime(2026, 1, 1, 8) + since_start, faces=1))
    faces = photos.select("time", "instant", "day", photo_id="id").with_columns(
        **{"y": 100, "w": 80, "h": 100, "width": 512, "height": 512, "sharpness": 0.6, "yaw": 0.0},
        face=pl.col("photo_id").cast(pl.String),
        x=rng.integers(430, size=FACES),
        score=rng.uniform(0.85, 0.95, FACES),
    )
    clock = [time.process_time()]
    people = identify_people(faces, descriptors, "intel", SocialSettings())
    clock.append(time.process_time())
    describe_social(photos, faces, people)
    clock.append(time.process_time())
    suggest_merges(faces, descriptors, "intel", people)
    clock.append(time.process_time())
    scores = bcubed(pl.Series(who + 1).cast(pl.String), people.faces["person"])
    print("CPU seconds: grouping {:.1f}, tables {:.1f}, suggestions {:.1f}".format(*np.diff(clock)))
    print("P R F {:.3f} {:.3f} {:.3f}".format(*scores))
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")


if __name__ == "__main__":
    main(*sys.argv[1:])
