"""`dayprint serve` and `dayprint search`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from dayprint.cli.common import DEFAULT_STUDY, ModelsOption, StudyOption, WearerOption, opened

app = typer.Typer()
_CLOCK = ["%H:%M", "%H:%M:%S"]


@app.command()
def serve(
    study: StudyOption = DEFAULT_STUDY,
    participant: Annotated[
        str | None, Option(metavar="NAME", help="Show this wearer their own photos, and no more.")
    ] = None,
    coder: Annotated[
        str | None, Option(metavar="NAME", help="Let them code the drawn photos, and see no more.")
    ] = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 0,
    browser: Annotated[bool, Option(help="Open the app in the browser.")] = True,
    models: ModelsOption = None,
) -> None:
    """Review, correct and search the study in the browser, on this computer only."""
    from dayprint.app import serve_study

    serve_study(
        study,
        models=models,
        participant=participant,
        coder=coder,
        port=port,
        open_browser=browser,
        announce=typer.echo,
    )


@app.command()
def search(
    text: Annotated[str | None, typer.Argument(help='Such as "eating with someone".')] = None,
    like: Annotated[
        str | None, Option(metavar="PHOTO", help="A picture file, or a photo's key.")
    ] = None,
    study: StudyOption = DEFAULT_STUDY,
    wearer: WearerOption = None,
    day: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")] = None,
    start: Annotated[datetime | None, Option("--from", formats=_CLOCK, metavar="HH:MM")] = None,
    end: Annotated[datetime | None, Option("--to", formats=_CLOCK, metavar="HH:MM")] = None,
    person: Annotated[
        str | None, Option(metavar="ID", help="Only photos with this id or name.")
    ] = None,
    pattern: Annotated[int | None, Option(metavar="N", help="Only photos in this pattern.")] = None,
    limit: Annotated[int, Option(min=1)] = 20,
    models: ModelsOption = None,
) -> None:
    """Find photos by words, or by a photo like them."""
    from dayprint.cli.console import show

    hours = (start or datetime.min).time(), (end or datetime.max).time()
    with opened(Path(study), models) as opened_study:
        found = opened_study.search(
            text,
            like=like,
            wearer=wearer,
            day=day and day.date(),
            hours=hours if start or end else None,
            person=person,
            pattern=pattern,
            limit=limit,
        )
    show(found.select("score", "wearer", "time", "photo", "activity", "scene", "key"))
