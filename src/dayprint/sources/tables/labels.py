"""One spelling for labels that differ only in case or spacing."""

import re
import unicodedata
from collections.abc import Iterable

import polars as pl

from dayprint import vocabulary
from dayprint.errors import InputError

_VOCABULARIES: dict[str, Iterable[str]] = {
    "objects": vocabulary.OBJECTS,
    "scene": vocabulary.SCENES,
    "activity": vocabulary.ACTIVITIES,
}
_MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}
_NONE = {"none", "-", "[]"}
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\ufeff]")


def unify_labels(names: Iterable[str], column: str | None = None) -> dict[str, str]:
    """Map each name to the spelling it shares with its variants, whatever their order.

    Our own labels keep our spelling. Name the `column` to use only its vocabulary, so that a
    person called Apple does not become the fruit.
    """
    tidied = {name: _tidy(name) for name in set(names)}
    spelling: dict[str, str] = {}
    for name in sorted(tidied.values(), key=lambda name: (name.isupper(), name)):
        spelling.setdefault(_key(name), name)
    for kind, ours in _VOCABULARIES.items():
        if column in (kind, None):
            spelling |= {_key(name): name for name in ours}
    return {name: spelling[_key(tidy)] for name, tidy in tidied.items()}


def single_labels(cells: pl.Series) -> pl.Series:
    missing = _MISSING
    if cells.name == "wearer":
        # NA may be somebody's initials, and 7.0 is how a program rewrites wearer 7.
        missing, cells = _MISSING - {"NA"}, cells.str.replace(r"^(\d+)\.0+$", "$1")
    unified = unify_labels(cells.drop_nulls().unique(), cells.name)
    kept = {cell: label for cell, label in unified.items() if _tidy(cell) not in missing}
    return cells.replace_strict(kept, default=None, return_dtype=pl.String)


def label_lists(cells: pl.Series) -> pl.Series:
    """Each cell's labels once, sorted and still joined with `|`; an empty text for none."""
    distinct = cells.drop_nulls().unique()
    _check_joined_with_bars(distinct)
    lists = distinct.str.split("|")
    unified = unify_labels(lists.explode().drop_nulls().unique(), cells.name)
    kept = {
        name: label
        for name, label in unified.items()
        if _tidy(name) not in _MISSING and label.lower() not in _NONE
    }
    label = pl.element().replace_strict(kept, default=None, return_dtype=pl.String)
    joined = lists.list.eval(label).list.unique().list.sort().list.join("|")
    return cells.replace_strict(distinct, joined, default="", return_dtype=pl.String)


def _check_joined_with_bars(cells: pl.Series) -> None:
    """`cup, bowl` would pass for one label. `aunt, maternal` is one: no part stands alone."""
    suspects = cells.filter(cells.str.contains(r"[,;]|^\[['\"]"))
    if suspects.is_empty() or cells.str.contains("|", literal=True).any():
        return
    alone = {_key(name) for name in [*cells, *_VOCABULARIES.get(cells.name, ())]}
    for cell in suspects.sort():
        parts = re.split("[,;]", cell)
        if cell.startswith("[") or (all(parts) and any(_key(part) in alone for part in parts)):
            raise InputError(f"The {cells.name} cell {cell!r} looks like a list. Join it with |.")


def _tidy(name: str) -> str:
    name = " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", name)).split())
    # Exports put an apostrophe before text that a spreadsheet would take for a formula.
    return re.sub(r"^'(?=[-+=@])", "", name)


def _key(name: str) -> str:
    words = unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split()
    return re.sub(" ?/ ?", "/", " ".join(words))
