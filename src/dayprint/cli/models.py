"""`dayprint models`: list the model files, and fetch them ahead for offline use."""

from pathlib import Path
from typing import Annotated

import typer

from dayprint.cli.common import ModelsOption

app = typer.Typer()
Folder = Annotated[Path | None, typer.Option("--study", metavar="DIR", help="Go by its models.")]


@app.callback(invoke_without_command=True)
def models(context: typer.Context, models: ModelsOption = None, study: Folder = None) -> None:
    """List the models, or fetch them ahead for offline use."""
    if context.invoked_subcommand is None:
        list_models(models, study)


@app.command("list")
def list_models(models: ModelsOption = None, study: Folder = None) -> None:
    """Which model files there are, and which are on this computer."""
    import polars as pl

    from dayprint.cli.console import say, show
    from dayprint.vision.weights import ModelFiles, model_file

    files = ModelFiles(models)
    rows = []
    for key, recorded in _wanted(study).items():
        file = model_file(key, recorded)
        source = file.repository or "a models folder"
        found = files.local(key, recorded) or "no"
        rows.append((file.title, f"{file.megabytes:g} MB", source, str(found)))
    show(pl.DataFrame(rows, ["model", "size", "from", "on this computer"], orient="row"))
    if study:
        used = _used_by(study).values()
        say(f"The study uses: {', '.join(model['title'] for model in used) or 'no model'}.")


@app.command()
def fetch(context: typer.Context, models: ModelsOption = None, study: Folder = None) -> None:
    """Download all that the hub serves, so that runs and searches need no network."""
    from dayprint.cli.console import say
    from dayprint.vision.weights import ModelFiles, RefusedError, model_file

    given = models or (context.parent and context.parent.params["models"])
    files = ModelFiles(Path(given) if given else None, say)
    for key, recorded in _wanted(study).items():
        try:
            if model_file(key).repository:
                files.get(key, recorded)
        except RefusedError as refusal:
            if key == "siglip":
                raise
            say(str(refusal))
    list_models(files.folder, study)


def _wanted(study: Path | None) -> dict[str, str | None]:
    """Every model's key, with the checksum of the study's own file where it has one."""
    from dayprint.vision.weights import MODEL_FILES

    used = _used_by(study) if study else {}
    return dict.fromkeys(MODEL_FILES) | {key: model["sha256"] for key, model in used.items()}


def _used_by(study: Path) -> dict[str, dict[str, str]]:
    from dayprint import Study

    return dict(Study(study).provenance()["models"])
