"""Name each figure's file, and know those files again among a user's own."""

import re
from collections.abc import Iterator
from pathlib import Path

from dayprint.report.figures.drawing import Drawing

_LONGEST_PART = 50
"""In letters, so that two parts stay within the 255 bytes that a file's name may have."""


class Figures:
    """Those of one report."""

    def __init__(self, *, simulated: bool) -> None:
        self._footnote = "Simulated data" if simulated else ""
        self._drawings: dict[str, Drawing] = {}

    def begin(self, whose: str, what: str, title: str, width: int) -> Drawing:
        """Its file is `<whose>_<what>.svg`, numbered if that is taken."""
        name = wanted = f"{_plain(whose)}_{_plain(what)}"
        number = 1
        while name.casefold() in self._drawings:
            number += 1
            name = f"{wanted}-{number}"
        self._drawings[name.casefold()] = Drawing(name, title, width, self._footnote)
        return self._drawings[name.casefold()]

    def write(self, folder: Path) -> None:
        for drawing in self._drawings.values():
            folder.mkdir(exist_ok=True)
            path = folder / f"{drawing.name}.svg"
            path.write_bytes(_opening(path) + drawing.svg.encode() + b"\n")


def figure_files(folder: Path) -> Iterator[Path]:
    """Those that dayprint wrote there. A copy under another name is the user's."""
    for path in filter(Path.is_file, folder.glob("*.svg")):
        with path.open("rb") as file:
            is_ours = file.read(len(_opening(path))) == _opening(path)
        if is_ours:
            yield path


def _opening(path: Path) -> bytes:
    about = f"<!-- {path.name}: dayprint replaces this file. Edit a copy. -->"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{about}\n'.encode(errors="replace")


def _plain(text: str) -> str:
    return re.sub("[^A-Za-z0-9]+", "-", text)[:_LONGEST_PART].strip("-") or "unnamed"
