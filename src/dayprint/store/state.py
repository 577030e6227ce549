"""What a study remembers about itself as a whole."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any, Generic, TypeVar

from dayprint.fields import FIELDS, Fields, names, with_own
from dayprint.settings import Settings
from dayprint.store.database import Part
from dayprint.vision.recipe import Recipe

T = TypeVar("T")


@dataclass(frozen=True)
class _Stored(Generic[T]):
    """An attribute that is kept as JSON under `name`. `load` is given None if it never was."""

    name: str
    load: Callable[[Any], T]
    dump: Callable[[T], Any] = lambda value: value

    def __get__(self, state: "State", _: type) -> T:
        text = state._db.value("SELECT value FROM settings WHERE name = ?", self.name)
        return self.load(json.loads(text or "null"))

    def __set__(self, state: "State", value: T) -> None:
        row = (self.name, json.dumps(self.dump(value)))
        state._db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", row)


class State(Part):
    is_simulated = _Stored("simulated", bool)
    is_erased = _Stored("erased", bool)
    """Whether its pictures are."""
    is_interrupted = _Stored("interrupted", bool)
    """Whether labelling began and did not end."""
    is_scrub_due = _Stored("scrub_due", bool)
    spared_shelves = _Stored[list[str]]("spared_shelves", lambda x: x or [])
    """Of thumbnails: those from which the scrub that is due has nothing to remove."""

    settings = _Stored[Settings]("analysis", lambda x: Settings.from_stored(x or {}), Settings.flat)
    settings_at_erasure = _Stored[dict[str, Any]]("analysis_at_erasure", lambda x: x or {})
    """Flat. Faces stay grouped under these, whatever is set afterwards."""
    recipe = _Stored[Recipe | None](
        "recipe", lambda x: x and Recipe(**x), lambda x: x and asdict(x)
    )
    """None until the study first labels a photo."""
    asked_models = _Stored[dict[str, str]]("asked", lambda x: x or {})
    """The `faces` and `precision` that the user named, until a photo is labelled with them."""
    schemes = _Stored[dict[str, dict[str, Any]]](
        "schemes", lambda x: {field: one for field, one in (x or {}).items() if one}
    )
    """The `origin` and `labels` of each own scheme, by field. This outlasts erasure.

    A dictionary also has the field that it is `of`, and the label for each of that field's `codes`.
    """
    vocabularies = _Stored[dict[str, dict[str, list[str]]]]("vocabularies", lambda x: x or {})
    """By field, the descriptions of each label, for as long as they are not embedded."""

    draw_rates = _Stored[list[float]]("draw_rates", lambda x: x or [])
    """For each round of the random sample, the chance that a second of worn time had."""

    labels_used = _Stored[dict[str, list[str]]]("labels_used", lambda x: x or {})
    """By a digest of coder and field. In a large scheme, their order decides their keys."""

    namings = _Stored[dict[str, int]]("namings", lambda x: x or {})
    """By a wearer's id, how often one of their patterns was named."""
    published = _Stored[list[str] | None]("published", lambda x: x)
    """Names for what the tables and the report were last written from, and for the files."""
    alias_seed = _Stored[str | None]("alias_seed", lambda x: x)

    @property
    def fields(self) -> Fields:
        schemes = self.schemes
        return tuple(
            replace(one, coarsens=scheme["of"], lookup=scheme["codes"])
            if (scheme := schemes.get(one.name)) and scheme["origin"] == "dictionary"
            else one
            for one in with_own(name for name in schemes if name not in names(FIELDS))
        )

    @property
    def declared_labels(self) -> dict[str, list[str]]:
        """Those of each own scheme, by field."""
        return {field: scheme["labels"] for field, scheme in self.schemes.items()}
