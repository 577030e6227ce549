"""Select photos, and forget them."""

import datetime as dt
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, NaiveDatetime

from dayprint.app.questions import ask, choice
from dayprint.app.rendering import moment_in_words
from dayprint.app.visit import Reply, Visit, Visiting
from dayprint.edits.closed_ranges import about_closing
from dayprint.edits.forgetting_people import ForgottenPerson
from dayprint.edits.forgotten import Forgotten
from dayprint.errors import InputError
from dayprint.report.words import count

router = APIRouter()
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
    to_the_second: bool = False
    """Otherwise a range includes the whole of its last minute."""

    def arguments(self) -> dict[str, Any]:
        """As `Study.forget` and `Study.correct` take them."""
        if self.start and self.end and not self.picked:
            is_exact = self.to_the_second or self.end.second
            return {
                "start": self.start,
                "end": self.end if is_exact else self.end.replace(second=59),
            }
        if self.picked and not (self.start or self.end):
            return {"keys": self.picked}
        raise InputError("Select photos, or give both ends of a time range.")


class ForgetPhotosForm(Selection):
    sheet: str | None = None
    """The person whose page it is asked from, who may then be gone."""


@router.post("/forget")
def forget_photos(visit: Visiting, asked: ForgetPhotosForm) -> Reply:
    reply = forget(visit, asked.confirmed, **asked.arguments())
    is_gone = asked.confirmed and asked.sheet and asked.sheet not in visit.table("people")["person"]
    return reply | ({"go": visit.link("people")} if is_gone else {})


def forget(visit: Visit, confirmed: bool, go: str | None = None, **what: Any) -> Reply:
    """Say what would go and ask; only once that is `confirmed`, do it."""
    gone = visit.study.forget(wearer=visit.wearer, dry_run=not confirmed, **what)
    if confirmed:
        return visit.done(f"Forgot {gone.amount}. The originals are untouched.", go)
    if gone.person and gone.person.needs_choice:
        what["interactions"] = False
        least = visit.study.forget(wearer=visit.wearer, dry_run=True, **what)
        return _ask_how_much(gone.person, gone.about_names(), least.about_names())
    about = [_what_goes(gone, visit), *gone.about_left_out()]
    if gone.closed:
        about.append(about_closing(gone.closed, gone.unseen))
    if not visit.is_participant:
        about += gone.about_names()
    if gone.person:
        return _ask_about_person(gone.person, about)
    question = f"Forget {gone.amount}?" if gone.photos else "Forget this time?"
    return ask(question, "\n".join([*about, _FOR_GOOD]), "Forget for good")


def _what_goes(gone: Forgotten, visit: Visit) -> str:
    if gone.first and gone.last:
        faces = f", with {count(gone.faces, 'face')}," if gone.faces else ""
        span = span_in_words(gone.first, gone.last)
        going = f"{gone.amount}{faces} will go from the study: {span}."
    else:
        going = "The study has no photos from that time. Any that come later will be left out."
    if gone.codes:
        going += f" So will {count(gone.codes, 'row')} of codes from tables."
    if gone.decisions and not (gone.person or visit.is_participant):
        going += f" So will {count(gone.decisions, 'decision')} about their faces."
    return going


def _ask_how_much(person: ForgottenPerson, if_whole: list[str], if_not: list[str]) -> Reply:
    """The lists say what becomes of typed names with each choice."""
    options = {
        "true": f"Their interactions whole: {count(person.with_interactions, 'photo')}",
        "false": f"Only where they are recognised: {count(person.seen, 'photo')}",
    }
    about = [
        person.both_counts(),
        *(line for line in if_whole if line in if_not),
        *(f"If their interactions go whole: {line}" for line in if_whole if line not in if_not),
        *(f"If only the recognised photos go: {line}" for line in if_not if line not in if_whole),
    ]
    return _ask_about_person(person, about, choice("interactions", "What goes", options))


def _ask_about_person(person: ForgottenPerson, about: list[str], *choices: Reply) -> Reply:
    whole = (
        "Each photo goes whole, with its codes, whoever else it shows. "
        "So do the name and mark of anyone who is in no other photo."
    )
    text = "\n".join([*about, whole, _FOR_GOOD])
    return ask(f"Forget {person.called}?", text, "Forget for good", *choices)


def span_in_words(first: dt.datetime, last: dt.datetime) -> str:
    if first == last:
        return moment_in_words(first)
    end = f"{last:%H:%M:%S}" if first.date() == last.date() else moment_in_words(last)
    return f"{moment_in_words(first)} to {end}"
