"""The public face data, run through a FaceFinder, with each detection matched to its label."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import polars as pl

from dayprint.pictures import Picture, decode
from dayprint.timeline import build_timeline
from dayprint.vision.encoder import ImageEncoder, best_precision
from dayprint.vision.faces import MEASURES, Face, FaceFinder
from dayprint.vision.faces.detection import overlaps
from dayprint.vision.weights import ModelFiles

DECODED_SIZE = 448
REAL_DAY = Path(__file__).with_name("faces_real_day.csv")
"""Model-labelled from contact sheets. Person 0 is a detection that is no face."""
NO_FACE = "0"
WORSE = ("dark", "noisy", "cropped", "cut off")
BOX = ("x", "y", "w", "h")
_Labelled = Iterator[tuple[Picture, datetime, pl.DataFrame]]
_START = datetime(2015, 6, 1, 8)


@dataclass
class Sample:
    photos: pl.DataFrame
    faces: pl.DataFrame
    """As a study hands them to `identify_people`, and the `truth`, null where there is none."""
    descriptors: np.ndarray

    def where(self, keep: pl.Expr) -> "Sample":
        kept = self.faces.select(keep).to_series().fill_null(False)
        return Sample(self.photos, self.faces.filter(kept), self.descriptors[kept.to_numpy()])


def data_folder() -> Path:
    return Path(os.environ["DAYPRINT_TEST_DATA"])


def make_encoder() -> ImageEncoder:
    return ImageEncoder(ModelFiles(), best_precision("cpu"))


def make_finder(descriptor: str) -> FaceFinder:
    if descriptor == "basic":
        return FaceFinder(None, "basic", None, make_encoder())
    files = ModelFiles()
    return FaceFinder(files.get("yunet"), descriptor, files.get(descriptor))


def load(name: str, finder: FaceFinder, worse: str | None = None) -> Sample:
    """`name` is narrative-day, face-tracks, lfw or cfp."""
    pictures = labelled_pictures(name)
    sample = find_in(degraded(pictures, worse) if worse else pictures, finder)
    if name == "narrative-day":  # Every face of it is labelled.
        sample.faces = sample.faces.with_columns(pl.col("truth").fill_null(NO_FACE))
    return sample


def find_in(pictures: _Labelled, finder: FaceFinder) -> Sample:
    photos, faces, descriptors = [], [], []
    for number, (picture, time, labelled) in enumerate(pictures):
        found = finder.find(picture)
        photos.append({"id": number, "time": time, "faces": len(found)})
        for face, truth in zip(found, match(boxes_of(found), labelled), strict=True):
            descriptors.append(face.descriptor)
            faces.append(
                {"face": f"f{len(faces)}", "photo_id": number, "truth": truth}
                | {"width": picture.width, "height": picture.height}
                | {field: getattr(face, field) for field in (*BOX, "score", *MEASURES)}
            )
    timeline = build_timeline(pl.DataFrame(photos))
    times = timeline.select("time", "instant", "day", photo_id="id")
    frame = pl.DataFrame(faces, schema_overrides={"truth": pl.String})
    frame = frame.join(times, "photo_id", maintain_order="left")
    return Sample(timeline, frame, np.stack(descriptors))


def boxes_of(faces: list[Face]) -> np.ndarray:
    return np.array([[getattr(face, side) for side in BOX] for face in faces]).reshape(-1, 4)


def bcubed(truth: pl.Series, found: pl.Series) -> tuple[float, float, float]:
    """Precision, recall and F. A face that is ungrouped, or is no face, is a group of its own."""
    own = pl.format("row {}", pl.int_range(pl.len()))
    groups = pl.DataFrame({"truth": truth, "found": found}).select(
        pl.col("truth").replace(NO_FACE, None).fill_null(own), pl.col("found").fill_null(own)
    )
    both = pl.len().over("truth", "found")
    precision, recall = groups.select(
        precision=(both / pl.len().over("found")).mean(),
        recall=(both / pl.len().over("truth")).mean(),
    ).row(0)
    return precision, recall, 2 * precision * recall / (precision + recall)


def labelled_pictures(name: str) -> _Labelled:
    return _portraits(name) if name in ("lfw", "cfp") else _wearable(name)


def _wearable(name: str) -> _Labelled:
    if name == "narrative-day":
        root, labels = data_folder() / name / "photos", pl.read_csv(REAL_DAY)
    else:
        root = data_folder() / name
        labels = pl.read_csv(root / "faces.csv").with_columns(
            person=pl.format("{}-{}", pl.col("photo").str.split("/").list.first(), "track")
        )
    paths = sorted(root.rglob("*.jpg"))
    folders = sorted({path.parent for path in paths})
    for path in paths:
        day = _START + timedelta(days=folders.index(path.parent))
        time = datetime.combine(day, datetime.strptime(path.stem[:6], "%H%M%S").time())
        boxes = labels.filter(photo=path.relative_to(root).as_posix())
        yield decode(path, longest=DECODED_SIZE), time, boxes.cast({"person": pl.String})


def _portraits(name: str) -> _Labelled:
    """Shuffled and 30 seconds apart, so that time is of no help and may well mislead."""
    paths = sorted((data_folder() / name).rglob("*.jpg"))
    for number, index in enumerate(np.random.default_rng(0).permutation(len(paths))):
        pixels = decode(paths[index]).pixels
        if name == "cfp":  # Cropped too tightly for a detector.
            margin = max(pixels.shape) // 2
            pixels = np.pad(pixels, [(margin, margin), (margin, margin), (0, 0)])
        height, width = pixels.shape[:2]
        centre = {"x": 0.3 * width, "y": 0.25 * height, "w": 0.4 * width, "h": 0.5 * height}
        labelled = pl.DataFrame([centre | {"person": paths[index].parent.name}])
        time = _START + timedelta(seconds=30 * number)
        yield Picture(pixels, width, height, paths[index]), time, labelled


def match(boxes: np.ndarray, labelled: pl.DataFrame) -> list[str | None]:
    truths: list[str | None] = [None] * len(boxes)
    if len(boxes) and labelled.height:
        overlap = overlaps(labelled.select(BOX).to_numpy(), boxes)
        for person, row in zip(labelled["person"], overlap, strict=True):
            if row.max() > 0.2:
                truths[row.argmax()] = person
    return truths


def degraded(pictures: _Labelled, how: str) -> _Labelled:
    """Simulated worse photos, one of `WORSE`, with the labels moved to suit."""
    rng = np.random.default_rng(0)
    for picture, time, labelled in pictures:
        pixels, lost = picture.detail(max(picture.width, picture.height)), 0
        if how == "dark":
            pixels = 0.3 * pixels + rng.normal(0, 2, pixels.shape)
        elif how == "noisy":
            pixels = pixels + rng.normal(0, 10, pixels.shape)
        elif how == "cropped":  # A camera that points lower.
            lost = picture.height // 4
        elif labelled.height and time.minute // 5 % 3:  # For ten minutes in fifteen, at a chin.
            top, height = labelled.sort("h")["y", "h"].row(-1)
            lost = int(np.clip(top + rng.uniform(0.2, 0.5) * height, 0, picture.height - 32))
        pixels = pixels[lost:].clip(0, 255).astype(np.uint8)
        height, width = pixels.shape[:2]
        moved = labelled.with_columns(pl.col("y") - lost)
        yield Picture(pixels, width, height, picture.path), time, moved
