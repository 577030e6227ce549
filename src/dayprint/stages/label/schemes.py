"""From the words of a study's own vocabulary to a rule over embeddings."""

import numpy as np

from dayprint.fields import is_not_observed
from dayprint.store import Scheme, Store
from dayprint.vision.encoder import TextEncoder
from dayprint.vision.labels import embed_prompts
from dayprint.vision.weights import ModelFiles


def embed_vocabularies(store: Store, models: ModelFiles) -> None:
    """Those that wait for it. A study of label tables needs no model until it gets photos."""
    waiting = store.state.vocabularies
    if not waiting or store.state.is_erased or not store.photos.any_file():
        return
    encoder = TextEncoder(models)
    for field, vocabulary in waiting.items():
        # Only a person can say that nothing was observed, since that takes worn time away.
        looks = {label: some for label, some in vocabulary.items() if not is_not_observed(label)}
        prompts = ([f"a first-person photo of {one}." for one in some] for some in looks.values())
        weights = np.pad(embed_prompts(prompts, encoder), ((0, 0), (0, 1)))
        store.schemes.save(field, Scheme("vocabulary", list(looks), weights))
