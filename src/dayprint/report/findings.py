"""The findings in plain sentences, and what they must be read with."""

from statistics import median
from typing import Any

import polars as pl

from dayprint.report.habits import TimeUse
from dayprint.report.wearer import FEWEST_DAYS, Wearer
from dayprint.report.words import count, duration, listed, percent, short, tenths
from dayprint.routines.regularity import DAYS_TO_JUDGE

Finding = tuple[str, str]
"""A topic and its sentences."""
NOT_LABELLED = "not labelled yet"


def wearer_findings(wearer: Wearer, uses: dict[str, TimeUse]) -> list[Finding]:
    found = {"Recording": _recording(wearer)}
    if wearer.routine["slots"]:
        found |= {
            "Routines": routines(wearer),
            "Time use": _time_use(wearer, uses),
            "Unusual days": _unusual(wearer),
            "Company": company(wearer),
        }
    return [(topic, text) for topic, text in found.items() if text]


def routines(wearer: Wearer) -> str:
    patterns, coverage = wearer.patterns, wearer.routine["coverage"]
    if coverage is None:
        return "Routines are unknown: there are no scenes, activities or objects to find them in."
    needed = wearer.settings["min_days"] if wearer.settings["method"] == "robust" else FEWEST_DAYS
    days = wearer.tables["slots"]["day"].n_unique()
    if not patterns:
        if days < needed:
            return f"Finding routines needs at least {needed} days, and this record has {days}."
        more = " More days might show one." if days < 14 else ""
        return f"No pattern was found in {count(days, 'day')}.{more}"
    top = patterns[0]
    few = f" With only {count(days, 'day')}, do not read this as a habit." if days < needed else ""
    return (
        f"{count(len(patterns), 'pattern covers', 'patterns cover')} {percent(coverage)} of the "
        f"observed slots. {'The largest' if len(patterns) > 1 else 'It'} is “{top['title']}”, "
        f"{top['when']}, on {top['days']:,} of {count(top['days_observed'], 'day')}.{few}"
    )


def company(wearer: Wearer) -> str:
    social = wearer.social
    if social["days"] is None:
        return "Company is unknown: no faces were looked for and no people were listed."
    if not social["days"]:
        met = count(len(wearer.names), "person", "people")
        seen = f"There were interactions with {met}. " if wearer.names else ""
        return f"{seen}Daily averages need a valid day on which company could be seen."
    daily = "a day" if social["days"] > 1 else "on the one valid day"
    alone = f"{duration(social['minutes_alone_per_day'])} ({percent(social['share_alone'])}) alone"
    time = f"{duration(social['minutes_company_per_day'])} {daily} in company and {alone}"
    if social["people_per_day"] is None:
        return f"The wearer spent {time}. Faces were only counted, so who was there is unknown."
    if not wearer.names:
        return f"No interaction was found, so all {duration(social['minutes_alone_per_day'])} {daily} count as time alone."
    top = wearer.companions.row(0, named=True)
    return (
        f"The wearer met {count(social['people_per_day'], 'person', 'people')} and spent {time}. "
        f"The most time went to {wearer.names[top['person']]}: {duration(top['minutes'])} "
        f"over {count(top['days_met'], 'day')}."
    )


def wearer_cautions(wearer: Wearer) -> list[str]:
    """What was left out, and what needs more data."""
    cautions = []
    photos = wearer.tables["photos"]
    reasons = photos["unusable"].drop_nulls().value_counts().sort("count", "unusable")
    unusable = dict(reasons.reverse().iter_rows())
    if held := unusable.pop(NOT_LABELLED, 0):
        cautions.append(
            f"{count(held, 'photo is', 'photos are')} not labelled yet, and left out of every "
            "figure. Run dayprint on the study again to label them."
        )
    if unusable:
        why = listed([f"{amount:,} {reason}" for reason, amount in unusable.items()])
        total = count(sum(unusable.values()), "photo shows", "photos show")
        cautions.append(f"{total} nothing of the day ({why}). That time counts as unobserved.")
    if skipped := wearer.tables["skipped"].height:
        cautions.append(
            f"{count(skipped, 'file or row was', 'files or rows were')} skipped. "
            "The table “skipped” says why."
        )
    if not wearer.routine["slots"]:
        return cautions
    least = duration(wearer.settings["valid_hours"] * 60)
    if invalid := [wearer.calendar.day(day["day"]) for day in wearer.days if not day["valid"]]:
        names = "; ".join(invalid[:12]) + (
            f"; and {len(invalid) - 12:,} more" * (len(invalid) > 12)
        )
        cautions.append(
            f"{count(len(invalid), 'day has', 'days have')} under {least} of worn time and "
            f"{'is' if len(invalid) == 1 else 'are'} left out of daily averages: {names}."
        )
    valid, social = len(wearer.valid_days), wearer.social["days"]
    if valid < FEWEST_DAYS:
        have = f"only {count(valid, 'valid day')}" if valid else "no valid day"
        cautions.append(
            f"There {'are' if valid > 1 else 'is'} {have}. With fewer than three, averages say "
            "little about this wearer and have no intervals: more days are needed."
        )
    if social is not None and social < valid:
        few = ", fewer than three" if social < FEWEST_DAYS else ""
        cautions.append(
            f"Company could be seen for {least} on {social:,} of the valid days{few}. "
            "The social profile rests on those alone."
        )
    return cautions


def cohort_findings(wearers: list[Wearer]) -> list[Finding]:
    days, valid = (sum(len(getattr(w, name)) for w in wearers) for name in ("days", "valid_days"))
    worn = count(round(sum(wearer.minutes_worn for wearer in wearers) / 60), "hour")
    recording = (
        f"{len(wearers):,} wearers recorded {worn} over {count(days, 'day')}, "
        f"{'all' if valid == days > 0 else f'{valid:,}'} of them valid."
    )
    if few := [short(w.name) for w in wearers if len(w.valid_days) < FEWEST_DAYS]:
        recording += f" Fewer than three valid days remain for {listed(few)}."
    found = [("Recording", recording)]
    if known := [wearer for wearer in wearers if wearer.routine["coverage"] is not None]:
        having = sum(bool(wearer.patterns) for wearer in known)
        text = f"Patterns were found for {having:,} of {count(len(known), 'wearer')}."
        if having:
            shares = {short(w.name): w.routine["coverage"] for w in known}
            text += f" They cover {_spread(shares, percent, 'of observed slots')}."
        found.append(("Routines", text))
    sentences = []
    for column, say, opening, unit in (
        ("people_per_day", tenths, "Wearers met", "people a day"),
        ("share_alone", percent, "They were alone for", "of worn time"),
    ):
        values = {short(w.name): w.social[column] for w in wearers if w.social[column] is not None}
        if values:
            opening = opening if sentences else opening.replace("They", "Wearers")
            sentences.append(f"{opening} {_spread(values, say, unit)}.")
    return [*found, ("Company", " ".join(sentences))] if sentences else found


def study_cautions(provenance: dict[str, Any], photos: pl.DataFrame) -> list[str]:
    cautions = []
    if (photos["activity_by"] == "model").any():
        scheme = provenance["schemes"].get("activity", {})
        if scheme.get("origin") != "classifier":
            cautions.append(
                "Activities are a model's zero-shot guesses, and their accuracy is unmeasured. "
                "Check them against a sample that you have coded before you publish them."
            )
    if provenance["faces"] == "basic" or provenance["face_detector"] == "viola-jones":
        cautions.append(
            f"Faces were handled by {face_models(provenance)}. This misses many faces, and so "
            "overstates time alone."
        )
    if provenance["pictures_erased"]:
        cautions.append("The study's pictures have been erased. Its numbers remain.")
    return cautions


def face_models(provenance: dict[str, Any]) -> str:
    detector = {"yunet": "YuNet", "viola-jones": "Viola–Jones"}[provenance["face_detector"]]
    descriptor = {
        "sface": "the SFace descriptor",
        "intel": "Intel's face-reidentification-retail-0095 descriptor",
        "basic": "the basic descriptor (SigLIP 2's embedding of the face)",
    }.get(provenance["face_descriptor"])
    return " and ".join(filter(None, [f"the {detector} detector", descriptor]))


def _recording(wearer: Wearer) -> str:
    if not wearer.days:
        return "There are no photos yet."
    period = f"{count(len(wearer.days), 'day')} ({wearer.calendar.period})"
    if not wearer.routine["slots"]:
        photos = count(wearer.tables["photos"].height, "photo")
        return f"The record has {photos} from {period}, and nothing usable to analyse yet."
    if not wearer.minutes_worn:
        return f"The record covers {period}, but no worn time: that needs photos minutes apart."
    text = f"The record covers {duration(wearer.minutes_worn)} of worn time on {period}."
    if len(wearer.valid_days) > 1:
        text += f" The average valid day has {duration(wearer.minutes_a_day)}."
    return text


def _time_use(wearer: Wearer, uses: dict[str, TimeUse]) -> str:
    daily = " a day" if len(wearer.valid_days) > 1 else ""
    sentences = []
    for kind in ("activity", "place", "object"):
        if kind in uses:
            name, minutes = uses[kind].minutes[0]
            sentences.append(f"The commonest {kind} was “{name}”, at {duration(minutes)}{daily}.")
    return " ".join(sentences)


def _unusual(wearer: Wearer) -> str:
    if wearer.routine["coverage"] is None:
        return ""
    if wearer.routine["unusual_days"] is None:
        return f"Judging a day needs at least {DAYS_TO_JUDGE} valid days that can be compared."
    unusual = [wearer.calendar.day(day["day"]) for day in wearer.days if day["unusual"]]
    if not unusual:
        return "No day stood out from the others."
    return f"{count(len(unusual), 'day')} stood out from the others: {listed(unusual, 4)}."


def _spread(values: dict[str, float], say: Any, unit: str) -> str:
    low, high = min(values, key=values.__getitem__), max(values, key=values.__getitem__)
    if say(values[low]) == say(values[high]):
        return f"{say(values[low])} {unit}"
    middle = f", with a median of {say(median(values.values()))}" if len(values) > 4 else ""
    return f"from {say(values[low])} ({low}) to {say(values[high])} ({high}) {unit}{middle}"
