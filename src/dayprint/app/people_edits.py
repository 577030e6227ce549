"""Say who is who: name, mark, merge, split, move, undo and forget."""

import polars as pl
from fastapi import APIRouter
from pydantic import BaseModel

from dayprint.app.photo_edits import forget
from dayprint.app.visit import Reply, Visit, Visiting
from dayprint.errors import InputError
from dayprint.report.words import count

router = APIRouter()


class Change(BaseModel):
    confirmed: bool = False
    person: str = ""
    picked: list[str] = []
    """People on the list of people, and faces on a face sheet."""
    value: str = ""
    """The name, the mark, or the other person."""


class Undoing(BaseModel):
    number: int


@router.post("/name-person")
def name(visit: Visiting, asked: Change) -> Reply:
    visit.study.people.name(asked.person, asked.value, wearer=visit.wearer)
    return visit.done(f"Named {asked.person}." if asked.value.strip() else "The name is removed.")


@router.post("/mark")
def mark(visit: Visiting, asked: Change) -> Reply:
    marked = asked.picked or [asked.person]
    visit.study.people.mark(marked, asked.value, wearer=visit.wearer)
    who = count(len(marked), "person", "people") if marked[1:] else marked[0]
    return visit.done(f"Marked {who} as “{asked.value}”.")


@router.post("/merge")
def merge(visit: Visiting, asked: Change) -> Reply:
    """The first of those picked keeps their id; or else `person` goes into the one in `value`."""
    kept, *others = asked.picked or [identify(visit, asked.value), asked.person]
    visit.study.people.merge(kept, *others, wearer=visit.wearer)
    go = None if asked.picked else visit.link("person", person=kept)
    return visit.done(f"Merged {', '.join(others)} into {kept}.", go)


@router.post("/split")
def split(visit: Visiting, asked: Change) -> Reply:
    people, wearer = visit.study.people, visit.wearer
    if asked.person:
        new = people.split(asked.person, asked.picked, wearer=wearer)
    else:
        new = people.move(asked.picked, None, wearer=wearer)
    return visit.done(f"Made {new} of {count(len(asked.picked), 'face')}.")


@router.post("/move")
def move(visit: Visiting, asked: Change) -> Reply:
    gainer = identify(visit, asked.value)
    visit.study.people.move(asked.picked, gainer, wearer=visit.wearer)
    reply = visit.done(f"Moved {count(len(asked.picked), 'face')} to {gainer}.")
    is_gone = asked.person and asked.person not in visit.table("people")["person"]
    return reply | ({"go": visit.link("person", person=gainer)} if is_gone else {})


@router.post("/undo")
def undo(visit: Visiting, asked: Undoing) -> Reply:
    visit.study.people.undo(asked.number, wearer=visit.wearer)
    return visit.done("Undone.")


@router.post("/forget-person")
def forget_person(visit: Visiting, asked: Change) -> Reply:
    reply = forget(visit, asked.confirmed, visit.link("people"), person=asked.person)
    if "ask" in reply:
        reply["ask"] = f"Forget {asked.person}?"
        reply["about"] += (
            "\nEach photo with them goes whole, whoever else it shows. "
            "Photos in which they were not recognised stay."
        )
    return reply


def identify(visit: Visit, typed: str) -> str:
    """The id of the person whose id, or else whose name, this is."""
    people, wanted = visit.table("people"), " ".join(typed.lower().split())
    for column in ("person", "name"):
        matching = people.filter(pl.col(column).str.to_lowercase() == wanted)
        ids: list[str] = matching["person"].to_list()
        if ids[1:]:
            raise InputError(f"Several people have that name: {', '.join(ids)}. Give the id.")
        if ids:
            return ids[0]
    raise InputError(f"Nobody has the id or the name “{typed}”.")
