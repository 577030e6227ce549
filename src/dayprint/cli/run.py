"""`dayprint run` and `dayprint demo`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from dayprint.cli.common import (
    DEFAULT_STUDY,
    DateOrderOption,
    ModelsOption,
    StudyOption,
    WearerOption,
    opened,
)
from dayprint.errors import InputError, ZoneNeededError

app = typer.Typer()


def _text(metavar: str, about: str) -> Any:
    return Option(metavar=metavar, help=about)


def _flag(name: str, about: str) -> Any:
    return Option(name, help=about)


@app.command()
def run(
    source: Annotated[Path | None, typer.Argument(help="A photo folder or a label table.")] = None,
    study: StudyOption = DEFAULT_STUDY,
    wearer: WearerOption = None,
    tz: Annotated[str | None, _text("ZONE", "The wearer's zone, such as Europe/Paris.")] = None,
    date: Annotated[str | None, _text("YYYY-MM-DD", "The date of photos that have none.")] = None,
    cohort: Annotated[bool, _flag("--cohort", "Each subfolder is one wearer.")] = False,
    roster: Annotated[Path | None, _text("TABLE", "Who had the camera when, and where.")] = None,
    dry_run: Annotated[bool, _flag("--dry-run", "Show what would be read; store nothing.")] = False,
    review: Annotated[bool, _flag("--review", "Label nothing until the wearer signs off.")] = False,
    quick: Annotated[bool, _flag("--quick", "Give the image model only some photos.")] = False,
    routines: Annotated[str | None, _text("robust|paper|dbscan", "How routines are found.")] = None,
    faces: Annotated[str | None, _text("MODE", "auto, sface, intel, basic, count or off.")] = None,
    set_: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Any analysis setting.")
    ] = None,
    shift: Annotated[
        list[str] | None, _text("DAY..DAY=+1h", "Correct a wrong clock on those dates.")
    ] = None,
    clock: Annotated[
        str | None, _text("fixed|adjusted", "Whether the camera's clock follows summer time.")
    ] = None,
    replace: Annotated[bool, _flag("--replace", "Drop all that the table no longer has.")] = False,
    add: Annotated[bool, _flag("--add", "Drop nothing that an earlier table gave.")] = False,
    date_order: DateOrderOption = None,
    use_mtime: Annotated[bool, _flag("--use-mtime", "As a last resort, use file times.")] = False,
    video_start: Annotated[
        str | None, _text("TIME", "When a video's first frame was taken.")
    ] = None,
    video_interval: Annotated[float | None, _text("SECONDS", "Between time-lapse frames.")] = None,
    models: ModelsOption = None,
    precision: Annotated[str | None, _text("NAME", "int8-merged, int8 or fp32; set once.")] = None,
    device: Annotated[str, _text("NAME", "cpu, cuda, intel-gpu or onnxruntime.")] = "cpu",
    cluster: Annotated[str | None, _text("ADDRESS", "Label on this Dask scheduler.")] = None,
) -> None:
    """Add what is new, analyse, and write the report and tables.

    Without a SOURCE, analyse the study again, or carry on with an interrupted run.
    """
    from dayprint.cli.summaries import show_preview, show_summary

    about: dict[str, Any] = {
        "wearer": wearer,
        "tz": tz,
        "date": date,
        "cohort": cohort,
        "roster": roster,
        "review": review,
        "shifts": shift or (),
        "clock": clock,
        "replace": replace,
        "add": add,
        "date_order": date_order,
        "use_mtime": use_mtime,
        "video_start": video_start,
        "video_interval": video_interval,
        "settings": _settings(set_ or []),
    }
    how: dict[str, Any] = {"routines": routines, "faces": faces}
    how |= {"precision": precision, "device": device, "cluster": cluster, "quick": quick}
    while True:
        try:
            with opened(study, models) as opened_study:
                if dry_run:
                    return show_preview(opened_study.preview(source, **about), quick=quick)
                return show_summary(opened_study.run(source, **how, **about))
        except ZoneNeededError:
            if about["tz"] or cohort or not (sys.stdin.isatty() and sys.stdout.isatty()):
                raise
            about["tz"] = typer.prompt("The times are in UTC. The wearer's zone (Europe/Paris)")


@app.command()
def demo(study: StudyOption = DEFAULT_STUDY) -> None:
    """Analyse three simulated wearers. Needs no photos and no download."""
    from dayprint.cli.summaries import show_summary

    with opened(study) as opened_study:
        print("These wearers are simulated.")
        show_summary(opened_study.demo())


def _settings(pairs: list[str]) -> dict[str, Any]:
    settings = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals:
            raise InputError(
                f"--set takes a name and a value, such as slot_minutes=15, not {pair!r}."
            )
        try:
            value = json.loads(text.lower().replace("none", "null"))
        except ValueError:
            value = text.strip()
        settings[name.strip().replace("-", "_")] = value
    return settings
