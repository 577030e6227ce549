"""Change photos: forget them, correct their labels, sign them off."""

import datetime as dt
from typing import Any

import polars as pl
from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, NaiveDatetime

from dayprint.app.questions import ask, choice
from dayprint.app.rendering import moment_in_words
from dayprint.app.visit import Reply, Visit, Visiting
from dayprint.edits.closed_ranges import about_closing
from dayprint.edits.forgetting_people import ForgottenPerson
from dayprint.errors import InputError
from dayprint.fields import Fields, given
from dayprint.report.words import count

forgetting, correcting, signing = APIRouter(), APIRouter(), APIRouter()
_FOR_GOOD = (
    "This cannot be undone, and importing again will not bring them back. "
    "The original files are untouched."
)


class Confirmation(BaseModel):
    confirmed: bool = False


class Selection(Confirmation):
    picked: list[str] = []
    start: NaiveDatetime | None = None
    end: NaiveDatetime | None = None

    def arguments(self) -> dict[str, Any]:
        """As `Study.forget` and `Study.correct` take them. A range includes its last minute."""
        if self.start and self.end and not self.picked:
            return {"start": self.start, "end": self.end.replace(second=59)}
        if self.picked and not (self.start or self.end):
            return {"keys": self.picked}
        raise InputError("Select photos, or give both ends of a time range.")


class Relabelling(Selection):
    """Also has what was typed for each field, and `no_<field>` where a list is to be empty."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str | bool]


@forgetting.post("/forget")
def forget_photos(visit: Visiting, asked: Selection) -> Reply:
    return forget(visit, asked.confirmed, **asked.arguments())


def forget(visit: Visit, confirmed: bool, go: str | None = None, **what: Any) -> Reply:
    """Say what would go and ask; only once that is `confirmed`, do it."""
    gone = visit.study.forget(wearer=visit.wearer, dry_run=not confirmed, **what)
    photos = count(gone.photos, "photo")
    if confirmed:
        return visit.done(f"Forgot {photos}. The originals are untouched.", go)
    if gone.person and gone.person.needs_choice:
        return _ask_how_much(gone.person)
    if gone.first and gone.last:
        faces = f", with {count(gone.faces, 'face')}," if gone.faces else ""
        going = f"{photos}{faces} will go from the study: {_span(gone.first, gone.last)}."
    else:
        going = "The study has no photos from that time. Any that come later will be left out."
    if gone.codes:
        going += f" So will {count(gone.codes, 'row')} of codes from tables."
    if gone.decisions and not (gone.person or visit.is_participant):
        going += f" So will {count(gone.decisions, 'decision')} about their faces."
    if gone.closed:
        going += f"\n{about_closing(gone.closed, gone.unseen)}"
    if gone.person:
        return _ask_about_person(gone.person, going)
    question = f"Forget {photos}?" if gone.photos else "Forget this time?"
    return ask(question, f"{going}\n{_FOR_GOOD}", "Forget for good")


def _ask_how_much(person: ForgottenPerson) -> Reply:
    options = {
        "true": f"Their interactions whole: {count(person.with_interactions, 'photo')}",
        "false": f"Only where they are recognised: {count(person.seen, 'photo')}",
    }
    how_much = choice("interactions", "What goes", options)
    return _ask_about_person(person, person.both_counts(), how_much)


def _ask_about_person(person: ForgottenPerson, going: str, *choices: Reply) -> Reply:
    whole = (
        "Each photo goes whole, with its codes, whoever else it shows. "
        "So do the name and mark of anyone who is in no other photo."
    )
    about = "\n".join([going, whole, *person.about_names(), _FOR_GOOD])
    return ask(f"Forget {person.called}?", about, "Forget for good", *choices)


@correcting.post("/correct")
def correct(visit: Visiting, asked: Relabelling) -> Reply:
    typed, labels = asked.model_extra or {}, dict[str, Any]()
    for field in given(visit.fields):
        text, is_none = str(typed.get(field.name, "")).strip(), typed.get(f"no_{field.name}")
        if field.is_list and text and is_none:
            raise InputError(f"Either list {field.plural}, or say that there are none.")
        if field.is_list and (text or is_none):
            labels[field.name] = text.split(",")
        elif text:
            labels[field.name] = text
    if not labels:
        raise InputError("Give at least one label.")
    changed = visit.study.correct(wearer=visit.wearer, **asked.arguments(), **labels)
    return visit.done(f"Corrected {count(changed, 'photo')}.")


@correcting.post("/take-back")
def take_back(visit: Visiting, asked: Selection) -> Reply:
    if not asked.confirmed:
        about = "These photos get their first labels again. Codes from a table stay."
        return ask("Take back corrections?", about, "Take back")
    none: dict[str, Any] = {field.name: None for field in given(visit.fields)}
    changed = visit.study.correct(wearer=visit.wearer, **asked.arguments(), **none)
    return visit.done(f"Restored the first labels of {count(changed, 'photo')}.")


@signing.post("/sign-off")
def sign_off(visit: Visiting, asked: Confirmation) -> Reply:
    """It covers the photos that the list of days had. Any that came since stay held."""
    review, waiting = visit.review, set(visit.study.awaiting_review(wearer=visit.wearer))
    if not asked.confirmed or review.offered is None:
        review.offered = waiting if review.listed is None else waiting & review.listed
    if asked.confirmed:
        visit.study.sign_off(wearer=visit.wearer, shown=review.offered)
        review.offered = None
        return visit.done("Thank you. Your review is recorded.")
    later = visit.study.wearers().filter(wearer=visit.wearer)["held"].item() - len(review.offered)
    left = count(visit.table("photos").height - later, "photo")
    about = f"You agree that the study may use what is left: {left}."
    if later:
        about += f" That is without {count(later, 'photo')} that you could not be shown yet."
    return ask("Sign off?", f"{about}\nYou can still forget photos afterwards.", "Sign off")


def label_choices(photos: pl.DataFrame, fields: Fields) -> dict[str, list[str]]:
    """What to suggest in a correction: the labels in use here, then dayprint's own."""
    return {
        one.name: list(dict.fromkeys([*photos[one.name].drop_nulls().unique().sort(), *one.known]))
        for one in given(fields)
        if not one.is_list
    }


def _span(first: dt.datetime, last: dt.datetime) -> str:
    if first == last:
        return moment_in_words(first)
    end = f"{last:%H:%M:%S}" if first.date() == last.date() else moment_in_words(last)
    return f"{moment_in_words(first)} to {end}"
