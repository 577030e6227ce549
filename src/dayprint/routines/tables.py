"""The tables that `find_routines` returns, for one wearer."""

from functools import cache

import polars as pl

from dayprint.fields import ACTIVITY, FIELDS, OBJECTS, PLACE, SCENE, SETTING, Field, Fields
from dayprint.schema import TIME, Column, Table, utc_column

MISSING = "Missing"
"""The state of an unobserved slot in the wide tables."""

_DAY = Column(pl.Date, "The date on which the wearer's day began.")
_SLOT_START = Column(pl.String, "When the slot starts, such as 08:30.")
_PATTERN = Column(pl.Int32, "The pattern's number, from 1 in order of usual start.")
_PATTERN_IF_ANY = Column(pl.Int32, "The number of its pattern; empty if it is in none.")
_START = Column(TIME, "When it starts, on the wearer's clock.")
_END = Column(TIME, "When it ends, on the wearer's clock.")
_MINUTES = Column(pl.Float64, "Worn minutes in it.")
_PHOTOS = Column(pl.Int32, "Usable photos in it.")

_WEEKDAYS = Column(
    pl.String, "The days it keeps to: any day, weekdays, weekends, or a list of days."
)
_DUE_AND_KEPT = {
    "days_due": Column(pl.Int32, "Of `days_observed`, those among its `weekdays`."),
    "days_kept": Column(pl.Int32, "Of `days_due`, those on which it occurs."),
}


def _labels(*fields: Field) -> dict[str, Column]:
    """The columns that sum these fields up over a slot, an event or a pattern."""
    columns = {}
    for field in fields:
        if field.is_list:
            about = f"{field.plural.capitalize()} in view for more than a sixth of it."
        else:
            about = f"The {field.name} that fills most of it."
        columns[field.name] = Column(field.dtype, about)
    return columns


CONFIDENCE = Column(
    pl.Float64, "From 0 to 1, how far the event's photos favour its labels; empty if none was read."
)
_TABLES = {
    "slots": Table(
        "Each observed slot of each day, and its pattern.",
        {
            "day": _DAY,
            "start": _SLOT_START,
            "photos": _PHOTOS,
            **_labels(SCENE, ACTIVITY, OBJECTS),
            "pattern": _PATTERN_IF_ANY,
            **_labels(PLACE),
            "minutes": _MINUTES,
            "silhouette": Column(
                pl.Float64,
                "From -1 to 1: how much nearer its labels are to its own pattern than to the next.",
            ),
            "start_utc": utc_column("start"),
            "start_minute": Column(pl.Int32, "Minutes from the day's beginning to its start."),
            "end_minute": Column(pl.Int32, "Minutes from the day's beginning to its end."),
        },
    ),
    "photo_slots": Table(
        "The slot and the event of each photo, usable or not, in the timeline's order.",
        {
            "photo_id": Column(pl.Int64, "The photo."),
            "pattern": Column(
                pl.Int32, "The pattern of its slot, or of its occurrence if that fills no slot."
            ),
            "slot_start": Column(pl.String, "When its slot starts: the `start` in `slots`."),
            "slot_end": Column(pl.String, "When its slot ends, such as 09:00."),
            "event": Column(pl.Int32, "The number of its event within the day, if it is usable."),
        },
    ),
    "patterns": Table(
        "What the wearer does at about the same time on many days.",
        {
            "pattern": _PATTERN,
            "name": Column(pl.String, "What, where and when, in words."),
            "start": Column(pl.String, "The median start, such as 08:30."),
            "end": Column(pl.String, "The median end, such as 12:30. It may be on the next day."),
            "days": Column(pl.Int32, "Days on which it occurs."),
            **_labels(SCENE, ACTIVITY, OBJECTS),
            PLACE.name: Column(PLACE.dtype, "The place that fills over half of it, if any."),
            "days_observed": Column(
                pl.Int32, "Days on which it occurs, or at least half its usual time was observed."
            ),
            "weekdays": _WEEKDAYS,
            "start_spread": Column(pl.Float64, "The interquartile range of starts, in minutes."),
            "end_spread": Column(pl.Float64, "The interquartile range of ends, in minutes."),
            "minutes": Column(pl.Float64, "Median worn minutes in it, on a day when it occurs."),
            "slots": Column(pl.Int32, "Slots of which it fills most. A brief one may have none."),
            "evidence": Column(
                pl.String,
                "strong, moderate or weak, by p-value and size. Only `robust` tests patterns.",
            ),
            "p_value": Column(
                pl.Float64,
                "How often days shifted at random would agree as well, at any time of day.",
            ),
            "lift": Column(pl.Float64, "How many times commoner it is at its time than by chance."),
            "silhouette": Column(pl.Float64, "The mean silhouette of its slots."),
            "description": Column(pl.String, "The name that dayprint gave, before any of yours."),
            "what": Column(pl.String, "The first part of `description`, such as Working, office."),
            "when": Column(pl.String, "The rest of it, such as weekdays 08:50–12:25."),
            **_DUE_AND_KEPT,
            "fill": Column(
                pl.Float64,
                "The share of worn time from `start` to `end` that it would fill, on `days_due`.",
            ),
        },
    ),
    "habits": Table(
        "What recurs on most valid days, whether or not it keeps to an hour.",
        {
            "kind": Column(pl.String, "activity, place, a field of the study's own, or object."),
            "label": Column(pl.String, "The label."),
            "days": Column(pl.Int32, "Valid days with at least 10 minutes of it."),
            "days_observed": Column(pl.Int32, "Valid days with any label of its kind."),
            "minutes": Column(pl.Float64, "Median worn minutes of it, on those `days`."),
            "minutes_low": Column(pl.Float64, "The lower quartile of those minutes."),
            "minutes_high": Column(pl.Float64, "Their upper quartile."),
            "start": Column(pl.String, "A tenth of its time lies before this, such as 09:40."),
            "end": Column(pl.String, "A tenth lies after this, which may be on the next day."),
            "weekdays": _WEEKDAYS,
            **_DUE_AND_KEPT,
            "share_in_patterns": Column(pl.Float64, "The share of its time that is in a pattern."),
        },
    ),
    "occurrences": Table(
        "Each day on which a pattern occurs, from its first start to its last end. A night "
        "belongs to the day on which it begins.",
        {"pattern": _PATTERN, "day": _DAY, "start": _START, "end": _END, "minutes": _MINUTES},
    ),
    "typical_photos": Table(
        "The photos most like each pattern, each from another day.",
        {
            "pattern": _PATTERN,
            "rank": Column(pl.Int32, "1 for the most typical."),
            "day": _DAY,
            "photo_id": Column(pl.Int64, "The photo."),
        },
    ),
    "transitions": Table(
        "What follows what more often than chance.",
        {
            "kind": Column(pl.String, "Whether `before` and `after` are an activity or a place."),
            "before": Column(pl.String, "What ends."),
            "after": Column(pl.String, "What begins within 15 minutes."),
            "times": Column(pl.Int32, "How often that happened."),
            "days": Column(pl.Int32, "On how many days."),
            "share": Column(pl.Float64, "The share of changes from `before` that go to `after`."),
            "expected": Column(pl.Float64, "How often it would happen in a random order."),
            "p_value": Column(pl.Float64, "Binomial, adjusted for the number of pairs tested."),
        },
    ),
    "routine_days": Table(
        "How far each day kept to the wearer's routine.",
        {
            "day": _DAY,
            "photos": Column(pl.Int32, "Photos, usable or not."),
            "minutes_worn": Column(pl.Float64, "Worn time."),
            "valid": Column(
                pl.Boolean, "Whether it has enough worn time to count in daily averages."
            ),
            "minutes_in_patterns": Column(pl.Float64, "Worn minutes that belong to a pattern."),
            "regularity": Column(
                pl.Float64,
                "From 0 to 1: how like comparable days it is, hour by hour.",
            ),
            "unusual": Column(
                pl.Boolean,
                "Whether it is far less regular than most; empty if too little is known.",
            ),
            "unusual_because": Column(pl.String, "What set an unusual day apart, in words."),
        },
    ),
    "routine_summary": Table(
        "The wearer's routines in one row.",
        {
            "method": Column(pl.String, "robust, paper or dbscan."),
            "slots": Column(pl.Int32, "Observed slots."),
            "patterns": Column(pl.Int32, "Patterns found."),
            "coverage": Column(pl.Float64, "The share of observed slots that are in a pattern."),
            "silhouette": Column(
                pl.Float64,
                "The mean over slots in patterns; 0 with fewer than two patterns. "
                "Reporting little raises it, so read it beside coverage.",
            ),
            "score": Column(pl.Float64, "Silhouette plus representativeness: the paper's Eq. 3."),
            "threshold": Column(pl.Float64, "The threshold that the paper's method used."),
            "regularity": Column(pl.Float64, "Mean regularity over valid days."),
            "unusual_days": Column(pl.Int32, "Unusual days; empty if no day could be judged."),
        },
    ),
    "time_use": Table(
        "Worn minutes by day and label. A label that a day lacks has no row, so average "
        "`person_days`, which has its zeros.",
        {
            "day": _DAY,
            "kind": Column(pl.String, "activity, place, setting, or a field of the study's own."),
            "label": Column(pl.String, "The label; empty for worn time that has none."),
            "minutes": _MINUTES,
            "bouts": Column(
                pl.Int32, "Its spells. Another label ends one, as does a gap of over 15 minutes."
            ),
        },
    ),
    "events": Table(
        "Each day as events. Photos are split where the activity or place changes (with "
        "`reading=photo`, the view), and a table's rows where their mix of labels does.",
        {
            "day": _DAY,
            "event": Column(pl.Int32, "Its number within the day, from 1."),
            "start": Column(TIME, "The time of its first photo, on the wearer's clock."),
            "end": Column(TIME, "The time of its last photo, or the end of its last diary row."),
            "minutes": _MINUTES,
            "photos": _PHOTOS,
            **_labels(SCENE, ACTIVITY, OBJECTS, PLACE),
            "start_utc": utc_column("start"),
            "end_utc": utc_column("end"),
            **_labels(SETTING),
            "confidence": CONFIDENCE,
        },
    ),
    "sequences": Table(
        "Days as sequences of activities, for TraMineR or Sequenzo.",
        {"day": _DAY},
        others="One column a slot, named by its start: the main activity (without activities, the "
        f"place; without either, the main object), or {MISSING} where unobserved.",
    ),
    "pattern_sequences": Table(
        "Days as sequences of patterns, for TraMineR or Sequenzo.",
        {"day": _DAY},
        others="One column a slot, named by its start: P1 for pattern 1, P0 for no pattern, or "
        f"{MISSING} where unobserved.",
    ),
    "slot_map": Table(
        "The paper's method only: each slot's position after multidimensional scaling.",
        {
            "day": _DAY,
            "start": _SLOT_START,
            "x": Column(pl.Float64, "The first coordinate."),
            "y": Column(pl.Float64, "The second coordinate."),
            "pattern": _PATTERN_IF_ANY,
        },
    ),
    "variance_curves": Table(
        "The paper's method only: how each pattern's variance grew, and where it was cut.",
        {
            "pattern": _PATTERN,
            "slots": Column(pl.Int32, "Slots gathered so far, from the seed's 2."),
            "variance": Column(pl.Float64, "The total variance of their positions on the map."),
            "smoothed": Column(pl.Float64, "The variance after Gaussian smoothing."),
            "slope": Column(pl.Float64, "The first derivative of the smoothed curve."),
            "curvature": Column(pl.Float64, "Its second derivative."),
            "cut": Column(pl.Boolean, "True at the first slot that is left out."),
        },
    ),
    "threshold_scores": Table(
        "The paper's method only: the result at each threshold tried.",
        {
            "threshold": Column(pl.Float64, "T, the least slope at a cut."),
            "patterns": Column(pl.Int32, "Patterns found."),
            "coverage": Column(pl.Float64, "The share of slots that are in a pattern."),
            "silhouette": Column(pl.Float64, "The mean silhouette (Eq. 2)."),
            "representativeness": Column(pl.Float64, "Days and time covered (Eq. 4)."),
            "score": Column(pl.Float64, "Their sum (Eq. 3)."),
            "chosen": Column(pl.Boolean, "True for the best score."),
        },
    ),
}


@cache
def declare_tables(fields: Fields) -> dict[str, Table]:
    """The tables of a study with these fields. Each is a column of `slots` and `events`."""
    labels = _labels(*fields)
    return _TABLES | {name: _TABLES[name].with_columns(labels) for name in ("slots", "events")}


TABLES = declare_tables(FIELDS)
