"""Change photos: forget them, correct their labels, sign them off."""

import datetime as dt
from typing import Any

import polars as pl
from fastapi import APIRouter
from pydantic import BaseModel, NaiveDatetime

from dayprint import vocabulary
from dayprint.app.rendering import moment_in_words
from dayprint.app.visit import Reply, Visit, Visiting
from dayprint.errors import InputError
from dayprint.report.words import count

forgetting, correcting, signing = APIRouter(), APIRouter(), APIRouter()
_KNOWN = {"activity": vocabulary.ACTIVITIES, "scene": vocabulary.SCENES}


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


class Correction(Selection):
    activity: str = ""
    scene: str = ""
    objects: str = ""
    no_objects: bool = False


@forgetting.post("/forget")
def forget_photos(visit: Visiting, asked: Selection) -> Reply:
    return forget(visit, asked.confirmed, **asked.arguments())


def forget(visit: Visit, confirmed: bool, go: str | None = None, **what: Any) -> Reply:
    """Say what would go and ask; only once that is `confirmed`, do it."""
    gone = visit.study.forget(wearer=visit.wearer, dry_run=not confirmed, **what)
    photos = count(gone.photos, "photo")
    if confirmed:
        return visit.done(f"Forgot {photos}. The originals are untouched.", go)
    if gone.first and gone.last:
        faces = f", with {count(gone.faces, 'face')}," if gone.faces else ""
        going = f"{photos}{faces} will go from the study: {_span(gone.first, gone.last)}."
    else:
        going = "The study has no photos from that time. Any that come later will be left out."
    return _ask(
        f"Forget {photos}?" if gone.photos else "Forget this time?",
        f"{going}\nThis cannot be undone, and importing again will not bring them back. "
        "The original files are untouched.",
        "Forget for good",
    )


@correcting.post("/correct")
def correct(visit: Visiting, asked: Correction) -> Reply:
    typed = {"activity": asked.activity, "scene": asked.scene, "objects": asked.objects}
    labels: dict[str, Any] = {name: text for name, text in typed.items() if text.strip()}
    if asked.no_objects and "objects" in labels:
        raise InputError("Either list objects, or say that there are none.")
    if asked.no_objects or "objects" in labels:
        labels["objects"] = asked.objects.replace(",", "|")
    if not labels:
        raise InputError("Give an activity, a scene or objects.")
    changed = visit.study.correct(wearer=visit.wearer, **asked.arguments(), **labels)
    return visit.done(f"Corrected {count(changed, 'photo')}.")


@correcting.post("/take-back")
def take_back(visit: Visiting, asked: Selection) -> Reply:
    if not asked.confirmed:
        about = "These photos get their first activity, scene and objects again."
        return _ask("Take back corrections?", about, "Take back")
    changed = visit.study.correct(
        wearer=visit.wearer, **asked.arguments(), activity=None, scene=None, objects=None
    )
    return visit.done(f"Restored the first labels of {count(changed, 'photo')}.")


@signing.post("/sign-off")
def sign_off(visit: Visiting, asked: Confirmation) -> Reply:
    if asked.confirmed:
        visit.study.sign_off(wearer=visit.wearer)
        return visit.done("Thank you. Your review is recorded.")
    left = count(visit.table("photos").height, "photo")
    about = f"You agree that the study may use what is left: {left}."
    return _ask("Sign off?", f"{about}\nYou can still forget photos afterwards.", "Sign off")


def label_choices(photos: pl.DataFrame) -> dict[str, list[str]]:
    """What to suggest in a correction: the labels in use here, then dayprint's own."""
    return {
        name: list(dict.fromkeys([*photos[name].drop_nulls().unique().sort(), *known]))
        for name, known in _KNOWN.items()
    }


def _ask(question: str, about: str, yes: str) -> Reply:
    return {"ask": question, "about": about, "yes": yes}


def _span(first: dt.datetime, last: dt.datetime) -> str:
    if first == last:
        return moment_in_words(first)
    end = f"{last:%H:%M:%S}" if first.date() == last.date() else moment_in_words(last)
    return f"{moment_in_words(first)} to {end}"
