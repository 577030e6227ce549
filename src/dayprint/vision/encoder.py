"""Pictures and words to embeddings, with each graph built once and kept in the cache."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from dayprint.memory import MB, require_memory
from dayprint.pictures import Pixels
from dayprint.vectors import unit
from dayprint.vision.cache import built_once, cache_folder, short_hash
from dayprint.vision.runtime import compile_model
from dayprint.vision.weights import ModelFiles

Floats = NDArray[np.float32]

PRECISIONS = ("int8-merged", "int8", "fp32")
RANGES = Path(__file__).parent / "measured" / "activation_ranges.npz"
TOKENS_KEPT = {3: 108, 5: 80, 8: 56}
"""Of 196, by block. The first three blocks look only nearby, and merging there does harm."""

_SIZE = 224
_TEXT_LENGTH = 64
# A little under what building was measured to take, so that no job is refused that would fit.
_BYTES_TO_BUILD_INTEGERS, _BYTES_TO_BUILD_FLOATS = 400 * MB, 1200 * MB
_GRAPH_SOURCES = ("encoder.py", "graph.py", "layers.py", "merging.py", "siglip.py")


def best_precision(device: str) -> str:
    """The most exact that should still be three times as fast as fp32 here, if any is."""
    import cv2

    features = {cv2.getHardwareFeatureName(n) for n in range(100) if cv2.checkHardwareSupport(n)}
    if device != "cpu" or "AVX2" not in features:
        return "fp32"
    # With VNNI, integers have four times the throughput of floats. With AVX2 alone, twice.
    return "int8" if any("VNNI" in name for name in features) else "int8-merged"


def shrink(rgb: Pixels) -> Pixels:
    """Squeezed square, as the model's own preprocessor does it, but by whole steps first."""
    image = Image.fromarray(rgb)
    return np.asarray(image.resize((_SIZE, _SIZE), Image.Resampling.BILINEAR, reducing_gap=1.0))


class ImageEncoder:
    def __init__(self, files: ModelFiles, precision: str, device: str = "cpu") -> None:
        def build() -> bytes:
            from dayprint.vision.layers import IntegerLayers, Layers
            from dayprint.vision.siglip import image_graph

            if precision == "fp32":
                return image_graph(Layers(files.get("siglip"), "vision"), {})
            with np.load(RANGES) as ranges:
                layers = IntegerLayers(files.get("siglip"), "vision", ranges)
                return image_graph(layers, TOKENS_KEPT if precision == "int8-merged" else {})

        self.graph = _cached(f"image-{precision}", build)
        self._model = compile_model(self.graph, device=device, keep=precision != "fp32")

    def with_windows(self, rgb: Pixels) -> Floats:
        """Unit vectors: the whole picture's first, then those of 36 overlapping windows."""
        return unit(self._model(shrink(rgb)[None])["embeddings"][0])

    def __call__(self, rgb: Pixels) -> Floats:
        return np.asarray(self.with_windows(rgb)[0])


class TextEncoder:
    def __init__(self, files: ModelFiles) -> None:
        from safetensors import safe_open
        from sentencepiece import SentencePieceProcessor

        def build() -> bytes:
            from dayprint.vision.layers import Layers
            from dayprint.vision.siglip import text_graph

            return text_graph(Layers(files.get("siglip"), "text"), _TEXT_LENGTH)

        self._tokenizer = SentencePieceProcessor(model_proto=files.get("tokenizer").read_bytes())
        # The table of tokens is half the file. A text needs 64 rows, so it stays on disk.
        self._file = safe_open(files.get("siglip"), "numpy")
        self._model = compile_model(_cached("text", build))

    def __call__(self, text: str) -> Floats:
        words = text.lower().encode(errors="replace")  # It was trained on lower case only.
        ids = [*self._tokenizer.encode(words)[: _TEXT_LENGTH - 1], self._tokenizer.eos_id()]
        ids += [self._tokenizer.pad_id()] * (_TEXT_LENGTH - len(ids))
        table = self._file.get_slice("text_model.embeddings.token_embedding.weight")
        tokens = np.concatenate([table[id_ : id_ + 1] for id_ in ids])
        return unit(self._model(tokens[None])["embeddings"].ravel())


def _cached(name: str, build: Callable[[], bytes]) -> Path:
    sources = [RANGES, *(Path(__file__).with_name(file) for file in _GRAPH_SOURCES)]
    version = short_hash(b"".join(path.read_bytes() for path in sources))

    def build_if_it_fits() -> bytes:
        needed = _BYTES_TO_BUILD_INTEGERS if "int8" in name else _BYTES_TO_BUILD_FLOATS
        require_memory(needed, "preparing SigLIP 2")
        return build()

    return built_once(cache_folder() / version / f"{name}.onnx", build_if_it_fits)
