"""The pipelines that one would write from each library's manual, to measure dayprint against.

    python -m benchmarks.stock onnxruntime|transformers PHOTOS GRAPH

Pillow decodes, the fp32 model takes batches on all cores, OpenCV's YuNet finds faces, and SFace
describes them. They store and analyse nothing, which is in their favour.
"""

import itertools
import sys
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from dayprint.vectors import unit
from dayprint.vision import labels
from dayprint.vision.faces.dequantise import dequantised
from dayprint.vision.faces.descriptors import ALIGNMENTS, align
from dayprint.vision.runtime import compile_model, onnx_runtime
from dayprint.vision.weights import MODEL_FILES, ModelFiles

BATCH = 10


def write_graph(path):
    from dayprint.vision.layers import Layers
    from dayprint.vision.siglip import image_graph

    path.write_bytes(image_graph(Layers(ModelFiles().get("siglip"), "vision"), {}, BATCH))


def onnxruntime_model(graph):
    session = onnx_runtime().InferenceSession(graph)

    def embed(images):
        small = [image.resize((224, 224), Image.Resampling.BILINEAR) for image in images]
        batch = np.stack(list(itertools.islice(itertools.cycle(small), BATCH)))
        return unit(session.run(None, {"pixels": batch})[0][: len(images), 0])

    return embed


def transformers_model(_graph=None):
    import torch
    import transformers

    repository = MODEL_FILES["siglip"].repository
    model = transformers.SiglipVisionModel.from_pretrained(repository)
    processor = transformers.AutoProcessor.from_pretrained(repository)

    @torch.inference_mode()
    def embed(images):
        return unit(model(**processor(images=images, return_tensors="pt")).pooler_output.numpy())

    return embed


def main(runtime, photos, graph):
    embed = {"onnxruntime": onnxruntime_model, "transformers": transformers_model}[runtime](graph)
    detector = cv2.FaceDetectorYN.create(ModelFiles().get("yunet"), "", (640, 640), 0.6)
    describe = compile_model(dequantised(ModelFiles().get("sface")))
    paths, scenes, faces = sorted(Path(photos).iterdir()), [], []
    for start in range(0, len(paths), BATCH):
        images = [
            ImageOps.exif_transpose(Image.open(path)) for path in paths[start : start + BATCH]
        ]
        scenes += labels.best_labels("scene", embed(images))
        for image in images:
            scale = 640 / max(image.size)
            small = cv2.resize(np.asarray(image), None, fx=scale, fy=scale)
            detector.setInputSize(small.shape[1::-1])
            found = detector.detect(cv2.cvtColor(small, cv2.COLOR_RGB2BGR))[1]
            for face in [] if found is None else found:
                aligned = align(small, face[4:14].reshape(5, 2), ALIGNMENTS["sface"])
                faces.append(describe(np.float32(aligned[None]).transpose(0, 3, 1, 2)))
    print(f"{len(scenes)} photos, {len(faces)} faces")


if __name__ == "__main__":
    main(*sys.argv[1:])
