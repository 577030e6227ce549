"""The kinds of label that a photo can have. Each is declared here, and all else follows from it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import polars as pl

from dayprint import vocabulary
from dayprint.errors import InputError


@dataclass(frozen=True)
class Field:
    name: str
    """Of its column in every table, and of its `kind` in time use."""
    plural: str
    about: str
    """For the data dictionary."""
    known: tuple[str, ...] = ()
    """dayprint's own labels, whose spelling wins. Any other label is allowed too."""
    is_list: bool = False
    is_timed: bool = True
    """Whether time use counts the minutes of each label."""
    follows: str | None = None
    """The field from which this one is looked up in `lookup`. It is then never stored."""
    lookup: Mapping[str, str] = field(default_factory=dict, hash=False, repr=False)

    @property
    def dtype(self) -> pl.DataType:
        return pl.List(pl.String) if self.is_list else pl.String()

    @property
    def origin(self) -> str:
        """The column that says who gave a photo this label."""
        return f"{self.name}_by"

    def looked_up(self, label: pl.Expr) -> pl.Expr:
        """From a label of the field that this one follows; null if that is not one of ours."""
        return label.replace_strict(self.lookup, default=None, return_dtype=pl.String)


SCENE = Field(
    "scene", "scenes", "A Places365 name, or your own label.", vocabulary.SCENES, is_timed=False
)
PLACE = Field(
    "place", "places", "The scene's coarse group.", follows=SCENE.name, lookup=vocabulary.PLACE_OF
)
SETTING = Field(
    "setting", "settings", "indoor or outdoor.", follows=SCENE.name, lookup=vocabulary.SETTING_OF
)
ACTIVITY = Field(
    "activity",
    "activities",
    "One of the 21 activities, other, or your own label.",
    tuple(vocabulary.ACTIVITIES),
)
OBJECTS = Field(
    "objects",
    "objects",
    "The COCO objects in view.",
    vocabulary.OBJECTS,
    is_list=True,
    is_timed=False,
)
PEOPLE = Field("people", "people", "Who was there.", is_list=True, is_timed=False)
"""Only a label table gives these. They are stored like labels, and feed the social tables."""

Fields = tuple[Field, ...]
FIELDS: Fields = (SCENE, PLACE, SETTING, ACTIVITY, OBJECTS)
"""Those that every study has. A study's own come after them."""


# A field is a column beside these, in a result table or on the way to one.
_TAKEN_NAMES = frozenset(
    {
        *("camera", "change", "day", "end", "end_minute", "episode", "event", "faces"),
        *("first_minute", "id", "instant", "key", "labelled", "last_minute", "minute", "minutes"),
        *("object", "pattern", "people", "photo", "photo_id", "photos", "run", "seconds"),
        *("silhouette", "since", "slot", "slot_end", "slot_row", "slot_start", "slot_time", "span"),
        *("start", "start_minute", "stretch", "study_day", "time", "time_source", "until"),
        *("unusable", "usable", "utc_offset", "view_number", "wearer", "weekday", "weight"),
        *(
            "approved",
            "begins",
            "chosen",
            "confidence",
            "person_near",
            "basis",
            "in_company",
            "sitting",
            "code_row",
            "coded",
            "corrections",
            "date",
            "end_date",
            "month",
            "ends",
            "entry",
        ),
        *(
            "face_models",
            "file",
            "frame",
            "height",
            "index",
            "keys",
            "known",
            "labels",
            "mark",
            "model",
        ),
        *(
            "modified",
            "name",
            "nth",
            "orientation",
            "person",
            "problem",
            "reason",
            "repeat",
            "row",
            "scale",
            "score",
        ),
        *(
            "self",
            "set_aside",
            "size",
            "source",
            "stamp",
            "state",
            "stated_offset",
            "still",
            "summer_shift",
            "width",
        ),
        *(one.name for one in FIELDS),
    }
)
_TAKEN_FORMS = re.compile(r"(corrected|first|is|photo|read)_.*|.*_(by|coded|right|utc)")
_NAME = re.compile(r"[^\W\d_]\w{0,39}")


def own_field(name: str) -> Field:
    """A field that a study adds for itself, such as posture."""
    if not _NAME.fullmatch(name):
        raise InputError(
            f"A field's name is a letter and up to 39 more letters or digits, not {name!r}."
        )
    if name in _TAKEN_NAMES or _TAKEN_FORMS.fullmatch(name):
        raise InputError(f"dayprint keeps the name {name!r} for a column. Give the field another.")
    return Field(name, f"{name} codes", f"The study's own {name} code.")


def with_own(own_names: Iterable[str]) -> Fields:
    """All the fields of a study that has added these."""
    return (*FIELDS, *map(own_field, own_names))


def own(fields: Iterable[Field]) -> Fields:
    return tuple(one for one in fields if one not in FIELDS)


def given(fields: Iterable[Field]) -> Fields:
    """Those that a model, a table or a person gives, and that are therefore stored."""
    return tuple(one for one in fields if one.follows is None)


def names(fields: Iterable[Field]) -> list[str]:
    return [one.name for one in fields]
