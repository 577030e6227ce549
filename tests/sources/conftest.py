import zlib

import pytest
from PIL import Image
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag

from dayprint.sources import Hints, find_files, localise, read_captures

_MAIN_TAGS = {"Make", "Model", "DateTime", "Orientation"}


@pytest.fixture
def photo(tmp_path):
    """Write a small photo under `tmp_path`, red in its top left corner, with the given EXIF."""

    def write(name, *, xmp=None, format=None, **tags):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        image = Image.new("RGB", (64, 48), (0, zlib.crc32(name.encode()) % 100, 200))
        image.paste((255, 0, 0), (0, 0, 16, 16))
        exif = Image.Exif()
        for tag, value in tags.items():
            (exif if tag in _MAIN_TAGS else exif.get_ifd(IFD.Exif))[Tag[tag]] = value
        options = {"exif": exif.tobytes()} if tags else {}
        image.save(path, format, **options, **({"xmp": xmp.encode()} if xmp else {}))
        return path

    return write


@pytest.fixture
def text(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(tmp_path):
    """Read a whole folder, `tmp_path` unless told, and give its `Captures`."""

    def read_all(folder=tmp_path, **hints):
        return read_captures(folder, find_files(folder)["file"].to_list(), Hints(**hints))

    return read_all


@pytest.fixture
def clock(read):
    """The wall-clock times of a folder's photos, in the order of their names."""

    def times(zone=None, **options):
        return [str(time) for time in localise(read(**options).photos, zone)["time"]]

    return times
