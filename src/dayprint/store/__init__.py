"""The store: a private folder with one SQLite file, and the only code that speaks SQL.

`open_store` gives a `Store`, whose parts have a named operation for all that the rest needs.
"""

from dayprint.schema import Range
from dayprint.store.answers import SETTLED
from dayprint.store.corrections import Changes
from dayprint.store.embeddings import as_matrix
from dayprint.store.forgotten import ClosedRange
from dayprint.store.opening import Store, is_study, open_store
from dayprint.store.photos import CLOCK, PhotoState, Which
from dayprint.store.results import Results
from dayprint.store.schemes import Scheme
from dayprint.store.sources import Source
from dayprint.store.wearers import Wearer

__all__ = [
    "CLOCK",
    "SETTLED",
    "Changes",
    "ClosedRange",
    "PhotoState",
    "Range",
    "Results",
    "Scheme",
    "Source",
    "Store",
    "Wearer",
    "Which",
    "as_matrix",
    "is_study",
    "open_store",
]
