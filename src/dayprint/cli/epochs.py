"""`dayprint epochs`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from dayprint.cli.common import DEFAULT_STUDY, StudyOption, opened

app = typer.Typer()


@app.command()
def epochs(
    out: Annotated[Path, Argument(help="A new .csv or .parquet file, or a folder for epochs.csv.")],
    study: StudyOption = DEFAULT_STUDY,
    seconds: Annotated[int, Option(metavar="N", help="An epoch's length; it divides 3600.")] = 30,
    wearer: Annotated[str | None, Option(metavar="NAME", help="Whose; by default, all.")] = None,
    split: Annotated[
        bool, Option("--split", help="A row for each part of an epoch in which anything changes.")
    ] = False,
) -> None:
    """Write labels and company on a regular clock, to join with an accelerometer's."""
    from dayprint.cli.console import say

    with opened(study) as opened_study:
        path = opened_study.epochs(out, seconds=seconds, wearer=wearer, split=split)
    say(f"Epochs of {seconds} s: {path}")
    say("The file is private: it has wearers' names and dates, and `forget` does not reach it.")
