"""A folder or a file for what leaves the study."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dayprint.errors import DayprintError, InputError
from dayprint.store import Store


@contextmanager
def new_folder(out: Path, store: Store) -> Iterator[tuple[Path, Path]]:
    """Where to write, and where that will be. `out` appears whole, and replaces nothing."""
    with _aside(out, store, is_folder=True) as (scratch, out):
        scratch.mkdir(mode=0o700)
        yield scratch, out


@contextmanager
def new_file(out: Path, store: Store) -> Iterator[tuple[Path, Path]]:
    """The same for one file. Whatever else is written beside it there is thrown away."""
    with _aside(out, store, is_folder=False) as (scratch, out):
        yield scratch, out
        scratch.chmod(0o600)


@contextmanager
def _aside(out: Path, store: Store, *, is_folder: bool) -> Iterator[tuple[Path, Path]]:
    out = out.expanduser().resolve()
    own = [store.folder.resolve(), *map(Path, store.sources.paths())]
    try:
        if out.exists() and not (is_folder and out.is_dir() and not any(out.iterdir())):
            instead = "a new or an empty folder" if is_folder else "a new name"
            raise InputError(f"{out} exists already. Give {instead}.")
        if any(out.is_relative_to(folder) for folder in own):
            raise InputError(
                f"{out} is inside the study or its photos. Give a folder outside them."
            )
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=".dayprint-") as parent:
            scratch = Path(parent, "out")
            yield scratch, out
            if out.exists():
                out.rmdir()
            scratch.rename(out)
    except OSError as error:
        about = error.filename2 or error.filename
        if about and any(Path(about).is_relative_to(folder) for folder in own):
            raise  # It was in reading, and the message will name that file.
        raise DayprintError(
            f"Cannot write {out}: {error.strerror or error}. Nothing is left there. Make room on "
            "that disk, or give another folder."
        ) from error
