"""Commands that remove things from a study, or take them out of it."""

from pathlib import Path
from typing import Annotated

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
    person: Annotated[str | None, Option(metavar="ID", help="Every photo that shows them.")] = None,
    everything: Annotated[bool, Option("--everything", help="The whole wearer.")] = False,
    yes: YesOption = False,
) -> None:
    """Remove a time range, a person or a wearer from the study, for good."""
    from dayprint.cli.console import counted, say

    with opened(study) as opened_study:
        going = opened_study.forget(
            start, end, person=person, everything=everything, wearer=wearer, dry_run=True
        )
        what = f"{counted(going.photos, 'photo')} with {counted(going.faces, 'face')}"
        when = f", from {going.first:%F %T} to {going.last:%F %T}" if going.first else ""
        say(f"To be forgotten of {going.wearer}: {what}{when}.")
        say("Labels, thumbnails, embeddings and descriptors go too. No import brings them back.")
        confirm(yes)
        opened_study.forget(start, end, person=person, everything=everything, wearer=going.wearer)
    say(f"Forgotten. {_ORIGINALS}")


@app.command()
def erase(study: StudyOption = DEFAULT_STUDY, yes: YesOption = False) -> None:
    """At a study's end, delete all its pictures and keep the numbers."""
    with opened(study) as opened_study:
        opened_study.provenance()
        print(
            "Every thumbnail, embedding and face descriptor will go. The tables stay as they are."
        )
        print("Search and own codes will stop working, and the study will take no more photos.")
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
        opened_study.sign_off(wearer=wearer)
    print("Signed off. `dayprint run` now labels the photos that are left.")


@app.command()
def copy_photos(out: Out, study: StudyOption = DEFAULT_STUDY, wearer: WearerOption = None) -> None:
    """Copy a wearer's approved originals, so that the card can be wiped."""
    from dayprint.cli.console import counted, say

    with opened(study) as opened_study:
        copied = opened_study.copy_photos(out, wearer=wearer)
    say(f"Copied {counted(copied, 'photo')} to {out}, and the study now looks for them there.")
