"""Find people's names in typed text, and put “someone” in their place."""

import re
import unicodedata
from collections.abc import Collection

from dayprint.text import folded, unaccented

IN_THEIR_PLACE = "someone"
_SHORTEST_WORD = 3
"""A shorter name counts only as it was spelt, or someone called A would be in “a walk”."""
_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff"
"""Thai, Lao, Chinese, Japanese and Korean, in which no space need stand beside a name."""
_LETTER = rf"[^\W\d_{_UNSPACED}]"
_WORD_EDGE = rf"(?!(?<={_LETTER}){_LETTER}(?<![a-z][A-Z])|(?<=\d)\d)"
"""Anywhere but within a word or a number. The capital of `callAnn` begins a word."""
_BETWEEN_WORDS = r"[\s,()/_.-]"
_OF_A_DESCRIPTION = {"a", "an", "the", "my", "of", "at", "in", "on", "from", "with"}
"""No single word of “the man at the bus stop” names him."""


class NameFinder:
    """Finds `names`, with or without their accents, but not within the names of `others`.

    A whole name is found in any case, and a part of it only where a capital shows it to be one.
    With `when_in_doubt`, each part is found in any case too, and also with an s at its end.
    """

    def __init__(
        self, names: Collection[str], others: Collection[str] = (), *, when_in_doubt: bool = False
    ) -> None:
        if when_in_doubt:
            sought = {*names, *(part for name in names for part in _parts(name))}
            ways = {one: _as_a_word(one, any_case=True, plural=True) for one in sought}
        else:
            shared = {word for name in others for word in name.split()}
            parts = {word for name in names for word in name.split() if word.istitle()} - shared
            ways = {part: _within_a_sentence(_as_a_word(part, any_case=False)) for part in parts}
            ways |= {one: _as_a_word(one, any_case=len(one) >= _SHORTEST_WORD) for one in names}
        self._others = _spellings(*others) - _spellings(*names)
        ways |= {one: _as_a_word(one, any_case=True) for one in others if one not in ways}
        longest_first = sorted(ways, key=lambda one: (-len(one), one))
        self._ways = [(_letters(one), ways[one]) for one in longest_first if _letters(one)]

    def without_them(self, text: str) -> str:
        # A cohort has thousands of names, and a pattern of them all would be slow.
        letters = _letters(text)
        pattern = "|".join(way for sought, way in self._ways if sought in letters) or "(?!)"
        replaced = composed = unicodedata.normalize("NFC", text)
        for found in reversed(list(re.finditer(pattern, _plain(composed)))):
            start, end = found.span()
            if self._others.isdisjoint(_spellings(composed[start:end])):
                replaced = replaced[:start] + IN_THEIR_PLACE + replaced[end:]
        return text if replaced == composed else replaced

    def finds(self, text: str | None) -> bool:
        return text is not None and self.without_them(text) != text


def _parts(name: str) -> list[str]:
    """Its words with a capital or, in a name typed without any, all of them."""
    words = [one for one in re.split(_BETWEEN_WORDS, name) if one[1:] and not one.isdigit()]
    if with_capitals := [one for one in words if one != one.lower()]:
        return [one for one in with_capitals if one.lower() not in _OF_A_DESCRIPTION]
    return [] if _OF_A_DESCRIPTION & {*name.split()} else words


def _as_a_word(name: str, *, any_case: bool, plural: bool = False) -> str:
    words = _plain(unicodedata.normalize("NFC", name)).replace("_", " ").split()
    spelt = f"{_BETWEEN_WORDS}*".join(map(re.escape, words))
    ending = "s?" if plural and len(name) >= _SHORTEST_WORD else ""
    return f"{_WORD_EDGE}(?{'i' if any_case else ''}:{spelt}{ending}){_WORD_EDGE}"


def _within_a_sentence(word: str) -> str:
    """At the start of a text, a capital does not show that a word is a name."""
    return f"(?:(?<=.){word}|{word}(?='s|$))"


def _plain(text: str) -> str:
    """Without accents, and with each letter in its place and its case."""

    def bare(letter: str) -> str:
        plain = unaccented(letter)
        return letter if len(plain) != 1 else plain.upper() if letter.isupper() else plain

    return text if text.isascii() else "".join(map(bare, text))


def _letters(text: str) -> str:
    return re.sub(_BETWEEN_WORDS, "", unaccented(text))


def _spellings(*names: str) -> set[str]:
    """Also with their accents, which may be all that tells two people's names apart."""
    return {*map(_letters, names), *map(folded, names)}
