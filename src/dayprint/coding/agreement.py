"""How well two sets of labels for the same photos agree."""

from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class Agreement:
    photos: int
    accuracy: float
    kappa: float | None
    """Cohen's. None where both sides use one and the same label throughout."""
    confusion: pl.DataFrame
    """`coded`, `model` and the number of `photos`."""
    note: str = ""
    unmatched: int = 0
    """Coded rows of the sample that match no labelled photo, and so are not counted."""


def agreement(photos: pl.DataFrame, note: str = "", unmatched: int = 0) -> Agreement:
    """Between the columns `coded` and `model`."""
    from sklearn.metrics import cohen_kappa_score

    coded, model = photos["coded"], photos["model"]
    kappa = None
    if pl.concat([coded, model]).n_unique() > 1:
        kappa = float(cohen_kappa_score(coded.to_list(), model.to_list()))
    confusion = photos.group_by("coded", "model").len("photos").sort("coded", "model")
    return Agreement(
        photos.height,
        photos.filter(coded == model).height / photos.height,
        kappa,
        confusion,
        note,
        unmatched,
    )
