"""Write a long table from each wearer's rows as they were written last time."""

import os
import shutil
from pathlib import Path

import polars as pl

from dayprint.fields import Fields
from dayprint.stages.analyse import read_table, wearer_tables
from dayprint.stages.publish.files import write_csv
from dayprint.text import digest

_FEWEST_ROWS = 1000
"""For the average wearer. With fewer, a file for each costs more than it saves."""


def write_table(
    name: str, table: pl.DataFrame, path: Path, places: list[Path], fields: Fields
) -> None:
    """The bytes of `write_csv`. The pieces lie in the wearers' `places`, and go when those do."""
    declared = wearer_tables(fields).get(name)
    is_long = len(places) > 1 and table.height >= _FEWEST_ROWS * len(places)
    if not is_long or declared is None or declared.others:
        return write_csv(table, path)
    write_csv(table.clear(), path)
    with path.open("ab") as whole:
        for place in places:
            piece = place / f"{name}.{digest(table.columns)}.csv"
            if not piece.exists():
                _keep(read_table([place], name, fields), piece, path.with_name("piece"))
            with piece.open("rb") as rows:
                shutil.copyfileobj(rows, whole, 2**20)
    return None


def _keep(rows: pl.DataFrame, piece: Path, unfinished: Path) -> None:
    with unfinished.open("wb") as file:
        write_csv(rows, file, header=False)
        file.flush()
        os.fsync(file)  # Nothing would show that a power cut had left only half of it.
    unfinished.replace(piece)
