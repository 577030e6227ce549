"""Options that several commands share, and opening the study that they name."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dayprint.errors import InputError

if TYPE_CHECKING:
    from dayprint import Study

DEFAULT_STUDY = Path("dayprint-study")
StudyOption = Annotated[Path, typer.Option("--study", metavar="DIR", help="The study's folder.")]
WearerOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Whose; needed once the study has several.")
]
ModelsOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", envvar="DAYPRINT_MODELS", help="Search here before the hub."),
]
DateOrderOption = Annotated[
    str | None, typer.Option(metavar="dmy|mdy", help="How a table means 01/02/2026.")
]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask first.")]


@contextmanager
def opened(folder: Path, models: Path | None = None) -> Iterator["Study"]:
    from dayprint import Study
    from dayprint.cli.console import ProgressBar, say

    with ProgressBar() as progress:
        try:
            yield Study(folder, models=models, progress=progress)
        except KeyboardInterrupt:
            say("Stopped. What was finished is kept; the same command carries on.", aside=True)
            raise


def confirm(
    yes: bool,
    otherwise: str = "Nothing was removed.",
    question: str = "This cannot be undone. Go on?",
) -> None:
    try:
        if not (yes or typer.confirm(question)):
            print(otherwise)
            raise typer.Exit(1)
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        raise InputError(f"{otherwise} With nobody to ask, give --yes.") from None
