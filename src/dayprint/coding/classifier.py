"""Learn a scheme from coded photos, and see how it does on wearers or days that it has not met."""

import numpy as np
from numpy.typing import NDArray

from dayprint.store import Scheme

FOLDS = 5
# Unit vectors have small entries, which the usual penalty of C=1 would shrink to nothing.
_INVERSE_PENALTY = 10


def learn(embeddings: NDArray[np.float32], codes: NDArray[np.str_]) -> Scheme:
    from sklearn.linear_model import LogisticRegression

    labels = sorted(set(codes))
    weights = np.zeros((len(labels), embeddings.shape[1] + 1))
    if len(labels) > 1:
        model = LogisticRegression(C=_INVERSE_PENALTY, class_weight="balanced", max_iter=1000)
        model.fit(embeddings, codes)
        # With two labels there is one row of weights, which speaks for the second.
        weights[-len(model.coef_) :] = np.column_stack([model.coef_, model.intercept_])
    return Scheme("classifier", labels, weights.astype(np.float32))


def held_out_labels(
    embeddings: NDArray[np.float32], codes: NDArray[np.str_], groups: NDArray[np.int64]
) -> list[str]:
    """For each photo, the label from a scheme that was learnt without its group."""
    from sklearn.model_selection import GroupKFold

    predicted = codes.copy()
    for seen, unseen in GroupKFold(min(FOLDS, len(set(groups)))).split(codes, groups=groups):
        predicted[unseen] = learn(embeddings[seen], codes[seen]).label(embeddings[unseen])
    return list(predicted)
