"""Cells as labels: what counts as no label, and one spelling for those that differ only in form."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping

import polars as pl

from dayprint.errors import InputError
from dayprint.fields import FIELDS, given

Declared = Mapping[str, Collection[str]]
"""The labels of a study's own schemes, by the name of their field."""

_KNOWN = {field.name: field.known for field in given(FIELDS)}
# How R, pandas, SPSS, databases and spreadsheets write a missing value. Na and Nan are names.
_UNKNOWN = re.compile(
    r"NA|na|NaN|nan|NAN|NaT|\\N|[.?]|(?i:<na>|#?n/a|#na|n\.a\.?|null)"
    r"|#(NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!)"
)
_NONE = {"", "none", "-", "–", "—", "[]"}
_NOBODY = {"alone", "nobody", "no one", "no-one", "noone"}
_CONTROL = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\ufeff]")


def unify_labels(names: Iterable[str], column: str | None = None) -> dict[str, str]:
    """Map each name to the spelling it shares with its variants, whatever their order.

    Our own labels keep our spelling. Name the `column` to use only its vocabulary, so that a
    person called Apple does not become the fruit.
    """
    tidied = {name: _tidy(name) for name in set(names)}
    spelling: dict[str, str] = {}
    for name in sorted(tidied.values(), key=lambda name: (name.isupper(), name)):
        spelling.setdefault(label_key(name), name)
    for field, known in reversed(_KNOWN.items()):
        if column in (field, None):
            spelling |= {label_key(name): name for name in known}
    return {name: spelling[label_key(tidy)] for name, tidy in tidied.items()}


def single_labels(cells: pl.Series, declared: Declared | None = None) -> pl.Series:
    """Each cell's label, or null for `NA`, `None` and the like, unless that is `declared`.

    The series is named after its field.
    """
    labels = _labels_among(cells, declared)
    return cells.replace_strict(labels, default=None, return_dtype=pl.String)


def label_lists(cells: pl.Series, declared: Declared | None = None) -> pl.Series:
    """Each cell's labels once, sorted and joined with `|`. Empty is none, and null is unknown."""
    distinct = cells.drop_nulls().unique()
    _check_joined_with_bars(distinct)
    lists = distinct.str.split("|")
    names = lists.explode()
    labels = _labels_among(names, declared)
    unknown = [name for name in names.drop_nulls().unique() if _is_unknown(name)]
    label = pl.element().replace_strict(labels, default=None, return_dtype=pl.String)
    joined = lists.list.eval(label).list.unique().list.sort().list.join("|")
    has_unknown = lists.list.eval(pl.element().is_in(unknown)).list.any()
    joined = joined.set((joined == "") & has_unknown, None)
    return cells.replace_strict(distinct, joined, default=None, return_dtype=pl.String)


def wearer_names(cells: pl.Series) -> pl.Series:
    # 7.0 is how a program rewrites wearer 7, and NA may be somebody's initials.
    return single_labels(cells.str.replace(r"^(\d+)\.0+$", "$1"), {cells.name: ["NA"]})


def without_unknown(cells: pl.Series) -> pl.Series:
    """Null in place of `NA` and the like, in a column of anything but labels."""
    return cells.set(cells.str.contains(f"^(?:{_UNKNOWN.pattern})$").fill_null(False), None)


def _labels_among(names: pl.Series, declared: Declared | None) -> dict[str, str]:
    """The one spelling of each name that is a label at all."""
    meant = {label_key(label) for label in (declared or {}).get(names.name, ())}
    nothing = _NONE | _NOBODY if names.name == "people" else _NONE

    def is_label(name: str) -> bool:
        key = label_key(_tidy(name))
        return bool(key) and (key in meant or not (key in nothing or _is_unknown(name)))

    return unify_labels(filter(is_label, names.drop_nulls().unique()), names.name)


def _is_unknown(name: str) -> bool:
    return bool(_UNKNOWN.fullmatch(_tidy(name)))


def _check_joined_with_bars(cells: pl.Series) -> None:
    """`cup, bowl` would pass for one label. `aunt, maternal` is one: no part stands alone."""
    suspects = cells.filter(cells.str.contains(r"[,;]|^\[['\"]"))
    if suspects.is_empty() or cells.str.contains("|", literal=True).any():
        return
    alone = {label_key(name) for name in [*cells, *_KNOWN.get(cells.name, ())] if name}
    for cell in suspects.sort():
        parts = re.split("[,;]", cell)
        if cell.startswith("[") or (all(parts) and any(label_key(part) in alone for part in parts)):
            raise InputError(f"The {cells.name} cell {cell!r} looks like a list. Join it with |.")


def _tidy(name: str) -> str:
    name = " ".join(_CONTROL.sub("", unicodedata.normalize("NFC", name)).split())
    # Exports put an apostrophe before text that a spreadsheet would take for a formula.
    return re.sub(r"^'(?=[-+=@])", "", name)


def label_key(name: str) -> str:
    """What the spellings of one label share."""
    words = unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split()
    key = re.sub(" ?([/;]) ?", r"\1", " ".join(words))
    return re.sub(r"(?<=\w)\.$", "", key)
