"""What it means to see somebody, by what the wearer is doing and where.

It rests on dayprint's own reading of the events, so that no scheme, correction or name of a meal
changes who was there. `python -m benchmarks.company` scores the numbers.
"""

from typing import NamedTuple

import polars as pl

from dayprint.timeline import WEARING

# Levels of `person_near`.
EVEN = 0.5
"""Below this the photo speaks against a face in it: that is on a screen, far off, or no face."""
LIKELY = 0.6
"""An arm or a shoulder gives this much, and now and then so do the wearer's own hands."""
SURE = 0.75
BEYOND_HANDS = 0.85
"""What the wearer's own hands and arms do not reach, even at work in poor light."""
NEVER = 2.0

IN_A_MIRROR_SCENE = pl.col("read_scene").is_in(["bathroom", "shower", "dressing_room", "closet"])
SCREENS = ("tv", "laptop")
"""With one of these objects in view, nothing less than `SURE` will do, whatever the occasion."""


class Occasion(NamedTuple):
    with_face: float
    """The `person_near` from which a face is believed to be somebody beside the wearer."""
    without_face: float
    """That from which the photo alone is a sign of somebody."""
    patience: float
    """How long somebody may stay out of view, in multiples of `gap_minutes`."""
    is_seated: bool = True
    """Whether the wearer stays put, and so do the people around."""
    is_travel: bool = False
    is_public: bool = False
    """Whether strangers stay close by for minutes on end."""


OCCASIONS = {
    "table": Occasion(EVEN, LIKELY, patience=2),
    "room": Occasion(EVEN, SURE, patience=1),
    "chores": Occasion(EVEN, BEYOND_HANDS, patience=1),
    "screen": Occasion(SURE, SURE, patience=1),
    "desk": Occasion(SURE, NEVER, patience=0),
    "car": Occasion(EVEN, SURE, patience=2, is_travel=True),
    "street": Occasion(SURE, NEVER, patience=0, is_seated=False, is_travel=True),
    "public": Occasion(EVEN, NEVER, patience=0, is_seated=False, is_travel=True, is_public=True),
    "audience": Occasion(EVEN, NEVER, patience=0, is_seated=False, is_public=True),
}
_MEALS = ("eating together", "drinking together", "drinking/eating alone")
_ACTIVITIES = {
    "table": (*_MEALS, "talking", "socializing", "meeting"),
    "room": ("resting", "reading"),
    "chores": ("cooking", "cleaning and chores"),
    "screen": ("TV", "mobile"),
    "desk": ("working",),
    "car": ("driving",),
    "street": ("walking outdoor", "walking indoor", "biking"),
    "public": ("shopping", "public transport", "plane"),
    "audience": ("attending a seminar",),
}
_PLACES = {
    "table": ("restaurant or bar",),
    "desk": ("office",),
    "street": ("town", "road or station", "hall or corridor", "landmark", "nature"),
    "public": ("shop", "transport"),
}
"""For an activity that is not listed, such as `other`. Any other place is a `room`."""

UNREAD = {
    **dict.fromkeys(("read_activity", "read_place", "read_scene"), pl.lit(None, pl.String)),
    "first_objects": pl.lit(None, pl.List(pl.String)),
    "person_near": pl.lit(None, pl.Float64),
}
"""The columns that a reading adds to a timeline, as they are without one."""
WHEN = ("time", "instant", "until", "span", "stretch", "day", "utc_offset")
"""The columns that place a photo in time."""


def read_occasions(photos: pl.DataFrame) -> pl.DataFrame:
    """The usable photos that were read, in order, each with its `occasion` and that one's fields.

    - `row`: its number among these. `wearing`: as `timeline.WEARING`.
    - `event`: shared by an unbroken run of one occasion, so by a meal and the talk after it.
    - `sitting`: shared by the events between which the wearer goes nowhere.
    - `believes_faces`, `shows_somebody`: whether it reaches `with_face`, and `without_face`.
    """
    occasion = pl.coalesce(
        _look_up("read_activity", _ACTIVITIES), _look_up("read_place", _PLACES), pl.lit("room")
    )
    fields = pl.DataFrame(
        [{"occasion": name, **one._asdict()} for name, one in OCCASIONS.items()],
        schema_overrides={"patience": pl.Float64},
    )
    has_screen = pl.col("first_objects").list.eval(pl.element().is_in(SCREENS)).list.any()
    least = pl.when(has_screen).then(SURE).otherwise(0)
    near = pl.col("person_near")
    return (
        photos.filter("usable", near.is_not_null())
        .select("id", *WHEN, "read_place", "read_scene", near, occasion=occasion, least=least)
        .with_columns(wearing=WEARING)
        .join(fields, "occasion", maintain_order="left")
        .with_row_index("row")
        .with_columns(
            event=pl.struct("wearing", "occasion").rle_id(),
            sitting=pl.struct("wearing", "is_seated", "is_travel").rle_id(),
            believes_faces=near >= pl.max_horizontal("with_face", "least"),
            shows_somebody=near >= pl.max_horizontal("without_face", "least"),
        )
    )


def _look_up(column: str, labels_of: dict[str, tuple[str, ...]]) -> pl.Expr:
    occasion_of = {label: name for name, labels in labels_of.items() for label in labels}
    return pl.col(column).replace_strict(occasion_of, default=None, return_dtype=pl.String)
