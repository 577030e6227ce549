"""The `dayprint` command, a thin skin over `dayprint.Study`.

Nothing here imports the library at the top, so that `--help` answers at once.
"""

import gc
import sys
import warnings
from typing import Annotated

import typer

from dayprint import __version__
from dayprint.cli import codes, epochs, explore, models, people, privacy, run
from dayprint.cli.ulimit import work_within_ulimit
from dayprint.errors import DayprintError
from dayprint.memory import OutOfMemoryError, plain_memory_faults

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for group in (run, explore, epochs, privacy):
    app.add_typer(group.app)
for name, group in {"people": people, "codes": codes, "models": models}.items():
    app.add_typer(group.app, name=name)


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Routines and social life from wearable-camera photos, on your own computer."""
    if version:
        print(f"dayprint {__version__}")
        raise typer.Exit
    work_within_ulimit()


def main() -> None:
    # A console that cannot show a letter of someone's name is no reason to fail.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Pillow warns of odd files, which skipped.csv names in plainer words.
    warnings.filterwarnings("ignore", module="PIL")
    try:
        with plain_memory_faults():
            app(prog_name="dayprint")
    except OutOfMemoryError as error:
        # Not by `say`, whose libraries may be what there was no memory for.
        print(f"dayprint: {error}", file=sys.stderr)
        sys.exit(2)
    except (DayprintError, OSError) as error:
        from dayprint.cli.console import say

        say(f"dayprint: {error}", aside=True)
        sys.exit(2)
    finally:
        gc.freeze()  # Else Python spends a tenth of a second on its objects before it exits.
