"""Stage 2: waiting photos through the models, here or on a cluster."""

from dayprint.stages.label.labelling import Labelling
from dayprint.stages.label.models import choose_models, remember_choice
from dayprint.stages.label.schemes import embed_vocabularies

__all__ = ["Labelling", "choose_models", "embed_vocabularies", "remember_choice"]
