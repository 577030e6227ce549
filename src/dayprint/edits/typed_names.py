"""Take a forgotten person's name out of what users typed: patterns' names, labels, answers."""

from dataclasses import dataclass

import polars as pl

from dayprint import fields
from dayprint.fields import Field, Fields
from dayprint.name_finder import NameFinder
from dayprint.stages.read.meanings import coarse_labels
from dayprint.store import Store, Wearer, Which


@dataclass(frozen=True)
class Rewording:
    texts: dict[str, str]
    """What each typed text becomes."""
    _patterns: pl.DataFrame
    _corrections: list[pl.DataFrame]
    _labels: list[pl.DataFrame]
    _to_undo: list[pl.DataFrame]
    _answers: pl.DataFrame
    _labels_used: dict[str, list[str]]

    def carry_out(self, store: Store) -> None:
        store.labels.reword_pattern_names(self._patterns)
        for rows in self._corrections:
            store.labels.correct(rows)
        for rows in self._labels:
            store.labels.set(rows)
        for rows in self._to_undo:
            store.corrections.reword_replaced(rows)
        store.answers.save(self._answers)
        for field in (one for one in store.state.fields if one.coarsens):
            store.schemes.extend_dictionary(field.name, self._coarse_labels(field))
        store.state.labels_used = self._labels_used

    def _coarse_labels(self, field: Field) -> dict[str, str]:
        """A reworded code keeps its label in the field's dictionary, and so its minutes."""
        labels = coarse_labels(field, pl.Series(list(self.texts), dtype=pl.String))
        return {new: label for new, label in zip(self.texts.values(), labels, strict=True) if label}


def plan_rewording(store: Store, wearer: Wearer, finder: NameFinder, going: pl.Series) -> Rewording:
    """For the photos and rows that stay. A model's labels, and dayprint's own, name nobody."""
    texts: dict[str, str] = {}
    stays = ~pl.col("id").is_in(going.implode())

    def reworded(rows: pl.DataFrame, field: Field, *more: str) -> pl.DataFrame:
        """The `id` and new value of the rows whose `field` changes."""
        rows, column = rows.filter(stays).select("id", *more, field.name), pl.col(field.name)
        values = rows[field.name].explode() if field.is_list else rows[field.name]
        typed = set(values.drop_nulls().unique()).difference(field.known)
        changes = {text: finder.without_them(text) for text in sorted(typed) if finder.finds(text)}
        texts.update(changes)
        if not changes:
            return rows.clear()
        if field.is_list:
            new = column.list.eval(pl.element().replace(changes)).list.unique().list.sort()
            return rows.filter(new != column).with_columns(new)
        return rows.filter(column.is_in(list(changes))).with_columns(column.replace(changes))

    given, all_fields = fields.given(store.state.fields), _fields_ever_corrected(store, wearer)
    to_undo = store.corrections.replaced(wearer, all_fields)
    corrections = store.photos.read(wearer, Which.ALL, "id", corrections=all_fields)
    corrections = corrections.rename(lambda name: name.removeprefix("corrected_"))
    labels = store.photos.read(wearer, Which.TABLE_ROWS, "id", labels=given)
    # An answer from the study's scheme stays, as the model's label does that it is compared with.
    declared = [label for labels in store.state.declared_labels.values() for label in labels]
    answers = store.answers.of(wearer).filter(~pl.col("label").is_in(declared))
    ours = tuple(label for one in all_fields for label in one.known)
    labels_used = {
        whose: [label for label in used if label in ours or not finder.finds(label)]
        for whose, used in store.state.labels_used.items()
    }
    return Rewording(
        texts,
        reworded(store.labels.pattern_names(wearer), Field("name", "names", "Of a pattern.")),
        [reworded(corrections, one) for one in all_fields],
        [reworded(labels, one) for one in given],
        [reworded(to_undo, one, "undo_step") for one in all_fields],
        reworded(answers, Field("label", "labels", "A coder's.", known=ours), "field", "coder"),
        labels_used,
    )


def _fields_ever_corrected(store: Store, wearer: Wearer) -> Fields:
    """The study's, and those that were taken out of it, whose corrections are kept."""
    gone = store.corrections.single_label_fields(wearer) - {*fields.names(store.state.fields)}
    return (*store.state.fields, *(Field(name, name, "") for name in sorted(gone)))
