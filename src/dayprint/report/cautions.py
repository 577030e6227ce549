"""What the findings must be read with: what was left out, and what needs more data."""

from typing import Any

from dayprint.fields import ACTIVITY, own, with_own
from dayprint.report.estimates import corrected_kinds
from dayprint.report.methods import face_models
from dayprint.report.results import FEWEST_DAYS, WearerResults
from dayprint.report.words import count, duration, listed
from dayprint.routines.words import capitalised
from dayprint.schema import Tables
from dayprint.timeline import OXFORD_EXPORT

_MOST_DAYS_NAMED = 20


def study_cautions(tables: Tables, provenance: dict[str, Any]) -> list[str]:
    cautions = []
    for field in (ACTIVITY, *own(with_own(provenance["fields"]))):
        is_modelled = (tables["photos"][field.origin] == "model").any()
        origin = provenance["schemes"].get(field.name, {}).get("origin")
        if field.name in corrected_kinds(tables):
            cautions.append(
                f"{capitalised(field.plural)} were checked against a random sample. Publish the "
                "minutes under “Corrected minutes”: no other figure is corrected by it."
            )
        elif is_modelled and origin not in ("classifier", "dictionary"):
            cautions.append(
                f"{capitalised(field.plural)} are a model's zero-shot guesses, and their accuracy "
                "is unmeasured in this study. Check them against a sample that you have coded "
                "before you publish them."
            )
    if provenance["settings"]["method"] != "robust" and tables["patterns"].height:
        cautions.append(
            "This routine method does not test its patterns against chance, so some could be "
            "coincidences. The default method, robust, does."
        )
    if provenance["faces"] == "basic" or provenance["face_detector"] == "viola-jones":
        cautions.append(
            f"Faces were handled by {face_models(provenance)}. This misses many faces, and so "
            "some of the people who were there."
        )
    if provenance["faces"] == "basic":
        cautions.append(
            "The basic descriptor does not know a face again on another day, so one person may be "
            "listed several times, or two as one. Use each day's people, and no total over days."
        )
    if provenance["pictures_erased"]:
        cautions.append("The study's pictures have been erased. Its numbers remain.")
    return cautions


def wearer_cautions(wearer: WearerResults) -> list[str]:
    cautions = _photos_left_out(wearer)
    if wearer.routine["slots"]:
        cautions += _days_left_out(wearer)
    return cautions


def _photos_left_out(wearer: WearerResults) -> list[str]:
    cautions = []
    photos = wearer.tables["photos"]
    reasons = photos["unusable"].filter(photos["labelled"]).drop_nulls().value_counts()
    unusable = dict(reasons.sort("count", "unusable", descending=True).iter_rows())
    if waiting := int((~photos["labelled"]).sum()):
        cautions.append(
            f"{count(waiting, 'photo is', 'photos are')} not labelled yet, and left out of every "
            "figure. Run dayprint on the study again to label them."
        )
    if unusable:
        why = listed([f"{amount:,} {reason}" for reason, amount in unusable.items()])
        total = count(sum(unusable.values()), "photo shows", "photos show")
        cautions.append(f"{total} nothing of the day ({why}). That time counts as unobserved.")
    if (photos["time_source"] == OXFORD_EXPORT).any():
        cautions.append(
            "Worn time cannot be told from an Oxford export without its photos, since an episode "
            "runs on while the camera is off. These minutes are as stated, and may be far too many."
        )
    if skipped := wearer.tables["skipped"].height:
        cautions.append(
            f"{count(skipped, 'file or row was', 'files or rows were')} skipped. "
            "The table “skipped” says why."
        )
    return cautions


def _days_left_out(wearer: WearerResults) -> list[str]:
    cautions = []
    least = duration(wearer.settings["valid_hours"] * 60)
    if invalid := [day["day"] for day in wearer.days if not day["valid"]]:
        names = wearer.calendar.days(invalid, _MOST_DAYS_NAMED)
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
