"""Thumbnails that may leave the study: faces blurred, no metadata, and names that tell nothing."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from PIL import Image

from dayprint.errors import InputError
from dayprint.pictures import Pixels
from dayprint.progress import Progress
from dayprint.sharing.originals import read_original
from dayprint.store import PhotoState, Store, Which
from dayprint.store import folder as files
from dayprint.vision.faces import FaceFinder
from dayprint.vision.labeller import THUMBNAIL_SIZE, as_jpeg, thumbnail_size
from dayprint.vision.weights import ModelFiles, RefusedError

Box = tuple[float, float, float, float]
_MARGIN = 0.35
_FACE_CELLS, _PICTURE_CELLS = 3, 8


class BlurredThumbnails:
    """A report asks for the `link` of each photo that it shows, and then all are written."""

    def __init__(self, store: Store, models: ModelFiles) -> None:
        if store.state.is_erased or not store.state.recipe:
            raise InputError("The study has no pictures to export.")
        self._store = store
        self._photos: dict[str, pl.DataFrame] = {}
        self._finder = None
        try:
            self._finder = FaceFinder(models.get("yunet"), None)
        except RefusedError:
            # Viola–Jones misses too many faces in wearable photos for them to be called blurred.
            models.announce("Without the YuNet face detector, each picture is blurred all over.")

    def link(self, key: str) -> str | None:
        photo = self._store.photos.with_key(key, Which.FILES_IN_STUDY).filter(state=PhotoState.DONE)
        if photo.is_empty():  # A face's crop, or a table's row.
            return None
        link = f"{files.THUMBNAILS}/{len(self._photos) + 1}.jpg"
        self._photos[link] = photo
        return link

    def write(self, out: Path, progress: Progress) -> None:
        (out / files.THUMBNAILS).mkdir()
        progress.begin("Blurring pictures", len(self._photos))
        for link, photo in self._photos.items():
            (out / link).write_bytes(self._blurred(photo.row(0, named=True)))
            progress.advance()

    def _blurred(self, photo: dict[str, Any]) -> bytes:
        picture = read_original(self._store, photo["key"], 2 * THUMBNAIL_SIZE)
        height, width = picture.pixels.shape[:2]
        if self._finder:
            scale = width / photo["width"]
            known = self._store.faces.boxes(photo["id"]).values()
            boxes = [(x * scale, y * scale, w * scale, h * scale) for x, y, w, h in known]
            boxes += every_face(self._finder, picture.pixels)
            pixels = blur(picture.pixels, boxes, _FACE_CELLS)
        else:
            pixels = blur(picture.pixels, [(0, 0, width, height)], _PICTURE_CELLS)
        return as_jpeg(pixels, thumbnail_size(picture))


def every_face(finder: FaceFinder, rgb: Pixels) -> list[Box]:
    """Search as it is, brightened, and mirrored at its edges, where half a face becomes a whole."""
    border = max(rgb.shape[:2]) // 5
    bright = (255 * np.sqrt(rgb / 255)).astype(np.uint8)
    boxes: list[Box] = [*finder.find_boxes(rgb), *finder.find_boxes(bright)]
    for mode in ("symmetric", "constant"):
        framed = np.pad(bright, ((border, border), (border, border), (0, 0)), mode)
        boxes += [(x - border, y - border, w, h) for x, y, w, h in finder.find_boxes(framed)]
    height, width = rgb.shape[:2]
    return [(x, y, w, h) for x, y, w, h in boxes if -w < x < width and -h < y < height]


def blur(rgb: Pixels, boxes: list[Box], cells: int) -> Pixels:
    """Leave only a few averages of each face: a Gaussian blur can be partly undone."""
    image = Image.fromarray(rgb)
    for x, y, w, h in boxes:
        left, top = max(0, int(x - _MARGIN * w)), max(0, int(y - _MARGIN * h))
        right = min(image.width, int(x + (1 + _MARGIN) * w) + 1)
        bottom = min(image.height, int(y + (1 + _MARGIN) * h) + 1)
        if left >= right or top >= bottom:
            continue
        face = image.crop((left, top, right, bottom))
        coarse = face.resize((cells, cells), Image.Resampling.BOX)
        image.paste(coarse.resize(face.size, Image.Resampling.BILINEAR), (left, top))
    return np.asarray(image)
