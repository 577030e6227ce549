"""Commands that remove things from a study, or take them out of it."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from dayprint.cli.common import (
    DEFAULT_STUDY,
    ModelsOption,
    StudyOption,
    WearerOption,
    YesOption,
    confirm,
    opened,
)
from dayprint.text import counted

app = typer.Typer()
Out = Annotated[Path, Argument(help="A new or empty folder.")]
_ORIGINALS = "Your original photos and tables are untouched, as are earlier exports and backups."


@app.command()
def forget(
    study: StudyOption = DEFAULT_STUDY,
    wearer: WearerOption = None,
    start: Annotated[
        str | None, Option("--from", metavar="TIME", help="On the wearer's clock.")
    ] = None,
    end: Annotated[str | None, Option("--to", metavar="TIME", help="Included.")] = None,
    person: Annotated[
        str | None, Option(metavar="ID|NAME", help="Every photo that shows them, and their name.")
    ] = None,
    interactions: Annotated[
        bool | None,
        Option(
            "--interactions/--faces-only",
            help="Whether all photos within the person's interactions go, as is proposed.",
            show_default=False,
        ),
    ] = None,
    missing: Annotated[
        bool, Option("--missing", help="The photos that are gone from their folder.")
    ] = False,
    everything: Annotated[bool, Option("--everything", help="The whole wearer.")] = False,
    yes: YesOption = False,
) -> None:
    """Remove a time range, a person, deleted photos or a wearer from the study, for good."""
    from dayprint.cli.console import say
    from dayprint.edits.closed_ranges import about_closing

    what: dict[str, Any] = {"person": person, "missing": missing, "everything": everything}
    with opened(study) as opened_study:
        going = opened_study.forget(
            start, end, wearer=wearer, interactions=interactions, dry_run=True, **what
        )
        if going.person and yes:
            going.person.require_choice(interactions)
        if going.person and going.person.needs_choice:
            say(going.person.both_counts())
            if interactions is None:
                interactions = True
                say("Their interactions would go whole. With --faces-only, the others would stay.")
        faces = f" with {counted(going.faces, 'face')}" if going.faces else ""
        when = f", from {going.first:%F %T} to {going.last:%F %T}" if going.first else ""
        codes = f"; and {counted(going.codes, 'row')} of codes from tables" if going.codes else ""
        say(f"To be forgotten of {going.wearer}: {going.amount}{faces}{when}{codes}.")
        for line in going.about_left_out():
            say(line)
        say("Labels, thumbnails, embeddings and descriptors go too. No import brings them back.")
        if going.decisions:
            say(f"Also going: {counted(going.decisions, 'decision')} about their faces.")
        for line in going.about_names():
            say(line)
        if going.closed:
            way_back = " `dayprint closed` lists such ranges, to reopen that part."
            say(about_closing(going.closed, going.unseen) + (way_back if going.unseen else ""))
        confirm(yes)
        opened_study.forget(start, end, wearer=going.wearer, interactions=interactions, **what)
    say(f"Forgotten. {_ORIGINALS}")


@app.command()
def closed(study: StudyOption = DEFAULT_STUDY, wearer: WearerOption = None) -> None:
    """List the forgotten ranges of time, which no import fills."""
    from dayprint.cli.console import say, show

    with opened(study) as opened_study:
        ranges = opened_study.closed_ranges(wearer=wearer)
    if ranges.is_empty():
        return say("No range is closed. Photos that were forgotten one by one are not listed.")
    show(ranges)
    say("`dayprint reopen NUMBER` lets imports fill the hours that the study has not seen.")


@app.command()
def reopen(
    number: Annotated[int, Argument(help="As `dayprint closed` lists it.")],
    study: StudyOption = DEFAULT_STUDY,
    yes: YesOption = False,
) -> None:
    """Let imports fill the part of a forgotten range that the study has not seen."""
    from dayprint.cli.console import say

    with opened(study) as opened_study:
        for first, last in opened_study.reopen(number, dry_run=True):
            say(f"To be reopened: {first:%F %T} to {last:%F %T}.")
        say("Do this only if the wearer did not withdraw that time. Forgotten photos stay out.")
        confirm(yes, "Nothing was reopened.")
        opened_study.reopen(number)
    say("Reopened. Run the cards or tables of that time again.")


@app.command()
def erase(study: StudyOption = DEFAULT_STUDY, yes: YesOption = False) -> None:
    """At a study's end, delete all its pictures and keep the numbers."""
    with opened(study) as opened_study:
        unread = opened_study.provenance()["photos_skimmed"]
        waiting = opened_study.table("photos").filter(labelled=False).height
        print(
            "Every thumbnail, embedding and face descriptor will go. The tables stay as they are."
        )
        print("Search and relabelling will stop working, and the study will take no more photos.")
        if unread:
            print(
                f"A quick run left {counted(unread, 'photo')} unread, and none can be read "
                "afterwards. `dayprint run` reads them now."
            )
        if waiting:
            print(f"Not labelled yet, and left out for good: {counted(waiting, 'photo')}.")
        confirm(yes)
        opened_study.erase_pictures()
    print(f"Erased. {_ORIGINALS}")


@app.command()
def export(
    out: Out,
    study: StudyOption = DEFAULT_STUDY,
    thumbnails: Annotated[
        bool, Option("--thumbnails", help="Add pictures, faces blurred.")
    ] = False,
    models: ModelsOption = None,
) -> None:
    """Write a report and tables to share: no names, dates, paths or photos."""
    from dayprint.cli.console import say

    with opened(study, models) as opened_study:
        aliases = opened_study.export(out, thumbnails=thumbnails)
    say(f"Exported to {out}. The pseudonyms, which are not written there:")
    say("\n".join(f"  {alias}  {name}" for name, alias in aliases.items()))
    if thumbnails:
        say("Look through thumbnails/ before sharing: screens, signs and bodies are not blurred.")


@app.command()
def sign_off(study: StudyOption = DEFAULT_STUDY, wearer: WearerOption = None) -> None:
    """Record that a wearer has reviewed the photos held by `run --review`."""
    with opened(study) as opened_study:
        released = opened_study.sign_off(wearer=wearer)
    print(f"Signed off {counted(released, 'photo')}. `dayprint run` now labels them.")
    print("Any that had no thumbnail yet, or were set aside, stay held for another review.")


@app.command()
def copy_photos(out: Out, study: StudyOption = DEFAULT_STUDY, wearer: WearerOption = None) -> None:
    """Copy a wearer's approved originals, so that the card can be wiped."""
    from dayprint.cli.console import say

    with opened(study) as opened_study:
        copied = opened_study.copy_photos(out, wearer=wearer)
    say(f"Copied {counted(copied, 'photo')} to {out}, and the study now looks for them there.")
