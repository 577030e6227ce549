"""A row for each wearer and day, with a column for every measure, as a mixed model wants it."""

from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from dayprint import social, sources
from dayprint.errors import InputError
from dayprint.fields import PLACE, SETTING, Fields, names
from dayprint.schema import Column, Table, Tables
from dayprint.settings import Settings
from dayprint.text import as_column_name
from dayprint.timeline import WEEKDAYS

DAY_TYPES = ("weekday", "weekend")
SOCIAL_KIND = "social life"
"""Of the social measures. No field's name has a space, so a study may call its own `social`."""
MOST_LABELS = 1000
"""Of one kind. Only free text has more, and the rarest then have no column."""

_SOCIAL = {name: one for name, one in social.TABLES["social_days"].columns.items() if name != "day"}
# Everyone is new on the first day, so the last two would differ between any two phases.
_NOT_COMPARED = ("minutes_social_known", "new_people", "recurring_people")
_SOCIAL_SHARES = {
    f"minutes_{part}": f"share_{part}"
    for part in ("alone", "no_face", "company", "one_to_one", "group", "unidentified")
}

PERSON_DAYS = Table(
    "Each wearer's day in one row, for a mixed model. Keep the `valid` rows.",
    {
        "wearer": Column(pl.String, "The wearer's name in the study."),
        "day": Column(pl.Date, "The date on which the wearer's day began."),
        "valid": Column(pl.Boolean, "Whether it has enough worn time to count in daily averages."),
        "study_day": Column(pl.Int64, "1 on the wearer's first day."),
        "weekday": Column(pl.String, "Mon to Sun."),
        "day_type": Column(pl.String, "weekend on Saturday and Sunday, and else weekday."),
        "minutes_worn": Column(pl.Float64, "Worn time."),
        "social_valid": Column(
            pl.Boolean, "Whether company could be seen for as long as a valid day is worn."
        ),
        **_SOCIAL,
    },
    others="The roster's columns that `compare_by` names. Then numbers, which `measures` lists: "
    "each label's minutes, such as `activity_walking_outdoor`, and its bouts, such as "
    "`bouts_activity_walking_outdoor`. They are 0 on a day without the label, and empty on a day "
    "with no label of that kind at all.",
)
MEASURES = Table(
    "What the columns of `person_days` measure.",
    {
        "measure": Column(pl.String, "The column. Of two labels with one name, one ends in `_2`."),
        "kind": Column(pl.String, "worn, social life, or a `kind` of `time_use`."),
        "label": Column(pl.String, "The label; empty for time that has none, and for other kinds."),
        "unit": Column(pl.String, "minutes, bouts, share (from 0 to 1) or number."),
        "compared": Column(pl.Boolean, "Whether `comparisons` has it."),
        "meaning": Column(pl.String, "In words."),
    },
)
_FIXED = {*PERSON_DAYS.columns, *_SOCIAL_SHARES.values()}
_OF_OTHER_TABLES = ("person", "person_a", "person_b", "utc_offset")
"""Files and exports treat a column by one of these names in a way of its own."""
_MEANINGS = {
    "minutes": "Worn minutes with {}.",
    "bouts": "Unbroken spells with {}.",
    "share": "The share of worn time with {}.",
}


@dataclass(frozen=True)
class _Measure:
    measure: str
    kind: str
    label: str | None
    unit: str
    compared: bool
    meaning: str


def check_design_columns(columns: Collection[str]) -> None:
    if taken := [name for name in columns if name in _FIXED or name in _OF_OTHER_TABLES]:
        raise InputError(
            f"dayprint's tables have a column {taken[0]!r} of their own, so compare_by cannot name "
            "one. Rename it in the roster. Weekdays are always compared with weekends."
        )


def build_person_days(
    days: pl.DataFrame,
    design: pl.DataFrame,
    time_use: pl.DataFrame,
    fields: Fields,
    settings: Settings,
) -> Tables:
    """`person_days` and `measures`, from all wearers' tables and their `design_of_days`."""
    as_share = settings.compare.compare_as == "share"
    day, known = pl.col("day"), pl.col("minutes_social_known")
    rows = days.with_columns(
        study_day=(day - day.min().over("wearer")).dt.total_days() + 1,
        weekday=pl.lit(pl.Series(WEEKDAYS)).gather(day.dt.weekday() - 1),
        day_type=pl.lit(pl.Series(DAY_TYPES)).gather((day.dt.weekday() > 5).cast(pl.Int32)),
        social_valid=(known.round(6) >= settings.days.valid_hours * 60).fill_null(False),
    )
    rows = PERSON_DAYS.conform(rows.select(*PERSON_DAYS.columns)).hstack(
        design.drop("wearer", "day")
    )
    if as_share:
        rows = rows.with_columns(
            pl.when(known > 0).then(pl.col(minutes) / known).alias(share)
            for minutes, share in _SOCIAL_SHARES.items()
        )
    worn = _Measure("minutes_worn", "worn", None, "minutes", True, "Worn time.")
    measures, taken = [worn, *_social_measures(as_share)], {*_FIXED, *rows.columns}
    for kind in names(fields):
        uses = _where_recorded(time_use, kind)
        theirs = _label_measures(uses, kind, taken, as_share)
        rows = rows.hstack(_label_columns(rows, uses, theirs))
        measures += theirs
    listed = pl.DataFrame([vars(one) for one in measures], MEASURES.conform().schema)
    return {"person_days": rows, "measures": listed}


def _social_measures(as_share: bool) -> list[_Measure]:
    meanings = {name: column.about for name, column in _SOCIAL.items()}
    left_out = set(_NOT_COMPARED)
    if as_share:
        shares = {
            share: f"`{of}` ÷ `minutes_social_known`." for of, share in _SOCIAL_SHARES.items()
        }
        meanings, left_out = shares | meanings, left_out | _SOCIAL_SHARES.keys()

    def unit(name: str) -> str:
        return next((one for one in ("share", "minutes") if one in name.split("_")), "number")

    return [
        _Measure(name, SOCIAL_KIND, None, unit(name), name not in left_out, meaning)
        for name, meaning in meanings.items()
    ]


def _where_recorded(time_use: pl.DataFrame, kind: str) -> pl.DataFrame:
    """The rows of `kind` on the days that have any such label, in one spelling for all wearers."""
    # Both come from the scene, so a day of scenes that have no setting was still recorded.
    shown_by = PLACE.name if kind == SETTING.name else kind
    recorded = time_use.filter(kind=shown_by).drop_nulls("label")
    uses = time_use.filter(kind=kind).join(recorded, ["wearer", "day"], "semi")
    spelling = sources.unify_labels(uses["label"].drop_nulls().unique(), kind)
    return uses.with_columns(pl.col("label").replace(spelling))


def _label_measures(
    uses: pl.DataFrame, kind: str, taken: set[str], as_share: bool
) -> list[_Measure]:
    """Their names are added to those that are `taken`."""
    totals = uses.group_by("label").agg(pl.col("minutes").sum().round(6))
    labels = totals.sort(-pl.col("minutes"), "label")["label"].head(MOST_LABELS)
    plain = {label: as_column_name(f"{kind} {label or 'unlabelled'}") for label in labels}
    # The label that needed no change keeps the plain name, and none loses its own to a number.
    in_order = sorted(plain, key=lambda one: (plain[one], not _is_plain(one), one or "~"))
    wanted, units = set(plain.values()), ["minutes", "bouts", *(["share"] if as_share else [])]
    measures = []
    for label in in_order:
        name, number = plain[label], 1
        while taken & {*_forms(name).values()} or (number > 1 and name in wanted):
            number += 1
            name = f"{plain[label]}_{number}"
        taken |= {*_forms(name).values()}
        what = f"the {kind} “{label}”" if label else f"no {kind}"
        for unit in units if label else set(units) - {"bouts"}:
            compared = not (as_share and unit == "minutes")
            meaning = _MEANINGS[unit].format(what)
            measures.append(_Measure(_forms(name)[unit], kind, label, unit, compared, meaning))
    return sorted(measures, key=lambda one: units.index(one.unit))


def _is_plain(label: str | None) -> bool:
    return label is not None and as_column_name(label) == label.lower().replace(" ", "_")


def _forms(name: str) -> dict[str, str]:
    return {"minutes": name, "bouts": f"bouts_{name}", "share": f"share_{name}"}


def _label_columns(
    rows: pl.DataFrame, uses: pl.DataFrame, measures: list[_Measure]
) -> list[pl.Series]:
    places = rows.select("wearer", "day", "minutes_worn").with_row_index("row")
    uses = uses.join(places, ["wearer", "day"]).with_columns(
        share=(pl.col("minutes") / pl.col("minutes_worn")).fill_nan(None)
    )
    by_label = uses.partition_by("label", as_dict=True)
    was_recorded = pl.col("row").is_in(uses["row"].implode())
    zeros = places.select(
        minutes=pl.when(was_recorded).then(0.0),
        bouts=pl.when(was_recorded).then(pl.lit(0, pl.Int32)),
        share=pl.when(was_recorded, pl.col("minutes_worn") > 0).then(0.0),
    )
    columns = []
    for one in measures:
        theirs = by_label[(one.label,)].sort("row")
        column = zeros[one.unit].alias(one.measure)
        columns.append(column.scatter(theirs["row"], theirs[one.unit]))
    return columns
