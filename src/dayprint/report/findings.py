"""The findings in plain sentences."""

from collections.abc import Callable
from statistics import median

from dayprint.fields import ACTIVITY, PLACE, names, own
from dayprint.report.habits import TimeUse, days_kept, largest_habits, lost_names
from dayprint.report.results import FEWEST_DAYS, Row, WearerResults
from dayprint.report.words import count, duration, label, listed, percent, short, tenths
from dayprint.routines.days.habits import OBJECT
from dayprint.routines.days.regularity import DAYS_TO_JUDGE

Finding = tuple[str, str]
"""A topic and its sentences."""

_AMPLE_DAYS = 14
_FEWEST_FOR_A_MEDIAN = 5
_CLEARLY_LARGER = 1.1
"""A habit that is hardly larger than a pattern is most likely that pattern, which says more."""


def wearer_findings(wearer: WearerResults, uses: dict[str, TimeUse]) -> list[Finding]:
    found = {"Recording": _recording(wearer)}
    if wearer.routine["slots"]:
        found |= {
            "Routines": _routines(wearer),
            "Time use": _time_use(wearer, uses),
            "Unusual days": _unusual(wearer),
            "Company": _company(wearer),
        }
    return [(topic, text) for topic, text in found.items() if text]


def _routines(wearer: WearerResults) -> str:
    """The largest habit and the largest pattern, whichever fills more time first."""
    if wearer.routine["coverage"] is None:
        return "Routines are unknown: there are no scenes, activities or objects to find them in."
    sentences = [_patterns(wearer)]
    if habits := largest_habits(wearer):
        largest_pattern = max(map(_size, wearer.patterns), default=0)
        leads = _size(habits[0]) > _CLEARLY_LARGER * largest_pattern
        sentences.insert(0 if leads else 1, _habits(habits))
    if lost := lost_names(wearer):
        subject = "patterns that you named" if len(lost) > 1 else "pattern that you named"
        sentences.append(f"No longer found: the {subject} {listed(lost)}.")
    return " ".join(sentences)


def _size(row: Row) -> float:
    return float(row["days"] * row["minutes"])


def _habits(habits: list[Row]) -> str:
    top = habits[0]
    others = [f"“{label(one['label'])}”" for one in habits[1:3] if one["kind"] == top["kind"]]
    following = (
        f" Next {'come' if len(others) > 1 else 'comes'} {listed(others)}." if others else ""
    )
    return (
        f"The largest habit by {top['kind']} is “{label(top['label'])}”, on {days_kept(top)}: "
        f"a median of {duration(top['minutes'])}, mostly between {top['start']} and {top['end']}."
        f"{following}"
    )


def _patterns(wearer: WearerResults) -> str:
    patterns, coverage = wearer.patterns, wearer.routine["coverage"]
    days, needed = wearer.days_observed, wearer.days_needed
    if not patterns:
        if days < needed:
            return f"Finding routines needs at least {needed} days, and this record has {days}."
        more = " More days might show one." if days < _AMPLE_DAYS else ""
        return f"No pattern was found in {count(days, 'day')}.{more}"
    top = patterns[0]
    lead = " The evidence for it is weak." if top["evidence"] == "weak" else ""
    few = f" With only {count(days, 'day')}, do not read this as a habit." if days < needed else ""
    which = "The largest of them" if len(patterns) > 1 else "It"
    found = (
        f"{count(len(patterns), 'pattern covers', 'patterns cover')} {percent(coverage)} of the "
        "observed slots."
        if coverage
        else f"{count(len(patterns), 'pattern was', 'patterns were')} found, too brief for a slot."
    )
    return f"{found} {which} is “{top['title']}”, {top['when']}, on {days_kept(top)}.{lead}{few}"


def _company(wearer: WearerResults) -> str:
    social = wearer.social
    if social["days"] is None:
        return "Company is unknown: no faces were looked for and no people were listed."
    if not social["days"]:
        is_countable = len(wearer.days) == 1 or wearer.companions["days_met"].count()
        met = count(len(wearer.names), "person", "people")
        seen = f"There were interactions with {met}. " if wearer.names and is_countable else ""
        return f"{seen}Daily averages need a valid day on which company could be seen."
    day = "On the average valid day" if social["days"] > 1 else "On the one valid day"
    time = (
        f"spent {duration(social['minutes_company_per_day'])} in company and "
        f"{duration(social['minutes_alone_per_day'])} ({percent(social['share_alone'])}) alone"
    )
    if social["people_per_day"] is None:
        return f"{day}, the wearer {time}. Faces were only counted, so who was there is unknown."
    if wearer.tables["company"].is_empty():
        return "No interaction was found, so all the worn time counts as time alone."
    if not wearer.names:
        return f"{day}, the wearer {time}. No face was seen well enough to tell who was there."
    people = count(social["people_per_day"], "person", "people")
    met = f"{day}, the wearer met {people}, and {time}."
    top = wearer.companions.row(0, named=True)
    if top["days_met"] is None:
        return met
    spent = f"{duration(top['minutes'])} on {count(top['days_met'], 'day')}"
    return f"{met} The most time, {spent}, went to {wearer.names[top['person']]}."


def cohort_findings(wearers: list[WearerResults]) -> list[Finding]:
    return [
        ("Recording", _cohort_recording(wearers)),
        ("Routines", _cohort_routines(wearers)),
        ("Company", _cohort_company(wearers)),
    ]


def _cohort_recording(wearers: list[WearerResults]) -> str:
    days = sum(len(wearer.days) for wearer in wearers)
    valid = sum(len(wearer.valid_days) for wearer in wearers)
    hours = round(sum(wearer.minutes_worn for wearer in wearers) / 60)
    how_many = "all" if days and valid == days else f"{valid:,}"
    recording = sum(bool(wearer.days) for wearer in wearers)
    text = (
        f"{count(recording, 'wearer')} recorded {count(hours, 'hour')} on {count(days, 'day')}, "
        f"{how_many} of them valid."
    )
    if few := [short(wearer.name) for wearer in wearers if len(wearer.valid_days) < FEWEST_DAYS]:
        text += f" Fewer than three valid days remain for {listed(few)}."
    return text


def _cohort_routines(wearers: list[WearerResults]) -> str:
    known = [wearer for wearer in wearers if wearer.routines_known]
    having = sum(bool(wearer.patterns) for wearer in known)
    sentences = []
    if having == len(wearers):
        sentences.append(f"Patterns were found for all {having:,}.")
    elif known:
        sentences.append(f"Patterns were found for {having:,} of {count(len(wearers), 'wearer')}.")
    if having:
        shares = [(wearer, wearer.routine["coverage"]) for wearer in known]
        sentences.append(_range("The share of observed slots that they cover", shares, percent))
    if unknown := len(wearers) - len(known):
        sentences.append(
            f"For {count(unknown, 'wearer')} there are too few days or labels to tell."
        )
    return " ".join(sentences)


def _cohort_company(wearers: list[WearerResults]) -> str:
    met = [(wearer, wearer.social["people_per_day"]) for wearer in wearers]
    alone = [(wearer, wearer.social["share_alone"]) for wearer in wearers]
    sentences = [
        _range("The number of people met a day", met, tenths),
        _range("The share of worn time spent alone", alone, percent),
    ]
    return " ".join(sentences).strip() or "No valid day shows who was there."


def _recording(wearer: WearerResults) -> str:
    if not wearer.days:
        return "There are no photos yet."
    period = f"{count(len(wearer.days), 'day')} ({wearer.calendar.period})"
    if not wearer.routine["slots"]:
        photos = count(wearer.tables["photos"].height, "photo")
        return f"The record has {photos} from {period}, and nothing usable to analyse yet."
    if not wearer.minutes_worn:
        return f"The record covers {period}, but no worn time: that needs photos minutes apart."
    text = f"The record covers {wearer.worn(wearer.minutes_worn)} of worn time on {period}."
    if empty := (wearer.calendar.last - wearer.calendar.first).days + 1 - len(wearer.days):
        text += f" Nothing was recorded on {count(empty, 'other day')} in that time."
    if len(wearer.valid_days) > 1:
        text += f" The average valid day has {duration(wearer.minutes_a_day)}."
    return text


def _time_use(wearer: WearerResults, uses: dict[str, TimeUse]) -> str:
    daily = " a day" if len(wearer.valid_days) > 1 else ""
    sentences = []
    for kind in (ACTIVITY.name, PLACE.name, OBJECT, *names(own(wearer.fields))):
        if kind in uses:
            name, minutes = uses[kind].minutes[0]
            sentences.append(f"The commonest {kind} was “{name}”, at {duration(minutes)}{daily}.")
    return " ".join(sentences)


def _unusual(wearer: WearerResults) -> str:
    if wearer.routine["coverage"] is None:
        return ""
    if wearer.routine["unusual_days"] is None:
        return f"Judging a day needs at least {DAYS_TO_JUDGE} valid days that can be compared."
    unusual = [day["day"] for day in wearer.days if day["unusual"]]
    if not unusual:
        return "No day stood out from the others."
    named = wearer.calendar.days(unusual, 4)
    return f"{count(len(unusual), 'day')} stood out from the others: {named}."


def _range(
    subject: str, values: list[tuple[WearerResults, float | None]], say: Callable[[float], str]
) -> str:
    known = sorted((value, short(wearer.name)) for wearer, value in values if value is not None)
    if not known:
        return ""
    (low, lowest), (high, highest) = known[0], known[-1]
    if say(low) == say(high):
        whom = lowest if len(known) == 1 else count(len(known), "wearer")
        return f"{subject} is {say(low)} for {whom}."
    text = f"{subject} runs from {say(low)} for {lowest} to {say(high)} for {highest}"
    if len(known) >= _FEWEST_FOR_A_MEDIAN:
        text += f", with a median of {say(median(value for value, _ in known))}"
    return f"{text}."
