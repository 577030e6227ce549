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
    """The field from which this one is looked up in `lookup`. Only a correction is stored."""
    lookup: Mapping[str, str] = field(default_factory=dict, hash=False, repr=False)
    coarsens: str | None = None
    """The field whose fine codes a study's dictionary, which is `lookup`, maps to this one."""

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
    "place",
    "places",
    "The scene's coarse group, unless a person gave another.",
    tuple(sorted(set(vocabulary.PLACE_OF.values()))),
    follows=SCENE.name,
    lookup=vocabulary.PLACE_OF,
)
SETTING = Field(
    "setting",
    "settings",
    "indoor or outdoor.",
    ("indoor", "outdoor"),
    follows=SCENE.name,
    lookup=vocabulary.SETTING_OF,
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
PEOPLE = Field("people", "persons", "Who was there.", is_list=True, is_timed=False)
"""Only a label table gives these. They are stored like labels, and feed the social tables."""
EDGE = Field("event", "events", "Whether an event BEGINS or CONTINUES at a photo.", is_timed=False)
"""Only a person gives this, by splitting or joining events. It is stored like a correction."""
BEGINS, CONTINUES = "begins", "continues"

Fields = tuple[Field, ...]
FIELDS: Fields = (SCENE, PLACE, SETTING, ACTIVITY, OBJECTS)
"""Those that every study has. A study's own come after them."""
OF_AN_EVENT: Fields = (ACTIVITY, SCENE, PLACE, SETTING)
"""Where one of these changes, an event ends. Each comes before those that follow from it."""


# A field's name is a header, a column beside others, a keyword and an input of a form. Under any of
# these names it would be mistaken for something else.
_TAKEN = {
    "headers of label tables": """
        activities date end end_date month object people persons photo scenes start time usable
        utc_offset wearer""",
    "columns of stored photos": """
        approved camera change corrections face_models faces file frame height id key labels mark
        modified orientation problem set_aside size skimmed source span stamp state stated_offset
        still summer_shift time_source unusable width""",
    "columns while importing and forgetting": """
        begins code_row ends entry first index is_closed is_spared last name nth repeat row""",
    "columns while reading a day": "basis confidence in_company person_near sitting stand_in",
    "columns while analysing": """
        day end_minute episode event instant labelled last_minute minute minutes pattern photo_id
        photos run seconds silhouette since slot slot_end slot_row slot_start slot_time
        start_minute stretch undo_step until view_number weight""",
    "columns of exports": "person person_a person_b study_day weekday",
    "columns of epochs": "worn",
    "columns of searches and of the app": "event_heading score",
    "keywords of Study.correct": "keys self",
    # In a browser, an input hides the property of its form that has the same name.
    "parts of the app's correction form": """
        confirmed dataset elements method no_objects picked to_the_second""",
}
_TAKEN_NAMES = [*" ".join(_TAKEN.values()).split(), *(one.name for one in FIELDS)]
_TAKEN_FORMS = re.compile(r"(corrected|first|photo|read)_.*|.*_(by|coded|right|utc)")
"""Columns that are named after another."""
_NOT_OBSERVED = re.compile(r"(?i)\s*(uncode?able|not[ _-]observed|unobserved)")
_NAME = re.compile(r"[^\W\d_]\w{0,39}")


def is_not_observed(label: str) -> bool:
    """Whether a code says that nothing could be seen, as `uncodeable;camera taken off` does."""
    return bool(_NOT_OBSERVED.match(label))


def own_field(name: str) -> Field:
    """A field that a study is about to add for itself, such as posture."""
    if not _NAME.fullmatch(name):
        raise InputError(
            f"A field's name is a letter and up to 39 more letters or digits, not {name!r}."
        )
    # To the readers of tables, `end_` and `end` are one header.
    is_taken = any(name.replace("_", "") == taken.replace("_", "") for taken in _TAKEN_NAMES)
    if is_taken or _TAKEN_FORMS.fullmatch(name):
        raise InputError(f"dayprint keeps the name {name!r} for itself. Give the field another.")
    return _field_called(name)


def with_own(own_names: Iterable[str]) -> Fields:
    """All the fields of a study that has added these.

    The names are not checked again, so that a study still opens once one of them is taken.
    """
    return (*FIELDS, *map(_field_called, own_names))


def _field_called(name: str) -> Field:
    return Field(name, f"{name} codes", f"The study's own {name} code.")


def own(fields: Iterable[Field]) -> Fields:
    return tuple(one for one in fields if one not in FIELDS)


def given(fields: Iterable[Field]) -> Fields:
    """Those that a model, a table or a person gives, and that are therefore stored."""
    return tuple(one for one in fields if one.follows is None)


def names(fields: Iterable[Field]) -> list[str]:
    return [one.name for one in fields]
