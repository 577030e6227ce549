"""The whole of `dayprint run` beside the stock pipelines, and where its time goes.

    python -m benchmarks.speed [PHOTOS]

The photos are distinct crops of the real full-size ones, at their full size. `transformers` is
measured where it is installed. Models are fetched and graphs built beforehand, for all alike.
"""

import importlib.util
import multiprocessing
import os
import sys
import tempfile
import time
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from threadpoolctl import threadpool_limits

from benchmarks import stock
from benchmarks.timing import timed
from dayprint import Study
from dayprint.pictures import decode
from dayprint.vision import labels
from dayprint.vision.encoder import TOKENS_KEPT, ImageEncoder, best_precision, shrink
from dayprint.vision.faces import FaceFinder
from dayprint.vision.labeller import as_jpeg, thumbnail_size
from dayprint.vision.weights import ModelFiles

GOES = {"": 1, "--quick": 3}
"""The median counts. A short run meets the machine at a better or a worse moment."""


def prepare(folder, count):
    originals = sorted(Path(os.environ["DAYPRINT_TEST_DATA"], "narrative-full-size").glob("*.jpg"))
    random = np.random.default_rng(0)
    (folder / "photos").mkdir()
    for index in range(count):
        image = Image.open(originals[index % len(originals)])
        left, top, right, bottom = random.uniform(0, 120, 4)
        view = image.resize(image.size, box=(left, top, image.width - right, image.height - bottom))
        taken = datetime(2026, 3, 2, 8) + timedelta(seconds=30 * index)
        view = ImageOps.mirror(view) if random.random() < 0.5 else view
        view.save(folder / "photos" / f"IMG_{taken:%Y%m%d_%H%M%S}.jpg", quality=85)
    stock.write_graph(folder / "stock.onnx")
    files = ModelFiles()
    ImageEncoder(files, best_precision("cpu"))
    FaceFinder(files.get("yunet"), "sface", files.get("sface"))


def stages(paths):
    """Milliseconds of one core, a photo."""
    files, spent = ModelFiles(), Counter()
    encoder = ImageEncoder(files, best_precision("cpu"))
    finder = FaceFinder(files.get("yunet"), "sface", files.get("sface"))

    def clocked(stage, step, *given):
        began = time.process_time()
        result = step(*given)
        spent[stage] += (time.process_time() - began) * 1000 / len(paths)
        return result

    for path in paths:
        picture = clocked("decoding", decode, path)
        square = clocked("decoding", shrink, picture.pixels)
        clocked("thumbnail", as_jpeg, square, thumbnail_size(picture))
        windows = clocked("image model", encoder.with_windows, square)
        clocked("labels", labels.objects_in, windows)
        clocked("faces", finder.find, picture, windows)
    return spent


def model_operations():
    """Multiplications and additions in the blocks' matrix products, in billions, once merged."""
    tokens, total = 196, 0
    for depth in range(12):
        total += tokens * 4 * 768**2 + 2 * tokens**2 * 768
        tokens = TOKENS_KEPT.get(depth, tokens)
        total += tokens * 8 * 768**2
    return 2 * total / 1e9


def float_peak():
    """Billions of fp32 operations a second on one core, in a large matrix product."""
    matrix, best = np.ones((2048, 2048), np.float32), np.inf
    for _ in range(5):
        began = time.process_time()
        matrix @ matrix
        best = min(best, time.process_time() - began)
    return 2 * 2048**3 / best / 1e9


def main(count):
    with tempfile.TemporaryDirectory() as name:
        folder, photos = Path(name), Path(name, "photos")
        # In a process of its own, or its memory would count as that of the processes timed next.
        maker = multiprocessing.get_context("spawn").Process(target=prepare, args=(folder, count))
        maker.start()
        maker.join()
        runs = {}
        for flag, goes in GOES.items():
            studies = [folder / f"study{flag}-{go}" for go in range(goes)]
            run = ["dayprint", "run", photos, "--faces", "sface", *flag.split(), "--study"]
            runs[f"dayprint run {flag}"] = sorted(timed(*run, one) for one in studies)[goes // 2]
        read = Study(studies[0]).table("photos")["read_by_model"].mean()
        runtimes = list(filter(importlib.util.find_spec, ("onnxruntime", "transformers")))
        for runtime in runtimes:
            runs[runtime] = timed("benchmarks.stock", runtime, photos, folder / "stock.onnx")
        fastest_stock = min(runs[runtime][0] for runtime in runtimes)
        print(f"A quick run gave the image model {read:.0%} of the photos.")
        print("| Pipeline | Photos a second | Ratio | Peak memory, GB |")
        for name, (seconds, memory) in runs.items():
            print(
                f"| {name} | {count / seconds:.1f} | {fastest_stock / seconds:.2f} | {memory:.2f} |"
            )
        with threadpool_limits(1):
            for stage, milliseconds in stages(sorted(photos.iterdir())[:50]).most_common():
                print(f"| {stage} | {milliseconds:.1f} ms |")
            print(f"Image model: {model_operations():.1f} G operations a photo.")
            print(f"One core: {float_peak():.0f} G fp32 operations a second.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
