"""Every result table of a study, as users see it."""

import polars as pl

from dayprint import routines, social
from dayprint.schema import TIME, Column, Table

UTC_TIME = pl.Datetime("us", "UTC")
PHOTO_COLUMNS = {
    "photo": Column(pl.String, "The photo's path within its source folder.", private=True),
    "key": Column(
        pl.String, "The photo's id in the study, and its thumbnail's name.", private=True
    ),
}


def _origin(label: str) -> Column:
    return Column(pl.String, f"Where the {label} came from: model, person or table.")


_OWN = {
    "photos": Table(
        "Each photo, or row of a label table.",
        {
            "photo": PHOTO_COLUMNS["photo"],
            "time": Column(TIME, "When it was taken, on the wearer's clock."),
            "utc_offset": Column(pl.String, "That clock's offset, such as +02:00.", private=True),
            "time_source": Column(pl.String, "Where the time was read."),
            "camera": Column(pl.String, "The camera that was recognised."),
            "seconds": Column(pl.Float64, "The worn time that it stands for."),
            "usable": Column(pl.Boolean, "Whether it shows anything of the day."),
            "scene": Column(pl.String, "A Places365 name, or your own label."),
            "place": Column(pl.String, "The scene's coarse group."),
            "setting": Column(pl.String, "indoor or outdoor."),
            "activity": Column(pl.String, "One of the 21 activities, or your own label."),
            "objects": Column(pl.List(pl.String), "The COCO objects in view."),
            "faces": Column(pl.Int32, "Faces detected; empty where none were looked for."),
            "day": Column(pl.Date, "The date on which the wearer's day began."),
            "unusable": Column(
                pl.String, "Why not: dark, covered, blank, lying still or not labelled yet."
            ),
            "pattern": Column(pl.Int32, "The pattern of its slot, if any."),
            "scene_by": _origin("scene"),
            "activity_by": _origin("activity"),
            "objects_by": _origin("list of objects"),
            "key": PHOTO_COLUMNS["key"],
        },
    ),
    "skipped": Table(
        "Each file or row that was left out.",
        {
            "file": Column(pl.String, "Its path within its source.", private=True),
            "reason": Column(pl.String, "Why.", private=True),
        },
    ),
}
_DAYS = {
    "day": _OWN["photos"].columns["day"],
    "photos": Column(pl.Int32, "Photos, usable or not."),
    "minutes_worn": Column(pl.Float64, "Worn time."),
    "valid": Column(pl.Boolean, "Whether it has enough worn time to count in daily averages."),
}
_EXTRA = {
    "patterns": {
        "description": Column(pl.String, "The name that dayprint gave, before any of yours.")
    },
    "social": {
        "face_detector": Column(pl.String, "yunet or viola-jones; empty if none was used."),
        "face_descriptor": Column(pl.String, "sface, intel or basic; empty if none was used."),
    },
    "slots": {"start_utc": Column(UTC_TIME, "`start` in UTC, where the zone is known.", True)},
}


def _published(name: str, table: Table) -> Table:
    columns = {"wearer": Column(pl.String, "The wearer's name in the study.")}
    for column, declared in table.columns.items():
        columns |= {"photo": PHOTO_COLUMNS["photo"]} if column == "photo_id" else {column: declared}
    for column, declared in table.columns.items():
        if declared.dtype == TIME:
            about = f"`{column}` in UTC, where the zone is known."
            columns[f"{column}_utc"] = Column(UTC_TIME, about, private=True)
    if "photo_id" in table.columns:
        columns["key"] = PHOTO_COLUMNS["key"]
    return Table(table.about, columns | _EXTRA.get(name, {}), table.others)


def _all_tables() -> dict[str, Table]:
    rungs = routines.TABLES | social.TABLES
    measures = rungs.pop("routine_days").columns | rungs.pop("social_days").columns
    days = Table("Each day, with its routine and social measures.", _DAYS | measures)
    return {
        name: _published(name, table) for name, table in (_OWN | {"days": days} | rungs).items()
    }


WEARER_TABLES = _all_tables()
"""Those that are worked out one wearer at a time."""
TABLES = WEARER_TABLES | {"profiles": social.PROFILES}
