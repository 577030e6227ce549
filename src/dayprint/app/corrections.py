"""Correct the selected photos or a range of time, take corrections back, and undo."""

from typing import Any

from fastapi import APIRouter
from pydantic import ConfigDict

from dayprint.app.photo_edits import Confirmation, Selection, span_in_words
from dayprint.app.questions import ask
from dayprint.app.visit import Reply, Visit, Visiting
from dayprint.edits.corrections import Change
from dayprint.errors import CodedAlreadyError, InputError
from dayprint.report.words import count, listed

router = APIRouter()
_STEPS = {
    "label": "Setting the {fields} of {photos}",
    "import": "Importing the {fields} of {photos}",
    "confirm": "Confirming the {fields} of {photos}",
    "take back": "Taking back the corrections of {photos}",
    "split": "Splitting an event",
    "join": "Joining two events",
    "move": "Moving a boundary by {photos}",
}
_CAN_BE_UNDONE = "You can undo this."


class CorrectionForm(Selection):
    """Also has what was typed for each field, and `no_<field>` where a list is to be empty."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str | bool]


class UndoCorrectionForm(Confirmation):
    number: int | None = None
    """Of the step that the user was asked about."""


@router.post("/correct")
def correct(visit: Visiting, asked: CorrectionForm) -> Reply:
    typed, labels = asked.model_extra or {}, dict[str, Any]()
    for field in visit.fields:
        text, is_none = str(typed.get(field.name, "")).strip(), typed.get(f"no_{field.name}")
        if field.is_list and text and is_none:
            raise InputError(f"Either list {field.plural}, or say that there are none.")
        if field.is_list and (text or is_none):
            labels[field.name] = text.split(",")
        elif text:
            labels[field.name] = text
    if not labels:
        raise InputError("Give at least one label.")
    try:
        change = visit.study.corrections.label(
            labels, wearer=visit.wearer, replace=asked.confirmed, **asked.arguments()
        )
    except CodedAlreadyError as earlier:
        return ask_to_replace(earlier)
    return visit.done(f"Corrected {how_many(change)}")


@router.post("/take-back")
def take_back(visit: Visiting, asked: Selection) -> Reply:
    change = visit.study.corrections.take_back(
        wearer=visit.wearer, dry_run=not asked.confirmed, **asked.arguments()
    )
    photos = count(change.photos, "photo")
    if not change.photos:
        raise InputError("None of these photos has a correction to take back.")
    if asked.confirmed:
        return visit.done(f"Restored the first labels of {photos}.")
    about = "Every field gets its first label again, and splits go too. Codes from a table stay."
    return ask(f"Take back the corrections of {photos}?", f"{about}\n{_CAN_BE_UNDONE}", "Take back")


@router.post("/undo-correction")
def undo(visit: Visiting, asked: UndoCorrectionForm) -> Reply:
    if not asked.confirmed:
        return ask_to_undo(last_step(visit))
    change = visit.study.corrections.undo(asked.number, wearer=visit.wearer)
    return visit.done(f"Undone. {step_in_words(change)}")


def last_step(visit: Visit) -> Change:
    if change := visit.study.corrections.last(wearer=visit.wearer):
        return change
    raise InputError("There is no correction to undo.")


def ask_to_undo(change: Change) -> Reply:
    question = ask("Undo the last correction?", step_in_words(change), "Undo")
    return question | {"with": {"number": change.number}}


def ask_to_replace(earlier: CodedAlreadyError) -> Reply:
    return ask("Replace earlier coding?", f"{earlier}\n{_CAN_BE_UNDONE}", "Replace")


def how_many(change: Change) -> str:
    """The end of a sentence on the photos that were coded. If none was, that is a fault."""
    reasons = ", ".join(f"{number:,} {why}" for why, number in change.left_out.items())
    if not change.photos:
        raise InputError(f"Nothing was changed: these photos can have no label ({reasons}).")
    return f"{count(change.photos, 'photo')}." + (f" Left out: {reasons}." if reasons else "")


def step_in_words(change: Change) -> str:
    fields, photos = listed(change.fields, len(change.fields)), count(change.photos, "photo")
    what = _STEPS[change.kind].format(fields=fields, photos=photos)
    when = f": {span_in_words(change.first, change.last)}" if change.first and change.last else ""
    return f"{what}{when}."


def label_choices(visit: Visit) -> dict[str, list[str]]:
    """By field: the labels of its scheme, and then any others that this wearer's photos have."""
    photos, choices = visit.recent("photos", quietly=True), {}
    for field in visit.fields:
        scheme = visit.record["schemes"].get(field.name, {}).get("labels", field.known)
        labels = photos[field.name].explode() if field.is_list else photos[field.name]
        choices[field.name] = list(dict.fromkeys([*scheme, *labels.drop_nulls().unique().sort()]))
    return choices
