"""`dayprint people`: list people, and correct who is who."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Context

from dayprint.cli.common import DEFAULT_STUDY, WearerOption, YesOption, confirm, opened

if TYPE_CHECKING:
    from dayprint import Study

app = typer.Typer()
Folder = Annotated[Path | None, typer.Option("--study", metavar="DIR", help="The study's folder.")]
Person = Annotated[str, Argument(help="An id such as P001, or a name.")]
Faces = Annotated[list[str], Argument(help="Face ids, as `dayprint people faces` lists them.")]


@contextmanager
def _target(context: Context) -> Iterator[tuple["Study", str | None]]:
    """--study and --wearer may stand before the subcommand or after it."""
    levels = [context.params, context.parent.params if context.parent else {}]
    folder, wearer = (
        next((at[name] for at in levels if at.get(name)), None) for name in ("study", "wearer")
    )
    with opened(Path(folder or DEFAULT_STUDY)) as study:
        yield study, wearer


@app.callback(invoke_without_command=True)
def people(context: Context, study: Folder = None, wearer: WearerOption = None) -> None:
    """List people, and name, merge, split or dismiss them."""
    if context.invoked_subcommand is None:
        list_people(context)


@app.command("list")
def list_people(context: Context, study: Folder = None, wearer: WearerOption = None) -> None:
    """Everyone seen, with their status and time together."""
    from dayprint.cli.console import show

    with _target(context) as (target, who):
        listed = target.table("people", wearer=who)
    show(listed.select("wearer", "person", "name", "status", "sightings", "days_seen", "minutes"))


@app.command()
def faces(
    context: Context, person: Person, study: Folder = None, wearer: WearerOption = None
) -> None:
    """One person's faces, with the ids that split and move take."""
    import polars as pl

    from dayprint.cli.console import show
    from dayprint.edits.people import find_person, identify

    with _target(context) as (target, who):
        everyone = target.table("people", wearer=who)
        ids = {whose: find_person(own, person) for (whose,), own in everyone.group_by("wearer")}
        if not any(ids.values()):
            identify(everyone, person)  # Which refuses, and offers the names that fit.
        their_id = pl.col("wearer").replace_strict(ids, default=None, return_dtype=pl.String)
        listed = target.table("faces", wearer=who).filter(pl.col("person") == their_id)
    show(listed.select("wearer", "face", "time", "photo", "x", "y", "w", "h"))


@app.command()
def suggest(context: Context, study: Folder = None, wearer: WearerOption = None) -> None:
    """Pairs who may be one person."""
    from dayprint.cli.console import show

    with _target(context) as (target, who):
        show(target.people.likely_merges(wearer=who))


@app.command()
def name(
    context: Context, person: Person, name: str, study: Folder = None, wearer: WearerOption = None
) -> None:
    """Give a name, which exports leave out."""
    with _target(context) as (target, who):
        target.people.name(person, name, wearer=who)
    print("Named.")


@app.command()
def merge(
    context: Context,
    person: Person,
    others: list[str],
    name: Annotated[str | None, typer.Option(help="The name that stays, if they differ.")] = None,
    mark: Annotated[str | None, typer.Option(help="The mark that stays, if they differ.")] = None,
    study: Folder = None,
    wearer: WearerOption = None,
) -> None:
    """Make OTHERS part of PERSON."""
    with _target(context) as (target, who):
        target.people.merge(person, *others, name=name, mark=mark, wearer=who)
    print("Merged.")


@app.command()
def not_same(
    context: Context,
    person: Person,
    other: Person,
    study: Folder = None,
    wearer: WearerOption = None,
) -> None:
    """Say that PERSON and OTHER are two people, so that they are not suggested again."""
    with _target(context) as (target, who):
        target.people.not_same(person, other, wearer=who)
    print("Noted.")


@app.command()
def split(
    context: Context,
    person: Person,
    faces: Faces,
    study: Folder = None,
    wearer: WearerOption = None,
) -> None:
    """Make a new person of some of PERSON's faces."""
    with _target(context) as (target, who):
        print(f"Those faces are now {target.people.split(person, faces, wearer=who)}.")


@app.command()
def move(
    context: Context,
    faces: Faces,
    to: Annotated[str | None, typer.Option(metavar="ID", help="By default, someone new.")] = None,
    study: Folder = None,
    wearer: WearerOption = None,
) -> None:
    """Give faces to another person."""
    with _target(context) as (target, who):
        print(f"Those faces are now {target.people.move(faces, to, wearer=who)}.")


@app.command()
def mark(
    context: Context,
    person: Person,
    mark: Annotated[str, Argument(help="company, passer-by, not-a-person or wearer.")],
    study: Folder = None,
    wearer: WearerOption = None,
) -> None:
    """Say that PERSON is real company, a passer-by, a poster or the like, or the wearer."""
    with _target(context) as (target, who):
        target.people.mark(person, mark, wearer=who)
    print("Marked.")


@app.command()
def history(context: Context, study: Folder = None, wearer: WearerOption = None) -> None:
    """The decisions in force."""
    from dayprint.cli.console import show

    with _target(context) as (target, who):
        decisions = target.people.history(wearer=who)
    show(decisions.select("number", "made", "what", "face").rename({"made": "made (UTC)"}))


@app.command()
def undo(
    context: Context,
    number: Annotated[int | None, Argument(help="From the history; by default the last.")] = None,
    study: Folder = None,
    wearer: WearerOption = None,
    yes: YesOption = False,
) -> None:
    """Take a decision back, with the later ones that rest on it."""
    from dayprint.cli.console import say

    with _target(context) as (target, who):
        going = target.people.undo(number, wearer=who, dry_run=True)
        if going.height > 1:
            say("Later decisions rest on this one. All of these would be undone:")
            say("\n".join(f"  {what}" for what in going["what"]))
            confirm(yes, "Nothing was undone.")
        target.people.undo(going["number"][0], wearer=who)
    say(f"Undone: {going['what'][0]}.")
