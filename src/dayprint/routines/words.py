"""Labels as they are written in names and explanations."""

from dayprint.vocabulary import PLACE_OF

NO_OBJECTS = "no objects"


def in_words(label: str) -> str:
    """A Places365 name as plain words. A user's own label is left as it was written."""
    if label not in PLACE_OF:
        return label
    name = label.removesuffix("/indoor").removesuffix("/outdoor")
    return name.replace("_", " ").replace("/", " ")


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the capitals of "TV"."""
    return text[:1].upper() + text[1:]
