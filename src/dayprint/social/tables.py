"""The tables that describe one wearer's social life."""

from dataclasses import replace

import polars as pl

from dayprint.fields import ACTIVITY, PLACE
from dayprint.schema import TIME, Column, Table, utc_column

TRAITS = (
    "people_per_day",
    "interactions_per_day",
    "minutes_per_person",
    "minutes_per_interaction",
    "minutes_alone_per_day",
)
"""The paper's five, in its order."""

_PERSON = Column(pl.String, "A pseudonym such as P001, or the symbol from a label table.")
_DAY = Column(pl.Date, "The wearer's day.")


def _number(about: str) -> Column:
    return Column(pl.Float64, about)


def _count(about: str) -> Column:
    return Column(pl.Int64, about)


def _text(about: str) -> Column:
    return Column(pl.String, about)


_IN_UTC = {"start_utc": utc_column("start"), "end_utc": utc_column("end")}

TABLES = {
    "faces": Table(
        "Every detected face.",
        {
            "photo_id": _count("The photo's number in the study."),
            "time": Column(TIME, "When the photo was taken."),
            "x": _count("The box's left edge, in pixels of the upright original."),
            "y": _count("The box's top edge."),
            "w": _count("The box's width."),
            "h": _count("The box's height."),
            "person": _text("The face's group, however brief; empty if it was left ungrouped."),
            "day": _DAY,
            "score": _number("The detector's confidence, from 0 to 1."),
            "face": Column(pl.String, "The face's id, by which it is moved.", private=True),
        },
    ),
    "interactions": Table(
        "Each unbroken time with one companion that lasts long enough.",
        {
            "person": _PERSON,
            "start": Column(TIME, "The first sighting, or the start of the sitting."),
            "end": Column(TIME, "The last sighting, or the end of the sitting or diary row."),
            "minutes": _number("The time that passed from start to end."),
            "day": Column(pl.Date, "The wearer's day on which it started."),
            "sightings": _count("Photos or rows that show the person."),
            PLACE.name: _text("Where most of it took place."),
            ACTIVITY.name: _text("What the wearer did for most of it."),
            **_IN_UTC,
            "resumed": Column(
                pl.Boolean,
                "Whether it carries on the person's last row after forgotten time. Such a row adds "
                "minutes and no interaction, and has the first row's day, place and activity.",
            ),
        },
    ),
    "company": Table(
        "Spells with the same number of companions, and spells of company with no known face.",
        {
            "day": Column(pl.Date, "The wearer's day on which it started."),
            "start": Column(TIME, "When the spell began."),
            "end": Column(TIME, "When it ended."),
            "minutes": _number("The time that passed from start to end."),
            "people": _count("Known companions at once; empty where no face is known."),
            **_IN_UTC,
        },
    ),
    "social": Table(
        "The social profile, over valid days.",
        {
            "days": _count("Valid days: those on which company could be seen for long enough."),
            "people_per_day": _number("Different people with an interaction, a day."),
            "interactions_per_day": _number("Interactions a day."),
            "minutes_per_person": _number("Interaction minutes ÷ pairs of day and person."),
            "minutes_per_interaction": _number("Interaction minutes ÷ interactions."),
            "minutes_alone_per_day": _number("Worn time outside any spell of company, a day."),
            "minutes_no_face": _number("Worn time whose photos show no face at all, a day."),
            "minutes_company_per_day": _number("Worn time inside a spell of company, a day."),
            "minutes_one_to_one_per_day": _number("Worn time with one known companion, a day."),
            "minutes_group_per_day": _number("Worn time with several known companions, a day."),
            "minutes_unidentified_per_day": _number("Worn time in unidentified company, a day."),
            "share_alone": _number("Time alone ÷ worn time in which company could be seen."),
            "longest_alone_minutes": _number("The longest unbroken worn time alone."),
            "people": _count("Different people with an interaction."),
            "recurring_people": _count("Those of them met on more than one day."),
            "contact_diversity": _number(
                "The effective number of contacts: e to the entropy of their shares of minutes."
            ),
        },
    ),
    "social_days": Table(
        "Each day's social measures, valid or not.",
        {
            "day": _DAY,
            "minutes_social_known": _number("Worn time in which company could be seen."),
            "people": _count("Different people with an interaction."),
            "interactions": _count("Interactions that started on the day."),
            "minutes_per_person": _number("Interaction minutes ÷ people."),
            "minutes_per_interaction": _number("Interaction minutes ÷ interactions."),
            "minutes_alone": _number("Worn time outside any spell of company."),
            "minutes_no_face": _number("Worn time whose photos show no face at all."),
            "minutes_company": _number("Worn time inside a spell of company."),
            "minutes_one_to_one": _number("Worn time with one known companion."),
            "minutes_group": _number("Worn time with several known companions."),
            "minutes_unidentified": _number("Worn time in company of whom no face is known."),
            "share_alone": _number("Time alone ÷ worn time in which company could be seen."),
            "longest_alone_minutes": _number("The longest unbroken worn time alone."),
            "new_people": _count("People whose first interaction in the study is on this day."),
            "recurring_people": _count("People who also had an interaction on an earlier day."),
            "contact_diversity": _number("The effective number of the day's contacts."),
        },
    ),
    "social_intervals": Table(
        "How far the profile might move with other days: 95% intervals from resampling days.",
        {
            "trait": _text("A column of the social profile."),
            "value": _number("Its value."),
            "low": _number("The lower end; empty with fewer than three valid days."),
            "high": _number("The upper end."),
        },
    ),
    "people": Table(
        "Everyone who was seen, over all days.",
        {
            "person": _PERSON,
            "name": Column(pl.String, "The name that the user gave.", private=True),
            "status": _text(
                "company, passer-by, picture, mirror, not a person or wearer. "
                "Only company has interactions."
            ),
            "decided": Column(pl.Boolean, "Whether the user set the status."),
            "sightings": _count("Photos or rows that show the person."),
            "days_seen": _count("Days with a sighting."),
            "days_met": _count("Days with an interaction."),
            "interactions": _count("Interactions."),
            "minutes": _number("Their total length."),
            "first_seen": Column(TIME, "The first sighting."),
            "last_seen": Column(TIME, "The last sighting."),
            "usual_time": _text("The hour of the clock in which they are seen most, as 13:00."),
            "usual_place": _text("Where they are seen most."),
            "usual_activity": _text("What the wearer mostly does when they are seen."),
            "first_seen_utc": utc_column("first_seen"),
            "last_seen_utc": utc_column("last_seen"),
        },
    ),
    "pairs": Table(
        "Who is seen with whom: companions whose interactions overlap.",
        {
            "person_a": _text("One of the two."),
            "person_b": _text("The other."),
            "days": _count("Days on which both were there at once."),
            "minutes": _number("Time for which both were there."),
        },
    ),
    "routine_people": Table(
        "Who is present in each routine.",
        {
            "pattern": _count("The routine's pattern."),
            "person": _PERSON,
            "days": _count("Days on which they were there during it."),
            "minutes": _number("The pattern's worn time inside their interactions."),
            "share": _number("Those minutes ÷ its worn time in which company could be seen."),
        },
    ),
}

ACROSS_DAYS = {
    "social": ("people", "recurring_people", "contact_diversity"),
    "social_days": ("new_people", "recurring_people"),
    "people": ("days_seen", "days_met"),
    "pairs": ("days",),
    "routine_people": ("days",),
}
"""The columns that need a face to be known again on another day. `basic` leaves them empty."""

TABLES |= {
    name: TABLES[name].with_columns(
        {
            column: replace(one, about=f"{one.about} Empty with basic faces.")
            for column, one in TABLES[name].columns.items()
            if column in columns
        }
    )
    for name, columns in ACROSS_DAYS.items()
}

PROFILES = Table(
    "The wearers' social profiles side by side, a row for each wearer and trait.",
    {
        "wearer": _text("The wearer."),
        "trait": _text("A column of the social profile."),
        "value": _number("Its value."),
        "scaled": _number("The value ÷ the largest among wearers, for a radar chart."),
        "z": _number("Standard deviations from the wearers' mean."),
        "rank": _count("1 for the largest; equal values share a rank."),
    },
)
"""What `compare_profiles` returns. It spans wearers, so it is not among `TABLES`."""
