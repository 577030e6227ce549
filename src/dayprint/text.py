"""Names and labels as people type them, and small things to do with text."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Sequence

from dayprint.errors import InputError

LONGEST_NAME = 200
_WITHOUT_STROKES = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "æ": "ae", "œ": "oe", "þ": "th"}
    | {"\N{LATIN SMALL LETTER DOTLESS I}": "i", "’": "'"}
)
MONTH = (
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|t?ember|o?ber)?"
)
DATE = re.compile(
    rf"\d[-/.]\d\d?[-/.]\d|\d/\d|(?<!\d)(19|20)\d\d[01]\d[0-3]\d|\d年"
    rf"|\d(st|nd|rd|th)?( of)?\W*{MONTH}(?![a-z])|(?<![a-z]){MONTH}\W*\d",
    re.IGNORECASE,
)
"""Finds what may be a date, however it is spelled."""


def checked_name(typed: str, what: str) -> str:
    """`typed` with single spaces. `what` begins the message if it is refused, as in "A label"."""
    name = " ".join(typed.split())
    # Cc is a control character; Cs stands for a byte that is not text.
    is_printable = all(unicodedata.category(letter) not in ("Cc", "Cs") for letter in name)
    if len(name) > LONGEST_NAME or not is_printable:
        raise InputError(f"{what} can have up to {LONGEST_NAME} printable characters.")
    return name


def folded(name: str) -> str:
    """What two spellings of a name share if they differ only in case or spacing."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def as_column_name(text: str) -> str:
    """In lower case, with an underscore for whatever stands between its letters and digits."""
    letters = unicodedata.normalize("NFKC", text).lower()
    # L, M and N are letters, the marks that many scripts put on them, and digits.
    kept = (letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters)
    return "_".join("".join(kept).split())


def unaccented(name: str) -> str:
    """As someone might type it who has no key for its accents."""
    parts = unicodedata.normalize("NFKD", folded(name)).translate(_WITHOUT_STROKES)
    return "".join(letter for letter in parts if not "\u0300" <= letter <= "\u036f")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(items: Sequence[str], most: int = 10) -> str:
    more = f", and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def digest(*inputs: object) -> str:
    """A short name that changes whenever any of the inputs, which must be fit for JSON, does."""
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:12]
