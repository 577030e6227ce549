"""Say who is who: name, mark, merge, tell apart, split, move, undo and forget."""

from fastapi import APIRouter

from dayprint.app.photo_edits import Confirmation, forget
from dayprint.app.questions import ask, choice
from dayprint.app.visit import Reply, Visit, Visiting
from dayprint.edits.people_history import called
from dayprint.errors import InputError
from dayprint.names import offer_names, person_meant
from dayprint.report.words import count

router = APIRouter()


class PeopleForm(Confirmation):
    person: str = ""
    picked: tuple[str, ...] = ()
    """People on the list of people, and faces on a face sheet."""
    value: str = ""
    """The name, the mark, or the other person."""


class MergeForm(PeopleForm):
    name: str | None = None
    mark: str | None = None
    """Those that stay, once the user has been asked."""


class ForgetPersonForm(PeopleForm):
    interactions: bool | None = None


class UndoDecisionForm(Confirmation):
    number: int


@router.post("/name-person")
def name(visit: Visiting, asked: PeopleForm) -> Reply:
    visit.study.people.name(asked.person, asked.value, wearer=visit.wearer)
    return visit.done(f"Named {asked.person}." if asked.value.strip() else "The name is removed.")


@router.post("/mark")
def mark(visit: Visiting, asked: PeopleForm) -> Reply:
    marked = asked.picked or [asked.person]
    visit.study.people.mark(marked, asked.value, wearer=visit.wearer)
    who = count(len(marked), "person", "people") if marked[1:] else marked[0]
    return visit.done(f"Marked {who} as “{asked.value}”.")


@router.post("/merge")
def merge(visit: Visiting, asked: MergeForm) -> Reply:
    """The first of those picked keeps their id; or else `person` goes into the one in `value`."""
    kept, *others = asked.picked or [identify(visit, asked.value), asked.person]
    if not asked.confirmed and (question := _which_stays(visit, [kept, *others])):
        return question
    visit.study.people.merge(kept, *others, name=asked.name, mark=asked.mark, wearer=visit.wearer)
    go = None if asked.picked else visit.link("person", person=kept)
    return visit.done(f"Merged {', '.join(others)} into {kept}.", go)


def _which_stays(visit: Visit, ids: list[str]) -> Reply | None:
    conflicts = visit.study.people.conflicts(*ids, wearer=visit.wearer)
    choices = [
        choice(what, f"The {what} that stays", {one: one for one in options})
        for what, options in (("name", conflicts.names), ("mark", conflicts.marks))
        if options
    ]
    about = "\n".join(
        f"{called(one['person'], one['name'])}: {one['status']}, "
        f"{count(one['sightings'], 'sighting')}."
        for one in visit.table("people").to_dicts()
        if one["person"] in ids
    )
    return ask("Merge, though they differ?", about, "Merge them", *choices) if choices else None


@router.post("/not-same")
def not_same(visit: Visiting, asked: PeopleForm) -> Reply:
    if len(asked.picked) != 2:
        raise InputError("Choose two people.")
    visit.study.people.not_same(*asked.picked, wearer=visit.wearer)
    return visit.done(f"{' and '.join(asked.picked)} are not the same.")


@router.post("/split")
def split(visit: Visiting, asked: PeopleForm) -> Reply:
    editor, wearer = visit.study.people, visit.wearer
    if asked.person:
        new = editor.split(asked.person, asked.picked, wearer=wearer)
    else:
        new = editor.move(asked.picked, None, wearer=wearer)
    return visit.done(f"Made {new} of {count(len(asked.picked), 'face')}.")


@router.post("/move")
def move(visit: Visiting, asked: PeopleForm) -> Reply:
    gainer = identify(visit, asked.value)
    visit.study.people.move(asked.picked, gainer, wearer=visit.wearer)
    reply = visit.done(f"Moved {count(len(asked.picked), 'face')} to {gainer}.")
    is_gone = asked.person and asked.person not in visit.table("people")["person"]
    return reply | ({"go": visit.link("person", person=gainer)} if is_gone else {})


@router.post("/undo")
def undo(visit: Visiting, asked: UndoDecisionForm) -> Reply:
    editor = visit.study.people
    first, *later = editor.undo(asked.number, wearer=visit.wearer, dry_run=True)["what"]
    every = count(1 + len(later), "decision")
    if later and not asked.confirmed:
        about = [f"{first}.", "What rests on it is undone too:", *(f"{one}." for one in later)]
        return ask(f"Undo {every}?", "\n".join(about), "Undo them")
    editor.undo(asked.number, wearer=visit.wearer)
    return visit.done(f"Undone: {every}." if later else "Undone.")


@router.post("/forget-person")
def forget_person(visit: Visiting, asked: ForgetPersonForm) -> Reply:
    how_much = asked.interactions if asked.confirmed else None
    go = visit.link("people")
    return forget(visit, asked.confirmed, go, person=asked.person, interactions=how_much)


def identify(visit: Visit, typed: str) -> str:
    people = visit.recent("people", quietly=True)
    if person := person_meant(people, typed):
        return person
    raise InputError(f"Nobody has the id or the name “{typed}”.{offer_names(people, typed)}")
