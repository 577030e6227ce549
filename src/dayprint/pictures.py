"""Open a photo or a frame of video, upright exactly once and no larger than needed."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pillow_heif
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from dayprint.errors import InputError, OutOfReachError, UnreadablePhotoError
from dayprint.memory import MB, can_allocate, is_lack_of_memory, is_true_lack_of_memory

MAX_PIXELS = 80_000_000
USUAL_SIZE = 448
"""Twice what the image model takes. The face finder asks for more where it needs it."""
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF")
_TOO_LARGE = f"larger than the limit of {MAX_PIXELS // 1_000_000} megapixels"
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_QUARTER_TURNS = (5, 6, 7, 8)
_HEIF_TURN_BOX = re.compile(rb"\0\0\0\x09(irot|imir)")
# More than any of the decoders takes: for its own start, and for each pixel.
_DECODER_BYTES, _BYTES_A_PIXEL = 200 * MB, 16
_BYTES_TO_LOAD_DECODERS = 50 * MB

Pixels = NDArray[np.uint8]


@dataclass(frozen=True)
class Picture:
    pixels: Pixels
    """Upright RGB, perhaps reduced."""
    width: int
    height: int
    """Of the upright original."""
    path: Path | BinaryIO
    orientation: int | None = None
    frame: float | None = None

    def detail(self, longest: int) -> Pixels:
        """The same view with about `longest` pixels a side, read again only if that gives more."""
        if max(self.pixels.shape[:2]) >= min(longest, max(self.width, self.height)):
            return self.pixels
        again = decode(self.path, orientation=self.orientation, frame=self.frame, longest=longest)
        return again.pixels


@contextmanager
def open_picture(path: Path | BinaryIO) -> Iterator[Image.Image]:
    """Open `path` without decoding it. Whatever goes wrong inside becomes one plain reason."""
    _load_decoders()
    pixels = 0
    try:
        with Image.open(path, formats=FORMATS) as image:
            if (pixels := image.width * image.height) > MAX_PIXELS:
                raise UnreadablePhotoError(_TOO_LARGE)
            yield image
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise UnreadablePhotoError(_TOO_LARGE) from None
    except UnidentifiedImageError:
        raise _fault("empty, or not a picture", pixels) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        if is_lack_of_memory(error):
            raise MemoryError from error
        cause = getattr(error, "strerror", None) or "the file is cut short or damaged"
        raise _fault(f"cannot be read: {cause}", pixels) from error


def decode(
    path: Path | BinaryIO,
    *,
    orientation: int | None = None,
    frame: float | None = None,
    longest: int = USUAL_SIZE,
) -> Picture:
    """Decode with a longest side of at least `longest`, where the original has that many.

    `orientation` is an EXIF orientation from a sidecar, used where the file states no turn of its
    own. `frame` is the second of a video to take.
    """
    if frame is not None:
        assert isinstance(path, Path)
        image = _video_frame(path, frame)
        return Picture(_reduced(image, longest), *image.size, path, orientation, frame)
    with open_picture(path) as image:
        size, stated = image.size, image.getexif().get(ExifTags.Base.Orientation)
        scale = longest / max(size)
        image.draft("RGB", (math.ceil(size[0] * scale), math.ceil(size[1] * scale)))
        image.load()
        # Some decoders turn the picture themselves as they load it, and then drop the tag.
        remaining = image.getexif().get(ExifTags.Base.Orientation)
        wanted = remaining if stated in _TURNS else orientation
        turn = _TURNS.get(_turn_left_in_heif(image, path) or wanted or 1)
        if turn is not None:
            image = image.transpose(turn)
        long, short = max(size), min(size)
        width, height = (long, short) if image.width >= image.height else (short, long)
        return Picture(_reduced(image, longest), width, height, path, orientation)


def is_in_place(path: Path, size: int) -> bool:
    """Whether the file that was met before is there: the next card may have one of its name."""
    try:
        return path.stat().st_size == size
    except OSError:
        return False


def decode_unchanged(
    path: Path, size: int, orientation: int | None, frame: float | None, longest: int = USUAL_SIZE
) -> Picture:
    """Decode a file that was met before, unless another has since taken its place."""
    if not is_in_place(path, size):
        raise OutOfReachError("it is not there now, or has changed; is its card or drive in?")
    return decode(path, orientation=orientation, frame=frame, longest=longest)


def _fault(reason: str, pixels: int) -> Exception:
    """Decoders that run out of memory mostly call the file broken, so see if there was enough."""
    if not can_allocate(_DECODER_BYTES + _BYTES_A_PIXEL * pixels):
        return MemoryError()
    return UnreadablePhotoError(reason)


def _turn_left_in_heif(image: Image.Image, path: Path | BinaryIO) -> int | None:
    """EXIF's orientation, in the one case where a HEIF is plainly still on its side.

    HEIF turns by boxes of its own, which the decoder obeys. By the standard EXIF does not count,
    and converters do leave a stale tag on pixels that they have turned. But sensors are wide:
    after a quarter turn the picture would be tall.
    """
    orientation: int | None = image.info.get("original_orientation")
    if orientation not in _QUARTER_TURNS or image.width <= image.height:
        return None
    if not isinstance(path, Path):
        path.seek(0)
    content = path.read_bytes() if isinstance(path, Path) else path.read()
    return None if _HEIF_TURN_BOX.search(content) else orientation


def _reduced(image: Image.Image, longest: int) -> Pixels:
    if image.mode.startswith("I;16"):
        # Pillow's own conversion clips 16-bit grey to white instead of scaling it.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    image = image if image.mode == "RGB" else image.convert("RGB")
    factor = max(image.size) // longest
    return np.asarray(image.reduce(factor) if factor > 1 else image)


def _video_frame(path: Path, second: float) -> Image.Image:
    try:
        import av

        from dayprint.video_frames import open_video
    except ImportError:
        raise InputError('Video needs the "video" extra: pip install ".[video]"') from None
    pixels = 0
    try:
        video = open_video(path)
        if video.stream.codec_context is None:
            raise UnreadablePhotoError("cannot be read: the video's coding is not known")
        coding = video.stream.codec_context
        if (pixels := coding.width * coding.height) > MAX_PIXELS:
            raise UnreadablePhotoError(_TOO_LARGE)
        frame = video.frame_at(second)
        return Image.fromarray(frame.to_ndarray(format="rgb24")).rotate(frame.rotation, expand=True)
    except (av.FFmpegError, OSError, EOFError, IndexError) as error:
        if is_true_lack_of_memory(error):
            raise MemoryError from error
        raise _fault("cannot be read: the video is cut short or damaged", pixels) from error


@cache
def _load_decoders() -> None:
    # Pillow takes a decoder that it once failed to load for missing, and its files for broken.
    if not can_allocate(_BYTES_TO_LOAD_DECODERS):
        raise MemoryError
    from PIL import AvifImagePlugin, WebPImagePlugin  # noqa: F401

    pillow_heif.register_heif_opener()
