"""`dayprint models`: list the model files, and fetch them ahead for offline use."""

from pathlib import Path
from typing import Annotated

import typer

from dayprint.cli.common import ModelsOption

app = typer.Typer()
Folder = Annotated[Path | None, typer.Option("--study", metavar="DIR", help="Name its models too.")]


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
    from dayprint.vision.weights import MODEL_FILES, ModelFiles

    files = ModelFiles(models)
    rows = [
        (
            file.title,
            f"{file.megabytes:g} MB",
            file.repository or "a models folder",
            str(files.local(key) or "no"),
        )
        for key, file in MODEL_FILES.items()
    ]
    show(pl.DataFrame(rows, ["model", "size", "from", "on this computer"], orient="row"))
    if study:
        from dayprint import Study

        used = Study(study).provenance()["models"].values()
        say(f"The study uses: {', '.join(model['title'] for model in used) or 'no model'}.")


@app.command()
def fetch(context: typer.Context, models: ModelsOption = None, study: Folder = None) -> None:
    """Download all that the hub serves, so that runs and searches need no network."""
    from dayprint.cli.console import say
    from dayprint.vision.weights import MODEL_FILES, ModelFiles, RefusedError

    given = models or (context.parent and context.parent.params["models"])
    files = ModelFiles(Path(given) if given else None, say)
    for key, file in MODEL_FILES.items():
        try:
            if file.repository:
                files.get(key)
        except RefusedError as refusal:
            if key == "siglip":
                raise
            say(str(refusal))
    list_models(files.folder, study)
