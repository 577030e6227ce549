"""Thumbnails that may leave the study: faces blurred, no metadata, and names that tell nothing."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from dayprint.errors import InputError
from dayprint.pictures import Pixels
from dayprint.sharing.originals import read_original
from dayprint.store import Store, Which
from dayprint.store import folder as files
from dayprint.vision.faces import FaceFinder
from dayprint.vision.labeller import THUMBNAIL_SIZE, as_jpeg, thumbnail_size
from dayprint.vision.weights import ModelFiles, RefusedError

Box = tuple[float, float, float, float]
_MARGIN = 0.35
_FACE_CELLS, _PICTURE_CELLS = 3, 8


def blurred_thumbnails(store: Store, models: ModelFiles, out: Path) -> Callable[[str], str | None]:
    """A function that writes the thumbnail of a photo's key under `out`, and gives its link."""
    if store.state.is_erased or not store.state.recipe:
        raise InputError("The study has no pictures to export.")
    try:
        finder = FaceFinder(models.get("yunet"), None)
    except RefusedError:
        # Viola–Jones misses too many faces in wearable photos for them to be called blurred.
        models.announce("Without the YuNet face detector, each picture is blurred all over.")
        finder = None
    (out / files.THUMBNAILS).mkdir()
    written: list[str] = []

    @cache
    def link(key: str) -> str | None:
        photo = store.photos.with_key(key, Which.FILES_IN_STUDY).filter(state="done")
        if photo.is_empty():  # A face's crop, or a table's row.
            return None
        picture = read_original(store, key, 2 * THUMBNAIL_SIZE)
        scale = picture.pixels.shape[1] / photo["width"][0]
        known = store.faces.boxes(photo["id"][0]).values()
        boxes: list[Box] = [(x * scale, y * scale, w * scale, h * scale) for x, y, w, h in known]
        if finder:
            pixels = blur(
                picture.pixels, [*boxes, *every_face(finder, picture.pixels)], _FACE_CELLS
            )
        else:
            height, width = picture.pixels.shape[:2]
            pixels = blur(picture.pixels, [(0, 0, width, height)], _PICTURE_CELLS)
        written.append(f"{files.THUMBNAILS}/{len(written) + 1}.jpg")
        (out / written[-1]).write_bytes(as_jpeg(pixels, thumbnail_size(picture)))
        return written[-1]

    return link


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
