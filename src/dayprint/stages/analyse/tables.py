"""Every result table of a study, as users see it."""

from functools import cache

import polars as pl

from dayprint import routines, social, survey
from dayprint.fields import FIELDS, PLACE, SETTING, Field, Fields, given, own
from dayprint.routines.tables import CONFIDENCE
from dayprint.schema import TIME, Column, Table, utc_column
from dayprint.stages.analyse.cohort import COHORT_TABLES
from dayprint.stages.read.events import event_fields

PHOTO_COLUMNS = {
    "photo": Column(pl.String, "The photo's path within its source folder.", private=True),
    "key": Column(
        pl.String, "The photo's id in the study, and its thumbnail's name.", private=True
    ),
}
_WEARER = Column(pl.String, "The wearer's name in the study.")
_DAY = Column(pl.Date, "The date on which the wearer's day began.")
SEQUENCES = ("sequences", "pattern_sequences")
_ID = Column(pl.String, "The wearer and the day in one, which no other row has.")
_FACE_MODELS = {
    "face_detector": Column(pl.String, "yunet or viola-jones; empty if none was used."),
    "face_descriptor": Column(pl.String, "sface, intel or basic; empty if none was used."),
}
_SKIPPED = Table(
    "Each file or row that was left out.",
    {
        "file": Column(pl.String, "Its path within its source.", private=True),
        "reason": Column(pl.String, "Why.", private=True),
    },
)
_PATTERN_NAMES = Table(
    "Each name that you have given to a pattern, and where it is now.",
    {
        "name": Column(pl.String, "As you typed it.", private=True),
        "pattern": Column(pl.Int32, "The pattern that bears it; empty if that is no longer found."),
    },
)
_WORN = Table(
    "Each unbroken spell of worn time within a day.",
    {
        "day": _DAY,
        "start": Column(TIME, "When it starts, on the wearer's clock."),
        "end": Column(TIME, "When it ends, on the wearer's clock."),
        "minutes": Column(pl.Float64, "Its length; 0 for a photo with no other near it."),
    },
)


@cache
def declared_tables(fields: Fields) -> dict[str, Table]:
    """Those of a study with these label fields."""
    return wearer_tables(fields) | {"profiles": social.PROFILES} | COHORT_TABLES | survey.TABLES


@cache
def wearer_tables(fields: Fields) -> dict[str, Table]:
    """Those that are worked out one wearer at a time."""
    rungs = routines.declare_tables(fields) | social.TABLES
    rungs["social"] = rungs["social"].with_columns(_FACE_MODELS)
    rungs |= {name: rungs[name].with_columns({"id": _ID}) for name in SEQUENCES}
    # Three of the analyses' tables are published as columns of `photos` and `days`.
    photos = _photos(fields, rungs.pop("photo_slots").columns)
    measures = rungs.pop("routine_days").columns | rungs.pop("social_days").columns
    days = Table("Each day, with its routine and social measures.", measures)
    tables = {"photos": photos, "skipped": _SKIPPED, "days": days, "worn": _WORN} | rungs
    tables["pattern_names"] = _PATTERN_NAMES
    return {name: _published(table) for name, table in tables.items()}


def _photos(fields: Fields, of_its_slot: dict[str, Column]) -> Table:
    columns = {
        "photo": PHOTO_COLUMNS["photo"],
        "time": Column(TIME, "When it was taken, on the wearer's clock."),
        "utc_offset": Column(pl.String, "That clock's offset, such as +02:00.", private=True),
        "time_source": Column(pl.String, "Where the time was read."),
        "camera": Column(pl.String, "The camera that was recognised."),
        "seconds": Column(pl.Float64, "The worn time that it stands for."),
        "usable": Column(pl.Boolean, "Whether it shows anything of the day."),
        **_labels(FIELDS),
        "faces": Column(pl.Int32, "Faces detected; empty where none were looked for."),
        "day": _DAY,
        "unusable": Column(
            pl.String,
            "Why not: dark, covered, blank, lying still, coded as not observed, not labelled yet.",
        ),
        "pattern": of_its_slot["pattern"],
        **_origins(given(FIELDS)),
        "key": PHOTO_COLUMNS["key"],
        "time_utc": utc_column("time"),
        "labelled": Column(pl.Boolean, "False while it waits for review or for the models."),
        "slot_start": of_its_slot["slot_start"],
        "slot_end": of_its_slot["slot_end"],
        "event": of_its_slot["event"],
        "confidence": CONFIDENCE,
        **_of_the_photo_alone(FIELDS),
        **_origins((PLACE, SETTING)),
        "read_by_model": Column(
            pl.Boolean,
            "Whether the image model saw it. If false, a quick run gave it its event's labels, "
            "and no objects. Empty for a table's row, or a photo that is unusable.",
        ),
        **_labels(own(fields)),
        **_origins(own(fields)),
        **_of_the_photo_alone(own(fields)),
    }
    return Table("Each photo, with the labels of its event, or row of a label table.", columns)


def _labels(fields: Fields) -> dict[str, Column]:
    return {field.name: Column(field.dtype, field.about) for field in fields}


def _of_the_photo_alone(fields: Fields) -> dict[str, Column]:
    return {
        f"photo_{one.name}": Column(one.dtype, f"The {one.name} that the photo alone suggests.")
        for one in event_fields(fields)
    }


def _origins(fields: Fields) -> dict[str, Column]:
    def origin(field: Field) -> Column:
        what = f"list of {field.plural}" if field.is_list else field.name
        return Column(pl.String, f"Where the {what} came from: model, person or table.")

    return {field.origin: origin(field) for field in fields}


def _published(table: Table) -> Table:
    """With the wearer, each time also in UTC, and a photo's path and key in place of its id."""
    columns = {"wearer": _WEARER}
    for name, column in table.columns.items():
        if name == "photo_id":
            columns["photo"] = PHOTO_COLUMNS["photo"]
        else:
            columns[name] = column
    for name, column in table.columns.items():
        if column.dtype == TIME:
            columns[f"{name}_utc"] = utc_column(name)
    if "photo_id" in table.columns:
        columns["key"] = PHOTO_COLUMNS["key"]
    return Table(table.about, columns, table.others)
