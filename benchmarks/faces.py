"""Detection, the paper's Table 1 and the real day: `python -m benchmarks.faces [MODE]`."""

import sys
import time

import cv2
import numpy as np
import polars as pl

from benchmarks.faces_samples import (
    BOX,
    DECODED_SIZE,
    NO_FACE,
    REAL_DAY,
    WORSE,
    Sample,
    bcubed,
    boxes_of,
    data_folder,
    load,
    make_finder,
)
from dayprint.pictures import Picture, decode
from dayprint.social import GROUPINGS, TRAITS, SocialSettings, describe_social, identify_people
from dayprint.social.identity.calibration import CALIBRATIONS
from dayprint.social.identity.paper import cluster_plainly
from dayprint.social.identity.vectors import read_descriptors
from dayprint.vision.faces import FaceFinder
from dayprint.vision.faces.detection import overlaps

SMALLEST = 40


def group(sample: Sample, descriptor: str, method: str) -> pl.Series:
    if method == "plain":
        calibration = CALIBRATIONS[descriptor]
        vectors = read_descriptors(sample.descriptors, calibration).face
        return pl.Series(cluster_plainly(vectors, "paper", calibration.cut)).cast(pl.String)
    settings = SocialSettings(method)
    return identify_people(sample.faces, sample.descriptors, descriptor, settings).faces["person"]


def score(name: str, sample: Sample, descriptor: str, method: str) -> tuple[float, float, float]:
    """All detections are grouped, and those with a label are scored."""
    parts = [sample]
    if name == "face-tracks":  # Its ids hold only within a sequence.
        parts = [sample.where(pl.col("day") == day) for day in sample.faces["day"].unique()]
    found = pl.concat(
        part.faces.select("truth", found=f"{number} " + group(part, descriptor, method))
        for number, part in enumerate(parts)
    ).drop_nulls("truth")
    return bcubed(found["truth"], found["found"])


def people_met(sample: Sample, descriptor: str) -> float:
    people = identify_people(sample.faces, sample.descriptors, descriptor, SocialSettings())
    return _traits(describe_social(sample.photos, sample.faces, people))["people_per_day"]


def worse_copies(finder: FaceFinder, descriptor: str) -> None:
    for name in ("narrative-day", "face-tracks"):
        for how in WORSE:
            sample = load(name, finder, how)
            figures = "  ".join(f"{x:.3f}" for x in score(name, sample, descriptor, "tracks"))
            print(f"{name}, {how}: P R F  {figures}; {people_met(sample, descriptor)} people a day")


def detection(find) -> str:
    """On faces of 40 px and more. A smaller face's box is neither right nor wrong."""
    folder = data_folder() / "wider"
    right, found = [], []
    for (photo,), labels in pl.read_csv(folder / "faces.csv").group_by("photo"):
        true, boxes = (
            labels.select(BOX).to_numpy(),
            find(decode(folder / photo, longest=DECODED_SIZE)),
        )
        hits = overlaps(true, boxes) >= 0.5
        found += hits.any(axis=1)[true[:, 3] >= SMALLEST].tolist()
        right += hits.any(axis=0)[boxes[:, 3] >= SMALLEST].tolist()
    return f"precision {np.mean(right):.3f}, recall {np.mean(found):.3f} of {len(found)} faces"


def the_paper_s_detector(picture: Picture) -> np.ndarray:
    cascade = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_default.xml")
    boxes = cascade.detectMultiScale(cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2GRAY), 1.2, 5)
    return np.reshape(boxes, (-1, 4)) * picture.width / picture.pixels.shape[1]


def real_day(sample: Sample, descriptor: str) -> None:
    real = pl.col("truth") != NO_FACE
    labelled = pl.read_csv(REAL_DAY).filter(pl.col("person") > 0).height
    print(f"Real day: {sample.faces.filter(real).height} of {labelled} labelled faces found")
    for method in ("plain", "paper", "tracks"):
        faces = sample.faces.with_columns(found=group(sample, descriptor, method))
        morning = pl.col("time").dt.hour() < 13
        errors = [
            1 - bcubed(*faces.filter(part)["truth", "found"])[2] for part in (morning, ~morning)
        ]
        mixed = (
            faces.filter(real).drop_nulls("found").group_by("found").agg(pl.col("truth").n_unique())
        )
        print(
            f"  {method}: error {errors[0]:.3f} in the morning, {errors[1]:.3f} in the afternoon; "
            f"{(mixed['truth'] > 1).sum()} groups mix people"
        )
    for method in ("paper", "tracks"):
        settings = SocialSettings(method)
        people = identify_people(sample.faces, sample.descriptors, descriptor, settings)
        print(
            f"  {method}:", _traits(describe_social(sample.photos, sample.faces, people, settings))
        )
    print("  count:", _traits(describe_social(sample.photos, sample.faces)))
    print("  labels:", _traits(describe_social(_with_labelled_people(sample.photos))))


def _with_labelled_people(photos: pl.DataFrame) -> pl.DataFrame:
    labels = pl.read_csv(REAL_DAY).filter(pl.col("person") > 0)
    people = labels.group_by("photo").agg(people=pl.col("person").cast(pl.String))
    named = photos.with_columns(photo=pl.col("time").dt.strftime("%H%M%S.jpg"))
    return named.join(people, "photo", "left", maintain_order="left").with_columns(
        pl.col("people").fill_null([]), faces=pl.lit(None, pl.Int32)
    )


def _traits(tables: dict[str, pl.DataFrame]) -> dict[str, float]:
    return tables["social"].select(pl.col(TRAITS).round(1)).row(0, named=True)


def main(descriptor: str = "intel") -> None:
    finder = make_finder(descriptor)
    print("WIDER:", detection(lambda picture: boxes_of(finder.find(picture))))
    print("WIDER, the paper's detector:", detection(the_paper_s_detector))
    for name in ("narrative-day", "face-tracks", "cfp", "lfw"):
        began = time.process_time()
        sample = load(name, finder)
        cost = 1000 * (time.process_time() - began) / sample.photos.height
        print(f"{name}: {sample.faces['truth'].count()} faces scored, {cost:.0f} ms a photo")
        for method in ("plain", *GROUPINGS):
            figures = "  ".join(f"{x:.3f}" for x in score(name, sample, descriptor, method))
            print(f"  {method:<11} P R F  {figures}", flush=True)
        if name == "narrative-day":
            real_day(sample, descriptor)
    worse_copies(finder, descriptor)


if __name__ == "__main__":
    main(*sys.argv[1:])
