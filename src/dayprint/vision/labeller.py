"""All that is done to one photo. The same function runs in a local thread and on a cluster."""

import io
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from dayprint.errors import OutOfReachError, UnreadablePhotoError
from dayprint.fields import FIELDS, OBJECTS, given, names
from dayprint.pictures import Picture, Pixels, decode_unchanged
from dayprint.vision import labels, quality
from dayprint.vision.encoder import ImageEncoder, shrink
from dayprint.vision.faces import FaceFinder
from dayprint.vision.jobs import Job, Result
from dayprint.vision.recipe import Recipe, check_files
from dayprint.vision.weights import ModelFiles

THUMBNAIL_SIZE = 224


@dataclass(frozen=True)
class Labeller:
    """Small enough to send to a worker. Each process loads the models once, on first use."""

    recipe: Recipe | None
    """None will do for thumbnails."""
    models: Path | None = None
    device: str = "cpu"

    def __call__(self, job: Job) -> Result:
        try:
            picture = decode_unchanged(job.path, job.size, job.orientation, job.frame)
            return self._process(job, picture)
        except OutOfReachError:
            return Result(job)
        except UnreadablePhotoError as error:
            return Result(job, problem=str(error))

    def _process(self, job: Job, picture: Picture) -> Result:
        result = Result(job, size=(picture.width, picture.height))
        square = shrink(picture.pixels)  # One reduction serves all but the faces.
        if job.task in ("thumbnail", "label", "skim"):
            result.thumbnail = as_jpeg(square, thumbnail_size(picture))
        if job.task == "thumbnail" or self.recipe is None:
            return result
        if job.task != "faces":
            sketch = quality.sketch(square)
            result.unusable = quality.why_unusable(square, sketch)
            if result.unusable:
                return result
            result.sketch = sketch.tobytes()
        encoder, finder = self._loaded(self.recipe)
        with_windows = None
        if job.task in ("label", "read"):
            with_windows = encoder.with_windows(square)
            # Labels come from the embedding as it is stored, so that relabelling agrees.
            stored = with_windows[:1].astype(np.float16)
            for field in names(one for one in given(FIELDS) if not one.is_list):
                result.labels[field] = labels.best_labels(field, stored.astype(np.float32))[0]
            result.labels[OBJECTS.name] = labels.objects_in(with_windows)
            result.embedding = stored.tobytes()
        if finder and job.task != "read":
            result.faces = [
                vars(face)
                | {
                    "descriptor": None if face.descriptor is None else face.descriptor.tobytes(),
                    "crop": None if face.crop is None else as_jpeg(face.crop),
                }
                for face in finder.find(picture, with_windows)
            ]
        return result

    def _loaded(self, recipe: Recipe) -> tuple[ImageEncoder, FaceFinder | None]:
        with _LOADING:
            if repr(self) not in _LOADED:
                _LOADED.clear()
                # A worker that cannot see the writer's models folder looks in its own places.
                folder = self.models if self.models and self.models.is_dir() else None
                _LOADED[repr(self)] = _load(recipe, ModelFiles(folder), self.device)
            return _LOADED[repr(self)]


_LOADING = threading.Lock()
_LOADED: dict[str, tuple[ImageEncoder, FaceFinder | None]] = {}


def thumbnail_size(picture: Picture) -> tuple[int, int]:
    scale = THUMBNAIL_SIZE / max(picture.width, picture.height)
    return max(1, round(picture.width * scale)), max(1, round(picture.height * scale))


def as_jpeg(rgb: Pixels, size: tuple[int, int] | None = None) -> bytes:
    """Made from bare pixels, so that no metadata can come along."""
    image, buffer = Image.fromarray(rgb), io.BytesIO()
    image = image.resize(size or image.size, Image.Resampling.BILINEAR)
    image.save(buffer, "JPEG", quality=75)
    return buffer.getvalue()


def _load(recipe: Recipe, files: ModelFiles, device: str) -> tuple[ImageEncoder, FaceFinder | None]:
    paths = check_files(recipe, files)
    encoder = ImageEncoder(files, recipe.precision, device)
    if recipe.detector is None:
        return encoder, None
    descriptor: Any = recipe.descriptor
    return encoder, FaceFinder(paths.get("yunet"), descriptor, paths.get(descriptor), encoder)
