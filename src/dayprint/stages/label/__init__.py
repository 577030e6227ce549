"""Stage 2: waiting photos through the models, here or on a cluster."""

from dayprint.stages.label.labelling import label_waiting
from dayprint.stages.label.models import choose_models, remember_choice
from dayprint.stages.label.schemes import embed_vocabularies

__all__ = ["choose_models", "embed_vocabularies", "label_waiting", "remember_choice"]
