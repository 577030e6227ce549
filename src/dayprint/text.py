"""Names and labels as people type them, and small things to do with text."""

import hashlib
import json
import unicodedata

from dayprint.errors import InputError

LONGEST_NAME = 200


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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def digest(*inputs: object) -> str:
    """A short name that changes whenever any of the inputs, which must be fit for JSON, does."""
    return hashlib.sha256(json.dumps(inputs).encode()).hexdigest()[:12]
