"""All that is done to one photo. The same function runs in a local thread and on a cluster."""

import io
import threading
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
from PIL import Image

from dayprint.errors import UnreadablePhotoError
from dayprint.pictures import Picture, Pixels, decode_unchanged
from dayprint.vision import labels, quality
from dayprint.vision.encoder import ImageEncoder, shrink
from dayprint.vision.faces import FaceFinder
from dayprint.vision.recipe import Recipe, check_files
from dayprint.vision.weights import ModelFiles

THUMBNAIL_SIZE = 224


@dataclass(frozen=True)
class Job:
    id: int
    key: str
    task: Literal["thumbnail", "label", "faces"]
    path: Path
    size: int
    orientation: int | None = None
    frame: float | None = None


@dataclass
class Result:
    job: Job
    columns: dict[str, Any] = field(default_factory=dict)
    """New values for the photo's row in the study."""
    thumbnail: bytes | None = None
    view: tuple[bytes, bytes] | None = None
    """The embedding and the sketch."""
    faces: list[dict[str, Any]] | None = None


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
        except UnreadablePhotoError as error:
            return Result(job, {"problem": str(error)})

    def _process(self, job: Job, picture: Picture) -> Result:
        result = Result(job, {"problem": None, "width": picture.width, "height": picture.height})
        square = shrink(picture.pixels)  # One reduction serves all but the faces.
        if job.task != "faces":
            result.thumbnail = as_jpeg(square, thumbnail_size(picture))
        if job.task == "thumbnail" or self.recipe is None:
            return result
        with_windows = None
        if job.task == "label":
            sketch = quality.sketch(square)
            unusable = quality.why_unusable(square, sketch)
            result.columns |= {"state": "done", "unusable": unusable}
            if unusable:
                return result
            with_windows = self._loaded(self.recipe)[0].with_windows(square)
            # Labels come from the embedding as it is stored, so that relabelling agrees.
            stored = with_windows[:1].astype(np.float16)
            for kind in ("scene", "activity"):
                result.columns[kind] = labels.best_labels(kind, stored.astype(np.float32))[0]
            result.columns["objects"] = "|".join(labels.objects_in(with_windows))
            result.view = stored.tobytes(), sketch.tobytes()
        if finder := self._loaded(self.recipe)[1]:
            result.faces = [
                vars(face)
                | {
                    "descriptor": None if face.descriptor is None else face.descriptor.tobytes(),
                    "crop": None if face.crop is None else as_jpeg(face.crop),
                }
                for face in finder.find(picture, with_windows)
            ]
            result.columns |= {"faces": len(result.faces), "face_models": self.recipe.face_models}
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
    check_files(recipe, files)
    encoder = ImageEncoder(files, recipe.precision, device)
    if recipe.detector is None:
        return encoder, None
    paths = {key: files.get(key) for key in recipe.checksums}
    descriptor: Any = recipe.descriptor
    return encoder, FaceFinder(paths.get("yunet"), descriptor, paths.get(descriptor), encoder)
