"""Coders' answers: giving them, listing them, and finding where they differ."""

from collections.abc import Collection
from typing import Any

import polars as pl

from dayprint.coding.labels import codable, labels_of, probably_meant, spelled_as_known
from dayprint.errors import InputError
from dayprint.fields import Field, is_not_observed
from dayprint.schema import TIME
from dayprint.store import SETTLED, Store
from dayprint.text import checked_name, folded

NOT_OBSERVED = "uncodeable"
"""Is offered where a scheme has no such code, so that no coder need guess or leave a gap."""
_PHOTO: dict[str, Any] = {"wearer": pl.String, "photo": pl.String, "time": TIME, "key": pl.String}
_ANSWERS = _PHOTO | dict.fromkeys(("field", "coder", "label"), pl.String)


def coder_called(store: Store, typed: str) -> str:
    """Case and spacing do not count, or a slip of the finger would make a second coder."""
    if not (name := checked_name(typed, "A coder's name")):
        raise InputError("A coder's name cannot be empty.")
    return next((one for one in store.answers.coders() if folded(one) == folded(name)), name)


def asked(store: Store) -> pl.DataFrame:
    """The sample's questions, about the fields that the study has now and in their order."""
    names = list(codable(store))
    questions = store.draws.questions().filter(pl.col("field").is_in(names))
    return questions.sort("order", pl.col("field").cast(pl.Enum(names)))


def choices(store: Store, field: Field) -> list[str]:
    labels = labels_of(store, field)
    return labels if any(map(is_not_observed, labels)) else [*labels, NOT_OBSERVED]


def give_answer(store: Store, key: str, field: Field, coder: str, typed: str | None) -> None:
    """The label is one of the field's, or one that somebody has given this photo."""
    photo = store.answers.answerable(key)
    if photo is None:
        raise InputError(f"No labelled photo has the key {key!r}.")
    label = None
    if typed is not None:
        known = [*store.answers.labels_given(photo, field.name), *choices(store, field)]
        label = spelled_as_known([typed], known).get(typed)
        if label is None:
            meant = probably_meant(typed, known)
            hint = f" Is it {meant!r}?" if meant else ""
            raise InputError(f"{typed!r} is not among the labels for {field.name}.{hint}")
    save_answer(store, photo, field.name, coder, label)


def save_answer(store: Store, photo: int, field: str, coder: str, label: str | None) -> None:
    store.answers.save(pl.DataFrame({"id": photo, "field": field, "coder": coder, "label": label}))


def list_answers(store: Store, fields: Collection[str]) -> pl.DataFrame:
    """A settled answer has no `coder`."""
    each = [
        wearer.timed(theirs).with_columns(wearer=pl.lit(wearer.name)).select(*_ANSWERS)
        for wearer in store.wearers.all()
        if (theirs := store.answers.with_photos(wearer)).height
    ]
    return (
        pl.concat([pl.DataFrame(schema=_ANSWERS), *each])
        .filter(pl.col("field").is_in(fields))
        .with_columns(pl.col("coder").replace(SETTLED, None))
        .sort(*_PHOTO, "field", "coder", nulls_last=True)
    )


def disagreements(store: Store, field: Field) -> pl.DataFrame:
    answers, by_a_coder = list_answers(store, [field.name]), pl.col("coder").is_not_null()
    drawn = store.draws.questions()["key"]
    photos = answers.group_by(*_PHOTO, maintain_order=True).agg(
        drawn=pl.col("key").first().is_in(drawn.implode()),
        coders=pl.col("coder").filter(by_a_coder),
        labels=pl.col("label").filter(by_a_coder),
        settled=pl.col("label").filter(~by_a_coder).first(),
    )
    is_listed = (pl.col("labels").list.n_unique() > 1) | pl.col("settled").is_not_null()
    return photos.filter(is_listed).sort("drawn", descending=True, maintain_order=True)


def progress(store: Store) -> pl.DataFrame:
    """A field that nobody has begun has one row, with no `coder`."""
    questions = asked(store)
    answers = store.answers.to_questions().filter(pl.col("coder") != SETTLED)
    coded = answers.join(questions, ["id", "field"], "semi").group_by("field", "coder").len("coded")
    return (
        questions.group_by("field")
        .len("drawn")
        .join(coded, "field", "left")
        .select("field", "coder", pl.col("coded").fill_null(0), "drawn")
        .sort("field", "coder")
    )
