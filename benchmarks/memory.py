"""Memory while labelling, as the photos go by: `python -m benchmarks.memory [PHOTOS]`. For Linux.

The photos of one real day are repeated under new times, so that each is a new photo.
"""

import os
import shutil
import sys
import tempfile
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path

from PIL import Image

from dayprint import Study
from dayprint.progress import Progress

STEP = 1000
A_DAY = 1200


class Watch(Progress):
    done, is_labelling = 0, False

    def begin(self, stage, total):
        self.is_labelling = stage == "Labelling photos"

    def advance(self, steps=1):
        if self.is_labelling:
            before, self.done = self.done, self.done + steps
            if before // STEP < self.done // STEP:
                pages = int(Path("/proc/self/statm").read_text().split()[1])
                held = pages * os.sysconf("SC_PAGE_SIZE") / 1e6
                print(f"| {self.done:,} | {held:.0f} MB |", flush=True)


def prepare(folder, count):
    originals = sorted(Path(os.environ["DAYPRINT_TEST_DATA"], "narrative-day").rglob("*.jpg"))
    bare = [folder / f"{number}.jpg" for number in range(len(originals))]
    for original, copy in zip(originals, bare, strict=True):
        Image.open(original).save(copy, quality=90)  # Without the time in its EXIF.
    (folder / "photos").mkdir()
    for number, photo in zip(range(count), cycle(bare), strict=False):
        days, place = divmod(number, A_DAY)
        taken = datetime(2026, 3, 2, 8) + timedelta(days, seconds=30 * place)
        shutil.copy(photo, folder / "photos" / f"IMG_{taken:%Y%m%d_%H%M%S}.jpg")


def main():
    with tempfile.TemporaryDirectory() as name:
        prepare(Path(name), int(sys.argv[1]) if sys.argv[1:] else 10_000)
        summary = Study(Path(name, "study"), progress=Watch()).run(Path(name, "photos"))
        print(f"{summary.labelled:,} photos labelled; faces: {summary.face_models}")


if __name__ == "__main__":
    main()
