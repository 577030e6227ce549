"""`study.codes`: label with a study's own scheme, and measure agreement with people's coding."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from dayprint import sources
from dayprint.api.coded_samples import coded_photos
from dayprint.api.schemes import Scheme, field_named, read_schemes, save_scheme
from dayprint.api.workspace import Workspace
from dayprint.errors import InputError
from dayprint.study.photos import embedded, read_embeddings
from dayprint.study.store import Store
from dayprint.study.wearers import all_wearers, touch
from dayprint.vision.encoder import TextEncoder
from dayprint.vision.labels import best_labels, embed_prompts

FIELDS = ("activity", "scene")
_FOLDS = 5
_CHUNK = 4096


@dataclass(frozen=True)
class Agreement:
    photos: int
    accuracy: float
    kappa: float | None
    """Cohen's. None where both sides use one and the same label throughout."""
    confusion: pl.DataFrame
    """`coded`, `model` and the number of `photos`."""
    note: str = ""


@dataclass(frozen=True)
class Fit:
    held_out_by: str
    """`wearer`, or `day` where the sample has one wearer."""
    classifier: Agreement
    before: Agreement
    """That of the labels which the classifier replaces, without anyone's corrections."""


class Codes:
    """`field` is `activity` or `scene`. No photo is read again: stored embeddings are enough."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def use(self, vocabulary: str | Path | None, *, field: str = "activity") -> None:
        """Relabel with the labels of a vocabulary file, or with None go back to dayprint's own."""
        with self._workspace.writing() as store:
            _check(store, field)
            scheme = None
            if vocabulary is not None:
                looks = sources.read_vocabulary(Path(vocabulary), field_named(field))
                prompts = (
                    [f"a first-person photo of {one}." for one in some] for some in looks.values()
                )
                vectors = embed_prompts(prompts, TextEncoder(self._workspace.models))
                scheme = Scheme("vocabulary", list(looks), np.pad(vectors, ((0, 0), (0, 1))))
            self._relabel(store, field, scheme)

    def agreement(
        self,
        sample: str | Path | None = None,
        *,
        field: str = "activity",
        wearer: str | None = None,
        date_order: sources.DateOrder | None = None,
    ) -> Agreement:
        """Compare the model's uncorrected labels with a coded sample, or else with corrections."""
        with self._workspace.reading() as store:
            _check(store, field)
            coded = coded_photos(store, Path(sample) if sample else None, field, wearer, date_order)
            return _agreement(coded, _caveat(store, field, sample))

    def fit(
        self,
        sample: str | Path | None = None,
        *,
        field: str = "activity",
        wearer: str | None = None,
        date_order: sources.DateOrder | None = None,
        apply: bool = True,
    ) -> Fit:
        """Learn the sample's codes, score them on held-out wearers or days, and relabel all."""
        from sklearn.model_selection import GroupKFold

        with self._workspace.writing() as store:
            _check(store, field)
            coded = coded_photos(store, Path(sample) if sample else None, field, wearer, date_order)
            # Neighbouring photos are near copies, so holding out single photos would flatter.
            unit = "wearer" if coded["wearer"].n_unique() > 1 else "day"
            groups = coded[unit].rank("dense").to_numpy()
            if groups.max() < 2 or coded["coded"].n_unique() < 2:
                raise InputError("To be scored, a sample needs two codes, and two wearers or days.")
            vectors, codes = read_embeddings(store, coded["id"]), coded["coded"].to_numpy()
            predicted = codes.copy()
            for seen, unseen in GroupKFold(min(_FOLDS, int(groups.max()))).split(
                codes, groups=groups
            ):
                predicted[unseen] = _learn(vectors[seen], codes[seen]).label(vectors[unseen])
            held_out = coded.with_columns(model=pl.Series(predicted.tolist()))
            fit = Fit(unit, _agreement(held_out), _agreement(coded, _caveat(store, field, sample)))
            if apply:
                self._relabel(store, field, _learn(vectors, codes))
            return fit

    def _relabel(self, store: Store, field: str, scheme: Scheme | None) -> None:
        with store.transaction():
            save_scheme(store, field, scheme)
            for wearer in all_wearers(store):
                for ids in embedded(store, wearer.id).to_frame().iter_slices(_CHUNK):
                    vectors = read_embeddings(store, ids["id"])
                    labels = scheme.label(vectors) if scheme else best_labels(field, vectors)
                    store.update("photos", ids.with_columns(pl.Series(field, labels)))
                touch(store, wearer.id)
        self._workspace.changed(store)


def _check(store: Store, field: str) -> None:
    if field not in FIELDS:
        raise InputError(f"Own codes replace the {' or the '.join(FIELDS)}, not {field!r}.")
    if store.setting("erased") or not store.value("SELECT 1 FROM photos WHERE file IS NOT NULL"):
        raise InputError("Own codes need photos, with embeddings that are not erased.")


def _caveat(store: Store, field: str, sample: object) -> str:
    scheme = read_schemes(store).get(field)
    if scheme and scheme.origin == "classifier":
        return (
            "The labels come from a classifier: this flatters it if it was fitted on these photos."
        )
    return "" if sample else "Corrections mostly mark mistakes, so this understates agreement."


def _learn(vectors: NDArray[np.float32], codes: NDArray[np.str_]) -> Scheme:
    from sklearn.linear_model import LogisticRegression

    labels = sorted(set(codes))
    weights = np.zeros((len(labels), vectors.shape[1] + 1))
    if len(labels) > 1:
        # Unit vectors have small entries, which the usual penalty would shrink to nothing.
        model = LogisticRegression(C=10, class_weight="balanced", max_iter=1000).fit(vectors, codes)
        weights[-len(model.coef_) :] = np.column_stack([model.coef_, model.intercept_])
    return Scheme("classifier", labels, weights.astype(np.float32))


def _agreement(photos: pl.DataFrame, note: str = "") -> Agreement:
    confusion = photos.group_by("coded", "model").len("photos").sort("coded", "model")
    observed = photos.filter(coded=pl.col("model")).height / photos.height
    coded, model = (dict(photos[side].value_counts().iter_rows()) for side in ("coded", "model"))
    chance = sum(count * model.get(label, 0) for label, count in coded.items()) / photos.height**2
    kappa = (observed - chance) / (1 - chance) if chance < 1 else None
    return Agreement(photos.height, observed, kappa, confusion, note)
