"""Labels that a person gives. They lie over the model's, which are kept, and can be undone."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from dayprint import sources
from dayprint.errors import CodedAlreadyError, InputError
from dayprint.fields import EDGE, SETTING, Field, Fields
from dayprint.store import Changes, Store
from dayprint.text import checked_name, counted, folded

Correction = str | Sequence[str] | None
"""A label, or a list of them. None takes a correction back."""

_CARRIES_LABELS = ("join", "move")
_MOST_NAMED = 5


@dataclass(frozen=True)
class Change:
    """One step of correcting, which is undone as one."""

    kind: str
    """`label`, `import`, `confirm`, `take back`, `split`, `join` or `move`."""
    fields: list[str]
    """The names of those whose labels it sets."""
    photos: int
    first: dt.datetime | None
    last: dt.datetime | None
    key: str | None
    """Of its first photo."""
    left_out: dict[str, int] = field(default_factory=dict)
    """The photos that can have no label, by the reason, such as `dark`."""
    number: int | None = None
    """Of a step that can be undone."""

    @classmethod
    def of(cls, kind: str, fields: Sequence[str], photos: pl.DataFrame) -> "Change":
        ends = photos.select(first=pl.first("time"), last=pl.last("time"), key=pl.first("key"))
        labelled = [name for name in fields if name != EDGE.name]
        return cls(kind, labelled, photos.height, *ends.row(0))


def refuse_to_replace(store: Store, photos: pl.DataFrame, changes: Changes) -> None:
    """`photos` are as they stand. Labels that only came along with a boundary are nobody's word."""
    lines = []
    for one, rows in changes.items():
        if one == EDGE:
            continue
        was, new = pl.col(f"corrected_{one.name}"), pl.col("label")
        if (code := f"{one.name}_coded") in photos:
            new = pl.coalesce(new, code)
        coded = photos.select("id", was, pl.col("^.*_coded$")).join(rows, "id")
        coded = coded.filter(was.is_not_null(), was.ne_missing(new))
        kinds = store.corrections.last_kinds(coded["id"], one)
        coded = coded.join(kinds.filter(pl.col("kind").is_in(_CARRIES_LABELS)), "id", "anti")
        if coded.height:
            lines.append(_in_words(one, coded.select(was).to_series()))
    if lines:
        raise CodedAlreadyError("\n".join(lines))


def field_called(name: str, fields: Fields) -> Field:
    for one in fields:
        if one.name == name:
            return one
    raise InputError(f"Give any of {', '.join(one.name for one in fields)} to correct.")


def tidied(field: Field, given: Correction) -> str | list[str] | None:
    """As it is stored: in dayprint's spelling, where it has the label."""
    if given is None:
        return None
    typed = [given] if isinstance(given, str) else list(given)
    if field.is_list:
        typed = [part for text in typed for part in text.split("|")]
    names = [checked_name(text, "A label") for text in typed if text.strip()]
    labels = sorted(set(sources.unify_labels(names, field.name).values()))
    if field.is_list:
        return labels
    if len(labels) != 1:
        raise InputError(f"The {field.name} cannot be empty, or several labels.")
    if field == SETTING and folded(labels[0]).removesuffix("s") not in field.known:
        raise InputError(f"The setting is indoor or outdoor, not {labels[0]!r}.")
    ours = folded(labels[0]).removesuffix("s" if field == SETTING else "")
    return ours if field.follows and ours in field.known else labels[0]


def _in_words(field: Field, earlier: pl.Series) -> str:
    labels = earlier.list.join(", ").replace("", "none") if field.is_list else earlier
    counts = labels.rename("label").value_counts().sort("count", "label", descending=[True, False])
    named = [f"“{label}” ({count:,})" for label, count in counts.head(_MOST_NAMED).rows()]
    more = ", and more" if counts.height > _MOST_NAMED else ""
    return (
        f"A person has coded the {field.name} of {counted(len(earlier), 'photo')} as "
        f"{', '.join(named)}{more}."
    )
