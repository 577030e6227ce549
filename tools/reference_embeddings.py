"""Remake the embeddings with which the tests compare dayprint's own SigLIP graphs.

    pip install torch transformers
    python -m tools.reference_embeddings

All is done by `transformers`, resizing and tokenising too. dayprint only names the model.
"""

from pathlib import Path

import numpy as np
import torch
import transformers
from skimage import data

from dayprint.vision.weights import MODEL_FILES

OUT = Path(__file__).parent.parent / "tests" / "vision" / "transformers_embeddings.npz"
# Public domain or CC0, and stored without loss, so that every decoder gives the same pixels.
PICTURES = ["astronaut", "chelsea", "coffee"]
TEXTS = ["a cup of coffee", "un café près de l'église, à 8 h 15", "走在路上", "word " * 100]


def main():
    file = MODEL_FILES["siglip"]
    model = transformers.AutoModel.from_pretrained(file.repository, revision=file.revision)
    processor = transformers.AutoProcessor.from_pretrained(file.repository, revision=file.revision)
    given = processor(
        text=TEXTS,
        images=[getattr(data, name)() for name in PICTURES],
        padding="max_length",
        truncation=True,
        max_length=64,
        return_tensors="pt",
    )
    with torch.no_grad():
        output = model(**given)
    np.savez_compressed(
        OUT,
        pictures=PICTURES,
        picture_embeddings=output.image_embeds.numpy(),
        texts=TEXTS,
        text_embeddings=output.text_embeds.numpy(),
        logit_scale=model.logit_scale.exp().item(),
        made_with=f"transformers {transformers.__version__}, torch {torch.__version__}",
    )


if __name__ == "__main__":
    main()
