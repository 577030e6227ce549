"""Find people by what someone remembers of their name: any part of it, with or without accents."""

import re
from collections.abc import Callable, Sequence

import polars as pl

from dayprint.errors import InputError
from dayprint.text import folded, unaccented

_MOST_NAMED = 8


def people_matching(people: pl.DataFrame, typed: str) -> pl.DataFrame:
    """Those whose `person` or `name` holds each of the typed words."""
    texts = (unaccented(f"{person} {name or ''}") for person, name in _named(people))
    fits = [all(word in text for word in _words(typed) or [typed.strip()]) for text in texts]
    return people.filter(pl.Series(fits, dtype=pl.Boolean))


def person_meant(people: pl.DataFrame, typed: str) -> str | None:
    """The id of the one who fits best: by id, by whole name, or by whole words of their name."""
    words = set(_words(typed))
    ways: list[Callable[[str, str], bool]] = [
        lambda person, _: folded(person) == folded(typed),
        lambda _, name: folded(name) == folded(typed),
        lambda _, name: unaccented(name) == unaccented(typed),
        lambda _, name: bool(words) and words <= set(_words(name)),
    ]
    # A label table's people have their names as their ids.
    known = [(person, name or person) for person, name in _named(people)]
    for fits in ways:
        found = sorted(one for one in known if fits(*one))
        if found[1:]:
            raise InputError(f"Several people have that name: {_listed(found, ', ')}. Give the id.")
        if found:
            return found[0][0]
    return None


def offer_names(people: pl.DataFrame, typed: str) -> str:
    """A sentence to follow a refusal, with the whole names that fit; empty if none does."""
    fitting = _named(people_matching(people, typed)) if _words(typed) else []
    return f" Did you mean {_listed(fitting, ' or ')}?" if fitting else ""


def _listed(people: Sequence[tuple[str, str | None]], between: str) -> str:
    by_id = sorted(people, key=lambda person: person[0])
    who = [one if name in (one, None) else f"{name} ({one})" for one, name in by_id]
    more = [f"{len(who) - _MOST_NAMED:,} more"] if who[_MOST_NAMED:] else []
    return between.join([*who[:_MOST_NAMED], *more])


def _named(people: pl.DataFrame) -> list[tuple[str, str | None]]:
    return people.select("person", "name").rows()


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[\s,()_-]+", unaccented(text)) if word]
