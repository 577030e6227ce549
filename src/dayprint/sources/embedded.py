"""The capture time that a photo carries in EXIF or XMP. No pixel is decoded."""

import os
import re
import struct
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from PIL import Image
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag

from dayprint.memory import is_true_lack_of_memory
from dayprint.pictures import open_picture
from dayprint.sources.shots import MAX_SIDECAR_BYTES, Embedded
from dayprint.sources.stamps import offset_seconds, plain_time_in_tag, quoted, time_in_tag

# xmp:CreateDate and EXIF's DateTime are left out: editors write the time of the edit there.
_XMP_TIMES = [
    re.compile(rf"{name}\s*(?:=\s*[\"']|>)([^<\"']+)")
    for name in ("exif:DateTimeOriginal", "photoshop:DateCreated")
]


def read_embedded(path: Path) -> Embedded:
    # Pillow warns of each odd tag, and cameras write many.
    with (
        warnings.catch_warnings(action="ignore", category=UserWarning),
        open_picture(path) as image,
    ):
        if image.format == "PNG":
            image.info.update(_png_metadata(path).items())
        tags = _exif_tags(image)
        xmp = image.info.get("xmp") or tags.get(Tag.XMLPacket) or ""
    make, model = _text(tags.get(Tag.Make)), _text(tags.get(Tag.Model))
    repeats_make = model.lower().startswith(make.lower().partition(" ")[0])
    device = model if repeats_make else f"{make} {model}".strip()
    stamp = plain_stamp = unread = None
    for written, source, offset in _written_times(tags, xmp):
        plain_stamp = plain_stamp or plain_time_in_tag(written, source)
        if not stamp and (stamp := time_in_tag(written, source)) and offset is not None:
            stamp = replace(stamp, offset=offset)
        if not (stamp or unread) and written.strip(": "):  # EXIF spells "unknown" with blanks.
            unread = f"its {source.upper()} has {quoted(written)}"
    return Embedded(stamp, device, Tag.Orientation in tags, plain_stamp, unread)


def _written_times(tags: dict[int, Any], xmp: object) -> Iterator[tuple[str, str, int | None]]:
    """Each capture time as written, the best first, with its source and any offset beside it."""
    yield _exif_time(tags, Tag.DateTimeOriginal, Tag.OffsetTimeOriginal)
    text = xmp.decode("utf-8", "replace") if isinstance(xmp, bytes) else str(xmp)
    for pattern in _XMP_TIMES:
        if found := pattern.search(text):
            yield found[1].strip(), "xmp", None
    if _text(tags.get(Tag.Make)):
        yield _exif_time(tags, Tag.DateTimeDigitized, Tag.OffsetTimeDigitized)


def _exif_tags(image: Image.Image) -> dict[int, Any]:
    try:
        # The base class's method, because PNG's own decodes the picture to look behind it.
        exif = Image.Image.getexif(image)
        return {**exif, **exif.get_ifd(IFD.Exif)}
    except Exception as error:  # Damaged EXIF fails in many ways, and the name may give the time.
        if is_true_lack_of_memory(error):
            raise MemoryError from error
        return {}


def _png_metadata(path: Path) -> dict[str, bytes]:
    """EXIF and XMP wherever they lie; Pillow stops looking at the first pixels."""
    found = {}
    with path.open("rb") as file:
        file.seek(8)
        while len(header := file.read(8)) == 8:
            size, kind = struct.unpack(">I4s", header)
            if kind == b"IEND":
                break
            body = b""
            if kind in (b"eXIf", b"iTXt") and size <= MAX_SIDECAR_BYTES:
                body = file.read(size)
                if kind == b"eXIf":
                    found["exif"] = body
                elif body.startswith(b"XML:com.adobe.xmp\0\0"):
                    found["xmp"] = body
            file.seek(size - len(body) + 4, os.SEEK_CUR)
    return found


def _exif_time(tags: dict[int, Any], time_tag: int, offset_tag: int) -> tuple[str, str, int | None]:
    written = _text(tags.get(time_tag))
    offset = offset_seconds(_text(tags.get(offset_tag)))
    if offset is None and written == _text(tags.get(Tag.DateTime)):
        # OffsetTime belongs to the last edit, so it counts only if there has been none.
        offset = offset_seconds(_text(tags.get(Tag.OffsetTime)))
    return written, "exif", offset


def _text(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode("utf-8", "replace")
    return value.partition("\0")[0].strip() if isinstance(value, str) else ""
