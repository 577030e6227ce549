"""Small days of photos, made from the public-domain pictures that ship with scikit-image."""

from datetime import datetime, timedelta

import numpy as np
from PIL import Image, ImageOps
from skimage import data

MORNING = datetime(2026, 3, 2, 9, 0)


def view(name, seed):
    """A picture as a worn camera would see it: never quite the same twice.

    `astronaut` has one face, `astronauts` that face twice, and `dark` shows nothing.
    """
    if name == "dark":
        return Image.new("RGB", (480, 360), (seed % 7, 3, 3))
    if name == "astronauts":
        one, other = view("astronaut", seed), ImageOps.mirror(view("astronaut", seed + 500))
        return Image.fromarray(np.hstack([one.resize((400, 400)), other.resize((400, 400))]))
    random = np.random.default_rng(seed)
    image = Image.fromarray(getattr(data, name)()).convert("RGB")
    image = image.rotate(random.uniform(-9, 9), Image.Resampling.BILINEAR)
    left, top, right, bottom = random.uniform(0, [0.15, 0.04, 0.15, 0.25]) * (image.size * 2)
    return image.crop((left, top, image.width - right, image.height - bottom))


def write_photos(folder, names, start=MORNING, seconds=60, seed=0):
    """Write one photo for each name, timed by its Autographer file name. Gives their paths."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for index, name in enumerate(names):
        time = start + timedelta(seconds=index * seconds)
        paths.append(folder / f"B{index:08d}_21I88H_{time:%Y%m%d_%H%M%S}E.jpg")
        view(name, seed + index).save(paths[-1], quality=90)
    return paths


def write_cohort(folder):
    """`first` has two days, with company on both; `second` has one day, mostly alone."""
    day = ["coffee"] * 2 + ["astronaut"] * 5 + ["chelsea", "dark", "astronauts", "rocket"]
    write_photos(folder / "first", day)
    write_photos(folder / "first", day[:7], MORNING + timedelta(days=1), seed=100)
    write_photos(folder / "second", ["rocket", "chelsea", "coffee", "astronaut"], seed=200)
    return folder
