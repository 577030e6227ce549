"""Give labels keys. `label_keys.html` shows them, and `label_keys.js` listens for them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

KEYS = "1234567890abcdefghijklmnopqrstuvwxyz"


@dataclass(frozen=True)
class LabelKeys:
    keys: dict[str, str | None]
    """Each label's key, in the order in which they are shown. One without is found by its words."""
    spare: str
    """The keys that labels without one get, in turn, as each is first chosen."""


def label_keys(labels: Sequence[str], used: Iterable[str] = (), reserved: str = "") -> LabelKeys:
    """A key for every label, or, where they are too many, for those `used` so far, in that order.

    `reserved` are the letters and digits that the page needs for itself.
    """
    free = [key for key in KEYS if key not in reserved]
    without = dict.fromkeys(labels)
    if len(without) <= len(free):
        return LabelKeys(without | _memorable(list(without), free), "")
    in_use = dict.fromkeys(label for label in used if label in without)
    given = dict(zip(in_use, free, strict=False))
    rest = {label: None for label in without if label not in given}
    return LabelKeys({**given, **rest}, "".join(free[len(given) :]))


def _memorable(labels: list[str], free: list[str]) -> dict[str, str]:
    """Every label has a chance of its first letter before any takes another of its letters."""
    given: dict[str, str] = {}
    for wishes in (_first_letter, _initials, _letters, lambda _: KEYS):
        for label in labels:
            open_to_it = [key for key in wishes(label) if key in free and key not in given.values()]
            if open_to_it and label not in given:
                given[label] = open_to_it[0]
    return given


def _first_letter(label: str) -> str:
    return _initials(label)[:1]


def _initials(label: str) -> str:
    return "".join(word[0] for word in _words(label))


def _letters(label: str) -> str:
    return "".join(_words(label))


def _words(label: str) -> list[str]:
    """Without accents. Of `home;kitchen;cooking`, only the last level tells it from the others."""
    last_level = label.rpartition(";")[2].casefold()
    plain = unicodedata.normalize("NFKD", last_level).encode("ascii", "ignore").decode()
    return re.findall("[a-z0-9]+", plain)
